"""The baseline of a whole build: what a competent user would write with the usual libraries.

It does less than mirwatch: one level of miRNA, no disease tree, no directions, no evidence, and
nothing is stored.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pubmed_parser import parse_medline_xml
from scipy.linalg import svd
from scipy.sparse import csr_array
from scipy.stats import false_discovery_control, fisher_exact
from sklearn.feature_extraction.text import CountVectorizer

from benchmarks.measuring import timed
from mirwatch.snapshot.columns import Array

_MIRNA = re.compile(r"\b(?:mi(?:cro)?r(?:na)?|(let))-?(\d+[a-z]?)\b")
_WORD = re.compile(r"\w[\w-]*")


@dataclass(frozen=True)
class Built:
    stages: dict[str, float]  # seconds
    mirna_papers: Counter[str]
    counts: csr_array  # terms x miRNAs
    spectrum: Array

    @property
    def seconds(self) -> float:
        return sum(self.stages.values())


def build(files: Iterable[Path], disease_names: Mapping[str, str]) -> Built:
    """`disease_names` goes from each name to its MeSH id."""
    stages = {}
    stages["parse"], papers = timed(lambda: list(_read(files)))
    stages["tag"], (mirnas, diseases) = timed(lambda: _tag(papers, disease_names))
    stages["count"], counts = timed(lambda: _count_terms([text for text, _ in papers], mirnas))
    stages["SVD"], spectrum = timed(lambda: dense_svd(log_entropy(counts)))
    stages["Fisher"], _ = timed(lambda: _test_pairs(mirnas, diseases))
    return Built(stages, Counter(name for names in mirnas for name in names), counts, spectrum)


def _read(files: Iterable[Path]) -> Iterator[tuple[str, str]]:
    for file in files:
        for record in parse_medline_xml(str(file)):
            if "D016441" not in record["publication_types"]:  # retracted
                yield f"{record['title']} {record['abstract']}".lower(), record["mesh_terms"]


def _tag(
    papers: list[tuple[str, str]], disease_names: Mapping[str, str]
) -> tuple[list[set[str]], list[set[str]]]:
    """Diseases are looked up by runs of words: one pattern of every name would be far slower."""
    ids = {tuple(_WORD.findall(name.lower())): id_ for name, id_ in disease_names.items()}
    prefixes = {words[:length] for words in ids for length in range(1, len(words) + 1)}
    firsts, known = {words[0] for words in ids}, set(ids.values())

    def named(words: list[str]) -> Iterator[str]:
        for start in [index for index, word in enumerate(words) if word in firsts]:
            end = start + 1
            while end <= len(words) and (run := tuple(words[start:end])) in prefixes:
                if run in ids:
                    yield ids[run]
                end += 1

    mirnas = [{f"{let or 'miR'}-{n}" for let, n in _MIRNA.findall(text)} for text, _ in papers]
    diseases = [
        known.intersection(re.findall(r"D\d+", headings)).union(named(_WORD.findall(text)))
        for text, headings in papers
    ]
    return mirnas, diseases


def _incidence(sets: list[set[str]]) -> csr_array:
    return csr_array(CountVectorizer(analyzer=list).fit_transform(sets))


def _count_terms(texts: list[str], mirnas: list[set[str]]) -> csr_array:
    words = CountVectorizer(token_pattern=_WORD.pattern, stop_words="english", lowercase=False)
    focused = _incidence([names if len(names) < 7 else set() for names in mirnas])
    counts = csr_array(csr_array(words.fit_transform(texts)).T @ focused)
    return counts[np.diff(counts.indptr) > 0]


def log_entropy(counts: csr_array) -> csr_array:
    rows = counts.tocoo().row
    shares = counts.data / counts.sum(axis=1)[rows]
    weight = 1 + np.bincount(rows, shares * np.log(shares)) / np.log(counts.shape[1])
    weights = np.log2(1 + counts.data) * weight[rows]
    return csr_array((weights, counts.indices, counts.indptr), counts.shape)


def dense_svd(matrix: csr_array) -> Array:
    dense = matrix.toarray(order="F")
    spectrum: Array = svd(dense, full_matrices=False, overwrite_a=True, check_finite=False)[1]
    return spectrum


def _test_pairs(mirnas: list[set[str]], diseases: list[set[str]]) -> Array:
    of_mirnas, of_diseases = _incidence(mirnas), _incidence(diseases)
    shared = (of_mirnas.T @ of_diseases).tocoo()
    margins = of_mirnas.sum(axis=0)[shared.row], of_diseases.sum(axis=0)[shared.col]
    q_values: Array = false_discovery_control(fisher_p(shared.data, *margins, len(mirnas)))
    return q_values


def fisher_p(shared: Array, first: Array, second: Array, total: int) -> list[float]:
    return [
        fisher_exact([[x, m - x], [n - x, total - m - n + x]], "greater").pvalue
        for x, m, n in zip(shared.tolist(), first.tolist(), second.tolist(), strict=True)
    ]
