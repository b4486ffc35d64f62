"""Derive the bundled miRNA table from miRBase's names and HGNC's genes.

Usage: python infra/vocab/build_mirnas.py FOLDER
FOLDER holds mirbase-mature-names.txt.gz, mirbase-hairpins.tsv.gz and hgnc.tsv.gz.
"""

import csv
import gzip
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from mirwatch.names.mirna_name import Name, split_name
from mirwatch.names.mirna_table import build_table, human, read_headers
from mirwatch.names.mirnas import MirnaVocabulary

TARGET = Path(__file__).parents[2] / "shared/mirwatch/names/data/mirnas.json.gz"
SYMBOL = re.compile(r"MIRN?(LET)?(\d+)([A-Z]*)-?\d*")
GENE_IDS = ("NCBI Gene ID(supplied by NCBI)", "Ensembl gene ID")
# Mature names that miRBase retired without renaming a gene, so that HGNC does not record them.
RETIRED = {"miR-422b": "miR-378a"}

Row = dict[str, str]


def rows(path: Path) -> list[Row]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(csv.DictReader(lines, delimiter="\t"))


def name_of(symbol: str) -> Name | None:
    """MIR92A1 is miR-92a."""
    if parts := SYMBOL.fullmatch(symbol):
        return Name("", "let-" if parts[1] else "miR-", parts[2], parts[3].lower())
    return None


def former_names(gene: Row) -> Iterator[Name]:
    yield from human(gene["Alias symbols"].split(", "))
    yield from filter(None, map(name_of, gene["Previous symbols"].split(", ")))


def build(folder: Path) -> MirnaVocabulary:
    with gzip.open(folder / "mirbase-mature-names.txt.gz", "rt", encoding="utf-8") as lines:
        matures, species = read_headers(line.removeprefix(">") for line in lines)
    hairpins = rows(folder / "mirbase-hairpins.tsv.gz")
    genes = [
        (gene, name)
        for gene in rows(folder / "hgnc.tsv.gz")
        if gene["Locus type"] == "RNA, micro" and (name := name_of(gene["Approved symbol"]))
    ]
    former = [(old, name) for gene, name in genes for old in former_names(gene)]
    former += [(new, old) for old, new in former]  # where miRBase is ahead of HGNC: MIR3591
    former += [(split_name(old), split_name(new)) for old, new in RETIRED.items()]
    table = build_table(
        matures=matures,
        hairpins={row["mirbase_id"]: row["mirbase_name"] for row in hairpins},
        species=species,
        former=former,
        genes={gene[key]: str(name) for gene, name in genes for key in GENE_IDS if gene[key]},
        families={},
    )
    return MirnaVocabulary(table)


if __name__ == "__main__":
    TARGET.write_bytes(build(Path(sys.argv[1])).to_bytes())
