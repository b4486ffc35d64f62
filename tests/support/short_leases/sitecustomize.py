"""With this folder on its PYTHONPATH, a process's leases and claims lapse within seconds."""

import os

from mirwatch.store import leases

leases.LEASE_SECONDS = float(os.environ["MIRWATCH_TEST_LEASE_SECONDS"])
