"""Reads references out of docs, and names out of code. Nothing here asks git."""
