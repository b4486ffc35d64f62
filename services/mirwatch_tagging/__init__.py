"""Tagging: from a paper to its mentions, links and terms."""
