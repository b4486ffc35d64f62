import json
import random
from statistics import fmean, median

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from sklearn.metrics import average_precision_score, roc_auc_score

from mirwatch.errors import BadInputError
from mirwatch_query.evaluation import gold_files, measures
from tests.support.library import Library
from tests.support.network import DISEASES, MIRNAS, ask_as_of, literature
from tests.support.processes import program, run
from tests.support.themes import DenseSpace, cosine

EARLY, LATE = 1000, 9000  # PMIDs on either side of the model's last


def invent_gold():
    rng = random.Random(1)
    return [
        (mirna, disease, EARLY if n < 8 else LATE)
        for disease in DISEASES[3:]
        for n, mirna in enumerate(rng.sample(MIRNAS, 24))
    ]


GOLD = invent_gold()
COLUMNS = dict(zip(("mirna", "disease", "pmid"), zip(*GOLD, strict=True), strict=True))


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("evaluation")) as library:
        yield library.add(*literature())


@pytest.fixture(scope="module")
def evaluation(invented):
    return invented.ask("evaluate", **COLUMNS)


def figures(answer):
    return {(row["test"], row["method"], row["measure"]): row["value"] for row in answer["rows"]}


def scores_of(library, query, key="mirna", **params):
    return {row[key]: row["score"] for row in library.rows(query, limit=0, **params)}


def papers_on(mirna):
    return {each.pmid for each in literature() if mirna in each.title.split()}


PAPERS = {mirna: found for mirna in MIRNAS if (found := papers_on(mirna))}


def curated(disease, *pmids):
    wanted = pmids or (EARLY, LATE)
    return {m for m, d, pmid in GOLD if d == disease and pmid in wanted and m in PAPERS}


def oracle(metric, mirnas, positives, scores):
    return metric([m in positives for m in mirnas], [scores.get(m, -1e9) for m in mirnas])


@given(st.lists(st.tuples(st.integers(0, 4), st.booleans()), min_size=2))
def test_auc_and_average_precision_treat_ties_as_scikit_learn_does(ranked):
    scores, positive = map(np.array, zip(*ranked, strict=True))
    assume(0 < positive.sum() < len(positive))

    assert measures.auc(scores, positive) == pytest.approx(roc_auc_score(positive, scores))
    assert measures.average_precision(scores, positive) == pytest.approx(
        average_precision_score(positive, scores)
    )


@pytest.mark.parametrize(
    ("test", "query", "method"),
    [("known", "search", "lsi"), ("known", "search", "best"), ("future", "candidates", "walk")],
)
def test_known_and_future_score_what_the_queries_answer(invented, evaluation, test, query, method):
    cases = []
    for disease in DISEASES[3:]:
        rows = invented.rows("associations", disease=disease, limit=0)
        taken = {row["mirna"] for row in rows} | curated(disease, EARLY)
        mirnas = PAPERS.keys() - (taken if test == "future" else set())
        positives = curated(disease, LATE if test == "future" else EARLY) & mirnas
        asked = {"q" if query == "search" else "disease": rows[0]["mesh_id"], "method": method}
        if len(positives) >= 5:
            cases.append((sorted(mirnas), positives, scores_of(invented, query, **asked)))
    popular = {mirna: len(pmids) for mirna, pmids in PAPERS.items()}

    found = figures(evaluation)
    for measure, metric in (("auc", roc_auc_score), ("map", average_precision_score)):
        expected = fmean(oracle(metric, *case) for case in cases)
        baseline = fmean(oracle(metric, *case[:2], popular) for case in cases)
        assert found[test, method, measure] == pytest.approx(expected, abs=1e-6)
        assert found[test, "popularity", measure] == pytest.approx(baseline, abs=1e-6)


def of_disease(evaluation, test, method, disease):
    rows = evaluation["details"]["diseases"]
    key = (test, method, disease)
    return next(row["auc"] for row in rows if (row["test"], row["method"], row["disease"]) == key)


def test_a_diseases_words_rank_its_mirnas(invented, evaluation):
    scores = scores_of(invented, "search", q="breast cancer", method="lsi")

    expected = oracle(roc_auc_score, list(scores), curated("breast cancer"), scores)

    found = of_disease(evaluation, "term_to_mirna", "lsi", "breast cancer")
    assert found == pytest.approx(expected, abs=1e-6)


def cosines(vectors, to):
    return {name: round(cosine(each, to), 5) for name, each in vectors.items()}


def test_a_diseases_mirnas_rank_its_words(invented, evaluation):
    space = DenseSpace(invented.model.lsi)
    scores = cosines(space.terms, sum(space.mirnas[each] for each in curated("breast cancer")))

    expected = oracle(roc_auc_score, list(scores), {"breast", "cancer"}, scores)

    found = of_disease(evaluation, "mirna_to_term", "lsi", "breast cancer")
    assert found == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("method", ["lsi", "co-occurrence"])
def test_cohesion_is_the_median_auc_of_each_member_for_the_others(invented, evaluation, method):
    pool, members = set().union(*map(curated, DISEASES)), curated("asthma")
    vectors = DenseSpace(invented.model.lsi).mirnas

    def similarity(mirna):
        shared = {other: len(PAPERS[mirna] & PAPERS[other]) for other in pool}
        return cosines(vectors, vectors[mirna]) if method == "lsi" else shared

    aucs = [oracle(roc_auc_score, sorted(pool - {m}), members, similarity(m)) for m in members]

    found = of_disease(evaluation, "cohesion", method, "asthma")
    assert found == pytest.approx(median(aucs), abs=1e-6)


def test_every_test_stands_beside_popularity(evaluation):
    tests = {row["test"] for row in evaluation["rows"]}

    assert tests >= {"known", "future", "term_to_mirna", "mirna_to_term", "top_candidates"}
    assert tests == {row["test"] for row in evaluation["rows"] if row["method"] == "popularity"}


def test_a_candidate_is_confirmed_by_a_pair_with_any_kind_of_its_cancer(invented):
    row = next(r for r in invented.rows("cancers", level="family") if r["disease"] == "Leukemia")
    first = row["candidates"][0]

    answer = invented.ask("evaluate", mirna=[first], disease=["acute myeloid leukemia"], pmid=[7])

    assert row | {"confirmed": [first], "gold_papers": 1} in answer["details"]["cancers"]
    assert figures(answer)["top_candidates", "walk", "share_confirmed"] == 1 / 5


def test_with_a_dated_model_years_decide_what_is_future(invented):
    names = {"mirna": COLUMNS["mirna"], "disease": COLUMNS["disease"], "as_of": 2012}
    years = [2012 if pmid == EARLY else 2013 for pmid in COLUMNS["pmid"]]

    by_year = ask_as_of(invented, "evaluate", **names, year=years)

    assert by_year["rows"] == invented.rows("evaluate", **names, pmid=COLUMNS["pmid"])
    assert ("future", "popularity", "map") in figures(by_year)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"mirna": ["miR-21", "miR-9"], "disease": ["glioma"]}, "equally long"),
        ({"mirna": ["TP53"], "disease": ["glioma"]}, "None of the 1 rows"),
    ],
)
def test_pairs_that_cannot_be_used_are_refused(invented, columns, message):
    with pytest.raises(BadInputError, match=message):
        invented.ask("evaluate", **columns)


def test_the_command_prints_the_answer_and_writes_a_report_that_stands_alone(invented, tmp_path):
    odd = "asthma '</script><b id=injected>"
    rows = [*GOLD, ("miR-21", odd, EARLY), ("miR-9", odd, EARLY), ("TP53", "asthma", EARLY)]
    gold, report = tmp_path / "gold.tsv", tmp_path / "report.html"
    gold.write_text("mirna\tdisease\tpmid\n" + "".join(f"{m}\t{d}\t{p}\n" for m, d, p in rows))
    home = invented.runtime.settings.home

    done = run(home, "evaluate", gold, "--output", report, "--format", "json")

    answer = json.loads(done.stdout)
    assert answer["details"]["gold"] == {
        "rows": len(rows),
        "used": len(rows) - 1,
        "incomplete": 0,
        "unknown_mirna": 1,
        "unknown_disease": 2,
    }
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program("chromium")).new_page()
        requests, errors = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(report.as_uri())
        page.wait_for_selector("#cohesion circle")
        assert (requests, errors) == ([report.as_uri()], [])
        known = [row for row in answer["details"]["diseases"] if row["test"] == "known"]
        assert page.locator("#known circle").count() == 2 * len(known)  # AUC and precision
        assert page.locator("#leave_one_out svg").count() == 3
        assert f"{figures(answer)['known', 'popularity', 'map']:.3f}" in page.inner_text("#known")
        assert odd in page.inner_text("ul")
        assert page.locator("#injected").count() == 0


def test_popularity_beats_the_plain_index_on_curated_pairs(to_2013, data):
    entries = gold_files.read((data / "gold" / "hmdd.tsv").read_bytes())
    wanted = [entry for entry in entries if entry.disease in {"D006528", "D005910", "D008545"}]
    mirna, disease, pmid, _ = zip(*wanted, strict=True)

    found = figures(to_2013.ask("evaluate", mirna=mirna, disease=disease, pmid=pmid))

    assert found["known", "walk", "map"] > found["known", "popularity", "map"]
    assert found["future", "popularity", "map"] > found["future", "lsi", "map"]
