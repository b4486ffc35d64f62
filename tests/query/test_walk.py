import numpy as np
import pytest
from sklearn.metrics import auc as area

from mirwatch.counting import grouping
from mirwatch.errors import BadInputError
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch_query import walk
from mirwatch_query.evaluation import leave_one_out as loo
from mirwatch_query.evaluation.trials import Design, popularity
from tests.support.library import Library, paper
from tests.support.network import graph_of, literature, pagerank

GLIOMA, ASTHMA = "D005910", "D001249"


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("walk")) as library:
        yield library.add(*literature(), paper(1, "miR-375 in asthma"))


def table(library, panel):
    return library.model.contents.associations["mirna"][panel]


def design_of(library, panel):
    graph, full = (walk.Network.of(table(library, each)) for each in (panel, "all"))
    return Design.of(graph, full, grouping(DiseaseVocabulary.bundled(), panel))


@pytest.mark.parametrize("restart", [0.1, 0.5, 0.9])
def test_the_walk_is_personalised_pagerank(invented, restart):
    graph, reference = walk.Network.of(table(invented, "all")), graph_of(invented)

    scores = walk.walk(graph, graph.mirnas_of(GLIOMA), restart)

    expected = pagerank(reference, reference[GLIOMA], restart)
    assert np.abs(scores - [expected.get(name, 0) for name in graph.mirnas.all]).sum() < 1e-5


def test_a_disease_with_no_paper_gives_no_scores(invented):
    graph = walk.Network.of(table(invented, "all"))

    assert not walk.walk(graph, graph.mirnas_of("D003924")).any()


def giveaways(invented, panel, disease, mirna):
    """Every disease that the papers on the miRNA and a kind of this disease count for."""
    groups = grouping(DiseaseVocabulary.bundled(), panel)
    linked = invented.column("associations", "mesh_id", mirna=mirna, limit=0)
    return {key for each in linked if disease in groups(each) for key in groups(each)}


@pytest.mark.parametrize(
    ("panel", "disease", "restart"),
    [("nci20", "Leukemia", 0.9), ("all", GLIOMA, 0.2), ("all", ASTHMA, 0.9)],
)
def test_held_out_scores_are_those_of_a_walk_on_the_smaller_graph(
    invented, panel, disease, restart
):
    design, whole = design_of(invented, panel), graph_of(invented, panel=panel)
    trials, names = design.trials(disease, 5, np.random.default_rng(0)), design.graph.mirnas

    scores = loo.Study(design.graph, [trials]).held_out_scores(restart)

    assert {names[code] for code in trials.mirnas} == set(whole[disease])
    for code, negatives, found in zip(trials.mirnas, trials.negatives, scores, strict=True):
        mirna, graph = names[code], whole.copy()
        graph.remove_edges_from((key, mirna) for key in giveaways(invented, panel, disease, mirna))
        expected = pagerank(graph, graph[disease], restart)
        assert found == pytest.approx([expected[names[c]] for c in (code, *negatives)], abs=1e-10)
        assert len({names[each] for each in negatives} - set(whole[disease])) == 5


def test_a_link_leaves_with_its_kinds_and_their_ancestors_and_with_its_papers(library):
    titles = ["miR-21 in glioblastoma", "miR-21 in asthma", "miR-9 in glioma", "miR-1 in asthma"]
    library.add(*(paper(pmid, title) for pmid, title in enumerate(titles, 1)))
    design = design_of(library, "all")

    trials = design.trials(GLIOMA, 1, np.random.default_rng(0))

    assert [design.graph.mirnas[code] for code in trials.mirnas] == ["miR-21", "miR-9"]
    gone = {design.graph.diseases[code] for code in trials.held_out[[0]].indices}
    assert gone == DiseaseVocabulary.bundled().ancestors("D005909")
    assert popularity(table(library, "all"), GLIOMA, trials).tolist() == [[1, 1], [0, 1]]


def test_ties_count_half_and_the_curve_encloses_the_auc():
    scores = np.array([[3, 1, 2], [1, 1, 2], [0, 0, 0]])

    assert loo.auc(scores) == pytest.approx((1 + 0.25 + 0.5) / 3)
    assert area(*loo.roc(scores)) == pytest.approx(loo.auc(scores))


def test_validation_sweeps_the_restart_and_beats_random_seeds(invented):
    answer = invented.ask("validation", negatives=5, restart=0.75)

    details = answer["details"]
    assert [row["restart"] for row in answer["rows"]] == sorted([0.75, *np.arange(1, 10) / 10])
    assert details["links"] == graph_of(invented, panel="nci20").number_of_edges()
    assert area(*details["roc"]["walk"].values()) == pytest.approx(details["auc"], abs=1e-5)
    assert len(details["permuted_aucs"]) == 300
    assert details["permuted_auc"] == pytest.approx(0.5, abs=0.01)
    assert details["p_value"] < 0.05
    assert "Bladder cancer" in answer["notes"][0]


def test_the_seed_alone_decides_the_draws(invented):
    first, again, other = (
        invented.ask("validation", disease="asthma", negatives=5, permutations=5, seed=seed)
        for seed in (1, 1, 2)
    )

    assert first == again != other


def test_validation_of_every_disease_at_once_is_refused(invented):
    with pytest.raises(BadInputError, match="name the diseases"):
        invented.ask("validation", panel="all")


def test_each_cancer_has_its_papers_and_the_walks_best_unlinked_mirnas(invented):
    rows = {row["disease"]: row for row in invented.rows("cancers", top=3)}

    graph = graph_of(invented, panel="nci20")
    scores = pagerank(graph, graph["Melanoma"], 0.9)
    unlinked = [scores[n] for n in graph if n.startswith("miR") and n not in graph["Melanoma"]]
    melanoma = rows["Melanoma"]
    assert [scores[n] for n in melanoma["candidates"]] == pytest.approx(sorted(unlinked)[:-4:-1])
    assert melanoma["papers"] == sum("melanoma" in each.title for each in literature())
    assert melanoma["mirnas"] == graph.degree["Melanoma"]
    assert len(rows) == 20
    assert (rows["Myeloma"]["papers"], rows["Myeloma"]["candidates"]) == (0, [])


def test_an_empty_model_has_nothing_to_validate(library):
    library.add()

    assert library.rows("validation") == library.rows("bipartite") == []
    assert not any(library.column("cancers", "candidates"))


def test_the_real_network_validates_as_in_the_paper(to_2013):
    details = to_2013.ask("validation", level="family")["details"]

    assert 0.78 < details["auc"] < 0.9
    assert details["auc"] > max(details["permuted_aucs"]) + 0.2
