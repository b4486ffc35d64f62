import gzip

import pytest

from infra.pubmed_standin import PubMed
from mirwatch.errors import BadInputError
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.store import changes
from mirwatch.tags import Origin
from mirwatch_ingest.files import streams
from mirwatch_ingest.vocab.gene2pubmed import read_gene2pubmed
from tests.ingest.following import Follower
from tests.ingest.vocab_command import PAGE, makers, rows, vocab
from tests.support.library import Library, paper

MIR21, MIR155 = 406991, 406947  # NCBI Gene ids
GENE2PUBMED = (
    f"#tax_id\tGeneID\tPubMed_ID\n9606\t7157\t7\n9606\t{MIR21}\t1\n9606\t{MIR21}\t10\n"
    f"9606\t{MIR155}\t99\n10090\t{MIR21}\t8\n"
).encode()
LINKS = {("miR-21", 1), ("miR-21", 10), ("miR-155", 99)}
MIRNA_DAT = b"ID   hsa-mir-21        standard; RNA; HSA; 72 BP.\nRX   PUBMED; 10.\n//\n"


@pytest.fixture
def pubmed():
    with PubMed(second=0) as pubmed:
        pubmed.publish(10, "A survey of short transcripts in glioma.")
        yield pubmed


@pytest.fixture
def library(pubmed, tmp_path):
    titles = ["miR-21-5p and miR-21-3p in glioma.", "miR-21 in asthma.", "miR-21 in gout."]
    with Library(tmp_path / "home", eutils_url=pubmed.url, ncbi_api_key="key") as library:
        yield library.add(*(paper(pmid, title) for pmid, title in enumerate(titles, 1)))


def download(library, files):
    with makers(files) as url:
        return vocab(library, "links", "--mirbase-url", url, "--gene-url", url)


def origins(library, pmid):
    corpus = library.model.corpus
    return corpus.mirnas.origin[corpus.papers.pmid[corpus.mirnas.paper] == pmid].tolist()


def test_curated_papers_are_fetched_kept_and_compared(library, pubmed):
    files = {"/miRNA.dat": MIRNA_DAT, "/gene2pubmed.gz": gzip.compress(GENE2PUBMED)}
    assert "Fetched 1 of the 2 papers" in download(library, files).stdout

    assert origins(library, 10) == [Origin.MIRBASE | Origin.GENE2PUBMED]
    with library.db.read() as connection:
        assert changes.Cause.NEW not in {change.cause for change in changes.after(connection, 0)}
    assert rows(library, "report") == [
        {
            "mirna": "miR-21",
            "curated": 2,
            "retrieved": 3,
            "both": 1,
            "recall": 0.5,
            "information_gain": 0.5,
        }
    ]
    follower = Follower(pubmed, library.db, pubmed_query="survey")
    follower.catch_up()
    assert 10 in follower.stored


def test_links_can_come_from_one_maker_and_be_cleared(library):
    result = download(library, {"/gene2pubmed.gz": GENE2PUBMED})
    assert "miRBase offers no miRNA.dat" in result.stderr
    assert [row["entries"] for row in rows(library, "status")[-2:]] == [0, 3]

    vocab(library, "links", "--clear")
    assert origins(library, 10) == []
    assert "run `mirwatch vocab links` first" in vocab(library, "report").stderr


def test_with_pubmed_away_the_links_are_merged_and_a_repeat_fetches(library, pubmed, tmp_path):
    file = tmp_path / "gene2pubmed"
    file.write_bytes(GENE2PUBMED)
    pubmed.__exit__()
    result = vocab(library, "links", "--gene2pubmed", file)
    assert (result.exit_code, "run this again" in result.stderr) == (1, True)
    assert rows(library, "report")[0]["curated"] == 1

    pubmed.__enter__()
    vocab(library, "links", "--gene2pubmed", file)
    assert rows(library, "report")[0]["curated"] == 2


def read(tmp_path, content):
    (tmp_path / "links").write_bytes(content)
    return read_gene2pubmed(tmp_path / "links", MirnaVocabulary.bundled())


@pytest.mark.parametrize("block", [7, 1 << 20])
@pytest.mark.parametrize(
    "saved",
    [bytes, gzip.compress, lambda content: b"\xef\xbb\xbf" + content.replace(b"\n", b"\r\n\r\n")],
)
def test_gene2pubmed_gives_the_human_mirnas_however_it_is_saved(
    tmp_path, monkeypatch, saved, block
):
    monkeypatch.setattr(streams, "BLOCK_BYTES", block)
    header, _, body = GENE2PUBMED.partition(b"\n")
    assert read(tmp_path, saved(header + b"\n" + b"9\t1\t1\n" * 50 + body)) == LINKS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PAGE, "header"),
        (GENE2PUBMED[:-2], "cut off"),
        (gzip.compress(GENE2PUBMED)[:-9], "cut off"),
        (GENE2PUBMED[:37], "no paper to any human miRNA"),
    ],
)
def test_a_bad_gene2pubmed_is_refused_with_its_cause(tmp_path, content, message):
    with pytest.raises(BadInputError, match=message):
        read(tmp_path, content)
