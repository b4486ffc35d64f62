"""How the links found in the text compare with the curated ones."""

from typing import TypedDict

import numpy as np

from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.corpus import Corpus
from mirwatch.tags import Origin


class Comparison(TypedDict):
    mirna: str
    curated: int
    retrieved: int
    both: int
    recall: float
    information_gain: float


def compare(corpus: Corpus) -> list[Comparison]:
    """One row for each miRNA with a curated paper, most of those first. Only counted papers count.

    recall = both / curated; information gain = (retrieved - curated) / curated (miRLiN, equation 8)
    """
    names = corpus.mirnas.mirna.names
    curated = _pairs(corpus, Origin.MIRBASE | Origin.GENE2PUBMED)
    retrieved = _pairs(corpus, Origin.NAMED)
    sets = (curated, retrieved, np.intersect1d(curated, retrieved))
    counts = (
        np.bincount(pairs // len(corpus.papers), minlength=len(names)).tolist() for pairs in sets
    )
    rows = [_row(*row) for row in zip(names.all, *counts, strict=True) if row[1]]
    return sorted(rows, key=lambda row: -row["curated"])


def _pairs(corpus: Corpus, origins: Origin) -> Array:
    """One number for each miRNA and paper, however many of its arms the paper names."""
    links = corpus.mirnas
    chosen = (links.origin & origins.value != 0) & corpus.papers.counted[links.paper]
    codes = links.mirna.codes[chosen].astype(np.int64)
    return np.unique(codes * len(corpus.papers) + links.paper[chosen])


def _row(mirna: str, curated: int, retrieved: int, both: int) -> Comparison:
    return Comparison(
        mirna=mirna,
        curated=curated,
        retrieved=retrieved,
        both=both,
        recall=both / curated,
        information_gain=(retrieved - curated) / curated,
    )
