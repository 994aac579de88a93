"""The `hyperlens` command."""
