"""A network whose nodes are their own labels, so that all can be read."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from mirwatch.snapshot.columns import Array
from mirwatch_query.figures import layout, svg

NODE_HEIGHT = 22
GAP = 8
ROOM = 110  # square pixels of figure for each pixel of a node's width


class Node(NamedTuple):
    name: str
    tone: svg.Tone = "mirna"
    href: str | None = None
    title: str = ""  # the tooltip; by default, the name
    solid: bool = False  # filled, as a hub or a selected node is


class Edge(NamedTuple):
    source: str  # a node's name
    target: str
    weight: float = 0.5  # from 0 to 1
    href: str | None = None
    title: str = ""
    tone: svg.Tone = "muted"


def network(nodes: Sequence[Node], edges: Sequence[Edge], label: str, width: int = 1080) -> Markup:
    """It stays legible up to about 150 nodes with one or two edges each: cut it down first."""
    index = {node.name: position for position, node in enumerate(nodes)}
    ends = tuple((index[edge.source], index[edge.target]) for edge in edges)
    centres, height = _placed([_width(node) for node in nodes], ends, width)
    lines = (_line(edge, *centres[list(pair)]) for edge, pair in zip(edges, ends, strict=True))
    return svg.document(width, height, label, [*lines, *map(_pill, nodes, centres)])


def _width(node: Node) -> float:
    return svg.text_width(svg.shortened(node.name)) + 16


def _placed(
    widths: list[float], ends: tuple[tuple[int, int], ...], width: int
) -> tuple[Array, float]:
    """The nodes' centres, and the height that they need. Hubs choose their places first."""
    if not widths:
        return np.empty((0, 2)), NODE_HEIGHT
    area = (sum(widths) + 600) * ROOM
    spread = min(width - 110, math.sqrt(area * 2))
    span = np.array([spread, min(area / spread, 45 * len(widths))])
    corner = np.array([(width - spread) / 2, NODE_HEIGHT])
    centres = layout.arranged(len(widths), ends) * span + corner
    room = layout.Room(width)
    degrees = np.bincount(np.array(ends, int).ravel(), minlength=len(widths))
    for node in np.argsort(-degrees, kind="stable"):
        size = np.array([widths[node], NODE_HEIGHT]) + GAP * (3 if degrees[node] > 3 else 1)
        centres[node] = room.take_near(centres[node], size)
    return centres, room.height + GAP


def _line(edge: Edge, start: Array, end: Array) -> Markup:
    """A broad unseen line makes the thin one easy to click."""
    path = f"M{start[0]:.0f} {start[1]:.0f}L{end[0]:.0f} {end[1]:.0f}"
    seen = svg.element(
        "path", d=path, stroke="currentColor", stroke_width=1 + 2.5 * edge.weight, opacity=0.42
    )
    target = svg.element("path", d=path, stroke="#fff", stroke_opacity=0, stroke_width=10)
    title = edge.title or f"{edge.source} and {edge.target}"
    return svg.item(seen, target, href=edge.href, title=title, tone=edge.tone)


def _pill(node: Node, centre: Array) -> Markup:
    (x, y), width = centre, _width(node)
    box = {"x": x - width / 2, "y": y - NODE_HEIGHT / 2, "width": width, "height": NODE_HEIGHT}
    box["rx"] = NODE_HEIGHT / 2 if node.tone in {"mirna", "up", "down", "muted"} else 4
    tint = 1 if node.solid else 0.14
    return svg.item(
        svg.element("rect", class_="ground", **box),
        svg.element("rect", fill="currentColor", fill_opacity=tint, **box),
        svg.text(svg.shortened(node.name), x, y, class_="inverse" if node.solid else None),
        href=node.href,
        title=node.title or node.name,
        tone=node.tone,
        stop=True,
    )
