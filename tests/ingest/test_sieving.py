"""Files that are gone through ahead of their turn give what reading them in turn gives."""

import multiprocessing
import random

import pytest

from mirwatch.errors import BadInputError
from mirwatch_ingest import sieving
from mirwatch_ingest.files import folders
from mirwatch_ingest.importing import import_files
from tests.ingest.samples import article, article_set, deletion
from tests.ingest.test_import import OTHER, publish, stored
from tests.support.library import Library


@pytest.fixture
def sieve(monkeypatch):
    monkeypatch.setenv("PYTHONSAFEPATH", "")  # so that it is put back
    monkeypatch.setattr(sieving, "SIZES", range(1, 1 << 30))
    monkeypatch.setattr(sieving, "_cores", lambda: 2)


def history(folder):
    """Update files, in which papers come, lose their topic, are flawed and are deleted."""
    rng = random.Random(0)
    for number in range(1, 13):
        pmids = rng.choices(range(1, 120), k=8)
        titles = rng.choices([f"miR-{number} in glioma.", OTHER, "miR & co"], [5, 5, 1], k=8)
        day = f"{2000 + number}-01-01"
        records = [article(*each, revised=day) for each in zip(pmids, titles, strict=True)]
        publish(folder, f"pubmed26n{number:04}.xml.gz", *records, deletion(rng.randrange(1, 120)))
    (folder / "README").write_text("These are no papers.")
    return folder


def test_a_folder_gives_the_same_papers_and_summary(db, tmp_path, request):
    folder = history(tmp_path / "files")
    with Library(tmp_path / "in turn") as plain:
        expected = import_files(plain.db, [folder]), stored(plain.db)
    request.getfixturevalue("sieve")

    assert (import_files(db, [folder]), stored(db)) == expected
    assert expected[0].deleted
    assert expected[0].rejected


@pytest.mark.usefixtures("sieve")
def test_a_revision_in_the_same_file_removes_a_paper(db, tmp_path):
    first, later = article(1, revised="2020-01-01"), article(1, OTHER, revised="2021-01-01")
    files = [publish(tmp_path, "a.gz", first, later), publish(tmp_path, "b.gz", article(2))]

    import_files(db, files)

    assert list(stored(db)) == [2]


@pytest.mark.usefixtures("sieve")
def test_only_a_sound_file_with_little_to_keep_is_sieved(tmp_path):
    many = map(article, range(1, sieving.MOST_ENTRIES + 2))
    sparse = publish(tmp_path, "a.gz", article(1, OTHER), article(2), article(3, OTHER))
    (cut := tmp_path / "cut.xml").write_bytes(article_set(article(4))[:-30])
    files = [sparse, publish(tmp_path, "b.gz", *many), cut]

    found, *others = sieving.sieved(folders.list_sources(files))

    assert ([each.pmid for each in found.kept], list(found.skipped)) == ([2], [1, 3])
    assert others == [None, None]


@pytest.mark.usefixtures("sieve")
def test_a_faulty_file_stops_the_import_before_later_ones(db, tmp_path):
    files = [publish(tmp_path, f"{pmid}.gz", article(pmid)) for pmid in (1, 2, 3)]
    files[1].write_bytes(files[0].read_bytes())

    with pytest.raises(BadInputError, match=r"does not match 2\.gz\.md5"):
        import_files(db, files)

    assert list(stored(db)) == [1]


@pytest.mark.usefixtures("sieve")
def test_the_files_of_helpers_that_die_are_read_in_their_turn(db, tmp_path):
    def kill_helpers(*_):
        killed.extend(helpers := multiprocessing.active_children())
        for helper in helpers:
            helper.kill()

    killed = []
    files = [publish(tmp_path, f"{pmid}.gz", article(pmid)) for pmid in range(1, 9)]

    import_files(db, files, progress=kill_helpers)

    assert killed
    assert sorted(stored(db)) == list(range(1, 9))


@pytest.mark.usefixtures("sieve")
def test_an_interrupted_import_leaves_no_helper(db, tmp_path):
    def interrupt(*_):
        assert len(multiprocessing.active_children()) == 2
        raise KeyboardInterrupt

    files = [publish(tmp_path, f"{pmid}.gz", article(pmid)) for pmid in range(1, 9)]

    with pytest.raises(KeyboardInterrupt):
        import_files(db, files, progress=interrupt)

    assert not multiprocessing.active_children()
