"""Keeping the term index in few segments without ever rewriting all of it."""

from collections.abc import Sequence

import numpy as np

from mirwatch.snapshot.columns import Array, spans, unite
from mirwatch.snapshot.model import Segment

# A search visits every segment, but no refresh should pay for a merge of the whole corpus.
SEGMENT_PAPERS = 250_000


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
    """Each term's entries are those of the first segment, then the second's, and so on."""
    parts = [_only(segment, live) for segment, live in group]
    terms, codes = unite([part.terms for part in parts])
    lengths = np.zeros(len(terms), int)
    for part, own in zip(parts, codes, strict=True):
        lengths[own] += np.diff(part.starts)
    starts = np.concatenate([[0], np.cumsum(lengths)])
    papers, places, counts = (
        np.empty(starts[-1], kind) for kind in (np.int32, np.uint32, np.uint8)
    )
    free, offset = starts[:-1].copy(), 0
    for part, own in zip(parts, codes, strict=True):
        ends = free[own] + np.diff(part.starts)
        at = spans(free[own], ends)
        papers[at], places[at], counts[at] = part.papers + offset, part.places, part.counts
        free[own], offset = ends, offset + len(part.tags_ids)
    tags_ids = np.concatenate([part.tags_ids for part in parts])
    return Segment(tags_ids, terms, starts, papers, places, counts)


def _only(segment: Segment, live: Array) -> Segment:
    if live.all():
        return segment
    (kept,) = live[segment.papers].nonzero()
    starts = np.searchsorted(kept, segment.starts)
    return Segment(
        segment.tags_ids[live],
        segment.terms.where(np.diff(starts) > 0),
        np.unique(starts),
        (np.cumsum(live, dtype=np.int32) - 1)[segment.papers[kept]],
        segment.places[kept],
        segment.counts[kept],
    )
