"""Large tables that follow from a model: built by the first process to ask, and mapped by all.

Their files bear the model's name, so the archive removes them once a newer model is published.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from filelock import FileLock
from msgspec import ValidationError

from mirwatch.snapshot import parts
from mirwatch.snapshot.model import Model

T = TypeVar("T")


def derived(model: Model, key: str, kind: type[T], build: Callable[[], T]) -> T:
    """`key` names all that the table depends on, besides the model and the release."""
    if model.folder is None:
        return build()
    stem = model.folder / f"{model.manifest.parts[0].name}+{key}+{_release()}"
    # Neither a full disk nor a file of another shape must fail a query.
    with suppress(OSError, ValidationError), FileLock(f"{stem}+lock"):
        return parts.read(_sound(stem) or _write(stem, build()), kind)
    return build()


@cache
def _release() -> str:
    """A model outlives an upgrade, which may change how its tables are derived."""
    return version("mirwatch")


def _sound(stem: Path) -> Path | None:
    files = stem.parent.glob(f"{stem.name}+crc*")
    return next((path for path in files if path == _named(stem, parts.describe(path).crc)), None)


def _write(stem: Path, value: object) -> Path:
    return stem.replace(_named(stem, parts.write(stem, value).crc))


def _named(stem: Path, crc: int) -> Path:
    return Path(f"{stem}+crc{crc:x}")
