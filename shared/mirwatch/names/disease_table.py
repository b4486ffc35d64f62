"""MeSH's diseases as they are stored, and mirwatch's own additions to them."""

import gzip
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from mirwatch.names.disease_words import spelling, words_of

BUNDLED = Path(__file__).with_name("data") / "diseases.tsv.gz"
ADDITIONS = BUNDLED.with_name("disease-additions.tsv")
DISEASE_BRANCHES = ("C", "F03")  # Diseases, and Mental Disorders
_HEADER = "# Derived from MeSH, courtesy of the U.S. National Library of Medicine\n"


class Descriptor(NamedTuple):
    """One row of the table. Lists stay joined by "|" until needed, which keeps loading quick."""

    id: str
    name: str
    parents: str
    terms: str


def split(joined: str) -> list[str]:
    return joined.split("|") if joined else []


def describe(mesh_id: str, name: str, parents: Iterable[str], terms: Iterable[str]) -> Descriptor:
    """A row without the terms that only repeat another in the plural, inverted or in British."""
    distinct: dict[tuple[str, ...], str] = {}
    tidy = {" ".join(term.replace("|", " ").split()) for term in terms}
    for term in [name, *sorted(tidy, key=lambda term: ("," in term, len(term), term))]:
        distinct.setdefault(tuple(map(spelling, words_of(term))), term)
    _, *others = distinct.values()
    return Descriptor(mesh_id, name, "|".join(sorted(set(parents))), "|".join(others))


def disease_numbers(tree_numbers: Iterable[str]) -> list[str]:
    return [number for number in tree_numbers if number.startswith(DISEASE_BRANCHES)]


def parents_by_number(numbers: Mapping[str, Sequence[str]]) -> dict[str, list[str | None]]:
    """Each descriptor's parents, from tree numbers; None stands for one that is not listed."""
    owners = {number: mesh_id for mesh_id, own in numbers.items() for number in own}
    return {
        mesh_id: [owners.get(number.rpartition(".")[0]) for number in own if "." in number]
        for mesh_id, own in numbers.items()
    }


def pack(descriptors: Iterable[Descriptor]) -> bytes:
    lines = "".join("\t".join(row) + "\n" for row in sorted(descriptors))
    return gzip.compress((_HEADER + lines).encode(), mtime=0)


def unpack(packed: bytes) -> dict[str, Descriptor]:
    return {row[0]: Descriptor(*row) for row in _rows(gzip.decompress(packed).decode())}


@cache
def additions(kind: str) -> dict[str, list[str]]:
    """Our own synonyms, abbreviations, parents or exclusions, by descriptor."""
    found: dict[str, list[str]] = defaultdict(list)
    for row_kind, mesh_id, _name, *values in _rows(ADDITIONS.read_text(encoding="utf-8")):
        if row_kind == kind:
            found[mesh_id] += split("".join(values))
    return dict(found)


def _rows(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.split("\n") if line and not line.startswith("#")]
