"""The routes of the queries and of the status."""

from functools import partial

from flask import Blueprint, Response, request

from mirwatch.api import catalog
from mirwatch.api.routes import Status
from mirwatch_query import status
from mirwatch_query.answering import answer
from mirwatch_query.web.openapi import documented
from mirwatch_query.web.plumbing import json_body, json_response, params_of, runtime

blueprint = Blueprint("api", __name__, url_prefix="/api/v1")


def run_query(query: catalog.Query) -> Response:
    posted = request.method == "POST"
    params = query.parse(json_body()) if posted else params_of(query, request.args)
    return json_response(answer(runtime(), params))


for name in catalog.NAMES:
    view = partial(run_query, catalog.find(name))
    blueprint.add_url_rule(f"/{name}", name, view, methods=["GET", "POST"])


@blueprint.get("/status")
@documented(Status)
def get_status() -> Response:
    """Say what is stored, what is on its way and which model is served."""
    return json_response(status.status(runtime()))
