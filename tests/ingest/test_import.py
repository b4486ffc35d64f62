import gzip
import hashlib
import io
import os
import threading
import tracemalloc

import pytest

from mirwatch.errors import BadInputError, UnavailableError
from mirwatch.records import Paper, Standing
from mirwatch.store import papers
from mirwatch_ingest import intake
from mirwatch_ingest.importing import ImportSummary, import_files, import_stream
from tests.ingest.samples import abstract, article, article_set, deletion, link, medline, mesh, ris

OTHER = "Hip fractures."


def stored(db):
    with db.read() as connection:
        return papers.load(connection, papers.known_pmids(connection))


def load(db, content, **options):
    data = content.encode() if isinstance(content, str) else content
    return import_stream(db, io.BytesIO(data), "upload", **options)


def load_xml(db, *records, **options):
    return load(db, article_set(*records), **options)


def publish(folder, name, *records):
    content = gzip.compress(article_set(*records))
    folder.mkdir(exist_ok=True, parents=True)
    (folder / name).write_bytes(content)
    (folder / f"{name}.md5").write_text(f"MD5({name})= {hashlib.md5(content).hexdigest()}\n")
    return folder / name


def fetch(pmids):
    return [Paper(pmid=p, title="miR-21" if p % 2 else OTHER) for p in pmids if p != 404]


def test_every_record_is_accounted_for(db):
    load_xml(db, article(9))

    summary = load_xml(db, article(1), article(2, OTHER), article(3, "miR & co"), deletion(9, 10))

    [reason] = summary.reasons
    assert reason.startswith("upload: record 3 (PMID 3): malformed XML")
    assert summary == ImportSummary(
        read=3, stored=1, skipped=1, deleted=1, rejected=1, reasons=[reason]
    )
    assert list(stored(db)) == [1]


def test_importing_again_wakes_nobody(db):
    woken = []

    load_xml(db, article(1), on_stored=lambda: woken.append(list(stored(db))))
    again = load_xml(db, article(1), deletion(5), on_stored=lambda: woken.append("again"))

    assert (again.stored, again.unchanged) == (1, 1)
    assert woken == [[1]]


@pytest.mark.parametrize("batch", [1, 1000])
def test_a_revision_that_is_not_about_mirnas_removes_the_paper(db, monkeypatch, batch):
    monkeypatch.setattr(intake, "BATCH_PAPERS", batch)
    load_xml(db, article(1, revised="2020-01-01"))
    revisions = [article(pmid, OTHER, revised="2021-01-01") for pmid in (1, 2)]

    summary = load_xml(db, article(2, revised="2020-01-01"), *revisions)

    assert (summary.deleted, stored(db)) == (2, {})
    assert load_xml(db, article(1, revised="2020-01-01")).outdated == 1


def test_the_highest_version_is_kept(db):
    load_xml(db, article(1, "miR-2", version=2), article(1, "miR-1"), deletion(1, version=1))

    assert stored(db)[1].title == "miR-2"


def test_headings_that_are_added_or_rewritten_are_stored(db):
    load_xml(db, article(1, revised="2020-01-01"))
    load_xml(db, article(1, revised="2020-06-01", after=mesh("D1", "Old")))
    load_xml(db, article(1, revised="2020-12-20", after=mesh("D2", "New")))

    assert [heading.name for heading in stored(db)[1].headings] == ["New"]


def test_a_poorer_copy_neither_overwrites_nor_removes_a_richer(db):
    load_xml(db, article(1, "A.", after=mesh("D035683", "MicroRNAs")))
    before = stored(db)

    load(db, ris("PM  - 1"))
    load(db, ris("PM  - 1", title="A."))
    load(db, medline(1, "A.", "LR  - 20250101"))

    assert stored(db) == before != {}


def test_a_notice_that_names_no_mirna_withdraws_a_stored_paper(db):
    load_xml(db, article(1))

    load_xml(db, *(article(p + 10, "Retraction.", after=link("RetractionOf", p)) for p in (1, 2)))

    standings = {pmid: paper.standing for pmid, paper in stored(db).items()}
    assert standings == {1: Standing.RETRACTED, 11: Standing.NOTICE}


def test_a_folder_is_applied_by_year_and_number_and_can_be_replayed(db, tmp_path):
    folder = tmp_path / "pubmed"
    old = publish(folder / "z", "pubmed25n1500.xml.gz", article(1, "miR-1"), article(2))
    publish(folder / "b", "pubmed26n0001.xml.gz", article(1, "miR-2"), deletion(2))
    publish(folder / "a", "pubmed26n0002.xml.gz", article(1, "miR-3"))
    (folder / "README.txt").write_text("About these files.")
    (folder / ".DS_Store").write_bytes(b"\0")

    summary = import_files(db, [folder])

    assert {pmid: paper.title for pmid, paper in stored(db).items()} == {1: "miR-3"}
    assert ["README.txt" in note for note in summary.notes] == [True]
    assert import_files(db, [old]).outdated == 1
    assert 2 not in stored(db)


def test_replaying_an_old_file_undoes_no_later_revision(db):
    old = [article(1, "miR-1", revised="2020-01-01"), deletion(2)]
    load_xml(db, *old)
    load_xml(db, article(1, "miR-2", revised="2021-01-01"), article(2, revised="2021-01-01"))
    before = stored(db)

    load_xml(db, *old)

    assert stored(db) == before
    assert (before[1].title, 2 in before) == ("miR-2", True)


def test_a_file_that_fails_its_checksum_stops_the_import_before_it(db, tmp_path):
    folder = tmp_path / "pubmed"
    files = [publish(folder, f"pubmed26n000{n}.xml.gz", article(n)) for n in (1, 2, 3)]
    files[1].write_bytes(gzip.compress(article_set(article(7))))

    with pytest.raises(BadInputError, match=r"0002.xml.gz: It does not match .*earlier files: 1"):
        import_files(db, sorted(folder.iterdir(), reverse=True))

    assert list(stored(db)) == [1]


def test_a_missing_file_or_a_folder_without_records_is_refused(db, tmp_path):
    present = publish(tmp_path, "a.gz", article(1))
    (tmp_path / "empty").mkdir()

    with pytest.raises(BadInputError, match="absent: There is no such file"):
        import_files(db, [present, tmp_path / "absent"])
    with pytest.raises(BadInputError, match="No file there holds"):
        import_files(db, [tmp_path / "empty"])
    assert stored(db) == {}


def test_a_cut_file_keeps_its_whole_records_and_says_so(db, tmp_path):
    path = tmp_path / "cut.ris"
    path.write_bytes(article_set(article(1), article(2, OTHER), article(3))[:-60])

    with pytest.raises(BadInputError, match=r"cut.ris: The XML is cut off.* 2 read, 1 stored"):
        import_files(db, [path])

    assert list(stored(db)) == [1]


def test_a_pipe_is_read_like_a_file(db):
    reading, writing = os.pipe()
    os.write(writing, gzip.compress(medline(1).encode()))
    os.close(writing)

    with os.fdopen(reading, "rb") as pipe:
        assert import_stream(db, pipe, "standard input").stored == 1


def test_listed_papers_are_fetched_and_the_missing_reported(db):
    summary = load(db, "1\n2\n404\n1\n", fetch=fetch)

    assert (summary.read, summary.stored, summary.skipped) == (3, 1, 1)
    assert summary.reasons == ["upload: PMID 404: PubMed did not return it"]


def test_an_outage_keeps_what_was_fetched(db):
    def failing(pmids):
        yield from fetch(pmids[:1])
        raise UnavailableError("PubMed is away.")

    with pytest.raises(UnavailableError, match=r"upload: PubMed is away.* 1 stored"):
        load(db, "1\n3\n", fetch=failing)

    assert list(stored(db)) == [1]


def test_the_reasons_are_bounded_and_the_count_is_not(db):
    summary = load(db, ris("PM  - 1") + ris() * 200)

    assert (summary.rejected, len(summary.reasons)) == (200, intake.MAX_MESSAGES)


def test_progress_ends_at_the_total_and_can_cancel(db, tmp_path):
    path = publish(tmp_path, "a.gz", *map(article, range(1, 2001)))
    threads, seen = threading.active_count(), []

    def cancel(*_):
        if stored(db):
            raise InterruptedError

    with pytest.raises(InterruptedError):
        import_files(db, [path], progress=cancel)
    assert len(stored(db)) == intake.BATCH_PAPERS
    assert threading.active_count() == threads

    import_files(db, [path], progress=lambda *step: seen.append(step))
    assert seen == sorted(seen)
    assert seen[-1] == (path.stat().st_size,) * 2


def test_memory_does_not_grow_with_the_file(db, tmp_path):
    block = "".join(article(n, OTHER, inner=abstract("Bone. " * 10_000)) for n in range(1, 101))
    parts = [b"<PubmedArticleSet>", block.encode(), b"</PubmedArticleSet>"]
    start, middle, end = map(gzip.compress, parts)
    (tmp_path / "large").write_bytes(start + middle * 15 + end)

    tracemalloc.start()
    summary = import_files(db, [tmp_path / "large"])
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()

    assert summary.skipped == 1500
    assert peak < 15 * len(block) / 4


# Records read and rejected, counted with grep; or the cause of the refusal.
REAL_FILES = {
    "citations.nbib": (92, 0),
    "csv-butyrylcho-set.csv": (50, 0),
    "embase.ris": (10, 0),
    "endnote.ris": "no PMID",
    "medline16n0902.xml.gz": (604, 0),
    "pubmed-butyrylcho-set.txt": (100, 0),
    "pubmed-mirna-set.txt": (20, 0),
    "pubmed26n1334.xml.gz": (30, 0),
    "pubmed26n1335.xml.gz": (30, 0),
    "pubmed_46.ris": "no PMID",
    "pubmed_result.txt": (2, 0),
    "pubmedsample19n0001.xml.gz": (176, 0),
    "retractions.medline": (1621, 0),
    "scopus.ris": (10, 3),
    "zotero.ris": "no PMID",
}


@pytest.mark.parametrize(("name", "expected"), REAL_FILES.items())
def test_a_real_file_is_read_in_full_or_refused_with_the_cause(db, data, name, expected):
    if isinstance(expected, str):
        with pytest.raises(BadInputError, match=expected):
            import_files(db, [data / "formats" / name])
    else:
        summary = import_files(db, [data / "formats" / name], fetch=fetch)
        assert (summary.read, summary.rejected) == expected


def test_a_deletion_that_is_older_than_the_stored_copy_is_reported(db):
    load_xml(db, article(1, revised="2026-03-01"), article(2, revised="2025-01-01"))
    summary = load_xml(db, article(3, revised="2026-01-01"), deletion(1, 2, 4))

    assert (summary.deleted, set(stored(db))) == (1, {1, 3})
    assert summary.notes == ["upload: PMID 1 is kept: its copy is newer than the deletion."]
