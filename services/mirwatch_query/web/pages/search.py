"""The search page: ranked miRNAs and terms for any text."""

from flask import Blueprint, redirect, render_template, request
from werkzeug.wrappers import Response

from mirwatch_query.web.templating import mirna_url
from mirwatch_query.web.views import Page, ask, given

MOST_ROWS = 500

blueprint = Blueprint("search", __name__)


@blueprint.get("/search")
def search() -> str | Response:
    if not (q := request.args.get("q", "").strip()):
        return render_template("search.html")
    (name,) = ask("resolve", mirna=q)["rows"]
    if name["listed"] and not name["options"]:
        return redirect(mirna_url(name["arm"] or name["mirna"]))
    asked = given("q", "method", "order")
    found = ask("search", **asked, limit=Page.asked(MOST_ROWS).end)
    return render_template(
        "search.html",
        asked=asked,
        found=found,
        page=Page.asked(min(found["total"], MOST_ROWS)),
        terms=ask("terms", q=q, limit=24) if found["rows"] else None,
    )
