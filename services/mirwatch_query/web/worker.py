"""gunicorn's threaded worker, made to share connections out evenly.

Left alone, the first worker to wake accepts every waiting connection, and clients that keep theirs
open then share one core while the others idle.
"""

import time
from itertools import count
from multiprocessing.sharedctypes import RawArray
from typing import Any

from gunicorn.workers.gthread import ThreadWorker

SEATS = 256  # further workers share seats, and are only balanced less well
VACANT = 2**31 - 1
DEFER_SECONDS = 0.001  # long enough for another worker to wake

_connections = RawArray("i", [VACANT] * SEATS)  # by seat; the workers inherit the one copy


class EvenWorker(ThreadWorker):  # type: ignore[misc]
    seat: int

    def wait_for_and_dispatch_events(self, timeout: float) -> None:
        _connections[self.seat % SEATS] = self.nr_conns
        super().wait_for_and_dispatch_events(timeout)

    def accept(self, listener: Any) -> None:
        if self.nr_conns > min(_connections[:]) + 1:
            time.sleep(DEFER_SECONDS)
        super().accept(listener)


def give_seat(arbiter: Any, worker: EvenWorker) -> None:
    taken = {each.seat for each in arbiter.WORKERS.values()}
    worker.seat = next(seat for seat in count() if seat not in taken)


def vacate_seat(_: object, worker: EvenWorker) -> None:
    _connections[worker.seat % SEATS] = VACANT
