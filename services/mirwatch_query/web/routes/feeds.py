"""The Atom feeds of watches. A feed reader cannot sign in, so the address is the secret."""

from flask import Blueprint, Response, request
from werkzeug.wrappers import Response as BaseResponse

from mirwatch.api.watches import EventFilter
from mirwatch.store import events, watches
from mirwatch_query.watching import feeds
from mirwatch_query.web.plumbing import runtime
from mirwatch_query.web.watch_plumbing import links

blueprint = Blueprint("feeds", __name__)


@blueprint.get("/feeds/<secret>.atom")
def feed(secret: str) -> BaseResponse:
    with runtime().db.read() as connection:
        watch = watches.of_feed(connection, secret)
        newest = events.newest(connection, watch.id, EventFilter(limit=feeds.ENTRIES))["rows"]
    response = Response(feeds.atom(watch, newest, links()), mimetype="application/atom+xml")
    response.headers.update({"Cache-Control": "private, no-cache", "X-Robots-Tag": "noindex"})
    response.add_etag()
    return response.make_conditional(request)
