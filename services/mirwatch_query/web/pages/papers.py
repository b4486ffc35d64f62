"""One paper, and the list of papers behind any number."""

from typing import Any

from flask import Blueprint, render_template, request

from mirwatch.api import catalog
from mirwatch.api.queries.evidence import EvidenceRow
from mirwatch_query import lookup, reading
from mirwatch_query.web.plumbing import context
from mirwatch_query.web.views import PAGE_SIZE, Page, ask, given, given_list

MOST_PAGES = 25

blueprint = Blueprint("papers", __name__)


@blueprint.get("/paper/<int:pmid>")
def paper(pmid: int) -> str:
    (row,) = ask("paper", pmid=[pmid], term=given_list("term"))["rows"]
    return render_template("paper.html", paper=row)


@blueprint.get("/evidence")
def evidence() -> str:
    query = catalog.find("evidence")
    names = request.args.keys() - query.lists - {"page", "limit"}
    asked: dict[str, Any] = given(*sorted(names)) | {x: given_list(x) for x in sorted(query.lists)}
    params: Any = query.parse(asked)
    mirnas = list(dict.fromkeys(lookup.mirna(context(), x, params.level) for x in params.mirna))
    rows_each = len(mirnas) if params.shared and mirnas else 1
    found = ask("evidence", **asked, limit=Page.asked(MOST_PAGES * PAGE_SIZE).end * rows_each)
    total = found["total"] // rows_each
    page = Page.asked(min(total, MOST_PAGES * PAGE_SIZE))
    return render_template(
        "evidence.html",
        asked=asked,
        params=params,
        mirnas=mirnas,
        disease=params.disease and lookup.disease(context(), params.disease, params.panel),
        terms=[part.label for text in params.term for part in reading.read(context(), text)],
        found=found,
        total=total,
        counts_papers=len(mirnas) == rows_each,
        page=page,
        rows=_each_paper_once(found["rows"], page.start * rows_each),
    )


def _each_paper_once(rows: list[EvidenceRow], start: int) -> list[EvidenceRow]:
    """Evidence has a row for each miRNA of a paper. A paper is shown where its first row falls."""
    earlier = {row["pmid"] for row in rows[:start]}
    merged: dict[int, EvidenceRow] = {}
    for row in rows[start:]:
        first = merged.setdefault(row["pmid"], row)
        if first is not row:
            first["arms"] = (first["arms"] or [first["mirna"]]) + (row["arms"] or [row["mirna"]])
            first["direction"] = (
                row["direction"] if row["direction"] == first["direction"] else None
            )
    return [row for pmid, row in merged.items() if pmid not in earlier]
