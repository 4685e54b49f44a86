"""The only code that formats results."""
