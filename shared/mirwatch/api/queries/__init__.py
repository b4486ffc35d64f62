"""One module per query. Its name is the query's, and its `QUERY` is the class of parameters."""
