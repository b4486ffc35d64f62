"""What's new: the latest papers, first-time links, rising miRNAs and retractions."""

from flask import Blueprint, render_template, request

from mirwatch_query.web.views import ask

PERIODS = {"7": "Week", "30": "Month", "91": "Quarter", "365": "Year", "1826": "Five years"}
SHOWN = 10

blueprint = Blueprint("news", __name__)


@blueprint.get("/new")
def news() -> str:
    period = {"days": request.args.get("days", "30"), "limit": request.args.get("limit", SHOWN)}
    return render_template(
        "news.html",
        periods=PERIODS,
        days=period["days"],
        papers=ask("news", kind="paper", **period),
        links=ask("news", kind="first_link", **period),
        retractions=ask("news", kind="retraction", **period),
        rising=ask("rising", **period),
    )
