"""The one place where a process is wired to its settings, database, snapshots and broker."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from filelock import FileLock

from mirwatch.settings import Settings, load_settings
from mirwatch.store import state
from mirwatch.store.database import Database

if TYPE_CHECKING:
    from mirwatch.broker import Broker
    from mirwatch.snapshot.archive import Archive


class Runtime:
    """Each part is imported and made on first use, so a command pays only for what it needs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.db = database_of(settings)
        self.db.prepare()
        if not (self.db.file or settings.token):
            _share_token(self.db, settings)

    @cached_property
    def archive(self) -> "Archive":
        from mirwatch.snapshot.archive import Archive

        file = self.db.file
        folder = file.with_suffix(".models") if file else self.settings.folder("models")
        folder.mkdir(exist_ok=True)
        return Archive(self.db, folder)

    @cached_property
    def broker(self) -> "Broker":
        from mirwatch.broker import Broker

        return Broker(self.settings)


def database_of(settings: Settings) -> Database:
    """As it stands: neither created nor migrated."""
    url = settings.database_url
    return Database(
        url.get_secret_value() if url else f"sqlite:///{settings.folder() / 'mirwatch.db'}"
    )


def _share_token(db: Database, settings: Settings) -> None:
    """Machines that share a database take the token that the first of them generated."""
    own = settings.access_token()
    with db.read() as connection:
        shared = state.get(connection, "token", str)
    if shared is None:
        with db.write() as connection:
            shared = state.get(connection, "token", str) or own
            state.put(connection, "token", shared)
    if shared != own:
        with FileLock(settings.folder("run") / "token.lock"):
            (settings.folder() / "token").write_text(shared)


@cache
def runtime() -> Runtime:
    return Runtime(load_settings())
