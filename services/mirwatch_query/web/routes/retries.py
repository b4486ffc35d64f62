"""The route by which an operator has set-aside papers tagged again."""

from flask import Blueprint, Response
from typing_extensions import TypedDict

from mirwatch_query import submitting
from mirwatch_query.web.access import require_token
from mirwatch_query.web.openapi import documented
from mirwatch_query.web.plumbing import json_response, runtime

blueprint = Blueprint("retries", __name__, url_prefix="/api/v1")


class Retried(TypedDict):
    papers: int


@blueprint.post("/retries")
@documented(Retried, token=True)
def retry_set_aside() -> Response:
    """Queue the papers that tagging has set aside for another try."""
    require_token()
    return json_response(Retried(papers=submitting.retry_set_aside(runtime())))
