"""The list report as files to keep: one page that needs nothing else, and a workbook."""

from collections.abc import Iterator
from importlib.resources import files
from typing import Any

from mirwatch.api.base import Answer
from mirwatch.api.queries.clusters import ClusterRow
from mirwatch.api.queries.enrich import EnrichRow
from mirwatch.api.queries.network import EdgeRow
from mirwatch.api.queries.report import ReportRow
from mirwatch_query.exports import workbooks
from mirwatch_query.exports.workbooks import Sheet

_QUOTE_COLUMNS = (
    *("input", "mirna", "arm", "on_the_disease", "pmid", "year"),
    *("direction", "concern", "sentence", "link"),
)


def page(answer: Answer[ReportRow], *, demo: bool) -> bytes:
    from jinja2 import Environment, PackageLoader

    from mirwatch_query.lists.showing import shown
    from mirwatch_query.web import templating

    environment = Environment(loader=PackageLoader("mirwatch_query.web"), autoescape=True)
    templating.equip(environment, demo=demo)
    static = files("mirwatch_query.web") / "static"
    styles = [(static / name).read_text("utf-8") for name in ("style.css", "report.css")]
    template = environment.get_template("report/file.html")
    return template.render(report=shown(answer), styles=styles).encode()


def workbook(answer: Answer[ReportRow], *, demo: bool) -> bytes:
    details = answer["details"]
    columns = [name for name in ReportRow.__annotations__ if name != "evidence"]
    return workbooks.write(
        [
            Sheet("miRNAs", columns, answer["rows"]),
            Sheet("Evidence", _QUOTE_COLUMNS, list(_quotes(answer, demo))),
            Sheet("Enrichment", list(EnrichRow.__annotations__), details["enrichment"]),
            Sheet("Clusters", list(ClusterRow.__annotations__), details["clusters"]),
            Sheet("Network", list(EdgeRow.__annotations__), details["network"]),
            workbooks.about(answer, _facts(details), demo=demo),
        ]
    )


def _quotes(answer: Answer[ReportRow], demo: bool) -> Iterator[dict[str, Any]]:
    for row in answer["rows"]:
        on_the_disease = answer["details"]["disease"] and row["papers"] > 0
        of_row = {"input": row["input"], "mirna": row["mirna"], "on_the_disease": on_the_disease}
        for quote in row["evidence"]:
            link = None if demo else f"https://pubmed.ncbi.nlm.nih.gov/{quote['pmid']}/"
            yield {**of_row, **quote, "link": link}


def _facts(details: dict[str, Any]) -> dict[str, Any]:
    disease = details["disease"] and details["disease"]["name"]
    return {"disease": disease, "background for enrichment": details["background"]}
