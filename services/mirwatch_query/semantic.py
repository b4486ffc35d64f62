"""Cosines in the latent semantic space (Roy et al. 2016). A vector has one value per factor."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Lsi, Model, per_model
from mirwatch_query import lookup
from mirwatch_query.context import Context, listing

DIGITS = 6  # the factors are single-precision


def _singular_values(lsi: Lsi) -> Array:
    return lsi.spectrum[: lsi.k].astype(np.float32)


def of_terms(lsi: Lsi, terms: Sequence[int]) -> Array:
    """q'U_k for the binary query q of these term codes, as (q'A) V_k / S_k."""
    summed = np.zeros(len(lsi.mirnas), np.float32)
    for term in set(terms):
        cells = slice(*lsi.tally.starts[term : term + 2])
        summed[lsi.tally.columns.codes[cells]] += lsi.weights[cells]
    vector: Array = summed @ lsi.factors / _singular_values(lsi)
    return vector


def of_mirnas(lsi: Lsi, mirnas: Sequence[int]) -> Array:
    """The sum of these miRNAs' rows of V_k S_k."""
    vector: Array = lsi.factors[sorted(set(mirnas))].sum(axis=0) * _singular_values(lsi)
    return vector


def mirna_cosines(lsi: Lsi, vector: Array) -> Array:
    """With each row of V_k S_k."""
    return _cosines(lsi.factors @ (vector * _singular_values(lsi)), lsi.mirna_norms, vector)


def term_cosines(model: Model, vector: Array) -> Array:
    """With each row of U_k S_k, which is A V_k."""
    return _cosines(weighted(model) @ (model.lsi.factors @ vector), model.lsi.term_norms, vector)


@per_model
def weighted(model: Model) -> csr_array:
    """A, the weighted terms x miRNAs matrix."""
    lsi = model.lsi
    parts = (lsi.weights, lsi.tally.columns.codes, lsi.tally.starts.astype(np.int32))
    return csr_array(parts, shape=(len(lsi.terms), len(lsi.mirnas)))


def _cosines(products: Array, norms: Array, vector: Array) -> Array:
    """A vector that truncation has left with no length is at 0 to everything."""
    lengths = norms * np.linalg.norm(vector)
    cosines = np.divide(products, lengths, out=np.zeros(len(norms)), where=lengths > 1e-7)
    rounded: Array = np.clip(cosines, -1, 1).round(DIGITS)
    return rounded


def known_terms(context: Context, words: Sequence[str]) -> list[int]:
    """The words' codes. Those that the index lacks are named in the notes."""
    codes = {word: context.model.lsi.terms.find(word) for word in words}
    if unknown := [word for word, code in codes.items() if code is None]:
        context.note(f"The model does not know these words: {listing(unknown)}.")
    return [code for code in codes.values() if code is not None]


def known_mirnas(context: Context, texts: Sequence[str]) -> list[int]:
    """The miRNAs' codes. Those that the index lacks are named in the notes."""
    codes = context.model.lsi.mirnas.codes
    names = list(dict.fromkeys(lookup.mirna(context, text) for text in texts))
    if missing := [name for name in names if name not in codes]:
        context.note(f"No paper in the semantic index is about {listing(missing)}.")
    return [codes[name] for name in names if name in codes]
