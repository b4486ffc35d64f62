"""The home page."""

from flask import Blueprint, render_template, request

from mirwatch.api import catalog
from mirwatch_query import status
from mirwatch_query.answering import answer
from mirwatch_query.web.plumbing import params_of, runtime

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
def home() -> str:
    asked = request.args.get("q", "").strip()
    found = answer(runtime(), params_of(catalog.find("search"), request.args)) if asked else None
    return render_template(
        "home.html",
        status=status.status(runtime()),
        q=asked,
        found=found,
        demo=runtime().settings.demo,
    )
