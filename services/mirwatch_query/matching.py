"""Which papers match a disease or some words, and how many of them each miRNA has."""

from collections.abc import Iterable, Sequence
from functools import reduce

import numpy as np

from mirwatch.snapshot.columns import Array, run_starts
from mirwatch.snapshot.model import Model


def papers_with_words(model: Model, words: Sequence[str]) -> tuple[Array, Array]:
    """The papers that hold all the words, in order, and the sentences that hold them all."""

    def both(first: tuple[Array, Array], second: tuple[Array, Array]) -> tuple[Array, Array]:
        papers, i, j = np.intersect1d(first[0], second[0], assume_unique=True, return_indices=True)
        return papers, first[1][i] & second[1][j]

    found = [model.postings(word)[:2] for word in set(words)]
    found.sort(key=lambda postings: len(postings[0]))
    order = np.argsort(found[0][0])
    return reduce(both, found[1:], (found[0][0][order], found[0][1][order]))


def papers_per_mirna(model: Model, papers: Array, mirnas: Iterable[str]) -> list[int]:
    """How many of these papers count for each of the miRNAs."""
    links = model.corpus.mirnas
    rows = links.rows_of_papers(papers[model.corpus.papers.counted[papers]])
    size = len(links.mirna.names)
    keys = np.sort(links.paper[rows].astype(np.int64) * size + links.mirna.codes[rows])
    counts = np.bincount(keys[run_starts(keys)] % size, minlength=size)
    numbers: list[int] = counts[links.mirna.names.encode(mirnas)].tolist()
    return numbers
