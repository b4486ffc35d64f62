"""miRLiN's explorer: tick miRNAs and terms, see their graph, and read what the selected share."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from flask import Blueprint, redirect, render_template, request
from werkzeug.wrappers import Response

from mirwatch.api.queries.network import EdgeRow
from mirwatch.api.queries.network import Node as Found
from mirwatch.errors import BadInputError
from mirwatch_query.figures.network import Edge, Node, network
from mirwatch_query.web.templating import counted
from mirwatch_query.web.views import ask, given, given_list, here

MOST_NODES = 60
NEIGHBOURS = 2
SUGGESTIONS = 6

blueprint = Blueprint("explorer", __name__)


@blueprint.get("/explorer")
def explorer() -> str | Response:
    ticked = {"mirna": given_list("mirna"), "term": given_list("term")}
    if typed := request.args.get("add", "").strip():
        return redirect(here(add=None, **_with(ticked, typed)))
    if sum(map(len, ticked.values())) > MOST_NODES:
        raise BadInputError(f"A graph of over {MOST_NODES} nodes cannot be read. Tick fewer.")
    view = _graph(ticked) if any(ticked.values()) else {}
    return render_template("explorer.html", ticked=ticked, offered=_offered(ticked), **view)


def _with(ticked: dict[str, list[str]], typed: str) -> dict[str, list[str]]:
    """What is ticked, and the miRNAs or terms that were typed with commas between them."""
    names = ask("resolve", mirna=typed.split(","))["rows"]
    if not any(row["mirna"] for row in names):
        return ticked | {"term": [*ticked["term"], typed]}
    return {
        "mirna": ticked["mirna"] + [row["mirna"] for row in names if row["mirna"]],
        "term": ticked["term"] + [row["input"].strip() for row in names if not row["mirna"]],
    }


def _offered(ticked: dict[str, list[str]]) -> dict[str, list[str]]:
    """More to tick: what is close to the miRNAs that are ticked or, with none, to the last term."""
    nodes = ask("space", mirna=ticked["mirna"])["rows"] if ticked["mirna"] else []
    if known := [node["name"] for node in nodes]:
        mirnas, terms = ask("similar", mirna=known)["rows"], ask("terms", mirna=known)["rows"]
    elif ticked["term"]:
        q = ticked["term"][-1]
        mirnas, terms = ask("search", q=q)["rows"], ask("terms", q=q)["rows"]
    else:
        return {
            kind: _new(kind, ask("space", kind=kind, limit=SUGGESTIONS)["rows"], "name", ticked)
            for kind in ticked
        }
    return {
        "mirna": _new("mirna", mirnas, "mirna", ticked),
        "term": _new("term", terms, "term", ticked),
    }


def _new(kind: str, rows: list[Any], column: str, ticked: dict[str, list[str]]) -> list[str]:
    taken = set(map(str.lower, ticked[kind]))
    return [row[column] for row in rows if row[column].lower() not in taken][:SUGGESTIONS]


def _graph(ticked: dict[str, list[str]]) -> dict[str, Any]:
    asked = {**ticked, "neighbours": NEIGHBOURS, **given("threshold", "neighbours")}
    graph = ask("network", **asked)
    nodes: list[Found] = graph["details"]["nodes"]
    selected = [node for node in nodes if node["name"] in given_list("select")]
    names = [node["name"] for node in selected]
    shapes = [_node(node, names) for node in nodes], [_edge(row) for row in graph["rows"]]
    return {
        "asked": asked,
        "graph": graph,
        "figure": partial(network, *shapes, "The ticked miRNAs and terms") if nodes else None,
        "selected": names,
        **(_shared(selected) if selected else {}),
    }


def _node(node: Found, selected: list[str]) -> Node:
    name = node["name"]
    toggled = [x for x in selected if x != name] if name in selected else [*selected, name]
    title = f"{name}: {counted(node['papers'])}"
    return Node(name, node["kind"], _selecting(toggled), title, solid=name in selected)


def _edge(row: EdgeRow) -> Edge:
    ends = row["source"], row["target"]
    title = f"{' and '.join(ends)}: similarity {row['cosine']:.2f}, {counted(row['papers'])} shared"
    return Edge(*ends, max(row["cosine"], 0) ** 2, _selecting(ends), title)


def _selecting(names: Iterable[str]) -> str:
    return here(select=list(names)) + "#graph"


def _shared(selected: list[Found]) -> dict[str, Any]:
    chosen = {k: [x["name"] for x in selected if x["kind"] == k] for k in ("mirna", "term")}
    shared = ask("network", **chosen, threshold=-1, limit=1)["details"]
    pmids = shared["pmids"]
    abstracts = ask("paper", pmid=pmids, term=chosen["term"])["rows"] if pmids else []
    return {"chosen": chosen, "shared": shared["papers"], "abstracts": abstracts}
