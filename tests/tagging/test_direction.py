import pytest

from tests.tagging.tagged import tagged


def directions(abstract, title="A study of glioma"):
    links = tagged(abstract, title).mirnas
    return {link.arm: link.direction.name for link in links if link.direction}


@pytest.mark.parametrize(
    ("sentence", "direction"),
    [
        ("miR-21 is up-regulated in glioma.", "UP"),
        ("MicroRNA-21 (miR-21) was found to be markedly down regulated in glioma.", "DOWN"),
        ("The level of miR-21 in tumour tissues was lower (P < 0.01) than in controls.", "DOWN"),
        ("We observed elevated serum miR-21 in patients.", "UP"),
        ("Loss of miR-21 was frequently detected in glioma.", "DOWN"),
        ("miR-21 overexpression in glioma tissues predicts poor survival.", "UP"),
        ("miR-21, a known oncogene, is overexpressed in glioma.", "UP"),
        ("One microRNA (miR-21) downregulated in glioma was studied.", "DOWN"),
        ("A low level of miR-21 and high PTEN were found in glioma.", "DOWN"),
        ("miR-21 is barely expressed in glioma.", "DOWN"),
        ("RESULTS: Upregulation of miR-21 was observed in glioma.", "UP"),
        ("miR-21 targets PTEN and is increased in glioma.", "UP"),
        ("miR-21 was higher in normal brain than in glioma.", "DOWN"),
        ("miR-21 levels in normal tissue were higher than in glioma.", "DOWN"),
        ("Low miR-21 expression was associated with shorter survival of patients.", "DOWN"),
    ],
)
def test_a_level_reported_in_disease_is_a_direction(sentence, direction):
    assert directions(sentence) == {"miR-21": direction}


@pytest.mark.parametrize(
    "sentence",
    [
        "Overexpression of miR-21 increased invasion.",
        "Overexpression of miR-21 in glioma increased invasion.",
        "miR-21 overexpression in glioma cells inhibits growth.",
        "miR-21 downregulates PTEN in glioma.",
        "miR-21 downregulated PTEN in glioma tissues.",
        "miR-21 was shown to decrease PTEN in glioma.",
        "A paralog of the miR-21 gene was reduced in glioma.",
        "Targets of miR-21 were reduced in glioma.",
        "miR-21 targets PTEN, which is reduced in glioma.",
        "miR-21 was not upregulated in glioma.",
        "We found no increase of miR-21 in glioma tissues.",
        "We asked whether miR-21 is upregulated in glioma.",
        "miR-21 was upregulated by curcumin in glioma cells.",
        "Curcumin increased miR-21 in glioma.",
        "The nuclease made a deletion, resulting in lowered miR-21 levels in the tumors.",
        "Overexpression of miR-21 in glioma led to a significant loss of stemness.",
        "The drug raised miR-21 levels in the brain, leading to reduced tumor growth.",
        "Tumors rich in miR-21 displayed higher expression of PTEN.",
        "miR-21 was increased in glioma cells transfected with the vector.",
        "The miR-21 inhibitor was reduced in glioma.",
        "miR-21 is highly conserved in glioma.",
        "miR-21 is upregulated in spring.",
        "High miR-21 was associated with longer survival in glioma.",
    ],
)
def test_experiments_targets_and_doubts_are_no_direction(sentence):
    assert directions(sentence) == {}


def test_each_list_in_a_sentence_has_its_own_direction():
    found = directions("In glioma miR-21 and -155 were raised, whereas miR-7 was reduced.")
    assert found == {"miR-21": "UP", "miR-155": "UP", "miR-7": "DOWN"}


def test_a_family_that_is_named_as_such_passes_its_direction_to_its_members():
    finding = "miR-29 is reduced in glioma."
    assert directions(finding) == {"miR-29": "DOWN"}
    assert directions(f"We studied the miR-29 family. {finding}")["miR-29b"] == "DOWN"


def test_a_paper_with_no_disease_has_no_direction():
    assert directions("miR-21 is upregulated in normal tissue.", title="Development") == {}


def test_reports_of_equal_weight_that_disagree_give_none():
    assert directions("miR-21 is raised in glioma. miR-21 is reduced in melanoma.") == {}


def test_the_measured_finding_outweighs_the_background_and_is_kept():
    finding = "Here miR-21 was lower in glioma than in normal brain."
    tags = tagged(f"miR-21 is raised in many cancers. {finding} It may matter.")
    (link,) = tags.mirnas
    assert link.direction.name == "DOWN"
    assert tags.text[slice(*tags.sentence_span(link.direction_sentence))] == finding
