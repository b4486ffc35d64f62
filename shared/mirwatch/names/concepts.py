"""Human genes and biological processes, and the names that they safely go by."""

import gzip
from collections.abc import Iterable
from functools import cache, cached_property
from importlib.resources import files
from typing import Literal, Self

from msgspec import Struct
from msgspec.json import decode

from mirwatch.names.folding import fold

Kind = Literal["gene", "process"]


def name_key(name: str) -> str:
    return " ".join(fold(name).split())


class Concept(Struct, frozen=True, array_like=True, gc=False):
    """A row of the table. A label that is also a word ("MET", "REST") is not searched for."""

    id: str
    label: str
    symbols: tuple[str, ...]  # count only where they are written as a symbol is
    names: tuple[str, ...]  # count in any case


class ConceptVocabulary:
    """Genes by HGNC id, and processes by GO or MeSH id."""

    def __init__(self, concepts: Iterable[Concept]) -> None:
        self.concepts = {concept.id: concept for concept in concepts}

    @classmethod
    @cache
    def bundled(cls) -> Self:
        table = files("mirwatch.names").joinpath("data", "concepts.json.gz").read_bytes()
        return cls(decode(gzip.decompress(table), type=list[Concept]))

    def __contains__(self, concept_id: str) -> bool:
        return concept_id in self.concepts

    def label(self, concept_id: str) -> str:
        """What a biologist would say. An id that the table has lost stands for itself."""
        return self.concepts[concept_id].label if concept_id in self else concept_id

    def kind(self, concept_id: str) -> Kind:
        return "gene" if concept_id.startswith("HGNC:") else "process"

    def find(self, text: str) -> str | None:
        """The concept that a whole query names: by id, by label as written, or by any name."""
        text = text.strip()
        return self._by_label.get(text) or self._by_name.get(_unspaced(text))

    @cached_property
    def _by_label(self) -> dict[str, str]:
        return {name: c.id for c in self.concepts.values() for name in (c.id, c.label)}

    @cached_property
    def _by_name(self) -> dict[str, str]:
        concepts = self.concepts.values()
        return {_unspaced(name): c.id for c in concepts for name in c.symbols + c.names}


def _unspaced(name: str) -> str:
    return name.lower().replace("-", "").replace(" ", "")
