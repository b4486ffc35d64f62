"""Updating MeSH and miRBase, and merging curated links."""
