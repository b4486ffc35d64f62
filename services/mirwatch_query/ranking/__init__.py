"""Method `best` of `search` and `candidates`. docs/ranking.md explains it and measures it."""
