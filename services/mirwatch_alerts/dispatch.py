"""Serving receivers side by side, so that a slow one holds up no other."""

import threading
import time

from mirwatch.api.watches import Channel
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store.outbox import Box
from mirwatch.worker import report_failure
from mirwatch_alerts import delivery

# How many are served at once, by channel and by whether they are failing. Mail has one server.
WIDTHS = {("email", False): 4, ("email", True): 2, ("webhook", False): 64, ("webhook", True): 16}


class Dispatcher:
    def __init__(self) -> None:
        self._lanes = {lane: threading.Semaphore(width) for lane, width in WIDTHS.items()}
        self._couriers: dict[tuple[str, Channel], threading.Thread] = {}

    def turn(self, runtime: Runtime) -> bool:
        """Set a thread on each receiver that is due and has none. It waits for none of them."""
        self._couriers = {key: each for key, each in self._couriers.items() if each.is_alive()}
        with runtime.db.read() as connection:
            ready = delivery.due(connection, runtime.settings, time.time())
        for box, _ in ready:
            if (key := (box.watch_id, box.channel)) not in self._couriers:
                courier = threading.Thread(target=self._serve, args=(runtime, box), daemon=True)
                self._couriers[key] = courier
                courier.start()
        return False  # another turn now would find the same receivers

    def wait(self) -> None:
        for courier in self._couriers.values():
            courier.join()

    def _serve(self, runtime: Runtime, box: Box) -> None:
        try:
            with self._lanes[box.channel, box.failures > 0]:
                delivery.serve(runtime, box.watch_id, box.channel)
        except Exception as error:  # what is owed stays in the outbox, for the next sweep
            report_failure(Task.DELIVER, error)
