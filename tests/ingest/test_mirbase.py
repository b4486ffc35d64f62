import gzip

import pytest
from Bio import SeqIO

from mirwatch.errors import BadInputError
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch_ingest.vocab.mirbase import curated_links, read_mirbase

BUNDLED = MirnaVocabulary.bundled()
ENTRIES = """\
ID   hsa-mir-16-1      standard; RNA; HSA; 89 BP.
RX   PUBMED; 11.
RX   PUBMED; 12.
//
ID   hsa-mir-16-2      standard; RNA; HSA; 81 BP.
RX   PUBMED; 12.
//
ID   mmu-mir-21a       standard; RNA; MMU; 92 BP.
RX   PUBMED; 13.
//
"""


def mature_fa(renamed=()):
    """The bundled human names as a FASTA file, with an invented sequence."""
    names = BUNDLED.table.accessions | dict(renamed)
    return "".join(
        f">{name} {accession} Homo sapiens {name[4:]}\nACGU\n"
        for accession, name in names.items()
        if accession.startswith("MIMAT") and name.startswith("hsa-")
    ).encode()


def test_a_new_release_renames_by_accession_and_guesses_no_arm(tmp_path):
    renamed = {
        "MIMAT0000104": "hsa-miR-107-3p",
        "MIMAT0001631": "hsa-miR-451c-5p",  # was miR-451a, and miR-451 before that
    }
    (tmp_path / "mature.fa").write_bytes(mature_fa(renamed))
    vocabulary = read_mirbase(tmp_path)
    assert vocabulary.resolve("MIMAT0000104").levels.arm == "miR-107-3p"
    assert vocabulary.levels("miR-107").arm == "miR-107"
    assert vocabulary.levels("miR-451a").mirna == vocabulary.levels("miR-451").mirna == "miR-451c"
    assert vocabulary.levels("miR-203").mirna == "miR-203a"
    assert vocabulary.mirbase_family("miR-17") is None


def test_a_header_that_names_no_organism_leaves_the_known_name(tmp_path):
    (tmp_path / "mature.fa").write_bytes(mature_fa().replace(b"Homo sapiens ", b""))
    assert read_mirbase(tmp_path).table.species == BUNDLED.table.species


def test_gzip_crlf_and_a_byte_order_mark_change_nothing(tmp_path):
    (tmp_path / "mature.fa").write_bytes(mature_fa())
    plain = read_mirbase(tmp_path)
    saved = b"\xef\xbb\xbf" + mature_fa().replace(b"\n", b"\r\n")
    (tmp_path / "mature.fa").write_bytes(gzip.compress(saved))
    assert read_mirbase(tmp_path).version == plain.version


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("mature.fa", b"<!DOCTYPE html><p>Not found</p>\n", "web page"),
        ("mature.fa", b"", "not miRBase's file"),
        ("mature.fa", gzip.compress(mature_fa())[:-100], "cut off"),
        ("mature.fa", mature_fa()[:-20], "middle of a line"),
        ("mature.fa", b">hsa-miR-1 MIMAT0000416 Homo sapiens miR-1\nACGU\n", "only 1 human"),
        ("miFam.dat", b"AC   MIPF0000001\nID   mir-17\n", "unfinished"),
        ("hsa.gff3", b"##gff-version 3\n", "only 0 human"),
    ],
    ids=["page", "empty", "cut gzip", "cut text", "few names", "cut families", "no hairpins"],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / "mature.fa").write_bytes(mature_fa())
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInputError, match=f"{name}.*{cause}"):
        read_mirbase(tmp_path)


def test_a_folder_without_the_names_is_refused(tmp_path):
    with pytest.raises(BadInputError, match=r"no mature\.fa"):
        read_mirbase(tmp_path)


def test_curated_links_are_human_and_rolled_up(tmp_path):
    (tmp_path / "miRNA.dat").write_text(ENTRIES)
    assert list(curated_links(tmp_path / "miRNA.dat")) == [("miR-16", 11), ("miR-16", 12)]


def test_a_cut_file_gives_no_curated_link(tmp_path):
    (tmp_path / "miRNA.dat").write_text(ENTRIES.removesuffix("//\n"))
    with pytest.raises(BadInputError, match="cut off"):
        curated_links(tmp_path / "miRNA.dat")


def test_release_22_adds_families_hairpins_and_the_arms_of_star_forms(data):
    vocabulary = read_mirbase(data / "upstream")
    with gzip.open(data / "upstream/mature.fa.gz", "rt") as fasta:
        listed = {record.id for record in SeqIO.parse(fasta, "fasta") if record.id[:4] == "hsa-"}
    assert {f"hsa-{arm}" for arm in vocabulary.table.arms} == listed
    assert vocabulary.mirbase_family("miR-93") == "mir-17"
    assert vocabulary.resolve("MI0022705").levels.mirna == "miR-6859"
    assert vocabulary.levels("miR-21*").arm == "miR-21-3p"
    assert vocabulary.levels("miR-34").mirna == "miR-34"
    for old in vocabulary.table.renames:
        assert vocabulary.levels(vocabulary.levels(old).arm) == vocabulary.levels(old)
