from tests.support.library import paper


def test_arms_are_counted_apart_and_their_mirna_once(library):
    library.add(
        paper(1, "miR-21-5p was upregulated in glioma."),
        paper(2, "miR-21-5p and miR-21-3p in asthma."),
        paper(3, "miR-21 and miR-210 in asthma."),
    )

    answer = library.ask("arms", mirna="hsa-mir-21")

    counts = {row["arm"]: (row["papers"], row["up"]) for row in answer["rows"]}
    assert counts == {"miR-21-5p": (2, 1), "miR-21-3p": (1, 0), "miR-21": (1, 0)}
    assert answer["details"]["papers"] == 3


def test_a_disease_comes_with_those_above_and_below_it(library):
    library.add(paper(1, "miR-21 in glioblastoma."), paper(2, "miR-21 in glioma."))

    rows = library.rows("hierarchy", disease="astrocytoma")

    assert [(row["relation"], row["disease"], row["papers"]) for row in rows] == [
        ("itself", "Astrocytoma", 1),
        ("broader", "Glioma", 2),
        ("narrower", "Glioblastoma", 1),
    ]


def test_completion_takes_any_spelling_and_puts_the_exact_name_first(library):
    assert library.rows("complete", q="miR") == []
    library.add(paper(1, "miR-21 and miR-210 in glioma."), paper(2, "miR-210 in hypoxic cells."))

    for typed in ("miR-21", "hsa-mir21", "microRNA 21", "21"):
        assert library.column("complete", "text", q=typed) == ["miR-21", "miR-210"]
    assert library.column("complete", "text", q="mir2") == ["miR-210", "miR-21"]
    assert library.column("complete", "id", q="glio", kind="disease")[0] == "D005910"
    assert "very hypoxic" in library.column("complete", "text", q="very hypox")


def test_a_papers_spans_count_from_the_start_of_their_part(library):
    library.add(paper(1, "α-Synuclein and miR-7.", "We saw miR-7-5p fall in glioma tissue."))

    answer = library.ask("paper", pmid=[2, 1], term=["tissues"])

    (row,) = answer["rows"]
    assert {(row[x["part"]][x["start"] : x["end"]], x["id"]) for x in row["spans"]} == {
        ("miR-7", "miR-7"),
        ("miR-7-5p", "miR-7"),
        ("glioma", "D005910"),
        ("tissue", None),
    }
    assert answer["notes"] == ["Not among the papers loaded: PMID 2."]
