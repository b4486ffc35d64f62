"""One module per query, named as in `mirwatch.api.queries`, each with a function `answer`."""
