"""The routes of watches and their events. They show private interests, so all need the token."""

from functools import partial

from flask import Blueprint, Response, request, url_for
from pydantic import TypeAdapter

from mirwatch.api.catalog import validate
from mirwatch.api.watches import (
    Event,
    EventFilter,
    Listing,
    NewWatch,
    Preview,
    Seen,
    TopicFields,
    WatchEdit,
    WatchReport,
)
from mirwatch_query.watching import keeping, topics
from mirwatch_query.watching.preview import preview
from mirwatch_query.web import openapi
from mirwatch_query.web.access import require_token
from mirwatch_query.web.plumbing import context, json_body, json_response, runtime
from mirwatch_query.web.watch_plumbing import events_asked_for, keep_private, report, reports

blueprint = Blueprint("watch_routes", __name__, url_prefix="/api/v1")
blueprint.before_request(require_token)
blueprint.after_request(keep_private)

documented = partial(openapi.documented, token=True)

_new, _edit = TypeAdapter(NewWatch), TypeAdapter(WatchEdit)
_topic, _seen = TypeAdapter(TopicFields), TypeAdapter(Seen)


@blueprint.get("/watches")
@documented(Listing[WatchReport])
def list_watches() -> Response:
    """List the watches."""
    rows = reports()
    return json_response({"rows": rows, "total": len(rows)})


@blueprint.post("/watches")
@documented(WatchReport, body=NewWatch, status=201)
def create_watch() -> Response:
    """Start a watch. Lists match any of their items, and the parts given must all match."""
    watch_id = keeping.create(context(), validate(_new, json_body()))
    response = json_response(report(watch_id), 201)
    response.headers["Location"] = url_for(".get_watch", watch_id=watch_id)
    return response


@blueprint.post("/watches/preview")
@documented(Preview, body=TopicFields)
def preview_watch() -> Response:
    """List the recent papers that such a watch would have caught."""
    return json_response(preview(context(), topics.read(context(), validate(_topic, json_body()))))


@blueprint.get("/watches/<watch_id>")
@documented(WatchReport)
def get_watch(watch_id: str) -> Response:
    """Give a watch, with the state of its deliveries."""
    return json_response(report(watch_id))


@blueprint.patch("/watches/<watch_id>")
@documented(WatchReport, body=WatchEdit)
def edit_watch(watch_id: str) -> Response:
    """Change, pause or resume a watch."""
    keeping.edit(context(), watch_id, validate(_edit, json_body()))
    return get_watch(watch_id)


@blueprint.delete("/watches/<watch_id>")
@documented(WatchReport)
def delete_watch(watch_id: str) -> Response:
    """Delete a watch and its events. Gives the watch as it was."""
    response = get_watch(watch_id)
    keeping.delete(runtime(), watch_id)
    return response


@blueprint.post("/watches/<watch_id>/test")
@documented(WatchReport, status=202)
def test_watch(watch_id: str) -> Response:
    """Queue a test message to each receiver. The outcome appears in `deliveries`."""
    keeping.ask_for_test(runtime(), watch_id)
    return json_response(report(watch_id), 202)


@blueprint.post("/watches/<watch_id>/feed")
@documented(WatchReport)
def renew_feed(watch_id: str) -> Response:
    """Give the feed a new address, which revokes the old one."""
    keeping.set_feed(runtime(), watch_id, wanted=True)
    return get_watch(watch_id)


@blueprint.delete("/watches/<watch_id>/feed")
@documented(WatchReport)
def revoke_feed(watch_id: str) -> Response:
    """Leave the watch with no feed."""
    keeping.set_feed(runtime(), watch_id, wanted=False)
    return get_watch(watch_id)


@blueprint.get("/watches/<watch_id>/events")
@documented(Listing[Event], query=EventFilter)
def list_watch_events(watch_id: str) -> Response:
    """List a watch's events, newest first."""
    return json_response(events_asked_for(watch_id, request.args.to_dict()))


@blueprint.get("/events")
@documented(Listing[Event], query=EventFilter)
def list_events() -> Response:
    """List the events of all watches, newest first."""
    return json_response(events_asked_for(None, request.args.to_dict()))


@blueprint.post("/watches/<watch_id>/events/read")
@documented(Seen, body=Seen)
def mark_watch_read(watch_id: str) -> Response:
    """Mark a watch's events as read, up to a number."""
    return _mark_read(watch_id)


@blueprint.post("/events/read")
@documented(Seen, body=Seen)
def mark_all_read() -> Response:
    """Mark the events of all watches as read, up to a number."""
    return _mark_read(None)


def _mark_read(watch_id: str | None) -> Response:
    seen = validate(_seen, json_body())
    keeping.mark_read(runtime(), watch_id, seen["number"])
    return json_response(seen)
