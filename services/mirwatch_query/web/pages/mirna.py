"""A miRNA's page."""

from flask import Blueprint, render_template

from mirwatch_query.web import charts
from mirwatch_query.web.plumbing import context
from mirwatch_query.web.views import Table, ask, given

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
    return render_template(
        "mirna.html",
        **facts,
        links=links,
        diseases=Table.of(ask("associations", **links, limit=0)["rows"], "p_value"),
        years=charts.papers_per_year(mirna=name),
        similar=ask("similar", mirna=name, limit=8)["rows"],
        terms=ask("terms", mirna=name, limit=20),
        newest=ask("evidence", mirna=name, order="newest", retracted=False, limit=5)["rows"],
    )
