import pytest
from scipy.stats import chi2_contingency

from mirwatch.errors import BadInputError
from tests.support.themes import (
    GROUPS,
    cosine,
    counted_tags,
    papers_labelled,
    papers_on,
    papers_saying,
)

LIVER = GROUPS["liver"][:3]


def test_a_theme_reads_as_its_disease_process_gene_and_words(themed):
    terms = themed.column("terms", "term", mirna=GROUPS["liver"], limit=7)
    expected = {"Hepatitis C", "lipid metabolism", "ABCA1", "liver", "sinusoid", "bile", "portal"}
    assert set(terms) == expected


def test_names_of_mirnas_and_one_off_words_are_left_out_by_default(themed):
    def noise(method):
        terms = themed.column("terms", "term", mirna="miR-122", method=method, limit=0)
        return {term[0] for term in terms if term.startswith(("mir-", "qzo", "x"))}

    assert noise("lsi") == {"m", "q", "x"}
    assert not noise("best")


@pytest.mark.parametrize(
    ("vocabulary", "first"),
    [("disease", "Hepatitis C"), ("process", "lipid metabolism"), ("gene", "ABCA1")],
)
def test_a_vocabulary_keeps_one_kind(themed, vocabulary, first):
    rows = themed.rows("terms", mirna=LIVER, vocabulary=vocabulary)
    assert rows[0]["term"] == first
    assert {row["kind"] for row in rows} == {vocabulary}


def test_counts_and_scores_agree_with_sets_and_scipy(themed):
    own, total = papers_on(*LIVER), len(counted_tags())

    rows = themed.rows("terms", mirna=LIVER, limit=0)

    assert {row["kind"] for row in rows} == {"word", "disease", "process", "gene"}
    for row in rows:
        is_word = row["kind"] == "word"
        every = papers_saying(row["id"]) if is_word else papers_labelled(row["id"])
        both = len(every & own if is_word else papers_labelled(row["id"], LIVER))
        assert (row["papers"], row["term_papers"]) == (both, len(every))
        rest = len(every) - both
        table = [[both, len(own) - both], [rest, total - len(own) - rest]]
        g_squared = chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        assert row["score"] == pytest.approx(g_squared, abs=1e-3)


@pytest.mark.parametrize(
    "query",
    [{"mirna": LIVER}, {"q": "melanoma"}, {"q": "miR-122 bile"}, {"mirna": LIVER, "q": "bile"}],
)
def test_evidence_lists_the_papers_that_a_row_counts(themed, query):
    answer = themed.ask("terms", limit=8, **query)
    base = answer["details"]["evidence"]

    assert answer["rows"]
    for row in answer["rows"]:
        params = base | {"term": [*base["term"], row["id"]]}
        assert len(set(themed.column("evidence", "pmid", limit=0, **params))) == row["papers"]


def test_a_text_is_described_by_its_companions_and_not_by_itself(themed):
    terms = themed.column("terms", "term", q="troponin", limit=0)
    assert terms[0] == "Heart Failure"
    assert "troponin" not in terms


def test_raw_term_to_term_cosines_agree_with_a_dense_svd(themed, dense):
    rows = themed.rows("terms", q="liver", method="lsi", limit=0)

    others = dense.terms.keys() - {"liver"}
    assert {row["term"]: row["score"] for row in rows} == pytest.approx(
        {term: cosine(dense.terms[term], dense.terms["liver"]) for term in others}, abs=1e-3
    )
    for row in rows[:20]:
        assert row["papers"] == len(papers_saying(row["term"]) & papers_saying("liver"))


@pytest.mark.parametrize("params", [{}, {"q": "liver", "method": "lsi", "vocabulary": "gene"}])
def test_a_query_that_cannot_be_answered_is_refused(themed, params):
    with pytest.raises(BadInputError, match="`"):
        themed.ask("terms", **params)


def test_real_mirnas_read_as_a_biologist_knows_them(to_2013):
    def top(*mirnas):
        return set(to_2013.column("terms", "term", mirna=mirnas, limit=4))

    assert {"liver", "Hepatitis C"} <= top("miR-122")
    assert "epithelial-mesenchymal transition" in top("miR-200 family")
    assert "epithelial-mesenchymal transition" in top("miR-200a", "miR-200b", "miR-200c")
    assert "hypoxia" in {term.lower() for term in top("miR-210")}
