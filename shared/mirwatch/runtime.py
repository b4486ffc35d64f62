"""The one place where a process is wired to its settings, database, snapshots and broker."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from mirwatch.settings import Settings, load_settings
from mirwatch.store.database import Database

if TYPE_CHECKING:
    from mirwatch.broker import Broker
    from mirwatch.snapshot.archive import Archive


class Runtime:
    """Each part is imported and made on first use, so a command pays only for what it needs."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        url = settings.database_url
        self.db = Database(
            url.get_secret_value() if url else f"sqlite:///{settings.folder() / 'mirwatch.db'}"
        )
        self.db.prepare()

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


@cache
def runtime() -> Runtime:
    return Runtime(load_settings())
