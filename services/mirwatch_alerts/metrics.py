"""What an alerts worker counts. The backlog is read from the database at each scrape."""

from prometheus_client import Counter

EVENTS = Counter("mirwatch_events", "Events recorded for watches.", ["kind"])
DELIVERIES = Counter(
    "mirwatch_deliveries", "Mails and webhook calls, `sent` or `failed`.", ["channel", "outcome"]
)
