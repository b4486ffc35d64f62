from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mirwatch.names.disease_mentions import find_diseases
from mirwatch.names.diseases import DiseaseVocabulary

MESH = DiseaseVocabulary.bundled()


def found(text):
    return [f"{text[m.start : m.end]}={MESH.names[m.id]}" for m in find_diseases(text, MESH)]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Oesophageal tumours", "Esophageal Neoplasms"),
        ("acute myeloid leukaemias", "Leukemia, Myeloid, Acute"),
        ("non‐small  cell lung carcinoma", "Carcinoma, Non-Small-Cell Lung"),
        ("carcinoma of the larynx", "Laryngeal Neoplasms"),
        ("squamous cell carcinoma of the oesophagus", "Esophageal Squamous Cell Carcinoma"),
        ("Parkinson’s disease", "Parkinson Disease"),
        ("Crohn\ufffds disease", "Crohn Disease"),
        ("protein S deficiency", "Protein S Deficiency"),
        ("type II diabetes", "Diabetes Mellitus, Type 2"),
        ("T2DM", "Diabetes Mellitus, Type 2"),
        ("HCCs", "Carcinoma, Hepatocellular"),
    ],
)
def test_a_name_is_found_whole_however_it_is_written(text, name):
    assert found(text) == found(f"İ ß in {text}, too") == [f"{text}={name}"]


@pytest.mark.parametrize(
    "text",
    [
        "tumour necrosis factor and a tumor suppressor",
        "B-cell lymphoma 2 and myeloid cell leukemia-1",
        "metastasis-associated lung adenocarcinoma transcript 1",
        "the retinoblastoma (Rb) protein",
        "hypoxia-inducible factor, heat shock and wound healing",
        "disease progression in animal disease models",
        "STING aids the combined response of all TICs",
        "HCC-1954 and AML1",
        "calcium retention capacity (CRC); CRC fell",
        "a depression of the signal",
        "aluminium toxicity in roots",
    ],
)
def test_false_friends_are_not_diseases(text):
    assert found(text) == []


def test_toxicity_counts_in_a_text_about_treatment():
    assert len(found("toxicity at the highest dose")) == 1


def test_a_name_outlives_a_false_friend_that_holds_part_of_it():
    assert found("a breast tumor suppressor") == ["breast tumor=Breast Neoplasms"]


def test_neighbouring_names_do_not_swallow_each_other():
    assert found("colon cancer metastasis") == [
        "colon cancer=Colonic Neoplasms",
        "metastasis=Neoplasm Metastasis",
    ]
    assert found("tumorigenesis of gastric cancer") == ["gastric cancer=Stomach Neoplasms"]


@pytest.mark.parametrize("gap", ["\n", ". ", ", "])
def test_no_name_runs_across_a_break(gap):
    assert found(f"miR-122 in the liver{gap}Cancer is common") == ["Cancer=Neoplasms"]


def test_a_list_shares_its_last_words():
    assert found("in breast, head and neck, and ovarian cancers") == [
        "breast=Breast Neoplasms",
        "head and neck=Head and Neck Neoplasms",
        "ovarian cancers=Ovarian Neoplasms",
    ]
    assert found("type 1 or type 2 diabetes")[0] == "type 1=Diabetes Mellitus, Type 1"


def test_an_organs_tumour_counts_for_the_organ_and_the_kind():
    assert found("gastric adenocarcinoma") == [
        "gastric adenocarcinoma=Stomach Neoplasms",
        "gastric adenocarcinoma=Adenocarcinoma",
    ]
    assert "oral squamous cell carcinoma=Mouth Neoplasms" in found("oral squamous cell carcinoma")


@pytest.mark.parametrize(
    ("definition", "use"),
    [
        ("malignant melanoma (MM)", "MM=Melanoma"),
        ("multiple myeloma (MM)", "MM=Multiple Myeloma"),
        ("Alzheimer's disease (AD)", "AD=Alzheimer Disease"),
        ("metastatic breast cancers (MBCs)", "MBC=Breast Neoplasms"),
        ("angiomyolipoma (AML)", "AML=Angiomyolipoma"),
        ("hepatitis C virus (HCV)", "HCV=Hepatitis C"),
        ("hepatocelular carcinoma (HCC)", "HCC=Carcinoma, Hepatocellular"),
    ],
)
def test_an_abbreviation_means_what_the_text_says_even_in_the_title(definition, use):
    short = use.partition("=")[0]
    assert found(f"miR-21 in {short}\nWe studied {definition}.")[0] == use


def test_a_cell_line_in_brackets_is_no_abbreviation():
    assert found("breast cancer (MCF7)") == ["breast cancer=Breast Neoplasms"]


PIECES = st.sampled_from(
    [
        *["breast", "cancer", "gastric adenocarcinoma", "tumor suppressor", "pain", "of", "the"],
        *["HCC", "(BC)", "BC", "T-ALL", "'s", " ", " ", " ", " and ", ", ", "/", "(", "\n", "-"],
        *["İ", "ß", "ﬁ", "ǅ", "β", "\u0301", "\ud800", "\0", "😀", "\u00a0"],
    ]
)


@settings(max_examples=300)
@given(st.lists(PIECES | st.text(max_size=3), max_size=30), st.sampled_from(["", " "]))
def test_any_text_gives_valid_spans_in_order(pieces, glue):
    text = f"{glue.join(pieces)}. Glioma"
    mentions = find_diseases(text, MESH)
    assert text[mentions[-1].start : mentions[-1].end] == "Glioma"
    for mention in mentions:
        assert 0 <= mention.start < mention.end <= len(text)
        assert text[mention.start].isalnum() and text[mention.end - 1].isalnum()
        assert mention.id in MESH.names
    for one, other in pairwise(mentions):
        assert one.end <= other.start or (one.start, one.end) == (other.start, other.end)
