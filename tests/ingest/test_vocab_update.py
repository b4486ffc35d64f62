import gzip
from datetime import date

import pytest

from tests.ingest.test_mesh import UPDATE
from tests.ingest.vocab_command import PAGE, makers, rows, vocab
from tests.support.library import paper

YEAR = date.today().year
MESH = f"/MESH_FILES/xmlmesh/desc{YEAR}.gz"
MATURE = "".join(
    f">hsa-miR-{number}-5p MIMAT{9_000_000 + number} Homo sapiens miR-{number}-5p\nUAGC\n"
    for number in range(1, 2101)
).encode()
SOUND = {MESH: gzip.compress(UPDATE), "/mature.fa": MATURE, "/miFam.dat": 404}


def download(library, files):
    with makers(files) as url:
        return vocab(library, "update", "--mesh-url", url, "--mirbase-url", url)


def sources(library):
    return [row["source"] for row in rows(library, "status")[:2]]


def test_an_update_is_downloaded_and_the_papers_are_retagged(library):
    library.add(paper(1, "miR-21 in sample growths."))
    last_year = {f"/{YEAR - 1}/xmlmesh/desc{YEAR - 1}.gz": SOUND[MESH], MESH: PAGE}

    assert "are updated" in download(library, SOUND | last_year).stdout

    assert sources(library) == ["updated", "updated"]
    assert "D999001" in library.model.corpus.diseases.mesh_id.names.all


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({MESH: PAGE}, f"has no desc{YEAR}.gz"),
        ({MESH: SOUND[MESH][:-40]}, "cut off"),
        ({"/mature.fa": PAGE}, "has no mature.fa"),
        ({"/mature.fa": MATURE[:5000]}, "cut off"),
        ({"/hairpin.fa": 503}, "HTTP 503"),
    ],
)
def test_a_bad_download_leaves_both_vocabularies(library, fault, message):
    result = download(library, SOUND | fault)
    assert (result.exit_code, message in result.stderr) == (1, True)
    assert sources(library) == ["bundled", "bundled"]


def test_a_maker_that_is_away_is_named(library):
    with makers({}) as url:
        pass
    result = vocab(library, "update", "--mesh-url", url, "--mirbase-url", url)
    assert f"Cannot download {url}/" in result.stderr


def test_a_local_copy_of_mirbase_brings_its_families_and_a_repeat_changes_nothing(library, data):
    assert "are updated" in vocab(library, "update", "--mirbase", data / "upstream").stdout
    assert sources(library) == ["bundled", "updated"]
    assert rows(library, "status")[2]["entries"] > 500
    assert "unchanged" in vocab(library, "update", "--mirbase", data / "upstream").stdout
