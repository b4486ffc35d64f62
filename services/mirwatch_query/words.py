"""Single words as labels: which are fit to read, which stand out, and their papers."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from mirwatch.snapshot.columns import Array, spans
from mirwatch.snapshot.model import Lsi, Model, per_model
from mirwatch.word_forms import forms
from mirwatch_query import semantic
from mirwatch_query.derived import derived

if TYPE_CHECKING:
    from scipy.sparse import csr_array

SHORTEST = 4  # letters; nearly all shorter words are abbreviations
# Pieces of miRNAs' names, and the endings of verbs and adverbs.
UNWANTED = (b"mir", b"microrna", b"micro-rna", b"polycistron", b"ed\n", b"ly\n")
# What abstracts say whatever they are about. Model-labelled.
FILLER = """
    aim aims analyses analysis article assay assays associated association axis background blot
    blotting cluster clusters conclusion conclusions data demonstrate demonstrates development
    developments disorder disorders effect effects evidence expression families find finding
    findings found function functions furthermore group groups higher however important indicate
    indicates left level levels lower luciferase member members methods moreover novel objective
    overview paralog paralogs potential present process purpose qpcr qrt-pcr recent report result
    results review reviews right role roles rt-pcr rt-qpcr short show shown shows significant
    society studies study suggest suggesting suggests transwell university value values vitro vivo
    western
"""
FEW_DOCUMENTS = 1 / 4  # of all; up to here, it is quicker to gather them than to read every one
MANY_WORDS = 2000  # from here, it is quicker to decode a segment's terms than to search them

_LETTER, _VOWEL, _OTHER = 0, 1, 2
_SORTS = np.full(256, _OTHER, np.uint8)
_SORTS[list(b"bcdfghjklmnpqrstvwxz-\n")] = _LETTER
_SORTS[list(b"aeiouy")] = _VOWEL


@per_model
def is_readable(model: Model) -> Array:
    """Whether each term of the index is made of letters, has a vowel, and says something."""
    text, starts = model.lsi.terms.text, model.lsi.terms.starts
    sorts = _SORTS.take(text)
    for name in UNWANTED:
        at = np.flatnonzero(text[: max(len(text) - len(name) + 1, 0)] == name[0])
        for offset, letter in enumerate(name[1:], 1):
            at = at[text[at + offset] == letter]
        sorts[at] = _OTHER
    is_word = np.bitwise_or.reduceat(sorts, starts[:-1]) == _VOWEL
    filler = map(model.lsi.terms.find, FILLER.split())
    is_word[[code for code in filler if code is not None]] = False
    fit: Array = is_word & (np.diff(starts) > SHORTEST)
    return fit


def readable(model: Model) -> Array:
    return np.flatnonzero(is_readable(model))


def is_noise(model: Model, word: str) -> bool:
    code = model.lsi.terms.find(word)
    return code is not None and not is_readable(model)[code]


def once(words: Iterable[str]) -> Iterator[str]:
    """Of a word and its plural, the first."""
    seen: set[str] = set()
    for word in words:
        if word not in seen:
            seen |= forms(word)
            yield word


def is_widespread(lsi: Lsi, terms: Array) -> Array:
    """Whether each term is in more miRNAs' documents than one paper can put it in.

    A small index asks for less, or it would have no such term.
    """
    documents = lsi.tally.starts[terms + 1] - lsi.tally.starts[terms]
    widespread: Array = documents >= min(lsi.outlier_limit, len(lsi.mirnas) // 20)
    return widespread


def surprise(shared: Array, first: Array | float, second: Array | float, total: float) -> Array:
    """G² = 2 sum(O ln(O / E)) over the cells of 2x2 tables, or 0 where `shared` is not above E.

    Dunning (1993), Computational Linguistics 19(1), 61-74.
    """

    def x_log_x(x: Array | float) -> Array:
        product: Array = x * np.log(np.maximum(x, 1e-300))
        return product

    shared = shared.astype(float)
    cells = (shared, first - shared, second - shared, total - first - second + shared)
    margins = (first, total - first, second, total - second)
    half = sum(map(x_log_x, cells)) - sum(map(x_log_x, margins)) + x_log_x(total)
    return np.where(shared * total > first * second, 2 * half, 0)


def standing_out(model: Model, shares: Array, *, widespread: bool = False) -> tuple[Array, Array]:
    """Readable terms and their surprise, in a blend of these shares of the miRNAs' documents."""
    words, documents = _occurrences(model)
    some = np.flatnonzero(shares)
    if len(some) < FEW_DOCUMENTS * len(shares):
        documents, shares = documents[some], shares[some]
    blend = documents.T @ shares.astype(np.float32)
    size, total = float(blend.sum(dtype=float)), float(words.totals.sum())
    more = np.flatnonzero((blend > 0) & (blend >= words.totals * (size / (total or 1))))
    more = more[is_widespread(model.lsi, words.codes[more])] if widespread else more
    return words.codes[more], surprise(blend[more], size, words.totals[more], total)


@dataclass(frozen=True, eq=False)
class Occurrences:
    """The readable terms, how often each occurs, and miRNAs x those terms in compressed rows."""

    codes: Array
    totals: Array
    parts: tuple[Array, Array, Array]

    @classmethod
    def of(cls, model: Model) -> Self:
        lsi, codes = model.lsi, readable(model)
        counts = semantic.matrix(lsi, lsi.tally.counts[:, 0])[codes]
        turned = counts.tocsc()
        parts = turned.data.astype(np.float32), turned.indices, turned.indptr
        return cls(codes, counts.sum(axis=1).astype(float), parts)


@per_model
def _occurrences(model: Model) -> tuple[Occurrences, "csr_array"]:
    from scipy.sparse import csr_array

    words = derived(model, "words", Occurrences, lambda: Occurrences.of(model))
    return words, csr_array(words.parts, shape=(len(model.lsi.mirnas), len(words.codes)))


def papers_per_word(model: Model, words: Sequence[str], *masks: Array) -> Array:
    """Masks x words: how many of the papers in each mask hold each word."""
    counts = np.zeros((len(masks), len(words)), int)
    for segment, rows in zip(model.segments, model.contents.segment_rows, strict=True):
        find = segment.terms.codes.get if len(words) >= MANY_WORDS else segment.terms.find
        found = [(i, code) for i, word in enumerate(words) if (code := find(word)) is not None]
        positions, codes = np.array(found, int).reshape(-1, 2).T
        starts, ends = segment.starts[codes], segment.starts[codes + 1]
        papers = segment.papers[spans(starts, ends)]
        first = np.cumsum(ends - starts) - (ends - starts)
        for count, wanted in zip(counts, masks, strict=True):
            count[positions] += np.add.reduceat((wanted[rows] & (rows >= 0))[papers], first)
    return counts
