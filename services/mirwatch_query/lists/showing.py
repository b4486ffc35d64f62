"""A report arranged for reading, on its page and in its file."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup

from mirwatch.api.base import Answer
from mirwatch.api.queries.network import EdgeRow
from mirwatch.api.queries.report import ReportRow
from mirwatch_query.figures.network import Edge, Node, network
from mirwatch_query.figures.svg import Tone
from mirwatch_query.web.templating import counted, href, mirna_url

MOST_NODES = 60

# The first six are parts of the rows that pass the cut-off.
VIEWS: dict[str, Callable[[ReportRow], bool]] = {
    "selected": lambda row: row["selected"],
    "established": lambda row: row["selected"] and row["status"] == "established",
    "reported": lambda row: row["selected"] and row["status"] == "reported",
    "elsewhere": lambda row: row["selected"] and row["status"] == "elsewhere",
    "unstudied": lambda row: row["selected"] and row["status"] == "unstudied",
    "disagrees": lambda row: row["selected"] and row["agreement"] == "disagrees",
    "unknown": lambda row: row["mirna"] is None,
    "rest": lambda row: not row["selected"],
}


@dataclass(frozen=True)
class Shown:
    answer: Answer[ReportRow]
    views: dict[str, list[ReportRow]]
    figure: Markup | None
    drawn: int  # miRNAs in the figure

    @property
    def details(self) -> dict[str, Any]:
        return self.answer["details"]

    @property
    def watched(self) -> list[str]:
        return list(dict.fromkeys(row["mirna"] for row in self.views["selected"] if row["mirna"]))


def shown(answer: Answer[ReportRow], *, linked: bool = False) -> Shown:
    """Only a `linked` figure leads to the server's pages."""
    views = {name: list(filter(belongs, answer["rows"])) for name, belongs in VIEWS.items()}
    edges, tones = _legible(answer["details"]["network"]), _tones(views["selected"])
    names = sorted({name for edge in edges for name in (edge["source"], edge["target"])})
    nodes = [Node(x, tones.get(x, "mirna"), mirna_url(x) if linked else None) for x in names]
    lines = [_edge(edge, linked) for edge in edges]
    figure = network(nodes, lines, "The network of the list's miRNAs") if edges else None
    return Shown(answer, views, figure, len(names))


def _legible(edges: list[EdgeRow]) -> list[EdgeRow]:
    """The strongest edges, without those between two nodes that have two already."""
    degrees: Counter[str] = Counter()
    kept = []
    for edge in edges:
        ends = {edge["source"], edge["target"]}
        fits = len(degrees) + sum(end not in degrees for end in ends) <= MOST_NODES
        if fits and min(degrees[end] for end in ends) < 2:
            degrees.update(ends)
            kept.append(edge)
    return kept


def _tones(rows: list[ReportRow]) -> dict[str, Tone]:
    tones: dict[str, Tone] = {}
    for row in rows:
        if (name := row["mirna"]) and (change := row["change"]):
            tones[name] = change if tones.get(name, change) == change else "muted"
    return tones


def _edge(edge: EdgeRow, linked: bool) -> Edge:
    source, target, papers = edge["source"], edge["target"], edge["papers"]
    shared = href("/evidence", mirna=[source, target], shared=True) if linked and papers else None
    title = f"{source} and {target}: {counted(papers, 'shared paper')}"
    return Edge(source, target, edge["cosine"], shared, title)
