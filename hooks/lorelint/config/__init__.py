"""The settings in .lorelint.yaml."""
