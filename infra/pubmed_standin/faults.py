"""The ways in which E-utilities fail, and when the stand-in is to fail so."""

import random
import threading
from collections import deque
from collections.abc import Iterable
from enum import StrEnum, auto


class Fault(StrEnum):
    """A passing failure: the same request succeeds later."""

    RATE = auto()  # 429 below the limit
    BACKEND = auto()  # 200 with an ERROR about the backend
    UNSUPPORTED = auto()  # 200 with "Database is not supported"
    PROXY = auto()  # 400 that relays a 502
    HTML_500 = auto()
    HTML_502 = auto()
    SILENCE = auto()  # no reply at all
    ENDLESS = auto()  # half a reply, then a trickle that never ends
    CUT = auto()  # the connection closes within a record
    TRUNCATED = auto()  # as CUT, but HTTP finds nothing amiss
    FEWER = auto()  # 200 with every other record or id left out
    EMPTY = auto()  # 200 with none of them


class Faults:
    def __init__(self) -> None:
        self.always: Fault | None = None  # set it for an outage
        self.served: list[Fault] = []
        self._queued: deque[tuple[Fault, str | None]] = deque()
        self._lock = threading.Lock()
        self.scatter(0)

    def inject(self, *faults: Fault | str, on: str | None = None) -> None:
        """Fail the next requests in these ways: any, or only those `on` "esearch" or "efetch"."""
        with self._lock:
            self._queued.extend((Fault(fault), on) for fault in faults)

    def scatter(self, share: float, seed: int = 0, among: Iterable[Fault] = Fault) -> None:
        """Fail a share of all requests at random."""
        self._share, self._random, self._among = share, random.Random(seed), sorted(among)

    def draw(self, utility: str) -> Fault | None:
        with self._lock:
            fault = self.always or self._next_queued(utility)
            if not fault and self._random.random() < self._share:
                fault = self._random.choice(self._among)
            self.served += [fault] if fault else []
            return fault

    def _next_queued(self, utility: str) -> Fault | None:
        entry = next((each for each in self._queued if each[1] in (None, utility)), None)
        if entry:
            self._queued.remove(entry)
        return entry and entry[0]
