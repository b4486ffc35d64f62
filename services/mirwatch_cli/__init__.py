"""The `mirwatch` command and the local launcher."""
