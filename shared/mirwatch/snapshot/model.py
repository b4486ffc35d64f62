"""One version of the two models, with the papers that stand behind every count."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, wraps
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import ref

import numpy as np

from mirwatch.snapshot.columns import Array, Names, Tally
from mirwatch.snapshot.corpus import Corpus
from mirwatch.store.manifests import Manifest

P = ParamSpec("P")
T = TypeVar("T")

ANY = ""  # in `Associations.tally`, the row of every disease and the column of every miRNA
PAPERS, UP, DOWN, RETRACTED = range(4)  # the kinds of count in one of its cells
NO_LENGTH = 1e-7  # a shorter vector of the semantic space is rounding error


@dataclass(frozen=True, eq=False)
class Associations:
    """Diseases x miRNAs. The arrays have one value per cell; the margins' cells are not tested."""

    tally: Tally
    log_p: Array  # natural logarithm
    q: Array

    @cached_property
    def mirna_papers(self) -> Array:
        """Counted papers by column code. The code of ANY gives the whole background."""
        papers = np.zeros(len(self.tally.columns.names), np.int64)
        cells = self.tally.cells_of(ANY)
        papers[self.tally.columns.codes[cells]] = self.tally.counts[cells, PAPERS]
        return papers

    @cached_property
    def disease_papers(self) -> Array:
        """Counted papers by row code: ANY sorts first, so it is each row's first cell."""
        papers: Array = self.tally.counts[self.tally.starts[:-1], PAPERS].astype(np.int64)
        return papers

    def is_pair(self, cells: Array) -> Array:
        """Which cells are of a miRNA and a disease that share a counted paper."""
        tally = self.tally
        inner = (cells >= tally.cells_of(ANY).stop) & (tally.columns.codes[cells] > 0)
        shared: Array = inner & (tally.counts[cells, PAPERS] > 0)
        return shared

    def tables(self, cells: Array) -> tuple[Array, Array, Array, int]:
        """The cells' 2x2 tables: papers on both, on the miRNA, on the disease, and in all."""
        return (
            self.tally.counts[cells, PAPERS],
            self.mirna_papers[self.tally.columns.codes[cells]],
            self.disease_papers[self.tally.row_codes(cells)],
            int(self.mirna_papers[:1].sum()),
        )


@dataclass(frozen=True, eq=False)
class CommonTerms:
    """The most widespread terms of a semantic index, whose rows would take longest to work out."""

    codes: Array
    vectors: Array  # their rows of U_k
    products: Array  # their rows of U_k S_k V_k'

    @cached_property
    def rows(self) -> dict[int, int]:
        return {code: row for row, code in enumerate(self.codes.tolist())}


@dataclass(frozen=True, eq=False)
class Lsi:
    """A = U S V' truncated to k factors, with A the weighted terms x miRNAs matrix.

    U_k = A V_k / S_k is stored only for the common terms.
    """

    tally: Tally  # the raw counts
    outlier_limit: int  # papers on this many miRNAs or more are left out
    weights: Array  # A's value in each cell of the tally
    spectrum: Array  # every non-zero singular value, largest first
    factors: Array  # V_k: miRNAs x k
    mirna_norms: Array  # of the rows of V_k S_k
    term_norms: Array  # of the rows of U_k S_k
    cosines: Array  # miRNAs x miRNAs, between the rows of V_k S_k
    projection: Array  # V_k V_k'
    common: CommonTerms

    @cached_property
    def scales(self) -> Array:
        """S_k, in the factors' precision."""
        return self.spectrum[: self.k].astype(np.float32)

    @property
    def terms(self) -> Names:
        return self.tally.rows

    @property
    def mirnas(self) -> Names:
        return self.tally.columns.names

    @property
    def k(self) -> int:
        return int(self.factors.shape[1])


@dataclass(frozen=True, eq=False)
class Segment:
    """Which of some papers hold each term. Versions of the model share their segments."""

    tags_ids: Array
    terms: Names
    starts: Array  # per term, into the three arrays below
    papers: Array  # positions in `tags_ids`
    places: Array
    counts: Array


@dataclass(frozen=True, eq=False)
class Contents:
    corpus: Corpus
    associations: dict[str, dict[str, Associations]]  # by level, then panel
    weights: Tally  # diseases x miRNAs: the sums of `mirwatch.weighing`
    companions: Tally  # diseases x the descriptors that their papers name, after ANY: papers
    lsi: Lsi
    segment_rows: list[Array]  # the corpus row of each segment's papers; -1 once replaced


@dataclass(frozen=True, eq=False)
class Model:
    manifest: Manifest
    contents: Contents
    segments: list[Segment]
    folder: Path | None = None  # of its files
    memos: dict[object, Any] = field(default_factory=dict)

    @property
    def corpus(self) -> Corpus:
        return self.contents.corpus

    @property
    def lsi(self) -> Lsi:
        return self.contents.lsi


def per_model(function: Callable[Concatenate[Model, P], T]) -> Callable[Concatenate[Model, P], T]:
    """Remember a function's last few results for as long as its model is in use."""

    @wraps(function)
    def remembered(model: Model, /, *args: P.args, **kwargs: P.kwargs) -> T:
        if function not in model.memos:
            # Held weakly, so that a replaced model and its mapped files go without waiting for gc.
            owner: Callable[[], Any] = ref(model)
            model.memos[function] = lru_cache(maxsize=8)(lambda *a, **k: function(owner(), *a, **k))
        result: T = model.memos[function](*args, **kwargs)
        return result

    return remembered
