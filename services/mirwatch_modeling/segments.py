"""Keeping the term index in few segments without ever rewriting all of it."""

from collections.abc import Sequence

import numpy as np

from mirwatch.snapshot.columns import Array, Coded, starts_of
from mirwatch.snapshot.model import Segment

SEGMENT_PAPERS = 30_000  # no merge makes a larger one, so no refresh pays for the corpus's size


def locate(segments: Sequence[Segment], tags_ids: Array) -> list[Array]:
    """For each segment, the positions of its papers among `tags_ids`, or -1."""
    order = np.argsort(tags_ids, kind="stable")
    ordered, rows = np.append(tags_ids[order], -1), np.append(order, -1).astype(np.int32)
    found = (np.searchsorted(ordered[:-1], segment.tags_ids) for segment in segments)
    return [
        np.where(ordered[at] == segment.tags_ids, rows[at], np.int32(-1))
        for segment, at in zip(segments, found, strict=True)
    ]


def compact(segments: Sequence[Segment], tags_ids: Array) -> list[Segment]:
    """Merge neighbours of like size, and rewrite any segment that is mostly replaced papers."""
    groups: list[list[tuple[Segment, Array]]] = []
    for segment, rows in zip(segments, locate(segments, tags_ids), strict=True):
        if (live := rows >= 0).any():
            groups.append([(segment, live)])
            while len(groups) > 1 and _worth_merging(*map(_size, groups[-2:])):
                groups[-2:] = [groups[-2] + groups[-1]]
    return [g[0][0] if len(g) == 1 and g[0][1].mean() >= 0.5 else _merge(g) for g in groups]


def _size(group: list[tuple[Segment, Array]]) -> int:
    return sum(int(live.sum()) for _, live in group)


def _worth_merging(older: int, newer: int) -> bool:
    return older <= 2 * newer and older + newer <= SEGMENT_PAPERS


def _merge(group: list[tuple[Segment, Array]]) -> Segment:
    terms, papers, places, counts = [], [], [], []
    offset = 0
    for segment, live in group:
        kept = live[segment.papers]
        term = np.repeat(np.arange(len(segment.terms)), np.diff(segment.starts))
        terms.append(Coded.used(segment.terms, term[kept]))
        papers.append((np.cumsum(live, dtype=np.int32) + offset - 1)[segment.papers[kept]])
        places.append(segment.places[kept])
        counts.append(segment.counts[kept])
        offset += int(live.sum())
    joined = Coded.join(terms)
    order = np.argsort(joined.codes, kind="stable")
    return Segment(
        np.concatenate([segment.tags_ids[live] for segment, live in group]),
        joined.names,
        starts_of(joined.codes, len(joined.names)),
        *(np.concatenate(column)[order] for column in (papers, places, counts)),
    )
