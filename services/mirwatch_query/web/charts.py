"""The figures that several pages draw. Each waits for its width, which the template gives."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from markupsafe import Markup

from mirwatch.api.queries.associations import AssociationRow
from mirwatch_query.figures.scatter import Point, scatter
from mirwatch_query.figures.svg import Tone
from mirwatch_query.figures.years import years
from mirwatch_query.web.templating import counted, href, probability
from mirwatch_query.web.views import ask

Chart = Callable[[int], Markup]

MOST_POINTS = 150
LEAST_SIGNIFICANCE = 0.1  # a logarithmic axis has no zero


def papers_url(given: Mapping[str, Any] | None = None, /, **more: object) -> str:
    """The address of the papers behind a count, which leaves the retracted ones out."""
    return href("/evidence", given, **more, retracted=False)


def papers_per_year(**subject: str) -> Chart | None:
    def of_years(first: int, last: int) -> str:
        return papers_url(subject, year_from=first, year_to=last)

    rows = ask("trends", **subject)["rows"]
    return partial(years, rows, of_years) if rows else None


def significance(rows: Sequence[AssociationRow], links: Mapping[str, str]) -> Chart | None:
    """A disease's miRNAs, by their papers and their p-values."""
    points = [_point(row, links) for row in rows[:MOST_POINTS]]
    axes = "Papers on the miRNA and this disease", "Significance (−log₁₀ p)"
    return partial(scatter, points, *axes, logarithmic=True) if points else None


def _point(row: AssociationRow, links: Mapping[str, str]) -> Point:
    name, papers = row["mirna"], row["papers"]
    title = f"{name}: {counted(papers)}, q {probability(row['q_value'])}"
    url = papers_url(links, mirna=name)
    height = max(row["neg_log10_p"], LEAST_SIGNIFICANCE)
    return Point(name, papers, height, _leaning(row["up"], row["down"]), url, title)


def _leaning(up: int, down: int) -> Tone:
    """A direction, if at least twice as many papers report it as report the other."""
    if up == down or max(up, down) < 2 * min(up, down):
        return "muted"
    return "up" if up > down else "down"
