"""How much a paper says of a miRNA and a subject: the product of the factors that apply.

They are whole numbers, so that a model can keep each disease's sums exactly as papers come and go.
"""

from typing import NamedTuple

import numpy as np

from mirwatch.snapshot.columns import Array, run_starts, starts_of
from mirwatch.snapshot.corpus import Corpus
from mirwatch.tags import TITLE, Origin

# Models hold sums of these, so a change needs a new `manifests.FORMAT`.
SUBJECT_IN_TITLE = 5
DISEASE_ITSELF = 5  # it names the disease, and not only a descendant
MIRNA_IN_TITLE = 2
MIRNA_ITSELF = 2  # it names the miRNA, and not only its cluster or family


class Units(NamedTuple):
    """Each paper's miRNAs, in compressed rows. One counts once, however many arms are named."""

    starts: Array
    mirnas: Array
    weights: Array


def units(corpus: Corpus, affirmed: bool) -> Units:
    """With `affirmed`, a miRNA whose tie to disease the paper only denies is left out."""
    links = corpus.mirnas
    weights = np.where(links.places & TITLE, np.uint8(MIRNA_IN_TITLE), 1)
    weights[links.origin != Origin.MEMBER.value] *= MIRNA_ITSELF
    rows = np.flatnonzero(~links.negated) if affirmed else np.arange(len(links))
    keys = links.paper[rows].astype(np.int64) << 32 | links.mirna.codes[rows]
    order = np.argsort(keys, kind="stable")
    rows, first = rows[order], run_starts(keys[order])
    starts = starts_of(links.paper[rows[first]], len(corpus.papers)).astype(np.int32)
    return Units(starts, links.mirna.codes[rows[first]], np.maximum.reduceat(weights[rows], first))


def of_papers(in_title: Array, *names_itself: Array) -> Array:
    """The subject's part of each paper's weight. Each disease in the subject has an array."""
    weights = _either(in_title, SUBJECT_IN_TITLE)
    for each in names_itself:
        weights *= _either(each, DISEASE_ITSELF)
    return weights


def _either(applies: Array, factor: int) -> Array:
    factors: Array = (applies != 0) * (factor - 1.0) + 1  # several times quicker than `np.where`
    return factors
