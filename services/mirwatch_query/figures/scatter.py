"""A scatter plot that labels as many points as there is room for."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np
from markupsafe import Markup

from mirwatch_query.figures import axes, layout, svg

RADIUS = 3.5
PIXELS_PER_LABEL = 7000
_SIDES = np.array([[1, 0], [-1, 0], [0, -1], [0, 1], [0.85, -0.85], [-0.85, -0.85], [0.85, 0.85]])


class Point(NamedTuple):
    name: str
    x: float
    y: float
    tone: svg.Tone
    href: str
    title: str


def scatter(
    points: Sequence[Point], x_name: str, y_name: str, width: int, *, logarithmic: bool = False
) -> Markup:
    """There must be a point. Those that come first have the first claim to a label."""
    height = max(340, width * 0.56)
    x = _scale([point.x for point in points], 44, width - 10, logarithmic)
    y = _scale([point.y for point in points], height - 44, 28, logarithmic)
    parts = [
        *axes.frame(x, y, x_name, y_name),
        *(_dot(point, x, y) for point in reversed(points)),
        *_labels(points, x, y),
    ]
    return svg.document(width, height, f"{y_name} against {x_name}", parts)


def _scale(values: list[float], start: float, end: float, logarithmic: bool) -> axes.Scale:
    low, high = min(values), max(values)
    if logarithmic:
        return axes.Scale(low / 1.3, high * 1.3, start, end, logarithmic)
    margin = (high - low) * 0.04 or 1
    return axes.Scale(low - margin, high + margin, start, end)


def _dot(point: Point, x: axes.Scale, y: axes.Scale) -> Markup:
    at = {"cx": x(point.x), "cy": y(point.y)}
    dot = svg.element("circle", r=RADIUS, fill="currentColor", opacity=0.65, **at)
    return svg.item(dot, href=point.href, title=point.title, tone=point.tone)


def _labels(points: Sequence[Point], x: axes.Scale, y: axes.Scale) -> Iterator[Markup]:
    """A label covers no dot, no other label and no axis, and there is no doubt whose it is."""
    centres = np.array([[x(point.x), y(point.y)] for point in points])
    room = layout.Room(x.end, y.start)
    room.take(centres, np.full_like(centres, 2 * RADIUS))
    room.take(np.zeros((2, 2)), 2 * np.array([[x.start, y.start], [x.end, y.end - 10]]))
    left = x.end * y.start // PIXELS_PER_LABEL
    apart = np.linalg.norm(centres[:, None] - centres, axis=2) > 2.5 * RADIUS
    alone = apart.sum(axis=1) == len(points) - 1
    for point, centre in compress(zip(points, centres, strict=True), alone):
        size = np.array([svg.text_width(name := svg.shortened(point.name)), 14])
        found = room.take_first(centre + _SIDES * (size / 2 + RADIUS + 2), size)
        if found is not None:
            label = svg.text(name, *found)
            yield svg.item(label, href=point.href, title=point.title, tone=point.tone)
            if (left := left - 1) <= 0:
                return
