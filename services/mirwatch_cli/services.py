"""The services that have workers."""

SERVICES = ("ingest", "tagging", "modeling", "query", "alerts")
