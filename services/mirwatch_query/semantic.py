"""Cosines in the latent semantic space (Roy et al. 2016). A vector has one value per factor."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import NO_LENGTH, Lsi, Model, per_model
from mirwatch.text import terms as terms_of
from mirwatch_query import lookup, reading
from mirwatch_query.context import Context, listing

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DIGITS = 6  # the factors are single-precision
CACHED_ROWS = 32  # gathered at once, so that they stay in the processor's cache
NO_REST = 1e-4  # of a squared length; with less, a direction is mostly rounding error


class _Words(NamedTuple):
    """A binary query q of terms: those whose rows are stored, and q'A for the others."""

    stored: list[int]
    mirnas: Array
    weights: Array

    @staticmethod
    def of(lsi: Lsi, terms: Sequence[int]) -> "_Words":
        stored, sums = [], np.zeros(len(lsi.factors), np.float32)
        for term in sorted(set(terms)):
            if (row := lsi.common.rows.get(term)) is not None:
                stored.append(row)
            else:
                cells = slice(*lsi.tally.starts[term : term + 2].tolist())
                sums[lsi.tally.columns.codes[cells]] += lsi.weights[cells]
        (mirnas,) = sums.nonzero()
        return _Words(stored, mirnas, sums[mirnas])

    def vector(self, lsi: Lsi) -> Array:
        """q'U_k, where U_k = A V_k / S_k."""
        others = self._times(lsi.factors) / lsi.scales
        vector: Array = sum((lsi.common.vectors[row] for row in self.stored), others)
        return vector

    def products(self, lsi: Lsi) -> Array:
        """Of q'U_k with each row of V_k S_k, which is q'A V_k V_k'."""
        others = self._times(lsi.projection)
        products: Array = sum((lsi.common.products[row] for row in self.stored), others)
        return products

    def _times(self, matrix: Array) -> Array:
        total = np.zeros(matrix.shape[1], np.float32)
        for start in range(0, len(self.mirnas), CACHED_ROWS):
            some = slice(start, start + CACHED_ROWS)
            total += self.weights[some] @ matrix.take(self.mirnas[some], axis=0)
        return total


def of_terms(lsi: Lsi, terms: Sequence[int]) -> Array:
    return _Words.of(lsi, terms).vector(lsi)


def of_mirnas(lsi: Lsi, mirnas: Sequence[int]) -> Array:
    """The sum of these miRNAs' rows of V_k S_k."""
    vector: Array = lsi.factors[sorted(set(mirnas))].sum(axis=0) * lsi.scales
    return vector


def of_phrase(lsi: Lsi, terms: Sequence[int]) -> Array:
    """The sum of these terms' rows of U_k S_k, with which a term's cosine to itself is 1."""
    vector: Array = of_terms(lsi, terms) * lsi.scales
    return vector


def mixed(lsi: Lsi, words: Array | None, mirnas: Sequence[int]) -> Array | None:
    """Words and miRNAs weigh half each: at their own lengths, one miRNA would drown any words."""
    if not mirnas:
        return words
    return of_mirnas(lsi, mirnas) if words is None else unit(words) + unit(of_mirnas(lsi, mirnas))


def cosines_to_text(context: Context, text: str) -> Array | None:
    """Each miRNA's cosine with any mix of words and miRNAs, unless the index knows none of them."""
    lsi, (words, names) = context.model.lsi, split(context, text)
    terms, mirnas = known_terms(context, words), indexed(context, names)
    if terms and not mirnas:
        return cosines_to_terms(lsi, terms)
    vector = mixed(lsi, of_terms(lsi, terms) if terms else None, mirnas)
    return None if vector is None else mirna_cosines(lsi, vector)


def split(context: Context, text: str) -> tuple[list[str], list[str]]:
    """A text's terms, and apart from them its miRNAs with the members of any family or cluster."""
    rest, names = reading.without_mirnas(context, text)
    words = terms_of(rest)
    if not (words or names):
        context.note("The query has only words too common to search for.")
    return words, names


def unit(vectors: Array) -> Array:
    """Each vector at length 1, unless truncation has left it with none."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    scaled: Array = np.divide(
        vectors, lengths, out=np.zeros_like(vectors), where=lengths > NO_LENGTH
    )
    return scaled


def mirna_points(lsi: Lsi, mirnas: Array) -> Array:
    """These rows of V_k S_k, at length 1."""
    return unit(lsi.factors[mirnas] * lsi.scales)


def beyond_first_factor(lsi: Lsi, mirnas: Array) -> Array:
    """These miRNAs' cosines with each other, had they no first factor.

    (cos_ij - f_i f_j) / sqrt((1 - f_i²)(1 - f_j²)), where f is a unit point's first coordinate.
    """
    along = (lsi.factors[mirnas, :1] * lsi.scales[:1]).sum(axis=1)
    first = along / np.maximum(lsi.mirna_norms[mirnas], NO_LENGTH)
    rest = 1 - first**2
    scale = np.where(rest > NO_REST, rest, np.inf) ** -0.5
    cosines: Array = lsi.cosines.take(mirnas, axis=0).take(mirnas, axis=1)
    cosines -= np.outer(first, first)
    cosines *= np.outer(scale, scale)
    return cosines


def mirna_cosines(lsi: Lsi, vector: Array) -> Array:
    """With each row of V_k S_k."""
    return _cosines(lsi.factors @ (vector * lsi.scales), lsi.mirna_norms, vector)


def cosines_to_terms(lsi: Lsi, terms: Sequence[int]) -> Array:
    """`mirna_cosines` of `of_terms`, without a pass over all of V_k."""
    words = _Words.of(lsi, terms)
    return _cosines(words.products(lsi), lsi.mirna_norms, words.vector(lsi))


def cosines_to_mirnas(lsi: Lsi, mirnas: Sequence[int]) -> Array:
    """`mirna_cosines` of `of_mirnas`. For one miRNA it is a row that the model holds."""
    if len(mirnas) == 1:
        return rounded(lsi.cosines[mirnas[0]])
    return mirna_cosines(lsi, of_mirnas(lsi, mirnas))


def term_cosines(model: Model, vector: Array) -> Array:
    """With each row of U_k S_k, which is A V_k."""
    return _cosines(weighted(model) @ (model.lsi.factors @ vector), model.lsi.term_norms, vector)


@per_model
def weighted(model: Model) -> "csr_array":
    """A, the weighted terms x miRNAs matrix."""
    return matrix(model.lsi, model.lsi.weights)


def matrix(lsi: Lsi, values: Array) -> "csr_array":
    """Terms x miRNAs, from a value for each cell of the tally."""
    from scipy.sparse import csr_array

    parts = (values, lsi.tally.columns.codes, lsi.tally.starts.astype(np.int32))
    return csr_array(parts, shape=(len(lsi.terms), len(lsi.mirnas)))


def _cosines(products: Array, norms: Array, vector: Array) -> Array:
    """A vector that truncation has left with no length is at 0 to everything."""
    lengths = norms * np.sqrt(vector @ vector)
    lengths[lengths <= NO_LENGTH] = np.inf
    return rounded(products / lengths)


def rounded(cosines: Array) -> Array:
    """As they are shown: without single precision's noise, and never -0."""
    shown: Array = cosines.clip(-1, 1).astype(float).round(DIGITS) + 0.0
    return shown


def known_terms(context: Context, words: Sequence[str]) -> list[int]:
    """The words' codes. Those that the index lacks are named in the notes."""
    codes = {word: context.model.lsi.terms.find(word) for word in words}
    if unknown := [word for word, code in codes.items() if code is None]:
        context.note(f"The model does not know these words: {listing(unknown)}.")
    return [code for code in codes.values() if code is not None]


def known_mirnas(context: Context, texts: Sequence[str]) -> list[int]:
    """The miRNAs' codes. Those that the index lacks are named in the notes."""
    return indexed(context, lookup.mirnas(context, texts))


def indexed(context: Context, names: Sequence[str]) -> list[int]:
    """The same for names at level mirna."""
    codes, names = context.model.lsi.mirnas.codes, list(dict.fromkeys(names))
    if missing := [name for name in names if name not in codes]:
        context.note(f"No paper in the semantic index is about {listing(missing)}.")
    return [codes[name] for name in names if name in codes]
