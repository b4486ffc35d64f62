"""A disease's page."""

from flask import Blueprint, render_template

from mirwatch_query.web import charts
from mirwatch_query.web.views import Table, ask, given

blueprint = Blueprint("disease", __name__)


@blueprint.get("/disease/<path:text>")
def disease(text: str) -> str:
    family = ask("hierarchy", disease=text, limit=0)
    itself, *relatives = family["rows"]
    links = {"disease": itself["mesh_id"], **given("strength")}
    linked = ask("associations", **links, limit=0)["rows"]
    return render_template(
        "disease.html",
        disease=itself,
        model=family["model"],
        relatives=relatives,
        links=links,
        mirnas=Table.of(linked, "p_value"),
        plot=charts.significance(linked, links),
        years=charts.papers_per_year(disease=itself["mesh_id"]),
        candidates=ask("candidates", disease=itself["mesh_id"], limit=6),
    )
