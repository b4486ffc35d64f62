from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from mirwatch.api.queries.enrich import Enrich, EnrichRow
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model, per_model
from mirwatch.stats import benjamini_hochberg
from mirwatch_query import enrichment, given, topics, words
from mirwatch_query.context import Context, Found, listing
from mirwatch_query.subjects import Subject
from mirwatch_query.topics import Topics

if TYPE_CHECKING:
    from scipy.sparse import csr_array

FEWEST = 2  # miRNAs, and papers, that a term needs


@dataclass(frozen=True, eq=False)
class Tested:
    """The topics that enough of the list is tied to, and each one's numbers."""

    topic: Array
    overlap: Array
    expected: Array
    term_mirnas: Array
    papers: Array
    p: Array
    tests: int


def answer(context: Context, params: Enrich) -> Found[EnrichRow]:
    table = topics.of(context)
    studied = {
        table.mirnas.all[code] for code in np.flatnonzero(table.mirna_papers).tolist() if code
    }
    names, left_out = given.mirnas(context, params.mirna, studied, "list")
    background = _background(context, params, studied, names)
    details = {"mirnas": names, "left_out": left_out, "background": len(background), "tests": 0}
    if len(names) < FEWEST:
        context.note(f"Enrichment needs at least {FEWEST} miRNAs that have papers.")
        return Found([], details=details)
    ties, listed = _ties(context.model, table), table.mirnas.encode(names)
    subject = Subject.of(context.model.corpus, names)
    papers = topics.papers_per_topic(context, subject)
    tested = _test(ties, table, papers, listed, table.mirnas.encode(background))
    order = _ranked(tested, table, len(subject.papers))
    order = [i for i in order if params.vocabulary in {"all", table.kind(tested.topic[i])}]
    rows = _rows(table, tested, order[: params.limit or None], ties[:, listed], names)
    return Found(rows, len(order), details | {"tests": tested.tests})


def _background(context: Context, params: Enrich, studied: set[str], names: list[str]) -> list[str]:
    background = studied
    if params.background:
        background = set(given.mirnas(context, params.background, studied, "background").names)
    if added := [name for name in names if name not in background]:
        context.note(f"Added to the background, which must hold the list: {listing(added)}.")
    if names and background <= set(names):
        context.note("The list is the whole background, so nothing in it can stand out.")
    return sorted(background.union(names))


@per_model
def _ties(_: Model, table: Topics) -> "csr_array":
    return enrichment.ties(table)


def _test(
    ties: "csr_array", table: Topics, papers: Array, listed: Array, background: Array
) -> Tested:
    stratum = enrichment.strata(table.mirna_papers[background])
    in_list = np.isin(background, listed)
    sizes, drawn = np.bincount(stratum), np.bincount(stratum, in_list).astype(int)
    is_tied = ties[:, background] > 0
    tied, overlap = is_tied @ np.eye(len(sizes), dtype=int)[stratum], is_tied @ in_list.astype(int)
    tests = np.count_nonzero(tied.sum(axis=1) >= FEWEST)
    topic = np.flatnonzero((overlap >= FEWEST) & (papers >= FEWEST))
    tied, overlap = tied[topic], overlap[topic]
    p = enrichment.p_values(overlap, tied, drawn, sizes)
    expected = tied @ (drawn / sizes)
    return Tested(topic, overlap, expected, tied.sum(axis=1), papers[topic], p, int(tests))


def _ranked(tested: Tested, table: Topics, list_papers: int) -> list[int]:
    """Short lists give many equal p-values. Of those, the term that stands out in papers leads."""
    in_all, total = table.topic_papers[tested.topic], table.mirna_papers[0]
    surprise = words.surprise(tested.papers, list_papers, in_all, total)
    order: list[int] = np.lexsort((-surprise, np.log(tested.p).round(9))).tolist()
    return order


def _rows(
    table: Topics, tested: Tested, chosen: list[int], ties: "csr_array", names: list[str]
) -> list[EnrichRow]:
    q = benjamini_hochberg(tested.p, tested.tests)

    def row(i: int, topic: int) -> EnrichRow:
        cells = slice(*ties.indptr[topic : topic + 2])
        mirnas = ties.indices[cells][np.lexsort((ties.indices[cells], -ties.data[cells]))]
        return EnrichRow(
            term=table.names[topic],
            kind=table.kind(topic),
            id=table.ids[topic],
            overlap=len(mirnas),
            expected=float(tested.expected[i]),
            fold=float(len(mirnas) / tested.expected[i]),
            p_value=float(tested.p[i]),
            q_value=float(q[i]),
            term_mirnas=int(tested.term_mirnas[i]),
            papers=int(tested.papers[i]),
            mirnas=[names[position] for position in mirnas.tolist()],
        )

    return [row(i, int(tested.topic[i])) for i in chosen]
