"""What the report says of the list as a whole."""

from collections.abc import Sequence
from typing import Any

from mirwatch.api.base import Params
from mirwatch.api.queries.clusters import Clusters
from mirwatch.api.queries.enrich import Enrich
from mirwatch.api.queries.network import Network
from mirwatch.api.queries.report import Report, ReportRow
from mirwatch_query.answering import ask
from mirwatch_query.context import Context

UNFILTERED_P = 0.5  # nobody cuts a table off above this
FEWEST = 2
TERMS = 100
NEIGHBOURS = 3
LEAST_COSINE = 0.2


def describe(context: Context, params: Report, rows: Sequence[ReportRow]) -> dict[str, Any]:
    """The miRNAs that pass the cut-off and have papers are the list."""
    listed = _studied([row for row in rows if row["selected"]])
    background = _studied(rows) if _is_background(params, rows) else []
    details: dict[str, Any] = {
        "mirnas": listed,
        "background": "table" if background else "all",
        **{part: [] for part in ("enrichment", "clusters", "network")},
    }
    if len(listed) < FEWEST:
        return details
    parts: dict[str, Params[Any]] = {
        "enrichment": Enrich(listed, background=background, limit=TERMS),
        "clusters": Clusters(listed, terms=10, limit=0),
        "network": Network(listed, threshold=LEAST_COSINE, neighbours=NEIGHBOURS, limit=0),
    }
    for done, (part, query) in enumerate(parts.items()):
        context.progress(0.55 + 0.15 * done)
        details[part] = ask(context, query)["rows"]
    return details


def _studied(rows: Sequence[ReportRow]) -> list[str]:
    return sorted({row["mirna"] for row in rows if row["mirna"] and row["mirna_papers"]})


def _is_background(params: Report, rows: Sequence[ReportRow]) -> bool:
    if params.background != "auto":
        return params.background == "table"
    return any((row["adjusted_p"] or 0) > UNFILTERED_P and not row["selected"] for row in rows)
