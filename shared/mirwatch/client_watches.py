"""The client's methods for watches. All of them need the token."""

from abc import ABC, abstractmethod
from typing import Any, Unpack, cast
from urllib.parse import quote, urlencode

from mirwatch.api.watches import (
    Event,
    Kind,
    Listing,
    Preview,
    TopicFields,
    WatchEdit,
    WatchFields,
    WatchReport,
)


class WatchMethods(ABC):
    @abstractmethod
    def request(self, method: str, path: str, body: object = None) -> Any:
        """The JSON that a path under /api/v1 answers with."""

    def watches(self) -> list[WatchReport]:
        """Every watch, the oldest first."""
        return cast(list[WatchReport], self.request("GET", "watches")["rows"])

    def preview_watch(self, **topic: Unpack[TopicFields]) -> Preview:
        """The recent papers that such a watch would have caught."""
        return cast(Preview, self.request("POST", "watches/preview", topic))

    def create_watch(self, name: str, **fields: Unpack[WatchFields]) -> WatchReport:
        """Start to watch miRNAs, diseases or words."""
        return cast(WatchReport, self.request("POST", "watches", {"name": name, **fields}))

    def watch(self, watch_id: str) -> WatchReport:
        """A watch, with the state of its deliveries."""
        return self._act("GET", watch_id)

    def edit_watch(self, watch_id: str, **fields: Unpack[WatchEdit]) -> WatchReport:
        """Change the fields given. `paused=True` pauses it."""
        return self._act("PATCH", watch_id, body=fields)

    def delete_watch(self, watch_id: str) -> None:
        """Delete a watch and its events."""
        self._act("DELETE", watch_id)

    def test_watch(self, watch_id: str) -> WatchReport:
        """Queue a test message to each receiver. The outcome appears in `deliveries`."""
        return self._act("POST", watch_id, "/test")

    def renew_feed(self, watch_id: str) -> WatchReport:
        """Give the feed a new address, which revokes the old one."""
        return self._act("POST", watch_id, "/feed")

    def revoke_feed(self, watch_id: str) -> WatchReport:
        """Leave the watch with no feed."""
        return self._act("DELETE", watch_id, "/feed")

    def events(
        self,
        watch_id: str | None = None,
        *,
        kind: Kind | None = None,
        after: int | None = None,
        before: int | None = None,
        unread: bool = False,
        limit: int = 1000,
    ) -> Listing[Event]:
        """The events of a watch, or of all, newest first. `after` and `before` are numbers."""
        given = {"kind": kind, "after": after, "before": before, "unread": unread, "limit": limit}
        query = urlencode({name: value for name, value in given.items() if value is not None})
        return cast(Listing[Event], self.request("GET", f"{_scope(watch_id)}events?{query}"))

    def mark_read(self, number: int, watch_id: str | None = None) -> None:
        """Mark the events up to this number as read."""
        self.request("POST", f"{_scope(watch_id)}events/read", {"number": number})

    def _act(self, method: str, watch_id: str, part: str = "", body: object = None) -> WatchReport:
        return cast(WatchReport, self.request(method, _path(watch_id) + part, body))


def _path(watch_id: str) -> str:
    return f"watches/{quote(watch_id, safe='')}"


def _scope(watch_id: str | None) -> str:
    return "" if watch_id is None else f"{_path(watch_id)}/"
