"""Following PubMed through E-utilities."""
