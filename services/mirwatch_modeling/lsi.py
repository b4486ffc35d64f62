"""miRLiN's latent semantic index, fitted exactly.

Roy et al. (2016), BMC Bioinformatics 17(Suppl 13), 350. Equation numbers are theirs.
"""

from collections.abc import Iterator

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.special import entr

from mirwatch.snapshot.columns import Array, Tally
from mirwatch.snapshot.corpus import Papers
from mirwatch.snapshot.model import NO_LENGTH, CommonTerms, Lsi

# The paper's rule gave 7 on precursor names, where one "let-7a" counts three times. On our names
# it gives less, which would drop ordinary papers.
LOWEST_OUTLIER_LIMIT = 7
DENSE_SHARE = 1 / 16  # a term in more of the documents than this is quicker through dense BLAS
COMMON_PER_MIRNA = 2  # terms whose rows are stored: so they grow as the square matrices do
BLOCK_CELLS = 4_000_000  # bounds the memory of each step


def outlier_limit(papers: Papers) -> int:
    """The smallest number of miRNAs that lies beyond Q3 + 1.5 IQR of the papers' numbers."""
    named = papers.named[papers.counted & (papers.named > 0)]
    lower, upper = np.percentile(named, [25, 75]) if len(named) else (0, 0)
    return max(LOWEST_OUTLIER_LIMIT, int(upper + 1.5 * (upper - lower)) + 1)


def log_entropy(tally: Tally) -> Array:
    """The weight of each cell (equations 1-3), for counts f of terms i in n documents j.

    log2(1 + f_ij) * (1 + sum_j(p_ij log p_ij) / log n),  where p_ij = f_ij / sum_j(f_ij)

    A term spread evenly over all documents gets 0. With one document the second factor is 1.
    """
    counts, first = tally.counts[:, 0], tally.starts[:-1]
    documents = len(tally.columns.names)
    local: Array = np.log2(counts + 1)
    if documents < 2:
        return local
    totals = np.add.reduceat(counts, first, dtype=float)
    entropy = np.log2(totals) - np.add.reduceat(np.log2(counts) * counts, first) / totals
    weight = 1 - entropy / np.log2(documents)
    local *= np.repeat(np.where(weight > 1e-12, weight, 0), np.diff(tally.starts))
    return local


def factor_count(spectrum: Array) -> int:
    """k: the rank, times the normalised entropy of the squared singular values (equations 6, 7)."""
    rank = len(spectrum)
    if rank < 2:
        return rank
    entropy = entr(spectrum**2 / np.sum(spectrum**2)).sum() / np.log(rank)
    return max(1, round(float(entropy) * rank))


def fit(tally: Tally, limit: int) -> Lsi:
    """A'A = V S² V', so the small Gram matrix gives V and the whole spectrum exactly."""
    shape = (len(tally.rows), len(tally.columns.names))
    starts = tally.starts.astype(np.int32)
    matrix = csr_array((log_entropy(tally), tally.columns.codes, starts), shape=shape)
    frequent = np.diff(tally.starts) > DENSE_SHARE * shape[1]
    sparse = matrix[~frequent]

    spectrum, factors = _decompose(_gram(_blocks(matrix, frequent), sparse))
    matrix.data = matrix.data.astype(np.float32)
    scales, projection = spectrum[: factors.shape[1]].astype(np.float32), factors @ factors.T
    common = _most_widespread(tally, COMMON_PER_MIRNA * shape[1])
    points = np.concatenate([factors[:0], *(block @ factors for block in _blocks(matrix, common))])
    term_norms = np.empty(shape[0], np.float32)
    term_norms[~frequent] = _sparse_norms(sparse, projection)
    term_norms[frequent & ~common] = _dense_norms(_blocks(matrix, frequent & ~common), factors)
    term_norms[common] = np.linalg.norm(points, axis=1)
    mirna_norms, cosines = _between(factors * scales)
    return Lsi(
        tally=tally,
        outlier_limit=limit,
        weights=matrix.data,
        spectrum=spectrum,
        factors=factors,
        mirna_norms=mirna_norms,
        term_norms=term_norms,
        cosines=cosines,
        projection=projection,
        common=CommonTerms(np.flatnonzero(common), points / scales, products=points @ factors.T),
    )


def _most_widespread(tally: Tally, count: int) -> Array:
    chosen = np.zeros(len(tally.rows), bool)
    chosen[np.argsort(-np.diff(tally.starts), kind="stable")[:count]] = True
    return chosen


def _between(points: Array) -> tuple[Array, Array]:
    """The rows' lengths and cosines. One that truncation has left no length is at 0 to all."""
    lengths = np.linalg.norm(points, axis=1, keepdims=True)
    directions = np.divide(points, lengths, out=np.zeros_like(points), where=lengths > NO_LENGTH)
    return lengths[:, 0], directions @ directions.T


def _blocks(matrix: csr_array, chosen: Array) -> Iterator[Array]:
    rows, step = np.flatnonzero(chosen), max(1, BLOCK_CELLS // max(1, matrix.shape[1]))
    return (matrix[rows[start : start + step]].toarray() for start in range(0, len(rows), step))


def _gram(dense: Iterator[Array], sparse: csr_array) -> Array:
    gram: Array = (sparse.T @ sparse).toarray()
    for block in dense:
        gram += block.T @ block
    return gram


def _decompose(gram: Array) -> tuple[Array, Array]:
    """The non-zero singular values, largest first, and the first k right singular vectors."""
    if not gram.any():
        return np.empty(0), np.empty((len(gram), 0), np.float32)
    values, vectors = eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
    # miRNAs that have the same papers make the matrix singular, up to rounding.
    rank = np.count_nonzero(values > values[-1] * len(values) * np.finfo(float).eps)
    spectrum = np.sqrt(values[::-1][:rank])
    vectors = vectors[:, ::-1][:, : factor_count(spectrum)]
    vectors *= np.where(vectors.sum(axis=0) < 0, -1, 1)
    return spectrum, np.ascontiguousarray(vectors, np.float32)


def _dense_norms(blocks: Iterator[Array], factors: Array) -> Array:
    """|a V_k| for each row a of A, which is the length of its row of U_k S_k."""
    norms = [np.linalg.norm(block @ factors, axis=1) for block in blocks]
    return np.concatenate([np.empty(0), *norms])


def _sparse_norms(rows: csr_array, projection: Array) -> Array:
    """The same as sqrt(a P a') with P = V_k V_k', which reads only the cells that a selects."""
    lengths = np.diff(rows.indptr)
    squares = np.empty(len(lengths))
    for length in np.unique(lengths):
        alike = np.flatnonzero(lengths == length)
        for some in np.array_split(alike, 1 + len(alike) * int(length) ** 2 // BLOCK_CELLS):
            cells = rows.indptr[some, None] + np.arange(length)
            columns, values = rows.indices[cells], rows.data[cells].astype(np.float32)
            selected = projection.take(columns[:, :, None] * len(projection) + columns[:, None, :])
            squares[some] = np.einsum("ti,tij,tj->t", values, selected, values, optimize=True)
    return np.sqrt(np.maximum(squares, 0))
