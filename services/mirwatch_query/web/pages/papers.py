"""One paper, and the list of papers behind any number."""

from typing import Any

from flask import Blueprint, redirect, render_template, request
from werkzeug.wrappers import Response

from mirwatch.api import catalog
from mirwatch_query import lookup, reading
from mirwatch_query.web.plumbing import context
from mirwatch_query.web.views import PAGE_SIZE, Page, ask, given, given_list, here

blueprint = Blueprint("papers", __name__)


@blueprint.get("/paper/<int:pmid>")
def paper(pmid: int) -> str:
    (row,) = ask("paper", pmid=[pmid], term=given_list("term"))["rows"]
    return render_template("paper.html", paper=row)


@blueprint.get("/evidence")
def evidence() -> str | Response:
    query = catalog.find("evidence")
    names = request.args.keys() - query.lists - {"page", "limit", "offset", "per"}
    asked: dict[str, Any] = given(*sorted(names)) | {x: given_list(x) for x in sorted(query.lists)}
    params: Any = query.parse(asked)
    page = Page.asked(len(context().model.corpus.papers))
    found = ask("evidence", **asked, per="paper", offset=page.start, limit=PAGE_SIZE)
    if page.start >= found["total"] > 0:
        return redirect(here(page=Page.asked(found["total"]).number))
    return render_template(
        "evidence.html",
        asked=asked,
        params=params,
        mirnas=lookup.mirnas(context(), params.mirna, params.level),
        disease=params.disease and lookup.disease(context(), params.disease, params.panel),
        terms=[part.label for text in params.term for part in reading.read(context(), text)],
        found=found,
        page=Page.asked(found["total"]),
    )
