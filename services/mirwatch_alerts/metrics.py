"""What an alerts worker counts. The backlog is read from the database at each scrape."""

from itertools import product
from typing import get_args

from prometheus_client import Counter

from mirwatch.api.watches import Channel

EVENTS = Counter("mirwatch_events", "Events recorded for watches.", ["kind"])
DELIVERIES = Counter(
    "mirwatch_deliveries", "Mails and webhook calls, `sent` or `failed`.", ["channel", "outcome"]
)

# Prometheus cannot see a series rise from nothing, so it would miss the first of each.
for labels in product(get_args(Channel), ("sent", "failed")):
    DELIVERIES.labels(*labels)
