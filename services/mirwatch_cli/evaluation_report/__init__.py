"""The answer of `evaluate` as one HTML page that needs nothing else."""

from collections import defaultdict
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from mirwatch.api.base import Answer
from mirwatch.api.queries.evaluate import EvaluationRow
from mirwatch_cli.evaluation_report import plots

MEASURES = {
    "auc": "AUC",
    "map": "MAP",
    "median": "Median cohesion",
    "share_above_0.7": "Share above AUC 0.7",
    "share_above_0.8": "Share above AUC 0.8",
    "share_in_top_300": "Share with a word in the top 300",
    "share_confirmed": "Share confirmed",
}


def render(answer: Answer[EvaluationRow], gold_name: str) -> str:
    loader = PackageLoader(__name__, ".")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    details = answer["details"]
    return templates.get_template("report.html").render(
        **details,
        gold_name=gold_name,
        model=answer["model"],
        notes=answer["notes"],
        tables=_tables(answer["rows"]),
        plots=plots.by_test(details),
    )


def _tables(rows: list[EvaluationRow]) -> dict[str, dict[str, Any]]:
    """By test and then method: the number of cases, and the value of each measure."""
    tables: dict[str, dict[str, Any]] = defaultdict(dict)
    for row in rows:
        method = tables[row["test"]].setdefault(row["method"], {"cases": row["cases"], "of": {}})
        method["of"][MEASURES[row["measure"]]] = row["value"]
    return dict(tables)
