"""`search`: how a text is read, how rows are ranked, and that each count can be listed."""

import random

import pytest

from mirwatch.errors import BadInputError
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.records import Heading, Standing
from mirwatch_query import matching
from mirwatch_query.ranking.reported import Matched, Summed
from mirwatch_query.reading import Part
from tests.support.invented import invent
from tests.support.library import Library, paper

PAPERS = [
    paper(1, "miR-122 in hepatitis C.", "miR-122-5p and miR-122-3p aid replication."),
    paper(2, "A survey of serum.", "We saw miR-21 in hepatitis C. It is raised."),
    paper(3, "miR-21 targets PTEN in glioma.", "It confers cisplatin resistance."),
    paper(4, "miR-214 in cisplatin-resistant glioblastoma."),
    paper(5, "miR-130a and cisplatin.", "Insulin resistance was measured."),
    paper(6, "miR-200c blocks the epithelial-to-mesenchymal transition."),
    paper(7, "miR-205 and EMT.", "Phosphatase and tensin homolog fell in an exosome."),
    paper(8, "miR-10b in glioma exosomes.", standing=Standing.RETRACTED),
    paper(9, "miR-155 in asthma and all its exosomes."),
    paper(10, "miR-21 in asthma."),
    paper(11, "let-7a and miR-21 in melanoma."),
    paper(12, "miR-192 in hepatitis B."),
]


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    with Library(tmp_path_factory.mktemp("search")) as library:
        yield library.add(*PAPERS)


def reported(library, q, **params):
    rows = library.rows("search", q=q, limit=0, **params)
    return {row["mirna"]: row["papers"] for row in rows if row["papers"]}


@pytest.mark.parametrize(
    ("q", "expected"),
    [
        ("hepatitis C virus", {"miR-122": 1, "miR-21": 1}),
        ("D005910", {"miR-21": 1, "miR-214": 1}),
        ("gliomas", {"miR-21": 1, "miR-214": 1}),
        ('"glioma"', {"miR-21": 1}),
        ("cisplatin", {"miR-21": 1, "miR-214": 1, "miR-130a": 1}),
        ("cisplatin resistance", {"miR-21": 1, "miR-214": 1}),
        ("Cisplatin-resistant", {"miR-21": 1, "miR-214": 1}),
        ("cisplatin, resistance", {"miR-21": 1, "miR-130a": 1}),
        ("exosome", {"miR-205": 1, "miR-155": 1}),
        ("EMT", {"miR-200c": 1, "miR-205": 1}),
        ("pten", {"miR-21": 1, "miR-205": 1}),
        ("PTEN in glioma", {"miR-21": 1}),
        ("all exosomes", {"miR-205": 1, "miR-155": 1}),
        ("hsa-mir-21 melanoma", {"miR-21": 1, "let-7a": 1}),
        ("MIMAT0000076 asthma", {"miR-21": 1}),
        ("the let-7 family", {"miR-21": 1, "let-7a": 1}),
    ],
)
def test_a_text_finds_its_synonyms_plurals_and_phrases(shelf, q, expected):
    assert reported(shelf, q) == expected


def test_a_paper_about_the_pair_outranks_a_famous_mirna_named_in_passing(shelf):
    first, second = shelf.rows("search", q="hepatitis C", limit=2)
    assert (first["mirna"], second["mirna"]) == ("miR-122", "miR-21")
    assert (second["basis"], second["reason"]) == ("reported", "Reported in 1 of its 4 papers.")


def test_a_major_mesh_topic_weighs_as_a_title_does(library):
    library.add(
        paper(1, "On miR-1.", headings=(Heading("D001249", "Asthma"),)),
        paper(2, "On miR-9.", headings=(Heading("D001249", "Asthma", True),)),
        paper(3, "On miR-7 in asthma."),
    )
    scores = {row["mirna"]: row["score"] for row in library.rows("search", q="asthma")}
    assert scores["miR-9"] == scores["miR-7"] > scores["miR-1"]


def test_every_mirna_with_a_counted_paper_is_ranked(shelf):
    answer = shelf.ask("search", q="asthma", limit=0)
    names = [row["mirna"] for row in answer["rows"]]
    assert len(set(names)) == answer["total"] == 9
    assert "miR-10b" not in names


def test_an_inferred_row_names_the_related_disease(shelf):
    row = shelf.rows("search", q="hepatitis C")[2]
    assert (row["mirna"], row["basis"], row["papers"]) == ("miR-192", "inferred", 0)
    assert shelf.column("associations", "mirna", disease=row["via"][0]).count("miR-192") == 1
    assert row["via"][0] in row["reason"]


def test_parts_that_no_paper_joins_are_still_used(shelf):
    answer = shelf.ask("search", q="EMT cisplatin")
    assert "every row is inferred" in answer["notes"][-1]
    assert {row["mirna"]: row["via"] for row in answer["rows"][:5]} == {
        **{name: ["epithelial-mesenchymal transition"] for name in ("miR-200c", "miR-205")},
        **{name: ["cisplatin"] for name in ("miR-21", "miR-214", "miR-130a")},
    }


def test_a_disease_with_no_paper_is_ranked_by_its_relatives(shelf):
    row = shelf.rows("search", q="hepatitis A")[0]
    assert row["basis"] == "inferred"
    assert row["mirna"] in {"miR-122", "miR-192", "miR-21"}


def test_unknown_words_are_named_and_left_out(shelf):
    answer = shelf.ask("search", q="cisplatin blorpix resistance")
    assert "blorpix" in answer["notes"][0]
    assert answer["rows"] == shelf.rows("search", q="cisplatin resistance")


@pytest.mark.parametrize("method", ["best", "lsi"])
@pytest.mark.parametrize(("q", "note"), [("blorpix", "blorpix"), ("of the ?", "too common")])
def test_a_text_with_nothing_known_has_no_rows(shelf, method, q, note):
    answer = shelf.ask("search", q=q, method=method)
    assert answer["rows"] == []
    assert note in answer["notes"][0]


def test_the_notes_say_how_a_name_was_read(shelf):
    assert shelf.ask("search", q="HCV serum")["notes"] == [
        'Read as: Hepatitis C (disease) + "serum".'
    ]


def test_specificity_puts_the_less_studied_first(shelf):
    rows = shelf.rows("search", q="asthma", order="specificity", limit=0)
    assert [row["mirna"] for row in rows[:2]] == ["miR-155", "miR-21"]
    assert rows == sorted(rows, key=lambda row: -row["specificity"])


def test_lsi_counts_the_same_papers(shelf):
    assert reported(shelf, "glioma", method="lsi") == reported(shelf, "glioma")
    assert shelf.rows("search", q="miR-155 exosomes", method="lsi")[0]["mirna"] == "miR-155"


@pytest.mark.parametrize(
    "q", [" ".join(f"word{n}" for n in range(31)), " ".join(f"miR-{n}" for n in range(500, 570))]
)
def test_too_long_a_query_is_refused(shelf, q):
    with pytest.raises(BadInputError, match="at most"):
        shelf.ask("search", q=q)


TEXTS = [
    *("glioma", "neoplasms", "asthma", "apoptosis", "PTEN", "exosomes", "cisplatin serum"),
    *("glioma invasion", "melanoma asthma", "miR-21 fibrosis", "miR-17-92 cluster", "serum qqq"),
]


@pytest.fixture(scope="module")
def invented(tmp_path_factory):
    rng = random.Random(4)
    papers = [invent(rng, pmid) for pmid in range(1, 151)]
    with Library(tmp_path_factory.mktemp("invented")) as library:
        yield library.add(*papers), papers


@pytest.mark.parametrize("q", TEXTS)
def test_evidence_lists_exactly_the_papers_counted(invented, q):
    library, _ = invented
    answer = library.ask("search", q=q, limit=0)
    listed = library.column("evidence", "mirna", limit=0, **answer["details"]["evidence"])
    assert listed
    assert {name: listed.count(name) for name in listed} == reported(library, q)


def test_a_disease_has_the_counts_of_associations(invented):
    library, _ = invented
    rows = library.rows("associations", disease="glioma", limit=0)
    assert reported(library, "glioma") == {row["mirna"]: row["papers"] for row in rows}


def test_the_sums_kept_for_a_disease_are_those_of_its_papers(invented):
    model, diseases = invented[0].model, DiseaseVocabulary.bundled()
    mesh_ids = [*model.contents.companions.rows.all, diseases.resolve("kuru")]
    assert len(mesh_ids) > 20
    for mesh_id in mesh_ids:
        part = Part("disease", "", (mesh_id,))
        found = matching.of_part(model, diseases, part)
        matched = Matched(model, found.where(model.corpus.papers.counted[found.papers]), (part,))
        summed = Summed(model, mesh_id)

        assert summed.count == matched.count
        assert summed.per_mirna.tolist() == matched.per_mirna.tolist()
        assert summed.weights().tolist() == matched.weights().tolist()
        assert summed.companions()[1:].tolist() == matched.companions()[1:].tolist()


def test_rankings_do_not_depend_on_the_order_in_which_papers_came(invented, library):
    at_once, papers = invented
    rng = random.Random(5)
    shuffled = rng.sample(papers, len(papers))
    drafts = [
        invent(rng, each.pmid, headings=(), standing=Standing.SOUND) for each in shuffled[140:]
    ]
    library.add(*shuffled[:90], *drafts)
    library.add(*shuffled[90:120]).add(*shuffled[120:])
    questions = [("search", {"q": q}) for q in TEXTS] + [("candidates", {"disease": "asthma"})]
    for query, params in questions:
        assert library.rows(query, **params) == at_once.rows(query, **params)


@pytest.mark.parametrize(
    "papers",
    [
        [paper(1, "Serum microRNAs in asthma.")],
        [paper(1, "miR-21 in serum.")],
        [paper(1, "miR-21 in serum and asthma.", standing=Standing.RETRACTED)],
    ],
)
def test_a_model_with_next_to_nothing_reports_no_link(library, papers):
    library.add(*papers)
    for method in ("best", "lsi"):
        assert reported(library, "asthma", method=method) == {}
        assert reported(library, "serum asthma", method=method) == {}
    assert set(library.column("candidates", "mirna", disease="asthma")) <= {"miR-21"}
