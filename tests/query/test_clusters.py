from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from sklearn.cluster import KMeans, SpectralClustering
from sklearn.metrics import adjusted_rand_score

from mirwatch_query import graphs
from tests.support.library import paper
from tests.support.themes import GROUPS, THEMES, cosine, unit

EVERY = [name for group in GROUPS.values() for name in group]


def test_a_list_falls_into_its_themes_which_label_themselves(themed):
    rows = themed.rows("clusters", mirna=EVERY)

    by_members = {frozenset(row["mirnas"]): row for row in rows}
    assert by_members.keys() == set(map(frozenset, GROUPS.values()))
    for theme, (disease, process, _, words) in THEMES.items():
        row = by_members[frozenset(GROUPS[theme])]
        assert set(row["label"].lower().split("; ")) == {disease.lower(), process}
        assert set(words.split()) <= set(row["terms"][:12])


def test_cohesion_and_raw_terms_agree_with_a_dense_svd(themed, dense):
    for row in themed.rows("clusters", mirna=EVERY, method="lsi"):
        vectors = [dense.mirnas[name] for name in row["mirnas"]]
        mean = np.mean([cosine(*pair) for pair in combinations(vectors, 2)])
        scores = {term: cosine(each, sum(vectors)) for term, each in dense.terms.items()}
        best = sorted(scores.values(), reverse=True)[:300]
        assert row["cohesion"] == pytest.approx(mean, abs=1e-4)
        assert [scores[term] for term in row["terms"]] == pytest.approx(best, abs=1e-3)


def test_bad_names_are_noted_and_the_rest_clustered(themed):
    answer = themed.ask("clusters", mirna=["GAPDH", "miR-21", "miR-122-5p", "hsa-mir-122"])

    assert [(row["mirnas"], row["cohesion"]) for row in answer["rows"]] == [(["miR-122"], None)]
    assert answer["details"]["left_out"] == ["GAPDH", "miR-21"]
    assert len(answer["notes"]) == 2
    assert themed.rows("clusters", mirna=["GAPDH"]) == []


@pytest.mark.parametrize(("asked", "made"), [(1, 1), (3, 3), (50, len(EVERY))])
def test_the_number_of_clusters_can_be_set(themed, asked, made):
    assert len(themed.rows("clusters", mirna=EVERY, clusters=asked, terms=0)) == made


def test_the_order_of_a_list_does_not_matter(themed):
    assert themed.ask("clusters", mirna=EVERY) == themed.ask("clusters", mirna=EVERY[::-1])


@pytest.mark.parametrize("size", [20, graphs.MANY_NODES // 5])
def test_spectral_clusters_agree_with_scikit_learn(size):
    planted = nx.to_numpy_array(nx.planted_partition_graph(6, size, 0.5, 0.03, seed=1))
    expected = SpectralClustering(6, affinity="precomputed", random_state=0).fit_predict(planted)

    graph = graphs.sparse(planted > 0)
    for fewest, most in ((6, 6), (2, 12)):
        assert adjusted_rand_score(expected, graphs.spectral_clusters(graph, fewest, most, 0)) == 1


def test_each_component_of_a_large_graph_is_a_cluster():
    sizes = [graphs.MANY_NODES, graphs.MANY_NODES, 30, 8, 8]
    parts = [nx.random_regular_graph(6, size, seed=1) for size in sizes]
    graph = graphs.sparse(nx.to_numpy_array(nx.disjoint_union_all(parts)) > 0)

    cluster = graphs.spectral_clusters(graph, 2, 12, 0)

    assert adjusted_rand_score(np.repeat(range(5), sizes), cluster) == 1


def test_equal_cliques_on_one_hub_are_told_apart():
    core, cliques = graphs.MANY_NODES, 20
    parts = [nx.gnp_random_graph(core, 0.04, seed=1), *[nx.complete_graph(8)] * cliques]
    joined = nx.disjoint_union_all(parts)
    joined.add_edges_from((0, node) for node in range(core, len(joined)))
    graph = graphs.sparse(nx.to_numpy_array(joined) > 0)

    cluster = graphs.spectral_clusters(graph, cliques + 1, cliques + 1, 0)

    expected = np.repeat(range(cliques + 1), list(map(len, parts)))
    assert adjusted_rand_score(expected[1:], cluster[1:]) == 1


def test_k_means_is_as_tight_as_scikit_learns():
    points = np.array([unit(each) for each in np.random.default_rng(0).normal(size=(300, 5))])
    cluster = graphs.k_means(points, 8, 0)

    groups = [points[cluster == each] for each in range(8)]
    inertia = sum(np.square(group - group.mean(axis=0)).sum() for group in groups)
    assert inertia <= 1.02 * KMeans(8, n_init=10, random_state=0).fit(points).inertia_


def test_the_real_graph_is_the_largest_component_of_the_top_percentile(to_2013):
    lsi = to_2013.model.lsi
    points = np.array([unit(row) for row in lsi.factors * lsi.spectrum[: lsi.k]])
    pairs = list(combinations(lsi.mirnas.all, 2))
    cosines = (points @ points.T)[np.triu_indices(len(points), 1)]
    threshold = np.percentile(cosines, 99)
    graph = nx.Graph(pair for pair, x in zip(pairs, cosines, strict=True) if x >= threshold)
    component = graph.subgraph(max(nx.connected_components(graph), key=len))

    answer = to_2013.ask("clusters")

    rows, details = answer["rows"], answer["details"]
    assert details["threshold"] == pytest.approx(threshold, abs=1e-5)
    edges = {frozenset((edge["source"], edge["target"])) for edge in details["edges"]}
    assert edges == set(map(frozenset, component.edges))
    assert sorted(name for row in rows for name in row["mirnas"]) == sorted(component)
    assert len(rows) == 25
    assert len(rows[0]["terms"]) == 300


def test_no_two_real_clusters_share_a_topic(to_2013):
    labels = to_2013.column("clusters", "label", terms=0)

    leads = [label.partition(";")[0].lower() for label in labels]
    assert len(set(leads)) == len(leads)
    assert to_2013.column("clusters", "label", terms=0, limit=3) == labels[:3]


def test_a_cluster_whose_topics_fit_another_better_is_labelled_by_its_words(library):
    def on(mirnas, text, pmids):
        return [paper(n, f"{mirnas[n % 2]} and {mirnas[n % 2 - 1]} {text}.") for n in pmids]

    library.add(
        *on(["miR-21", "miR-155"], "drive glioma", range(1, 9)),
        *on(["miR-149", "miR-608"], "polymorphisms raise glioma", range(11, 16)),
        *on(["miR-149", "miR-608"], "polymorphisms abound", range(16, 19)),
        *on(["miR-122", "miR-192"], "drive gout", range(21, 61)),
    )

    asked = {"mirna": ["miR-21", "miR-155", "miR-149", "miR-608"], "clusters": 2}
    labels = {min(row["mirnas"]): row["label"] for row in library.rows("clusters", **asked)}
    assert labels["miR-155"] == "Glioma"
    assert labels["miR-149"].startswith("polymorphisms")


def test_well_known_groups_of_real_mirnas_are_told_apart(to_2013):
    groups = {
        "epithelial-mesenchymal transition": {"miR-200a", "miR-200b", "miR-200c", "miR-141"},
        "heart": {"miR-1", "miR-133a", "miR-208a", "miR-499a"},
        "inflammation": {"miR-155", "miR-146a", "miR-146b", "miR-223"},
    }
    rows = to_2013.rows("clusters", mirna=sorted(set().union(*groups.values())))

    for word, members in groups.items():
        assert [word in x["label"].lower() for x in rows if set(x["mirnas"]) == members] == [True]
