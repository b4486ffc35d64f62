"""What the report says of each row, and of the list."""

import random

import pytest

from mirwatch.errors import BadInputError, UnknownNameError
from mirwatch.list_files import table_text
from tests.support.invented import MIRNAS, invent

TABLE = """miRNA,logFC,FDR
hsa.miR.21.5p,2,0.001
miR-21-3p,1.5,0.01
miR-155,-0.5,0.02
miR-122,-Inf,0.03
miR-4746,1,0.9
U6,1,NA
"""


def test_every_input_has_one_row_in_its_place(small):
    names = ["MIMAT0000076", "nonsense", "", "MIR155", "MIR155", "miR-192-5p/215-5p", "miR-203"]

    rows = small.rows("report", mirna=names)

    assert [row["input"] for row in rows] == names
    assert [(row["mirna"], row["papers"]) for row in rows] == [
        *(("miR-21", 4), (None, 0), (None, 0), ("miR-155", 1), ("miR-155", 1)),
        *(("miR-192", 0), ("miR-203a", 0)),
    ]
    assert rows[5]["options"] == ["miR-192-5p", "miR-215-5p"]
    assert "took the first" in rows[5]["reason"]


def test_each_row_gets_its_status_agreement_and_retracted_support(small):
    rows = small.rows("report", table=TABLE, disease="glioma")

    assert [(row["status"], row["agreement"], row["retracted"]) for row in rows] == [
        ("established", "agrees", 1),
        ("established", "disagrees", 1),
        ("reported", "disagrees", 0),
        ("elsewhere", None, 0),
        ("unstudied", None, 0),
        ("not understood", None, 0),
    ]
    assert (rows[3]["log2_fold_change"], rows[3]["change"]) == (None, "down")


def test_the_arms_are_kept_apart_and_a_bare_name_means_the_guide_strand(small):
    guide, passenger = small.rows("report", table=TABLE, disease="glioma")[:2]

    assert [guide[each] for each in ("papers", "arm_papers", "up", "down")] == [4, 2, 3, 0]
    assert [passenger[each] for each in ("papers", "arm_papers", "up", "down")] == [4, 1, 0, 1]
    assert passenger["evidence"][0]["sentence"] == "miR-21-3p is downregulated in glioma tissues."
    assert guide["evidence"][-1]["arm"] == "miR-21-3p"
    assert {quote["pmid"] for quote in guide["evidence"]} == {1, 2, 3, 4}


def test_without_a_disease_no_direction_is_said_to_agree(small):
    assert set(small.column("report", "agreement", table=TABLE)) == {None}


@pytest.mark.parametrize(
    ("options", "selected"),
    [
        ({}, [1, 1, 1, 1, 0, 0]),
        ({"max_p": 0.01}, [1, 1, 0, 0, 0, 0]),
        ({"min_log2_fold": 1}, [1, 1, 0, 1, 0, 0]),
        ({"p_column": "none"}, [1] * 6),
    ],
)
def test_rows_that_miss_the_cut_off_stay_and_are_marked(small, options, selected):
    assert small.column("report", "selected", table=TABLE, **options) == selected


def test_the_answer_says_which_columns_were_taken(small):
    assert small.ask("report", table=TABLE)["notes"][0] == (
        "Names from “miRNA”; fold changes from “logFC” (log2); "
        "adjusted p-values from “FDR”, cut off at 0.05."
    )


def test_names_that_are_unclear_or_of_a_species_that_is_not_followed_are_noted(small):
    notes = " ".join(small.ask("report", mirna=["U6", "miR-34", "ath-miR156a"])["notes"])

    assert "Not understood: U6." in notes
    assert "reason says: miR-34." in notes
    assert "any miRNA of ath, so these only seem unstudied" in notes


@pytest.mark.parametrize(
    ("params", "error"),
    [
        ({}, BadInputError),
        ({"mirna": "miR-21", "table": "miR-21"}, BadInputError),
        ({"mirna": "miR-21", "disease": "gliomma"}, UnknownNameError),
    ],
)
def test_a_mistake_is_refused(small, params, error):
    with pytest.raises(error):
        small.ask("report", **params)


def test_the_counts_are_those_of_associations_and_evidence(library):
    rng = random.Random(5)
    library.add(*(invent(rng, pmid) for pmid in range(1, 200)))
    names = [name for name in MIRNAS[:-1] if not name.endswith("p")]

    for disease in ("glioma", "Neoplasms", "asthma"):
        pairs = {row["mirna"]: row for row in library.rows("associations", disease=disease)}
        for row in library.rows("report", mirna=names, disease=disease):
            counts = ("papers", "up", "down", "retracted", "mirna_papers")
            assert [row[each] for each in counts] == [pairs[row["mirna"]][each] for each in counts]
            papers = {"mirna": row["mirna"], "disease": disease, "retracted": False, "limit": 0}
            pmids = library.column("evidence", "pmid", **papers)
            assert {quote["pmid"] for quote in row["evidence"]} <= set(pmids)


@pytest.mark.parametrize(
    ("extra", "background"), [("", "all"), ("miR-221,0,0.2\n", "all"), ("miR-221,0,0.9\n", "table")]
)
def test_only_a_table_that_was_not_cut_off_is_the_background(small, extra, background):
    table = f"id,logFC,FDR\nmiR-21,1,0.01\nmiR-155,1,0.01\n{extra}"

    details = small.ask("report", table=table)["details"]

    assert (details["mirnas"], details["background"]) == (["miR-155", "miR-21"], background)


def test_real_results_are_enriched_against_their_own_table(to_2013, data):
    table = table_text((data / "lists" / "res_edger_paired_lihc.xlsx").read_bytes())

    answer = to_2013.ask("report", table=table, disease="hepatocellular carcinoma")

    rows, details = answer["rows"], answer["details"]
    detected = [row["mirna"] for row in rows if row["mirna"]]
    enriched = to_2013.rows("enrich", mirna=details["mirnas"], background=detected, limit=100)
    assert details["enrichment"] == enriched != []
    clustered = {name for row in details["clusters"] for name in row["mirnas"]}
    assert {"miR-21", "miR-101"} <= clustered <= set(details["mirnas"])
    known = {row["input"]: (row["status"], row["agreement"]) for row in rows}
    assert known["hsa-miR-21-5p"] == known["hsa-miR-101-3p"] == ("established", "agrees")
