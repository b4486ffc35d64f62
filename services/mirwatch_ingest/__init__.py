"""Ingest: from PubMed and users' files to stored papers."""
