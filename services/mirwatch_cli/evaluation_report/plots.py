"""The report's plots, as SVG."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from mirwatch_query.figures import axes, svg

WIDTH, HEIGHT = 360, 320
LEFT, RIGHT, TOP, BOTTOM = 40, WIDTH - 14, 30, HEIGHT - 44
COLUMN = 90  # room for a method's name
BINS = 20
TONES: dict[str, svg.Tone] = {"best": "down", "lsi": "up", "walk": "mirna", "popularity": "muted"}
_GOLDEN_RATIO = 0.618034  # its multiples, modulo 1, spread points evenly


def by_test(details: dict[str, Any]) -> dict[str, list[Markup]]:
    scores: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for row in details["diseases"]:
        scores[row["test"]][row["method"]].append(row)
    plots = {test: [_spread(methods, "auc", "AUC")] for test, methods in scores.items()}
    for test in scores.keys() & {"known", "future"}:
        plots[test].append(_spread(scores[test], "average_precision", "Average precision"))
    if validation := details["validation"]:
        plots["leave_one_out"] = [_roc(validation), _sweep(validation), _permutations(validation)]
    return plots


def _spread(methods: dict[str, list[Any]], measure: str, name: str) -> Markup:
    """A box for each method, and a point for each disease."""
    width = max(WIDTH, LEFT + COLUMN * len(methods))
    x, y = axes.Scale(-0.5, len(methods) - 0.5, LEFT, width), axes.Scale(0, 1, BOTTOM, TOP)
    parts: list[Markup] = []
    for column, (method, rows) in enumerate(methods.items()):
        values = [(row["disease"], row[measure]) for row in rows if row[measure] is not None]
        parts.append(svg.text(method, x(column), BOTTOM + 14, class_="axis"))
        parts += _box(method, values, axes.Scale(0, 1, x(column - 0.3), x(column + 0.3)), y)
    title = f"{name} of each disease"
    return svg.document(width, HEIGHT, title, [*axes.grid(x, y), axes.caption(title), *parts])


def _box(
    method: str, values: Sequence[tuple[str, float]], x: axes.Scale, y: axes.Scale
) -> Iterator[Markup]:
    if not values:
        return
    low, median, high = np.quantile([value for _, value in values], [0.25, 0.5, 0.75])
    box = _bar(x.start, x.end, y(low), y(high), opacity=0.18)
    line = _line([(x.start, y(median)), (x.end, y(median))])
    yield _item(method, f"median {median:.3f}, quartiles {low:.3f} and {high:.3f}", box, line)
    for number, (disease, value) in enumerate(values):
        at = {"cx": x((0.5 + number * _GOLDEN_RATIO) % 1), "cy": y(value)}
        dot = svg.element("circle", r=2.2, fill="currentColor", opacity=0.65, **at)
        yield _item(method, f"{disease}, {value:.3f}", dot)


def _roc(validation: dict[str, Any]) -> Markup:
    curves = {
        method: list(zip(curve["false_positive_rate"], curve["true_positive_rate"], strict=True))
        for method, curve in validation["roc"].items()
    }
    return _curves(
        curves | {"chance": [(0, 0), (1, 1)]}, "False positive rate", "True positive rate"
    )


def _sweep(validation: dict[str, Any]) -> Markup:
    curves = {
        method: [(row["restart"], row[key]) for row in validation["sweep"]]
        for method, key in (("walk", "auc"), ("popularity", "popularity_auc"))
    }
    return _curves(curves, "Restart", "AUC")


def _curves(curves: dict[str, list[tuple[float, float]]], x_name: str, y_name: str) -> Markup:
    """Both axes run from 0 to 1."""
    x, y = axes.Scale(0, 1, LEFT, RIGHT), axes.Scale(0, 1, BOTTOM, TOP)
    lines = (
        _item(method, y_name, _line((x(across), y(up)) for across, up in points))
        for method, points in curves.items()
    )
    keys = (_key(method, RIGHT, BOTTOM - 12 - 16 * n) for n, method in enumerate(reversed(curves)))
    return _framed(x, y, x_name, y_name, [*lines, *keys])


def _permutations(validation: dict[str, Any]) -> Markup:
    """The AUCs of random seeds as a histogram, beside the walk's own."""
    runs, edges = np.histogram(validation["permuted_aucs"], BINS)
    auc = validation["auc"]
    x = axes.Scale(min(edges[0], auc) - 0.05, max(edges[-1], auc) + 0.05, LEFT, RIGHT)
    y = axes.Scale(0, max(runs), BOTTOM, TOP)
    bars = (_bar(x(edges[n]), x(edges[n + 1]), BOTTOM, y(runs[n])) for n in range(BINS))
    parts = [
        _item("random seeds", f"{sum(runs)} runs", *bars),
        _item("walk", f"{auc:.3f}", _line([(x(auc), BOTTOM), (x(auc), TOP)])),
        _key("walk", x(auc) - 4, TOP + 10),
    ]
    return _framed(x, y, "AUC", "Runs with random seeds", parts)


def _framed(x: axes.Scale, y: axes.Scale, x_name: str, y_name: str, parts: list[Markup]) -> Markup:
    frame = axes.frame(x, y, x_name, y_name)
    return svg.document(WIDTH, HEIGHT, f"{y_name} against {x_name}", [*frame, *parts])


def _item(method: str, tip: str, *shapes: Markup) -> Markup:
    return svg.item(*shapes, href=None, title=f"{method}: {tip}", tone=TONES.get(method, "term"))


def _key(method: str, x: float, y: float) -> Markup:
    return svg.text(method, x, y, "end", fill="currentColor", class_=TONES.get(method, "term"))


def _line(pixels: Iterable[tuple[float, float]]) -> Markup:
    points = " ".join(f"{x:.1f},{y:.1f}" for x, y in pixels)
    return svg.element(
        "polyline", points=points, fill="none", stroke="currentColor", stroke_width=2
    )


def _bar(left: float, right: float, bottom: float, top: float, opacity: float = 0.85) -> Markup:
    box = {"x": left, "y": top, "width": right - left, "height": bottom - top}
    return svg.element("rect", fill="currentColor", opacity=opacity, **box)
