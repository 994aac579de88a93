"""The `Graph` type, and the places graphs come from."""
