"""glibc would keep hundreds of megabytes that large work has freed. Elsewhere these do nothing."""

import ctypes

_M_ARENA_MAX = -8


def give_back() -> None:
    if trim := getattr(ctypes.CDLL(None), "malloc_trim", None):
        trim(0)


def share_between_threads() -> None:
    """Or each thread has a heap of its own, the top of which `give_back` cannot free."""
    if configure := getattr(ctypes.CDLL(None), "mallopt", None):
        configure(_M_ARENA_MAX, 1)
