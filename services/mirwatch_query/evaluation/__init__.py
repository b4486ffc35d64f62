"""Measuring rankings against curated miRNA-disease pairs."""
