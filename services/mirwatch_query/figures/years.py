"""Papers per year, as bars."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from markupsafe import Markup

from mirwatch.api.queries.trends import TrendRow
from mirwatch_query.figures import axes, svg

HEIGHT = 190
GAP = 5  # empty years, beyond which a few papers are taken to be misdated
STRAY_SHARE = 0.1


def years(rows: Sequence[TrendRow], href: Callable[[int, int], str], width: int) -> Markup:
    """There must be a row. `href` gives the address of the papers from one year to another."""
    early, rows, late = _split(rows)
    first, last = rows[0]["year"], rows[-1]["year"]
    x = axes.Scale(min(first, last - 7) - 0.5, last + 0.5, 44, width - 12)
    y = axes.Scale(0, max(1, *(row["papers"] for row in rows)), HEIGHT - 24, 24)
    ticks = x.ticks(42, least_step=1)
    labels = (svg.text(f"{year:.0f}", x(year), HEIGHT - 10, class_="axis") for year in ticks)
    bars = (_bar(row, href(row["year"], row["year"]), x, y) for row in rows if row["papers"])
    parts = [*axes.grid(x, y, least_step=1), *labels, *bars]
    parts += _strays(early, f"before {first}", href, 44, "start")
    parts += _strays(late, f"after {last}", href, width - 12, "end")
    return svg.document(width, HEIGHT, "Papers per year", parts)


def _split(rows: Sequence[TrendRow]) -> tuple[Sequence[TrendRow], ...]:
    """Early strays, the years to draw, and late strays. Years go on for as long as the field's."""
    start = _stray_years([row["papers"] for row in rows])
    end = len(rows) - _stray_years([row["field_papers"] for row in reversed(rows[start:])])
    return rows[:start], rows[start:end], rows[end:]


def _stray_years(papers: list[int]) -> int:
    """How many of the first years hold only a few papers, and then a long gap."""
    most = STRAY_SHARE * sum(papers)
    after_gaps = (
        at
        for at, before in enumerate(accumulate(papers[:-1]), 1)
        if at > GAP and before <= most and papers[at] and not any(papers[at - GAP : at])
    )
    return max(after_gaps, default=0)


def _strays(
    rows: Sequence[TrendRow], when: str, href: Callable[[int, int], str], x: float, anchor: str
) -> list[Markup]:
    if not (papers := sum(row["papers"] for row in rows)):
        return []
    words = f"{papers:,} dated {when}"
    label = svg.text(words, x, 10, anchor, class_="axis")
    return [
        svg.item(label, href=href(rows[0]["year"], rows[-1]["year"]), title=words, tone="muted")
    ]


def _bar(row: TrendRow, href: str, x: axes.Scale, y: axes.Scale) -> Markup:
    year, papers = row["year"], row["papers"]
    height = max(y(0) - y(papers), 1.5)
    box = {"x": x(year - 0.38), "y": y(0) - height, "width": x(0.76) - x(0), "height": height}
    bar = svg.element("rect", rx=1.5, fill="currentColor", opacity=0.85, **box)
    return svg.item(bar, href=href, title=f"{year}: {papers:,}", tone="mirna")
