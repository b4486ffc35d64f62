"""Papers per year, as bars."""

from collections.abc import Callable, Sequence

from markupsafe import Markup

from mirwatch.api.queries.trends import TrendRow
from mirwatch_query.figures import axes, svg

HEIGHT = 190


def years(rows: Sequence[TrendRow], href: Callable[[int], str], width: int) -> Markup:
    """There must be a row. `href` gives the address of a year's papers."""
    first, last = rows[0]["year"], rows[-1]["year"]
    x = axes.Scale(min(first, last - 7) - 0.5, last + 0.5, 44, width - 12)
    y = axes.Scale(0, max(1, *(row["papers"] for row in rows)), HEIGHT - 24, 10)
    ticks = x.ticks(42, least_step=1)
    labels = (svg.text(f"{year:.0f}", x(year), HEIGHT - 10, class_="axis") for year in ticks)
    bars = (_bar(row, href(row["year"]), x, y) for row in rows if row["papers"])
    parts = [*axes.grid(x, y, least_step=1), *labels, *bars]
    return svg.document(width, HEIGHT, "Papers per year", parts)


def _bar(row: TrendRow, href: str, x: axes.Scale, y: axes.Scale) -> Markup:
    year, papers = row["year"], row["papers"]
    height = max(y(0) - y(papers), 1.5)
    box = {"x": x(year - 0.38), "y": y(0) - height, "width": x(0.76) - x(0), "height": height}
    bar = svg.element("rect", rx=1.5, fill="currentColor", opacity=0.85, **box)
    return svg.item(bar, href=href, title=f"{year}: {papers:,}", tone="mirna")
