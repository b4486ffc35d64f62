"""The maps: miCancerna's bipartite network, the labelled clusters, and the semantic space."""

from bisect import bisect
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

from flask import Blueprint, render_template, request
from markupsafe import Markup

from mirwatch.api.queries.associations import AssociationRow
from mirwatch.api.queries.clusters import ClusterRow
from mirwatch.api.queries.space import PointRow
from mirwatch.errors import NotFoundError
from mirwatch_query.figures.network import Edge, Node, network
from mirwatch_query.figures.scatter import Point, scatter
from mirwatch_query.web import charts
from mirwatch_query.web.templating import counted, disease_url, href, mirna_url, probability
from mirwatch_query.web.views import ask, given, given_list

EDGES = (40, 80, 160)
PLANES = {"yz": (2, 3), "xy": (1, 2), "xz": (1, 3)}
MOST_MEMBERS = 45
POINTS = 120

blueprint = Blueprint("maps", __name__, url_prefix="/maps")


@blueprint.get("")
def bipartite() -> str:
    asked = {"disease": given_list("disease"), **given("level")}
    most = max(1, min(request.args.get("edges", EDGES[1], type=int), EDGES[-1]))
    found = ask("bipartite", **asked, limit=most)
    counting = {**given("level"), "panel": None if asked["disease"] else "nci20"}
    return render_template(
        "maps/bipartite.html",
        asked=asked,
        found=found,
        sizes={size: f"The strongest {size}" for size in EDGES},
        most=most,
        figure=_pairs(found["rows"], counting),
    )


def _pairs(rows: list[AssociationRow], counting: Mapping[str, Any]) -> Markup:
    def edge(row: AssociationRow) -> Edge:
        mirna, disease = row["mirna"], row["disease"]
        papers = charts.papers_url(counting, mirna=mirna, disease=disease)
        title = f"{mirna} and {disease}: {counted(row['papers'])}, q {probability(row['q_value'])}"
        weight = row["neg_log10_p"] / (rows[0]["neg_log10_p"] or 1)
        return Edge(mirna, disease, weight, papers, title)

    diseases = {row["disease"]: disease_url(row["mesh_id"]) for row in rows}
    nodes = [Node(name, "disease", url, solid=True) for name, url in diseases.items()]
    nodes += _mirnas(dict.fromkeys(row["mirna"] for row in rows))
    return network(nodes, [edge(row) for row in rows], "miRNAs and the diseases tied to them")


def _mirnas(names: Iterable[str]) -> list[Node]:
    return [Node(name, "mirna", mirna_url(name)) for name in names]


@blueprint.get("/clusters")
def clusters() -> str:
    found = ask("clusters", terms=0)
    rows, edges = found["rows"], found["details"]["edges"]
    return render_template("maps/clusters.html", found=found, figure=_overview(rows, edges))


def _overview(clusters: list[ClusterRow], edges: list[dict[str, Any]]) -> Markup:
    """A node for each cluster, joined to those that it has the most edges with for their sizes."""
    nodes = [_cluster_node(row) for row in clusters]
    home = {mirna: index for index, row in enumerate(clusters) for mirna in row["mirnas"]}
    between = Counter(tuple(sorted((home[x["source"]], home[x["target"]]))) for x in edges)
    joins = (
        Edge(nodes[a].name, nodes[b].name, (n / clusters[a]["size"] / clusters[b]["size"]) ** 0.5)
        for (a, b), n in between.items()
        if a != b
    )
    return network(nodes, _strongest(joins), "Clusters of miRNAs")


def _cluster_node(row: ClusterRow) -> Node:
    number, label = row["cluster"], row["label"] or row["mirnas"][0]
    title = f"{label}: {counted(row['size'], 'miRNA')}"
    return Node(f"{number} · {label.partition(';')[0]}", "mirna", f"/maps/clusters/{number}", title)


def _strongest(edges: Iterable[Edge], each: int = 2) -> list[Edge]:
    """The edges that are among the strongest few of one of their ends."""
    kept, seen = [], Counter[str]()
    for edge in sorted(edges, key=lambda edge: -edge.weight):
        if min(seen[edge.source], seen[edge.target]) < each:
            kept.append(edge)
        seen.update((edge.source, edge.target))
    return kept


@blueprint.get("/clusters/<int:number>")
def cluster(number: int) -> str:
    found = ask("clusters", terms=0)
    if not 1 <= number <= len(found["rows"]):
        raise NotFoundError("There is no such cluster. Clusters are made anew as papers come in.")
    row = found["rows"][number - 1]
    central = row["mirnas"][:MOST_MEMBERS]
    edges = (
        Edge(
            x["source"],
            x["target"],
            max(x["cosine"], 0) ** 2,
            charts.papers_url(mirna=ends, shared=True),
        )
        for x in found["details"]["edges"]
        if set(ends := [x["source"], x["target"]]) <= set(central)
    )
    return render_template(
        "maps/cluster.html",
        cluster=row,
        central=central,
        terms=ask("terms", mirna=central, limit=24),
        figure=network(_mirnas(central), _strongest(edges), "The cluster’s miRNAs"),
    )


@blueprint.get("/space")
def space() -> str:
    found = ask("space", **given("kind"), limit=POINTS)
    plane = next((each for each in PLANES if each == request.args.get("plane")), "yz")
    points = [_point(row, plane) for row in found["rows"]]
    ranked = not given("true_scale")
    across, up = (f"Dimension {n} (rank)" if ranked else f"Dimension {n}" for n in PLANES[plane])
    return render_template(
        "maps/space.html",
        found=found,
        planes={key: "{} and {}".format(*numbers) for key, numbers in PLANES.items()},
        plane=plane,
        figure=partial(scatter, _ranked(points) if ranked else points, across, up),
    )


def _ranked(points: list[Point]) -> list[Point]:
    """On the true scale, a few much studied miRNAs press all the others into a corner."""
    xs, ys = sorted(point.x for point in points), sorted(point.y for point in points)
    return [point._replace(x=bisect(xs, point.x), y=bisect(ys, point.y)) for point in points]


def _point(row: PointRow, plane: str) -> Point:
    name, at = row["name"], {"x": row["x"], "y": row["y"], "z": row["z"]}
    url = mirna_url(name) if row["kind"] == "mirna" else href("/search", q=name)
    return Point(
        name, at[plane[0]], at[plane[1]], row["kind"], url, f"{name}: {counted(row['papers'])}"
    )
