"""Adding the counts of papers that came, and taking away those of papers that went."""

import numpy as np
from scipy.sparse import bsr_array

from mirwatch.snapshot.columns import Array, Coded, Tally, unite


def plus(tally: Tally, other: Tally, sign: int) -> Tally:
    if not len(other.counts):
        return tally
    rows, row_codes = unite([tally.rows, other.rows])
    columns, column_codes = unite([tally.columns.names, other.columns.names])
    shape = len(rows), len(columns)
    first = _matrix(tally, tally.counts, row_codes[0], column_codes[0], shape)
    sums = first + _matrix(other, sign * other.counts, row_codes[1], column_codes[1], shape)
    parts = rows, sums.indptr.astype(np.int64), Coded(columns, sums.indices), sums.data[:, 0]
    return Tally(*parts) if sign > 0 else Tally.of(*parts)  # only a subtraction empties anything


def _matrix(
    tally: Tally, counts: Array, rows: Array, columns: Array, shape: tuple[int, int]
) -> bsr_array:
    """The counts under new codes, which keep their order. Each cell is a block of its counts."""
    starts = np.zeros(shape[0] + 1, np.int32)
    starts[1:][rows] = np.diff(tally.starts)
    codes = tally.columns.codes if len(columns) == shape[1] else columns[tally.columns.codes]
    parts = counts[:, None], codes, starts.cumsum(dtype=np.int32)
    return bsr_array(parts, shape=(shape[0], shape[1] * counts.shape[1]))
