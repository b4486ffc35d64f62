"""Timing work, and saying how it compares."""

import statistics
import time
from collections.abc import Callable
from typing import NamedTuple, TypeVar

T = TypeVar("T")

RUNS = 3


class DisagreementError(Exception):
    """mirwatch and its baseline gave different results, so their times say nothing."""


class Figure(NamedTuple):
    work: str
    ours: str
    baseline: str
    outcome: str
    target: str
    met: bool
    note: str = ""


def speedup(work: str, ours: float, theirs: float, target: float, note: str = "") -> Figure:
    ratio = theirs / ours
    times = f"{ratio:,.1f}x" if ratio < 100 else f"{ratio:,.0f}x"
    return Figure(
        work, duration(ours), duration(theirs), times, f"{target:g}x", ratio >= target, note
    )


def slowdown(work: str, ours: float, usual: float, limit: float, note: str = "") -> Figure:
    ratio = ours / usual
    outcome, target = f"{ratio:.1f} times as long", f"at most {limit:g}"
    return Figure(work, duration(ours), duration(usual), outcome, target, ratio <= limit, note)


def duration(seconds: float) -> str:
    if seconds >= 100:
        return f"{seconds:,.0f} s"
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def timed(work: Callable[[], T]) -> tuple[float, T]:
    """Seconds on the clock, and the result."""
    started = time.perf_counter()
    result = work()
    return time.perf_counter() - started, result


def median(work: Callable[[], T], runs: int = RUNS) -> tuple[float, T]:
    """The median of a few runs, and the last one's result."""
    times = []
    for _ in range(runs):
        seconds, result = timed(work)
        times.append(seconds)
    return statistics.median(times), result


def agree(holds: object, about: str) -> None:
    if not holds:
        raise DisagreementError(f"The results differ in {about}.")


def wait_until(holds: Callable[[], object], seconds: float = 900, pause: float = 0.02) -> None:
    deadline = time.monotonic() + seconds
    while not holds():
        if time.monotonic() > deadline:
            raise TimeoutError(f"The benchmark gave up waiting after {seconds:g} seconds.")
        time.sleep(pause)
