"""The report's plots, as plotly.js takes them."""

from collections import defaultdict
from html import escape
from typing import Any, TypeAlias

Plot: TypeAlias = dict[str, Any]

BASELINE = "#6b7280"
COLOURS = {
    "best": "#0072b2",
    "lsi": "#d55e00",
    "walk": "#009e73",
    "shared_papers": "#cc79a7",
    "co-occurrence": "#cc79a7",
}
UNIT = [-0.02, 1.02]


def by_test(details: dict[str, Any]) -> dict[str, list[Plot]]:
    scores: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for row in details["diseases"]:
        scores[row["test"]][row["method"]].append(row)
    plots = {test: [_spread(methods, "auc", "AUC")] for test, methods in scores.items()}
    for test in scores.keys() & {"known", "future"}:
        plots[test].append(_spread(scores[test], "average_precision", "Average precision"))
    if validation := details["validation"]:
        plots["leave_one_out"] = [_roc(validation), _sweep(validation), _permutations(validation)]
    return plots


def _plot(traces: list[Plot], x: Plot, y: Plot, **layout: Any) -> Plot:
    frame = {
        "height": 340,
        "margin": {"l": 60, "r": 15, "t": 30, "b": 50},
        "legend": {"orientation": "h", "y": 1.12},
        "font": {"family": "system-ui, sans-serif"},
    }
    return {"data": traces, "layout": {"xaxis": x, "yaxis": y, **frame, **layout}}


def _axis(title: str, **options: Any) -> Plot:
    return {"title": {"text": title}, "zeroline": False, **options}


def _series(method: str, **trace: Any) -> Plot:
    colour = {"color": COLOURS.get(method, BASELINE)}
    return {"name": method, "line": colour, "marker": {**colour, "size": 4}, **trace}


def _spread(methods: dict[str, list[Any]], measure: str, title: str) -> Plot:
    """A box for each method, and a point for each disease."""
    boxes = [
        _series(
            method,
            type="box",
            y=[row[measure] for row in rows],
            text=[escape(row["disease"], quote=False) for row in rows],
            boxpoints="all",
            jitter=0.6,
            pointpos=0,
        )
        for method, rows in methods.items()
    ]
    return _plot(boxes, {}, _axis(f"{title} of each disease", range=UNIT), showlegend=False)


def _roc(validation: dict[str, Any]) -> Plot:
    curves = [
        _series(method, x=curve["false_positive_rate"], y=curve["true_positive_rate"], mode="lines")
        for method, curve in validation["roc"].items()
    ]
    chance: Plot = {"name": "chance", "x": [0, 1], "y": [0, 1], "mode": "lines"}
    chance["line"] = {"color": "#bbb", "dash": "dot"}
    axes = (_axis(f"{kind} positive rate", range=UNIT) for kind in ("False", "True"))
    return _plot([*curves, chance], *axes)


def _sweep(validation: dict[str, Any]) -> Plot:
    rows = validation["sweep"]
    lines = [
        _series(method, x=[row["restart"] for row in rows], y=[row[key] for row in rows])
        for method, key in (("walk", "auc"), ("popularity", "popularity_auc"))
    ]
    return _plot(lines, _axis("Restart"), _axis("AUC", range=[0.5, 1]))


def _permutations(validation: dict[str, Any]) -> Plot:
    runs = _series("random seeds", type="histogram", x=validation["permuted_aucs"])
    real = _series("walk", x=[validation["auc"]], y=[0], mode="markers", cliponaxis=False)
    real["marker"] |= {"size": 14, "symbol": "diamond"}
    return _plot([runs, real], _axis("AUC"), _axis("Runs", rangemode="nonnegative"))
