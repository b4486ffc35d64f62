"""Alerts: from published models to watch events and their delivery."""
