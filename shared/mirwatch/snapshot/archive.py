"""Where snapshots' files live, and how readers keep up with the newest.

With SQLite every service is on one machine, so the files lie beside the database. With PostgreSQL
they travel through the database, and the folder is a cache.
"""

import re
import secrets
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError

from mirwatch.errors import NotFoundError, UnavailableError
from mirwatch.snapshot import parts
from mirwatch.snapshot.model import Contents, Model, Segment
from mirwatch.store import blobs, manifests
from mirwatch.store.database import Database
from mirwatch.store.manifests import FORMAT, SWAP_SECONDS, Manifest, Part

BLOBS = "snapshot/"
OPEN_DATED_MODELS = 3
AWAY_SECONDS = 5  # for which readers leave a database alone that has failed

# A file's name starts with its model's version or, for a dated model, with `dated` and its serial.
_NAME = re.compile(r"(dated|)(\d+)-")


class DamagedSnapshotError(UnavailableError):
    pass


class Archive:
    def __init__(self, db: Database, folder: Path) -> None:
        self.db = db
        self.folder = folder
        self._model: Model | None = None
        self._written: dict[Path, int] = {}  # when each of its files was, as of their check
        self._checked_at = float("-inf")
        self._swapping = threading.Lock()
        self._open_dated = lru_cache(OPEN_DATED_MODELS)(self._open_and_tidy)

    def current(self) -> Model | None:
        """The newest model that opens. While the database is away, the last one seen."""
        if time.monotonic() - self._checked_at > SWAP_SECONDS:
            with self._swapping:
                if (now := time.monotonic()) - self._checked_at > SWAP_SECONDS:
                    self._checked_at = now if self._swap() else time.monotonic() + AWAY_SECONDS
        return self._model

    def is_lost(self) -> bool:
        """Whether models have been published, but none of them opens."""
        if self.current():
            return False
        with self.db.read() as connection:
            return manifests.latest(connection) is not None

    def _swap(self) -> bool:
        """Returns whether the database answered."""
        try:
            if self._is_overwritten():
                self._model = None
            with self.db.read() as connection:
                published = manifests.versions(connection)
            for manifest in published:
                if self._model and manifest == self._model.manifest:
                    break
                if self._try(manifest):
                    break
            return True
        except (DBAPIError, OSError):
            if self._model is None:
                raise
            return False

    def _is_overwritten(self) -> bool:
        """A mapped file that is changed changes the answers; one that is deleted lives on."""
        return any(self._written[path] != now for path, now in _written(self._written).items())

    def _try(self, manifest: Manifest) -> bool:
        with self.db.read() as connection:
            if not manifests.is_usable(connection, manifest):
                return False
        try:
            self._model = self._open_and_tidy(manifest, self._model)
        except DamagedSnapshotError:
            with self.db.write() as connection:
                manifests.report_damage(connection, manifest.version)
            return False
        self._written = _written(self.folder / part.name for part in manifest.parts)
        return True

    def dated(self, manifest: Manifest) -> Model | None:
        """A dated model. One that does not open is forgotten, so that it is built again."""
        try:
            return self._open_dated(manifest)
        except DamagedSnapshotError:
            with self.db.write() as connection:
                manifests.drop(connection, manifest)
            return None

    def _open_and_tidy(self, manifest: Manifest, beside: Model | None = None) -> Model:
        model = self.open(manifest, beside=beside)
        if not self.db.file:
            self.tidy_folder()
        return model

    def open(self, manifest: Manifest, *, beside: Model | None = None) -> Model:
        """Check and map a snapshot, sharing the segments that an open model already has."""
        if manifest.format != FORMAT:
            raise DamagedSnapshotError(f"Model {manifest.version} is in another format.")
        known = dict(zip(beside.manifest.parts[1:], beside.segments, strict=True)) if beside else {}
        first, *rest = manifest.parts
        try:
            contents = parts.read(self._checked(first), Contents)
            segments = [known.get(p) or parts.read(self._checked(p), Segment) for p in rest]
        except (FileNotFoundError, NotFoundError) as error:
            raise DamagedSnapshotError(f"Model {manifest.version} has lost a file.") from error
        except msgspec.ValidationError as error:
            raise DamagedSnapshotError(f"Model {manifest.version} has another shape.") from error
        return Model(manifest, contents, segments, self.folder)

    def _checked(self, part: Part) -> Path:
        path = self.folder / part.name
        if path.exists() and parts.describe(path) == part:
            return path
        if not self.db.file:
            with parts.replacing(path) as file:
                blobs.copy(self.db, BLOBS + part.name, file)
            if parts.describe(path) == part:
                return path
        raise DamagedSnapshotError(f"The model's file {part.name} is damaged or missing.")

    def save(self, model: Model, *, beside: Model | None = None) -> Manifest:
        """Write the files that `beside` does not already have. Returns the manifest to publish."""
        known = dict(zip(beside.segments, beside.manifest.parts[1:], strict=True)) if beside else {}
        manifest = model.manifest
        label = f"dated{manifest.serial}" if manifest.as_of else manifest.version
        written: list[Part] = []

        def write(value: object) -> Part:
            path = self.folder / f"{label}-{secrets.token_hex(8)}"
            written.append(parts.write(path, value))
            if not self.db.file:
                with path.open("rb") as file:
                    blobs.put(self.db, BLOBS + path.name, file)
            return written[-1]

        try:
            saved = (write(model.contents), *(known.get(s) or write(s) for s in model.segments))
        except BaseException:
            self._remove([part.name for part in written])
            raise
        return msgspec.structs.replace(manifest, parts=saved)

    def tidy(self) -> None:
        """Remove the files of snapshots that were dropped or never published."""
        self.tidy_folder()
        with self.db.read() as connection:
            stored = blobs.names(connection, BLOBS, before=time.time())
        if unused := self._unused([name.removeprefix(BLOBS) for name in stored]):
            with self.db.write() as connection:
                blobs.delete(connection, *(BLOBS + name for name in unused))

    def sweep(self, confirm: Callable[[Connection], None]) -> None:
        """Remove what failed builds left. `confirm` raises unless no other is under way."""
        with self.db.read() as connection:
            stored = blobs.names(connection, BLOBS, before=time.time())
        names = {*(n.removeprefix(BLOBS) for n in stored), *(p.name for p in self.folder.iterdir())}
        with self.db.write() as connection:
            confirm(connection)
            used = {part.name for each in manifests.every(connection) for part in each.parts}
            left = [name for name in names - used if name[0].isdecimal()]
            blobs.delete(connection, *(BLOBS + name for name in left))
        self._remove(left)

    def tidy_folder(self) -> None:
        self._remove(self._unused([path.name for path in self.folder.iterdir()]))

    def _unused(self, names: Sequence[str]) -> list[str]:
        """Files named for the newest of their kind, or a later one, may be yet to be published."""
        with self.db.read() as connection:
            published = manifests.every(connection)
        used = {part.name for manifest in published for part in manifest.parts}
        newest = {
            "": max((manifest.version for manifest in published), default=0),
            "dated": max((manifest.serial for manifest in published), default=0),
        }
        labels = (_NAME.match(name) for name in names if name not in used)
        return [label.string for label in labels if label and int(label[2]) < newest[label[1]]]

    def _remove(self, names: Sequence[str]) -> None:
        for name in names:
            (self.folder / name).unlink(missing_ok=True)


def _written(paths: Iterable[Path]) -> dict[Path, int]:
    times = {}
    for path in paths:
        with suppress(FileNotFoundError):
            times[path] = path.stat().st_mtime_ns
    return times
