"""gunicorn's threaded worker, made to share connections out evenly and to refuse as the API does.

Left alone, the first worker to wake accepts every waiting connection, and clients that keep theirs
open then share one core while the others idle.
"""

import time
from contextlib import suppress
from itertools import count
from multiprocessing.sharedctypes import RawArray
from socket import socket
from typing import Any

import msgspec
from gunicorn.http.errors import LimitRequestLine
from gunicorn.util import write_nonblock
from gunicorn.workers.gthread import ThreadWorker

MAX_ADDRESS_BYTES = 8190
SEATS = 256  # further workers share seats, and are only balanced less well
VACANT = 2**31 - 1
DEFER_SECONDS = 0.001  # long enough for another worker to wake

_TOO_LONG = (
    b"HTTP/1.1 414 URI Too Long\r\nConnection: close\r\n"
    b"Content-Type: application/json\r\nContent-Length: %d\r\n\r\n%b"
)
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

    def handle_error(self, req: object, client: socket, addr: object, exc: Exception) -> None:
        if not isinstance(exc, LimitRequestLine):
            super().handle_error(req, client, addr, exc)
            return
        message = f"The address is longer than {MAX_ADDRESS_BYTES:,} bytes. Send a list by POST."
        body = msgspec.json.encode({"error": {"code": "too_large", "message": message}})
        with suppress(OSError):
            write_nonblock(client, _TOO_LONG % (len(body), body))


def give_seat(arbiter: Any, worker: EvenWorker) -> None:
    taken = {each.seat for each in arbiter.WORKERS.values()}
    worker.seat = next(seat for seat in count() if seat not in taken)


def vacate_seat(_: object, worker: EvenWorker) -> None:
    _connections[worker.seat % SEATS] = VACANT
