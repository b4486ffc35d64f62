import gzip
import io
import random
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirwatch.errors import BadInputError, MirwatchError, TooLargeError
from mirwatch.records import Paper
from mirwatch_ingest.files import entries as limits
from mirwatch_ingest.files import formats, streams, xml_split
from mirwatch_ingest.files.entries import Listed, Rejected
from tests.ingest.samples import (
    abstract,
    article,
    article_set,
    deletion,
    entries,
    medline,
    read,
    ris,
)

XML = article_set(
    article(1, "TGF-β", inner=abstract("An <i>aim</i>.")), "<!-- x -->", article(2), deletion(3)
)
SAMPLES = {
    "xml": XML,
    "medline": (medline(1, "TGF-β", "AB  - An\n      aim.") + medline(2)).encode(),
    "ris": (ris("PM  - 1", "AB  - TGF-β") + ris("PM  - 2")).encode(),
    "csv": 'PMID,Title\n"1","TGF-β, and\nmore"\n"2","B"\n'.encode(),
    "list": b"1\n2\n",
}
SAVED = {
    "bom": lambda data: b"\xef\xbb\xbf" + data,
    "crlf": lambda data: data.replace(b"\n", b"\r\n"),
    "cr": lambda data: data.replace(b"\n", b"\r"),
    "blank lines": lambda data: b"\n \n" + data.replace(b"\n", b"\n\n"),
    "no last line break": bytes.rstrip,
    "gzip": gzip.compress,
    "gzip in parts": lambda data: gzip.compress(data[:3]) + gzip.compress(data[3:]) + b"\0\0",
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("kind", SAMPLES)
def test_how_a_file_was_saved_changes_nothing(kind, saved):
    clean = read(SAMPLES[kind])

    assert clean
    assert not any(isinstance(entry, Rejected) for entry in clean)
    assert read(SAVED[saved](SAMPLES[kind])) == clean


@pytest.mark.parametrize(
    "text",
    [
        "11, 22; 11",
        "PMID\n11\n22\n",
        "# mine\nPMID: 11\npmid:22  # a review\n",
        "https://pubmed.ncbi.nlm.nih.gov/11/\n22.0\n",
        'My papers\n\nTitle;PubMed ID;Year\n"A; b";11;2020\n;;\nC; 22 ;2021\n',
        "Title\tpmid\nA\t11\nB\t22\n",
    ],
)
def test_pmids_are_read_as_people_list_them(text):
    assert read(text) == [Listed((11, 22))]


@pytest.mark.parametrize("line", ["PMC123", "27,237,801", "2.72E+07", "seen in 2020", "-5", "#N/A"])
def test_a_line_that_is_not_pmids_is_set_aside_whole(line):
    rejected, listed = read(f"11\n{line}\n22\n")

    assert rejected.reason.startswith("line 2: ")
    assert listed == Listed((11, 22))


def test_a_row_with_no_pmid_is_set_aside():
    assert read("PMID,Title\n,A\n11,B\n") == [Rejected("line 2: it has no PMID"), Listed((11,))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b" \n", "empty"),
        (b"Dear reader,\nhello.\n", "not PubMed XML, MEDLINE text, RIS"),
        (b"year,count\n2020,15\n2021,17\n", "not PubMed XML, MEDLINE text, RIS"),
        (b"PK\x03\x04....", "zip archive"),
        ("11\n22\n".encode("utf-16"), "UTF-16"),
        (b"\x1f\x8b" + bytes(range(50)), "gzip data is damaged"),
        (gzip.compress(XML)[:-8] + bytes(8), "gzip data is damaged"),
        (b'PMID,Title\n"1","Cut', "cut off or broken at line 2"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_cause(content, cause):
    with pytest.raises(BadInputError, match=cause):
        read(content)


class Endless(io.RawIOBase):
    def __init__(self, start, repeated):
        self.next, self.repeated, self.given = start, repeated, 0

    def read(self, _):
        block, self.next = self.next, self.repeated
        self.given += len(block)
        assert self.given < 8 << 20, "it was not refused in time"
        return block


@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        (b"<PubmedArticleSet><PubmedArticle>", b"words "),
        (b"<PubmedArticleSet><!--", b"words "),
        (b"PMID- 1\nAB  - ", b"words "),
        (b"TY  - JOUR\n", b"KW  - word\n"),
    ],
)
def test_an_endless_record_is_refused(monkeypatch, start, repeated):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 1 << 20)

    with pytest.raises(TooLargeError, match="larger than the limit of 1 MiB"):
        list(formats.read_entries(streams.read_blocks(Endless(start, repeated * 20_000))))


def test_a_file_that_inflates_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "MAX_INFLATED_BYTES", 16 << 20)
    stream = Endless(gzip.compress(b"<PubmedArticleSet>"), gzip.compress(b" " * (4 << 20)))

    with pytest.raises(TooLargeError, match="inflates to more than the limit"):
        list(formats.read_entries(streams.read_blocks(stream)))


@pytest.mark.parametrize("separator", ["\n", ","])
def test_too_long_a_list_is_refused_before_any_is_given(monkeypatch, separator):
    monkeypatch.setattr(limits, "MAX_LISTED_PMIDS", 10)

    with pytest.raises(TooLargeError, match="limit of 10 PMIDs"):
        next(entries(separator.join(map(str, range(1001, 1012)))))


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("kind", SAMPLES)
def test_block_boundaries_change_nothing(monkeypatch, kind, pack):
    monkeypatch.setattr(xml_split, "HEAD_BYTES", 48)
    content = SAMPLES[kind].replace(b"\n", b"\r\n")
    whole = read(content)

    for size in range(1, 40):
        monkeypatch.setattr(streams, "BLOCK_BYTES", size)
        assert read(pack(content)) == whole


def read_to_fault(content):
    found = []
    try:
        found.extend(entries(content))
    except BadInputError:
        return found, True
    return found, False


def test_xml_cut_anywhere_gives_the_whole_records_and_then_an_error():
    whole = read(XML)

    for size in range(len(XML.rstrip())):
        count = XML[:size].count(b"</PubmedArticle>") + XML[:size].count(b"</DeleteCitation>")
        assert read_to_fault(XML[:size]) == (whole[:count], True)


@pytest.mark.parametrize("kind", ["xml", "medline", "ris"])
def test_gzip_cut_anywhere_gives_only_whole_records_and_then_an_error(kind):
    whole, packed = read(SAMPLES[kind]), gzip.compress(SAMPLES[kind])

    for size in range(2, len(packed)):
        found, failed = read_to_fault(packed[:size])
        assert failed
        assert found == whole[: len(found)]
    assert found


@pytest.mark.parametrize("kind", ["medline", "ris"])
def test_text_cut_after_its_first_record_never_gives_half_a_paper(kind):
    whole = read(SAMPLES[kind])

    for size in range(SAMPLES[kind].index(b"\n\n"), len(SAMPLES[kind])):
        papers = [e for e in read_to_fault(SAMPLES[kind][:size])[0] if isinstance(e, Paper)]
        assert papers in (whole[:1], whole)


@pytest.mark.parametrize("kind", SAMPLES)
def test_damage_causes_no_error_but_our_own(kind):
    draw = random.Random(kind)
    pieces = [b"", b"\0", b"\xff", b"\r", b'"', b"<", b"<!--", b"&", "²".encode(), b"9" * 5000]

    for _ in range(400):
        content = bytearray(SAMPLES[kind])
        for _ in range(draw.randint(1, 4)):
            at, other = draw.randrange(len(content) + 1), draw.randrange(len(content) + 1)
            piece = draw.choice([*pieces, content[other : other + 30]])
            content[at : at + draw.randint(0, 3)] = piece
        with suppress(MirwatchError):
            assert all(0 < e.pmid < 10**9 for e in entries(bytes(content)) if isinstance(e, Paper))


@given(st.sampled_from([b"", b"\x1f\x8b", b"<PubmedArticleSet>", b"PMID- ", b"PMID,"]), st.binary())
def test_any_bytes_cause_no_error_but_our_own(start, rest):
    with suppress(MirwatchError):
        assert all(isinstance(entry, limits.Entry) for entry in entries(start + rest))
