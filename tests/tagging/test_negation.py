import pytest

from mirwatch.names.vocabularies import Vocabularies
from tests.tagging.tagged import tagged


def negated(abstract, title="A study"):
    tags = tagged(abstract, title)
    names = Vocabularies.bundled().diseases.names
    return {link.arm for link in tags.mirnas if link.negated} | {
        names[link.mesh_id] for link in tags.diseases if link.negated
    }


@pytest.mark.parametrize(
    "denial",
    [
        "miR-21 showed no association with meningioma.",
        "miR-21 was not significantly associated with the risk of meningioma.",
        "We failed to find any correlation between miR-21 and meningioma.",
        "No association with meningioma was found for miR-21.",
        "Meningioma was not associated with miR-21.",
        "miR-21 is not altered in meningioma.",
        "miR-21 expression did not differ between meningioma patients and controls.",
        "We saw no significant difference in miR-21 between meningioma and normal tissue.",
        "Lack of association of a miR-21 variant with meningioma.",
    ],
)
def test_a_tie_that_is_only_denied_is_negated(denial):
    assert negated(f"We asked whether miR-21 affects meningioma. {denial}") == {
        "miR-21",
        "Meningioma",
    }


def test_a_title_that_only_poses_the_association_is_no_finding():
    title = "Association between a miR-21 variant and meningioma"
    assert negated("miR-21 was not associated with meningioma.", title) == {"miR-21", "Meningioma"}


def test_a_paper_that_denies_one_disease_still_supports_the_other():
    text = "miR-21 was associated with glioma, but we saw no association with meningioma or asthma."
    assert negated(text) == {"Meningioma", "Asthma"}


@pytest.mark.parametrize(
    "text",
    [
        "miR-21 was higher in glioma and no difference from controls was seen for miR-155.",
        "miR-21 was higher in patients. miR-155 did not differ between glioma cases and controls.",
        "A miR-21 variant increased glioma risk. One in miR-155 was not associated with the risk.",
    ],
)
def test_a_mirna_that_is_denied_beside_a_finding_leaves_the_disease(text):
    assert negated(text) == {"miR-155"}


def test_a_paper_that_denies_one_mirna_still_supports_the_other():
    text = "miR-21 was associated with glioma. miR-155 was not associated with glioma."
    assert negated(text) == {"miR-155"}


@pytest.mark.parametrize(
    "text",
    [
        "miR-21 was not associated with survival in glioma.",
        "miR-21 was not correlated with age, sex and metastasis.",
        "miR-21 had no correlation with glioma grade.",
        "miR-21 did not differ between glioma patients who smoked and those who did not.",
        "miR-21 was not altered in drug-treated glioma compared with controls.",
        "miR-21 is not only associated with glioma.",
        "miR-21 has not been linked to glioma.",
        "miR-21 was not associated with glioma. In women, miR-21 increased the risk of glioma.",
        "miR-21 was not associated with glioma. In women, the G allele increased glioma risk.",
    ],
)
def test_other_denials_leave_the_paper_as_support(text):
    assert negated(text) == set()
