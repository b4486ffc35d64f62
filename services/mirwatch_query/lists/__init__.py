"""The list report: reading a table of results, and what the literature says of its rows."""
