"""What a command works on: a remote server, or the data on this machine."""

import os
from typing import TYPE_CHECKING

from mirwatch.errors import BadInputError
from mirwatch.settings import Settings, load_settings

if TYPE_CHECKING:
    from mirwatch.client import Client
    from mirwatch.runtime import Runtime


def remote() -> "Client | None":
    settings = load_settings()
    if not settings.url:
        return None
    from mirwatch.client import Client

    return Client(settings.url)


def here(command: str) -> Settings:
    """For a command that opens the database itself, and must not be taken to reach a server."""
    settings = load_settings()
    if settings.url:
        raise BadInputError(
            f"`mirwatch {command}` works on the database, not through a server. "
            "Run it on the server, with MIRWATCH_URL unset."
        )
    return settings


def local(service: str | None = None, *, level: str = "warning") -> "Runtime":
    """With logging set up for `service`, if given; `cli` logs only from `level` up."""
    from mirwatch.runtime import runtime

    if service:
        from mirwatch import logs

        logs.configure(load_settings(), service, level=level if service == "cli" else None)
    return runtime()


def use_one_blas_thread() -> None:
    """For processes that scale by their number. It has effect only before NumPy is imported."""
    for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
