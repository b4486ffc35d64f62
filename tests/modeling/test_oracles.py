"""The two models against slow, dense versions of the papers' formulas."""

import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy.stats import false_discovery_control, fisher_exact

from mirwatch.names.vocabularies import Vocabularies
from mirwatch.records import Standing
from mirwatch.tags import Origin, Source
from mirwatch.text import terms
from mirwatch_ingest.files import read_papers
from tests.support.invented import invent
from tests.support.library import Library
from tests.support.tagging import tag_paper


@pytest.fixture(scope="module", params=["invented", "real"])
def built(request, tmp_path_factory):
    if request.param == "real":
        file = request.getfixturevalue("data") / "corpus" / "mirna-to-2013.xml.gz"
        papers = list(read_papers(file))[::12]
    else:
        rng = random.Random(0)
        papers = [invent(rng, pmid, breadth=rng.choice([1, 2, 12])) for pmid in range(1, 150)]
    with Library(tmp_path_factory.mktemp("oracle")) as library:
        yield library.add(*papers), [tag_paper(each, Vocabularies.bundled()) for each in papers]


def dense_lsi(tagged):
    named = [
        ({x.mirna for x in t.mirnas if x.origin != Origin.MEMBER}, t)
        for t in tagged
        if t.standing.counted
    ]
    lower, upper = np.percentile([len(names) for names, _ in named if names], [25, 75])
    documents = defaultdict(Counter)
    for names, tags in named:
        if len(names) < 7 or len(names) <= upper + 1.5 * (upper - lower):
            for name in names:
                documents[name].update(word for word in tags.terms.split() if word != ".")
    mirnas, words = sorted(documents), sorted(set().union(*documents.values()))
    f = np.array([[documents[name][word] for name in mirnas] for word in words], float)
    p = f / f.sum(axis=1, keepdims=True)
    g = 1 + (p * np.log2(np.where(p > 0, p, 1))).sum(axis=1) / np.log2(len(mirnas))
    weighted = np.log2(1 + f) * g[:, None]
    u, s, vt = np.linalg.svd(weighted, full_matrices=False)
    rank = np.linalg.matrix_rank(weighted)
    share = s[:rank] ** 2 / (s**2).sum()
    k = round(-(share * np.log(share)).sum() / np.log(rank) * rank)
    return words, mirnas, u[:, :k], s[:k], vt[:k].T


def cosines(names, vectors, query):
    return dict(
        zip(
            names,
            vectors @ query / np.linalg.norm(vectors, axis=1) / np.linalg.norm(query),
            strict=True,
        )
    )


def test_cosines_agree_with_a_dense_svd(built):
    library, tagged = built
    words, mirnas, u, s, v = dense_lsi(tagged)

    def scores(query, key, **params):
        return {row[key]: row["score"] for row in library.rows(query, limit=0, **params)}

    assert library.model.lsi.k == len(s)
    for text in ("glioma", "breast cancer apoptosis"):
        query = u[[words.index(word) for word in terms(text)]].sum(axis=0)
        expected = cosines(mirnas, v * s, query)
        assert scores("search", "mirna", q=text, method="lsi") == pytest.approx(expected, abs=1e-4)
    pair = ["miR-21", "miR-155"]
    query = (v * s)[[mirnas.index(name) for name in pair]].sum(axis=0)
    others = {name: x for name, x in cosines(mirnas, v * s, query).items() if name not in pair}
    assert scores("similar", "mirna", mirna=pair) == pytest.approx(others, abs=1e-4)
    assert scores("terms", "term", mirna=pair, method="lsi") == pytest.approx(
        cosines(words, u * s, query), abs=1e-4
    )


def pairs_of(tags, level, keep):
    ancestors = Vocabularies.bundled().diseases.ancestors
    return {
        (getattr(mirna, level), above)
        for mirna in tags.mirnas
        for disease in tags.diseases
        if not mirna.negated and not disease.negated and keep(mirna, disease)
        for above in ancestors(disease.mesh_id)
    }


RULES = {
    "all": ({}, lambda mirna, disease: True),
    "sentence": (
        {"strength": "sentence"},
        lambda m, d: (
            m.origin != Origin.MEMBER and (Source.MAJOR in d.source or d.places & (m.places | 1))
        ),
    ),
    "mesh": (
        {"source": "mesh"},
        lambda m, d: m.origin != Origin.MEMBER and Source.MESH in d.source,
    ),
}


@pytest.mark.parametrize(
    ("level", "rule"), [("mirna", "all"), ("arm", "all"), ("family", "sentence"), ("mirna", "mesh")]
)
def test_associations_agree_with_a_count_by_sets_and_scipy(built, level, rule):
    library, tagged = built
    params, keep = RULES[rule]
    tagged = [tags for tags in tagged if tags.mirnas and (tags.indexed or rule != "mesh")]
    counted = [tags for tags in tagged if tags.standing.counted]
    linked = [pairs_of(tags, level, keep) for tags in counted]
    shared = Counter(pair for pairs in linked for pair in pairs)
    of_disease = Counter(each for pairs in linked for each in {disease for _, disease in pairs})
    of_mirna = Counter(
        each for tags in counted for each in {getattr(x, level) for x in tags.mirnas}
    )
    withdrawn = (tags for tags in tagged if tags.standing is Standing.RETRACTED)
    retracted = Counter(pair for tags in withdrawn for pair in pairs_of(tags, level, keep))

    rows = library.rows("associations", level=level, limit=0, **params)

    assert rows
    assert {(row["mirna"], row["mesh_id"]): row["papers"] for row in rows} == shared
    assert all(row["retracted"] == retracted[row["mirna"], row["mesh_id"]] for row in rows)
    for row in rows[:: 1 + len(rows) // 150]:
        a, m, n = row["papers"], of_mirna[row["mirna"]], of_disease[row["mesh_id"]]
        table = [[a, m - a], [n - a, max(0, len(counted) - m - n + a)]]
        assert row["p_value"] == pytest.approx(fisher_exact(table, "greater").pvalue, rel=1e-8)
        where = {"mirna": row["mirna"], "disease": row["mesh_id"], "level": level, **params}
        evidence = library.column("evidence", "direction", retracted=False, limit=0, **where)
        assert [len(evidence), *map(evidence.count, ("up", "down"))] == [a, row["up"], row["down"]]
    p_values = [row["p_value"] for row in rows]
    assert p_values == sorted(p_values)
    unlinked = np.ones(len(of_mirna) * len(of_disease) - len(rows))
    q_values = false_discovery_control(np.concatenate([p_values, unlinked]))[: len(rows)]
    assert [row["q_value"] for row in rows] == pytest.approx(q_values)
