"""What the routes and the pages of watches share."""

from collections.abc import Mapping

from flask import Response, request
from pydantic import TypeAdapter

from mirwatch.api.catalog import validate
from mirwatch.api.watches import Event, EventFilter, Listing, WatchReport
from mirwatch.links import Links
from mirwatch.store import events, watches
from mirwatch_query.watching import keeping
from mirwatch_query.web.plumbing import runtime

_filter = TypeAdapter(EventFilter)


def links() -> Links:
    return Links.of(runtime().settings, request.host_url)


def reports() -> list[WatchReport]:
    return keeping.reports(runtime(), links())


def report(watch_id: str) -> WatchReport:
    return keeping.reports(runtime(), links(), watch_id)[0]


def events_asked_for(watch_id: str | None, given: Mapping[str, object]) -> Listing[Event]:
    wanted = validate(_filter, given)
    with runtime().db.read() as connection:
        return events.newest(connection, watch_id and watches.get(connection, watch_id).id, wanted)


def keep_private(response: Response) -> Response:
    response.cache_control.no_store = True
    return response
