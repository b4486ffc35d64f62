import math

import networkx as nx
import pytest

from mirwatch.errors import BadInputError
from tests.support.library import Library, paper
from tests.support.network import literature


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    strong = [paper(pmid, "miR-375 in prostate cancer") for pmid in range(1, 9)]
    with Library(tmp_path_factory.mktemp("bipartite")) as library:
        yield library.add(*literature(), *strong)


@pytest.mark.parametrize("share", [None, 0.3, 1])
def test_the_edges_are_the_most_significant_share_with_its_ties(invented, share):
    every = invented.rows("associations", panel="nci20", limit=0)
    last = every[math.ceil((share or 0.05) * len(every)) - 1]

    answer = invented.ask("bipartite", share=share)

    assert answer["rows"] == [row for row in every if row["p_value"] <= last["p_value"]]
    graph = nx.Graph((row["disease"], row["mirna"]) for row in answer["rows"])
    mirnas = sum(node.startswith("miR") for node in graph)
    assert answer["details"] == {
        "pairs": len(every),
        "mirnas": mirnas,
        "diseases": len(graph) - mirnas,
        "components": nx.number_connected_components(graph),
    }


def test_a_q_value_may_choose_the_edges(invented):
    rows = invented.rows("bipartite", max_q=0.001)

    assert [(row["mirna"], row["disease"]) for row in rows] == [("miR-375", "Prostate cancer")]


def test_any_diseases_may_be_named_in_any_order(invented):
    rows = invented.rows("bipartite", disease=["asthma", "glioma", "D005910"], share=1)

    assert rows == invented.rows("bipartite", disease=["glioma", "asthma"], share=1)
    expected = [
        invented.ask("associations", disease=name)["total"] for name in ("asthma", "glioma")
    ]
    assert len(rows) == sum(expected)


def test_a_limit_cuts_the_rows_but_not_the_account_of_the_network(invented):
    whole, cut = (invented.ask("bipartite", share=0.5, limit=limit) for limit in (0, 2))

    assert cut == whole | {"rows": whole["rows"][:2]}


def test_a_share_and_a_q_value_together_are_refused(invented):
    with pytest.raises(BadInputError, match="not both"):
        invented.ask("bipartite", share=0.1, max_q=0.1)
