"""The pages of watches, and the inbox."""

import time
from contextlib import suppress
from itertools import groupby
from operator import itemgetter
from typing import Any

from flask import Blueprint, abort, redirect, render_template, request
from pydantic import TypeAdapter
from sqlalchemy.exc import DBAPIError
from werkzeug.wrappers import Response

from mirwatch.api.catalog import validate
from mirwatch.api.watches import KIND_LABELS, Seen, label
from mirwatch.store import events
from mirwatch_query.watching import keeping
from mirwatch_query.web.access import is_signed_in, require_token
from mirwatch_query.web.plumbing import context, runtime
from mirwatch_query.web.watch_plumbing import events_asked_for, keep_private, report, reports

EVENTS_PER_PAGE = 50
TEST_PATIENCE_SECONDS = 3

blueprint = Blueprint("watches", __name__)
blueprint.before_request(require_token)
blueprint.after_request(keep_private)
blueprint.add_app_template_filter(label, "event_label")

_seen = TypeAdapter(Seen)


@blueprint.app_context_processor
def unread_count() -> dict[str, int]:
    """Every page shows it, the one that says that the database is away included."""
    if is_signed_in():
        with suppress(DBAPIError), runtime().db.read() as connection:
            return {"unread": sum(events.unread(connection).values())}
    return {}


@blueprint.get("/watches")
def overview() -> str:
    return render_template("watches/overview.html", watches=reports())


@blueprint.get("/inbox")
def inbox() -> str:
    watches = {each["id"]: each for each in reports()}
    return render_template("watches/inbox.html", watches=watches, **_events(None))


@blueprint.get("/watches/<watch_id>")
def watch(watch_id: str) -> str:
    return render_template("watches/watch.html", watch=report(watch_id), **_events(watch_id))


def _events(watch_id: str | None) -> dict[str, Any]:
    given = {name: value for name in ("kind", "before") if (value := request.args.get(name))}
    found = events_asked_for(watch_id, given | {"limit": EVENTS_PER_PAGE})
    by_paper = groupby(found["rows"], itemgetter("watch_id", "pmid"))
    papers = [list(own) for _, own in by_paper]
    return {"listed": {**found, **given, "papers": papers, "kinds": KIND_LABELS}}


@blueprint.post("/inbox/read")
@blueprint.post("/watches/<watch_id>/read")
def mark_read(watch_id: str | None = None) -> Response:
    keeping.mark_read(runtime(), watch_id, validate(_seen, request.form.to_dict())["number"])
    return redirect(request.path.removesuffix("/read"), 303)


@blueprint.post("/watches/<watch_id>")
def act(watch_id: str) -> Response:
    match action := request.form.get("action"):
        case "delete":
            keeping.delete(runtime(), watch_id)
            return redirect("/watches", 303)
        case "pause" | "resume":
            keeping.edit(context(), watch_id, {"paused": action == "pause"})
        case "renew_feed" | "revoke_feed":
            keeping.set_feed(runtime(), watch_id, wanted=action == "renew_feed")
        case "test":
            keeping.ask_for_test(runtime(), watch_id)
            _await_test(watch_id)
        case _:
            abort(400)
    return redirect(request.path, 303)


def _await_test(watch_id: str) -> None:
    """A moment is usually enough for the next page to show how it went."""
    end = time.monotonic() + TEST_PATIENCE_SECONDS
    while time.monotonic() < end and any(x["testing"] for x in report(watch_id)["deliveries"]):
        time.sleep(0.1)
