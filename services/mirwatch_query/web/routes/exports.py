"""The routes that give an answer as a file."""

from functools import partial
from typing import Any

import msgspec
from flask import Blueprint, Response, request
from werkzeug.datastructures import MultiDict

from mirwatch.api import catalog, formats
from mirwatch.api.base import Answer
from mirwatch.errors import BadInputError
from mirwatch_query import submitting
from mirwatch_query.answering import answer
from mirwatch_query.exports import export
from mirwatch_query.web.openapi import documented
from mirwatch_query.web.plumbing import json_body, params_of, runtime

blueprint = Blueprint("exports", __name__, url_prefix="/api/v1")


def export_query(query: catalog.Query, extension: str) -> Response:
    formats.checked(query.name, extension)
    if request.method == "POST":
        params = query.parse({"limit": 0} | json_body())
    else:
        arguments = MultiDict(request.args)
        arguments.setdefault("limit", "0")
        params = params_of(query, arguments)
    return _file(query.name, answer(runtime(), params), extension)


def _add_route(query: catalog.Query, method: str, /, **described: Any) -> None:
    view: Any = partial(export_query, query)
    view.__name__ = f"{method.lower()}_export_{query.name}"
    view.__doc__ = (
        f"Give the answer of `{query.name}` as a file, with every row unless `limit` is given. "
        f"The extension is one of: {', '.join(formats.of(query.name))}."
    )
    documented(None, **described)(view)
    blueprint.add_url_rule(f"/export/{query.name}.<extension>", view_func=view, methods=[method])


for each in map(catalog.find, catalog.NAMES):
    _add_route(each, "GET", query=each.params)
    _add_route(each, "POST", body=each.params)


@blueprint.get("/jobs/<job_id>/export.<extension>")
@documented(None)
def export_job(job_id: str, extension: str) -> Response:
    """Give the result of a query's job as a file, in any format that the query has."""
    job = submitting.find(runtime(), job_id)
    if job.result is None or job.query not in catalog.NAMES:
        raise BadInputError("Only the job of a query has a file, and only once it is done.")
    return _file(job.query, msgspec.json.decode(job.result), extension)


def _file(query: str, found: Answer[Any], extension: str) -> Response:
    content = export(runtime(), query, found, extension)
    response = Response(content, mimetype=formats.MEDIA_TYPES[extension])
    response.headers.set("Content-Disposition", "attachment", filename=f"{query}.{extension}")
    if found["model"]:
        response.headers["Mirwatch-Model"] = str(found["model"]["version"])
    return response
