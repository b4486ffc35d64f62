"""The form that makes or edits a watch, beside what it would have caught."""

import re
from typing import Any

from flask import Blueprint, redirect, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter

from mirwatch.api.catalog import validate
from mirwatch.api.watches import NewWatch, TopicFields, WatchEdit
from mirwatch.errors import MirwatchError
from mirwatch.store.watches import Topic
from mirwatch_query.context import listing
from mirwatch_query.watching import keeping, topics
from mirwatch_query.watching.preview import preview
from mirwatch_query.web.access import is_signed_in, require_token
from mirwatch_query.web.plumbing import context, runtime
from mirwatch_query.web.watch_plumbing import keep_private, report

blueprint = Blueprint("watch_form", __name__)
blueprint.after_request(keep_private)

_TOPIC = ("mirna", "disease", "text")
_OTHERS = ("name", "email", "schedule", "webhook")
# MeSH's names have commas in them.
_SEPARATORS = {
    "mirna": re.compile(r"[\n\t,;]| (?=(?:[a-z]{3}-)?(?:mir|let)-?\d)(?<=[\da-z*] )", re.I),
    "disease": re.compile(r"[\n\t;]"),
}
_topic, _new, _edit = TypeAdapter(TopicFields), TypeAdapter(NewWatch), TypeAdapter(WatchEdit)


@blueprint.route("/watches/new", methods=["GET", "POST"])
def new() -> ResponseReturnValue:
    """The preview shows only what anyone may read, so only saving needs the token."""
    return _form(_typed(), None)


@blueprint.route("/watches/<watch_id>/edit", methods=["GET", "POST"])
def edit(watch_id: str) -> ResponseReturnValue:
    require_token()
    saved: dict[str, Any] = {**report(watch_id)}
    fields = _typed() if request.form else {name: saved[name] for name in _TOPIC + _OTHERS}
    return _form(fields, watch_id)


def _typed() -> dict[str, Any]:
    """Receivers are never taken from an address, which a stranger's link could have filled in."""
    fields: dict[str, Any] = {"text": request.values.get("text", "")}
    for name, separator in _SEPARATORS.items():
        items = separator.split("\n".join(request.values.getlist(name)))
        fields[name] = [item.strip() for item in items if item.strip()]
    return fields | {name: request.form[name] for name in _OTHERS if name in request.form}


def _form(fields: dict[str, Any], watch_id: str | None) -> ResponseReturnValue:
    saving, found, problem = "save" in request.form, None, None
    try:
        if saving or any(fields[name] for name in _TOPIC):
            topic = topics.read(context(), validate(_topic, {x: fields[x] for x in _TOPIC}))
            fields |= {"mirna": topic.mirnas, "disease": list(topic.diseases.values())}
            found, fields["suggestion"] = preview(context(), topic), _suggested_name(topic)
            if saving:
                return redirect(f"/watches/{_save(fields, topic, watch_id)}", 303)
    except MirwatchError as error:
        problem = error
    page = render_template(
        "watches/form.html",
        fields=fields,
        watch_id=watch_id,
        found=found,
        problem=problem,
        signed_in=is_signed_in(),
        has_mail=bool(runtime().settings.smtp_host),
    )
    return page, problem.status if problem else 200


def _save(fields: dict[str, Any], topic: Topic, watch_id: str | None) -> str:
    require_token()
    given = {name: fields[name] for name in _TOPIC + _OTHERS if name in fields}
    given["disease"] = list(topic.diseases)
    given["name"] = given.get("name", "").strip() or fields["suggestion"]
    if watch_id is None:
        return keeping.create(context(), validate(_new, given))
    keeping.edit(context(), watch_id, validate(_edit, given))
    return watch_id


def _suggested_name(topic: Topic) -> str:
    names = (listing(topic.mirnas, 2), listing(list(topic.diseases.values()), 1))
    return ": ".join(filter(None, [" in ".join(filter(None, names)), topic.text]))[:100]
