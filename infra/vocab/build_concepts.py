"""Build the bundled table of genes and processes: `python -m infra.vocab.build_concepts FOLDER`.

FOLDER holds hgnc.tsv.gz (HUGO Gene Nomenclature Committee, CC0), go.json.gz (Gene Ontology
Consortium, CC BY 4.0) and mesh-descriptors.tsv.gz (US National Library of Medicine).
"""

import csv
import gzip
import json
import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec

from mirwatch.names import concepts
from mirwatch.names.concepts import Concept, name_key
from mirwatch.text import STOP_WORDS

TABLE = Path(concepts.__file__).parent / "data" / "concepts.json.gz"
USAGE = tomllib.loads(Path(__file__).with_name("concepts.toml").read_text(encoding="utf-8"))

GENE_TYPES = {"gene with protein product", "RNA, long non-coding"}
# Metabolism, and the physiology of cells and of each organ system; not physics, chemistry,
# genetic structures, microbes or plants.
PROCESS_TREES = ("G03", "G04", "G07", "G08", "G09", "G10", "G11", "G12", "G14")
MAX_PROCESS_WORDS = 4
PROCESS_WORDS = [
    f" {name_key(name)} " for names in USAGE["processes"].values() for name in names.split("|")
]
# Three letters or more and a short number. Cell lines and clones have fewer or longer: A549, SW480.
DISTINCT_ALIAS = re.compile(r"(?!MIR|LET)[A-Z]{3,}\d{1,2}[A-Z]?")


def rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return list(csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))


def spellings(name: str) -> list[str]:
    """A process's name, and how else papers put it."""
    if pathway := re.fullmatch(r"(.+) signaling(?: pathway)?", name):
        return [f"{pathway[1]} {word}" for word in ("signaling", "signalling", "pathway")]
    name = name.replace(" metabolic process", " metabolism")
    name = name.replace(" biosynthetic process", " biosynthesis")
    return [name, name.replace("ization", "isation")]


def named_processes() -> Iterator[tuple[str, list[str]]]:
    for process_id, names in USAGE["processes"].items():
        yield process_id, names.split("|")


def go_processes(terms: list[dict[str, Any]]) -> Iterator[tuple[str, list[str]]]:
    """Names only: GO's synonyms are often broader or narrower than their term."""
    for term in terms:
        name = term["name"]
        if term.get("namespace") == "biological_process" and "regulation of" not in name:
            yield term["id"], [name]


def mesh_processes(descriptors: list[list[str]]) -> Iterator[tuple[str, list[str]]]:
    """Descriptors that MeSH files under nothing but phenomena and processes."""
    for mesh_id, name, _, trees, *_ in descriptors:
        if all(tree.startswith(PROCESS_TREES) for tree in trees.split("|")):
            yield f"MESH:{mesh_id}", [re.sub(r"\b[A-Z][a-z]+", lambda word: word[0].lower(), name)]


def processes(sources: Iterable[tuple[str, list[str]]]) -> list[Concept]:
    """One concept for each id. A name belongs to the first source that has it."""
    taken = {name_key(name) for name in USAGE["not_processes"].split(",")}
    names_of: dict[str, list[str]] = {}
    for process_id, names in sources:
        for name in chain.from_iterable(map(spellings, names)):
            key = name_key(name)
            if key not in taken and "," not in name and len(key.split()) <= MAX_PROCESS_WORDS:
                taken.add(key)
                names_of.setdefault(process_id, []).append(name)
    return [
        Concept(
            process_id,
            names[0],
            symbols=tuple(name for name in names if name.isupper()),
            names=tuple(name for name in names if not name.isupper()),
        )
        for process_id, names in names_of.items()
    ]


def genes(hgnc: list[list[str]], words: set[str]) -> list[Concept]:
    """Each gene under its symbol, its everyday names, and the aliases that are its alone."""
    records = [dict(zip(hgnc[0], row, strict=False)) for row in hgnc[1:]]
    records = [record for record in records if record["Status"] == "Approved"]
    everyday = {symbol: names.split("|") for symbol, names in USAGE["genes"].items()}
    claims = Counter(name for r in records for name in {r["Approved symbol"], *aliases(r)})
    claims.update(squeeze(name) for names in everyday.values() for name in names)
    found = []
    for record in (record for record in records if record["Locus type"] in GENE_TYPES):
        symbol = record["Approved symbol"]
        own = [name for name in aliases(record) if claims[name] == 1]
        symbols = [name for name in (symbol, *own) if is_distinct(name, words)]
        usual = everyday.get(symbol, [])
        symbols += [name for name in usual if is_one_symbol(name)]
        names = [name for name in usual if not is_one_symbol(name)]
        if holds_a_process(record["Approved name"]):
            names.append(record["Approved name"])
        if symbols or names:
            found.append(Concept(record["HGNC ID"], symbol, tuple(symbols), tuple(names)))
    return found


def holds_a_process(name: str) -> bool:
    """Unless "programmed cell death 4" is known as a gene's name, it is read as a process."""
    key = f" {name_key(name)} "
    return "," not in name and any(word in key for word in PROCESS_WORDS)


def aliases(record: dict[str, str]) -> list[str]:
    listed = f"{record['Alias symbols']}, {record['Previous symbols']}".split(", ")
    return sorted({name for name in map(squeeze, listed) if DISTINCT_ALIAS.fullmatch(name)})


def squeeze(symbol: str) -> str:
    return symbol.upper().replace("-", "")


def is_one_symbol(name: str) -> bool:
    return name.isalnum() and not (name.isalpha() and name.islower())


def is_distinct(symbol: str, words: set[str]) -> bool:
    if len(symbol) <= 3:
        return symbol in USAGE["short_symbols"].split()
    return symbol.lower() not in words and not symbol.startswith("MIR")


def english(phrases: Iterable[str]) -> set[str]:
    """The words that some vocabulary writes in lower case, and so takes for ordinary words."""
    words = {word for phrase in phrases for word in phrase.split() if word.isalpha()}
    return words | STOP_WORDS | set(USAGE["not_symbols"].lower().split())


def build(folder: Path) -> list[Concept]:
    go = json.loads(gzip.decompress((folder / "go.json.gz").read_bytes()))
    mesh = rows(folder / "mesh-descriptors.tsv.gz")
    everyday_mesh = [row[1].lower() for row in mesh if not row[3].startswith("D")]
    words = english([term["name"] for term in go] + everyday_mesh)
    return [
        *genes(rows(folder / "hgnc.tsv.gz"), words),
        *processes([*named_processes(), *go_processes(go), *mesh_processes(mesh)]),
    ]


if __name__ == "__main__":
    TABLE.write_bytes(gzip.compress(msgspec.json.encode(build(Path(sys.argv[1]))), mtime=0))
