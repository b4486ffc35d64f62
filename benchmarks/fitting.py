"""The two models' mathematics, beside SciPy, scikit-learn and gensim."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from gensim.models import LsiModel
from scipy.sparse import csc_matrix, csr_array
from sklearn.decomposition import TruncatedSVD

from benchmarks import script
from benchmarks.bench import Bench
from benchmarks.measuring import Figure, agree, duration, median, speedup, timed
from mirwatch.counting import assess
from mirwatch.snapshot.columns import Coded, Names, Tally
from mirwatch_modeling import lsi

TRIAL_STEP = 10
SAMPLED_PAIRS = 20_000


def _by_scikit_learn(matrix: csr_array, k: int) -> object:
    return TruncatedSVD(k, random_state=0).fit_transform(matrix.T)


def _by_gensim(matrix: csr_array, k: int) -> object:
    terms = dict.fromkeys(range(matrix.shape[0]), "")
    return LsiModel(csc_matrix(matrix), k, terms, random_seed=0)


_RIVALS: dict[str, Callable[[csr_array, int], object]] = {
    "SciPy": lambda matrix, _: script.dense_svd(matrix),
    "scikit-learn": _by_scikit_learn,
    "gensim": _by_gensim,
}


def lsi_fit(bench: Bench) -> Iterator[Figure]:
    """Both sides start from the script's counts, so that its one dense SVD serves here too."""
    built = bench.script
    tally = _as_tally(built.counts)
    ours, fitted = median(partial(lsi.fit, tally, lsi.LOWEST_OUTLIER_LIMIT))
    agree(np.allclose(fitted.spectrum[: fitted.k], built.spectrum[: fitted.k]), "singular values")

    matrix = script.log_entropy(built.counts)
    sample = matrix[::TRIAL_STEP]
    k = min(fitted.k, *sample.shape)
    trial = {name: timed(partial(fit, sample, k))[0] for name, fit in _RIVALS.items()}
    best, theirs = min(trial, key=trial.__getitem__), built.stages["SVD"]
    if best != "SciPy":
        theirs = min(theirs, timed(partial(_RIVALS[best], matrix, fitted.k))[0])
    note = (
        f"{matrix.shape[0]:,} terms, {matrix.shape[1]:,} miRNAs, k = {fitted.k}. On a tenth of the "
        f"terms: {', '.join(f'{name} {duration(took)}' for name, took in trial.items())}. "
        "SciPy and the fastest then run once on all."
    )
    yield speedup("LSI fit, exact", ours, theirs, 25, note)


def _as_tally(counts: csr_array) -> Tally:
    ordered = counts.sorted_indices()
    terms, mirnas = (Names.of([f"{n:08}" for n in range(size)]) for size in counts.shape)
    return Tally.of(terms, ordered.indptr, Coded(mirnas, ordered.indices), ordered.data[:, None])


def fisher(bench: Bench) -> Iterator[Figure]:
    tally = bench.model.contents.associations["mirna"]["all"].tally
    ours, table = median(partial(assess, tally))
    pairs = np.flatnonzero(table.is_pair(np.arange(len(tally.counts))))
    sample = np.random.default_rng(0).permutation(pairs)[: bench.scaled(SAMPLED_PAIRS)]
    theirs, p_values = timed(partial(script.fisher_p, *table.tables(sample)))
    agree(np.allclose(np.exp(table.log_p[sample]), p_values, 1e-6, 1e-300), "p-values")
    note = f"{len(pairs):,} pairs, with q-values; fisher_exact does {len(sample):,} and is scaled."
    yield speedup("Fisher for every pair", ours, theirs * len(pairs) / len(sample), 50, note)
