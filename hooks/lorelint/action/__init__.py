"""The GitHub Action. action.yml only installs lorelint and runs this package."""
