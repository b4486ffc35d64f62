import networkx
import pytest

from infra.vocab.build_diseases import derive
from mirwatch.errors import UnknownNameError
from mirwatch.names import disease_table as table
from mirwatch.names.disease_panels import NCI20
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.records import Heading

MESH = DiseaseVocabulary.bundled()


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        (" d001943 ", "Breast Neoplasms"),
        ("MeSH:D001943", "Breast Neoplasms"),
        ("BREAST  CANCERS", "Breast Neoplasms"),
        ("cancer (breast)", "Breast Neoplasms"),
        ("tumours of the oesophagus", "Esophageal Neoplasms"),
        ("Carcinoma, Lung, Non-Small-Cell", "Carcinoma, Non-Small-Cell Lung"),
        ("nsclc", "Carcinoma, Non-Small-Cell Lung"),
        ("diabetes type II", "Diabetes Mellitus, Type 2"),
        ("alzheimers", "Alzheimer Disease"),
        ("Sjögren’s syndrome", "Sjogren's Syndrome"),
        ("β-thalassaemia", "beta-Thalassemia"),
        ("gastric adenocarcinoma", "Stomach Neoplasms"),
        ("hepatitis C virus", "Hepatitis C"),
        ("papillary thyroid carcinoma (PTC)", "Thyroid Cancer, Papillary"),
    ],
)
def test_any_usual_spelling_resolves(typed, name):
    assert MESH.names[MESH.resolve(typed)] == name


@pytest.mark.parametrize(
    "text",
    ["", "()", "ferroptosis", "breast cancer stem cells", "disease progression", "puberty", "D0"],
)
def test_only_a_whole_name_of_a_disease_is_found(text):
    assert MESH.find(text) is None


def test_every_heading_finds_itself():
    assert [name for id_, name in MESH.names.items() if MESH.find(name) != id_] == []


def test_our_additions_name_their_descriptors_and_take_effect():
    lines = table.ADDITIONS.read_text(encoding="utf-8").splitlines()
    rows = [line.split("\t") for line in lines if "\tD" in line]
    assert [row for row in rows if MESH.descriptors[row[1]].name != row[2]] == []
    for kind in ("synonym", "abbreviation", "typed"):
        for id_, terms in table.additions(kind).items():
            assert [term for term in terms if MESH.find(term) != id_] == []


def test_an_unknown_name_gets_the_nearest_ones():
    with pytest.raises(UnknownNameError, match=r"Nearest: Glioblastoma \(D005909\)"):
        MESH.resolve("gliobastoma")


def test_the_id_of_a_non_disease_is_explained():
    with pytest.raises(UnknownNameError, match='"Disease Progression", which is not a disease'):
        MESH.resolve("D018450")


def test_completion_offers_each_disease_once_with_the_usual_name_first():
    offered = MESH.complete("Breast c", 5)
    assert offered[0] == ("breast cancer", "D001943")
    assert len({id_ for _, id_ in offered}) == 5
    assert MESH.complete(" ", 5) == []


@pytest.mark.parametrize(
    ("mesh_id", "name", "expected"),
    [
        ("D005910", "a later name", "D005910"),
        ("", "Carcinoma, Hepatocellular", "D006528"),
        ("C538231", "Adenocarcinoma of lung", "D000077192"),
        ("C562840", "Breast Cancer, Familial", "D001943"),
        ("", "Moyamoya disease 1", "D009072"),
        ("D004195", "Disease Models, Animal", None),
        ("", "Disease Progression", None),
        ("", "Depression, Chemical", None),
        ("", "Tumor Necrosis Factor-alpha", None),
        ("", "HIV-1", None),
    ],
)
def test_headings_count_by_id_or_name(mesh_id, name, expected):
    assert MESH.of_heading(Heading(mesh_id, name)) == expected


def test_the_tree_agrees_with_networkx():
    graph = networkx.DiGraph((up, id_) for id_ in MESH.names for up in MESH.parents(id_))
    assert set(graph) <= set(MESH.names)
    for id_ in list(graph)[::25]:
        assert MESH.descendants(id_) == networkx.descendants(graph, id_) | {id_}
        assert MESH.ancestors(id_) == networkx.ancestors(graph, id_) | {id_}


def test_the_tree_is_bridged_over_non_diseases():
    assert "Neoplastic Processes" not in MESH.names.values()
    assert MESH.parents(MESH.resolve("metastasis")) == (MESH.resolve("cancer"),)


@pytest.mark.parametrize(
    ("disease", "cancers"),
    [
        ("glioblastoma", ["Brain cancer"]),
        ("cervical cancer", ["Cervix cancer"]),
        ("endometrial carcinoma", ["Uterine cancer"]),
        ("DLBCL", ["Non-Hodgkin lymphoma"]),
        ("ccRCC", ["Kidney cancer"]),
        ("anaplastic thyroid carcinoma", ["Thyroid cancer"]),
        ("Hodgkin lymphoma", []),
    ],
)
def test_the_panel_files_a_cancer_where_an_oncologist_would(disease, cancers):
    above = MESH.ancestors(MESH.resolve(disease))
    assert [label for label, ids in NCI20.items() if above.intersection(ids)] == cancers


def test_the_panel_has_twenty_cancers():
    assert len(NCI20) == 20
    assert {id_ for ids in NCI20.values() for id_ in ids} <= MESH.descendants("D009369")


def test_the_version_follows_the_content():
    assert DiseaseVocabulary.from_bytes(MESH.to_bytes()).version == MESH.version
    fewer = table.pack(list(MESH.descriptors.values())[1:])
    assert DiseaseVocabulary.from_bytes(fewer).version != MESH.version


def test_the_bundled_table_is_what_its_script_derives(data):
    assert {row.id: row for row in derive(data / "vocab")} == MESH.descriptors
