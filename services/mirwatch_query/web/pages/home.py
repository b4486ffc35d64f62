"""The home page."""

from flask import Blueprint, Response, current_app, render_template

from mirwatch_query import status
from mirwatch_query.web.plumbing import runtime
from mirwatch_query.web.views import ask

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> str:
    studied = ask("complete", q="miR", kind="mirna", limit=6)["rows"]
    return render_template("home.html", status=status.status(runtime()), studied=studied)


@blueprint.get("/favicon.ico")
def icon() -> Response:
    """A browser asks for it when it shows an answer of the API."""
    return current_app.send_static_file("icon.svg")
