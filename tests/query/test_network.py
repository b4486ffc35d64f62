from itertools import combinations

import pytest

from mirwatch.errors import BadInputError
from tests.support.themes import GROUPS, cosine, papers_on, papers_saying

MIRNAS = sorted(GROUPS["liver"][:4] + GROUPS["skin"][:3])
PHRASES = ["bile", "pigment dermis"]


def ends(rows):
    return {(row["source"], row["target"]) for row in rows}


@pytest.fixture
def cosines(dense):
    vectors = {name: dense.mirnas[name] for name in MIRNAS}
    vectors |= {phrase: sum(dense.terms[word] for word in phrase.split()) for phrase in PHRASES}
    return {(a, b): cosine(vectors[a], vectors[b]) for a, b in combinations(vectors, 2)}


def test_edges_are_the_pairs_above_the_threshold_with_their_shared_papers(themed, cosines):
    papers = {x: papers_on(x) for x in MIRNAS} | {x: papers_saying(x) for x in PHRASES}

    answer = themed.ask("network", mirna=MIRNAS, term=PHRASES)

    rows = answer["rows"]
    assert 0 < len(rows) < len(cosines)
    assert {(row["source"], row["target"]): row["cosine"] for row in rows} == pytest.approx(
        {pair: value for pair, value in cosines.items() if value > 0.4}, abs=1e-4
    )
    for row in rows:
        shared = sorted(papers[row["source"]] & papers[row["target"]], reverse=True)
        assert (row["papers"], row["pmids"]) == (len(shared), shared[:10])
    nodes = {node["name"]: node["papers"] for node in answer["details"]["nodes"]}
    assert nodes == {name: len(some) for name, some in papers.items()}


def test_each_node_can_keep_only_its_strongest_edge(themed, cosines):
    strongest = {
        max((pair for pair in cosines if name in pair), key=cosines.get)
        for name in MIRNAS + PHRASES
    }
    rows = themed.rows("network", mirna=MIRNAS, term=PHRASES, neighbours=1, threshold=-1)
    assert ends(rows) == strongest


def test_the_papers_that_all_nodes_share_are_those_that_evidence_lists(themed):
    chosen = {"mirna": ["miR-122"], "term": ["hepatitis C", "bile"]}

    details = themed.ask("network", **chosen)["details"]

    listed = set(themed.column("evidence", "pmid", shared=True, retracted=False, **chosen))
    assert listed
    assert (details["papers"], details["pmids"]) == (len(listed), sorted(listed)[::-1][:10])


def test_what_has_no_place_is_noted(themed):
    answer = themed.ask("network", mirna=["miR-122", "miR-21", "GAPDH"], term=["zzzq", "the"])
    assert [node["name"] for node in answer["details"]["nodes"]] == ["miR-122"]
    assert len(answer["notes"]) == 4


def test_an_empty_choice_is_refused(themed):
    with pytest.raises(BadInputError, match="Give"):
        themed.ask("network")
