import gzip

import pytest

from mirwatch.errors import BadInputError
from mirwatch.names.disease_mentions import find_diseases
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch_ingest.vocab.mesh import read_mesh

BUNDLED = DiseaseVocabulary.bundled()


def record(mesh_id, name, number, *terms):
    strings = "".join(f"<Term><String>{term}</String></Term>" for term in (name, *terms))
    return f"""<DescriptorRecord><DescriptorUI>{mesh_id}</DescriptorUI>
        <DescriptorName><String>{name}</String></DescriptorName>
        <TreeNumberList><TreeNumber>{number}</TreeNumber></TreeNumberList>
        <ConceptList><Concept><TermList>{strings}</TermList></Concept></ConceptList>
        </DescriptorRecord>"""


def descriptors(*records):
    return f"<DescriptorRecordSet>{''.join(records)}</DescriptorRecordSet>".encode()


UPDATE = descriptors(
    record("D009369", "Neoplasms", "C04"),
    record("D999001", "Example Tumor", "C04.999", "Sample Growth", "Nephroblastoma"),
    record("D005909", "Glioblastoma, Renamed", "C04.557.999"),
    record("D999002", "Example Salt", "D01.999"),
)


@pytest.fixture(scope="module")
def updated(tmp_path_factory):
    path = tmp_path_factory.mktemp("mesh") / "desc2099.gz"
    path.write_bytes(gzip.compress(UPDATE))
    return DiseaseVocabulary.from_bytes(read_mesh(path).to_bytes())


def test_a_new_disease_is_named_placed_and_tagged(updated):
    assert updated.names.keys() - BUNDLED.names.keys() == {"D999001"}
    assert updated.parents("D999001") == ("D009369",)
    assert [m.id for m in find_diseases("two sample growths", updated)] == ["D999001"]
    assert updated.version != BUNDLED.version


def test_a_term_moves_to_the_descriptor_that_now_has_it(updated):
    assert BUNDLED.find("nephroblastoma") == "D009396"
    assert updated.find("nephroblastoma") == "D999001"


def test_a_renamed_disease_keeps_its_old_name_its_place_and_our_additions(updated):
    assert updated.names["D005909"] == "Glioblastoma, Renamed"
    assert updated.find("glioblastoma") == updated.find("GBM") == "D005909"
    assert updated.ancestors("D005909") == BUNDLED.ancestors("D005909")


def test_an_excerpt_of_nlms_file_loses_nothing(data):
    vocabulary = read_mesh(data / "upstream" / "mesh-desc-excerpt.xml")
    assert vocabulary.names == BUNDLED.names
    assert all(vocabulary.parents(id_) == BUNDLED.parents(id_) for id_ in BUNDLED.names)
    assert vocabulary.lexicon.keys.keys() >= BUNDLED.lexicon.keys.keys()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<!DOCTYPE html><html><body><p>Not found<br></body></html>", "an HTML page"),
        (b"<!doctype html>\n<html lang=en><title>Not found</title>", "an HTML page"),
        (UPDATE[:-30], "cut off"),
        (gzip.compress(UPDATE, mtime=0)[:-12], "desc2099.gz.* cut off"),
        (b"", "cut off"),
        (b"<PubmedArticleSet/>", "no MeSH disease"),
        (b"<Set><SupplementalRecord/></Set>", "supplementary concepts"),
        (descriptors(record("", "Nameless", "C04")), "lacks its id"),
    ],
    ids=["xhtml", "html5", "cut", "cut-gzip", "empty", "pubmed", "supplement", "no-id"],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    (tmp_path / "desc2099.gz").write_bytes(content)
    with pytest.raises(BadInputError, match=cause):
        read_mesh(tmp_path / "desc2099.gz")


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(BadInputError, match="No such file"):
        read_mesh(tmp_path / "desc2099.gz")
