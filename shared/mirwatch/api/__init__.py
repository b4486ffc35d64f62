"""The one definition of each query: its parameters and its rows."""
