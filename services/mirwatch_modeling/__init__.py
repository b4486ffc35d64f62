"""Modeling: from tagged papers to a published snapshot."""
