"""A miRNA's page."""

from flask import Blueprint, render_template

from mirwatch.api.queries.associations import AssociationRow
from mirwatch_query.web import charts
from mirwatch_query.web.plumbing import context
from mirwatch_query.web.views import Table, ask, given

ECHO_SHARE = 0.8

blueprint = Blueprint("mirna", __name__)


@blueprint.get("/mirna/<path:text>")
def mirna(text: str) -> str:
    arms = ask("arms", mirna=text)
    name = arms["details"]["mirna"]
    vocabulary = context().vocabularies.mirnas
    relatives = vocabulary.members(name) or vocabulary.members(arms["details"]["family"])
    facts = {"name": name, "arms": arms, "relatives": [x for x in relatives if x != name]}
    if not arms["details"]["papers"]:
        return render_template("mirna.html", **facts)
    links = {"mirna": name, **given("strength")}
    diseases = ask("associations", **links, limit=0)["rows"]
    return render_template(
        "mirna.html",
        **facts,
        links=links,
        diseases=Table.of(diseases if given("nested") else _without_echoes(diseases), "p_value"),
        years=charts.papers_per_year(mirna=name),
        similar=ask("similar", mirna=name, limit=8)["rows"],
        terms=ask("terms", mirna=name, limit=20),
        newest=ask("evidence", mirna=name, order="newest", retracted=False, limit=5)["rows"],
    )


def _without_echoes(rows: list[AssociationRow]) -> list[AssociationRow]:
    """A disease that has most of its papers from one narrower disease only repeats that one."""
    papers = {row["mesh_id"]: row["papers"] for row in rows}
    echoes = {
        parent
        for mesh_id, number in papers.items()
        for parent in context().vocabularies.diseases.parents(mesh_id)
        if number >= ECHO_SHARE * papers.get(parent, 0)
    }
    return [row for row in rows if row["mesh_id"] not in echoes]
