"""The papers behind a model, and their links, as tables of columns.

Papers are in order of PMID. Links are in order of `paper`, which is a row of the papers' table.
The columns mean what the fields of the same names mean in `mirwatch.tags`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, Self

import numpy as np

from mirwatch.records import Standing
from mirwatch.snapshot.columns import Array, Coded, spans, starts_of
from mirwatch.tags import TITLE, Level, Origin, Source


class Strength(IntEnum):
    """How closely a paper ties a miRNA to a disease."""

    MEMBER = 0  # it names only the miRNA's cluster or family
    ELSEWHERE = 1
    SENTENCE = 2  # the two share a sentence
    TITLE = 3  # the disease is in the title
    MAJOR = 4  # the disease is a MeSH major topic


@dataclass(frozen=True, eq=False)
class Table:
    def __len__(self) -> int:
        return len(getattr(self, fields(self)[0].name))

    def take(self, rows: Array) -> Self:
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        def joined(columns: list[Any]) -> Any:
            return Coded.join(columns) if isinstance(columns[0], Coded) else np.concatenate(columns)

        return cls(*(joined([getattr(part, each.name) for part in parts]) for each in fields(cls)))


@dataclass(frozen=True, eq=False)
class Papers(Table):
    pmid: Array
    tags_id: Array  # the stored tags that this model was built from
    year: Array  # 0 where unknown
    entered: Array  # days since 1970; the year's first day where only the year is known
    flagged: Array  # likewise; 0 unless it is retracted or under concern
    standing: Array
    review: Array
    indexed: Array
    named: Array  # how many miRNAs it is linked to, members of clusters and families aside

    @cached_property
    def counted(self) -> Array:
        counted: Array = self.standing <= Standing.CONCERN
        return counted

    @cached_property
    def retracted(self) -> Array:
        retracted: Array = self.standing == Standing.RETRACTED
        return retracted


@dataclass(frozen=True, eq=False)
class Links(Table):
    paper: Array
    places: Array

    def rows_of_papers(self, papers: Array) -> Array:
        return spans(*self.bounds(papers))

    def bounds(self, papers: Array) -> tuple[Array, Array]:
        """Where each paper's links start and end."""
        return self._starts.take(papers, mode="clip"), self._starts.take(papers + 1, mode="clip")

    @cached_property
    def _starts(self) -> Array:
        return starts_of(self.paper, 0).astype(np.int32)

    def of_papers(self, papers: Array) -> Self:
        """The links of some papers, which are numbered anew in the order given."""
        starts, ends = self.bounds(papers)
        renumbered = np.repeat(np.arange(len(papers), dtype=np.int32), ends - starts)
        return replace(self.take(spans(starts, ends)), paper=renumbered)


@dataclass(frozen=True, eq=False)
class MirnaLinks(Links):
    arm: Coded
    mirna: Coded
    family: Coded
    origin: Array
    direction: Array
    negated: Array

    def at(self, level: Level) -> Coded:
        names: Coded = getattr(self, level)
        return names


@dataclass(frozen=True, eq=False)
class DiseaseLinks(Links):
    mesh_id: Coded
    source: Array
    negated: Array

    def placed(self, rows: Array) -> Array:
        """The places of these links, with a MeSH major topic put in the title."""
        is_major = self.source.take(rows) & Source.MAJOR.value != 0
        places: Array = self.places.take(rows) | is_major * np.uint32(TITLE)
        return places


@dataclass(frozen=True, eq=False)
class ConceptLinks(Links):
    id: Coded


@dataclass(frozen=True, eq=False)
class Corpus:
    papers: Papers
    mirnas: MirnaLinks
    diseases: DiseaseLinks
    concepts: ConceptLinks

    def take(self, rows: Array) -> "Corpus":
        """The corpus of the papers in these rows."""
        return Corpus(
            self.papers.take(rows),
            self.mirnas.of_papers(rows),
            self.diseases.of_papers(rows),
            self.concepts.of_papers(rows),
        )

    @staticmethod
    def join(parts: Sequence["Corpus"], *, without: Sequence[int] = ()) -> "Corpus":
        """One corpus of all the parts' papers, less those with the given tags ids."""
        offsets = np.cumsum([0, *(len(part.papers) for part in parts)], dtype=np.int32)

        def shifted(table: str) -> list[Any]:
            links = (getattr(part, table) for part in parts)
            return [replace(x, paper=x.paper + n) for x, n in zip(links, offsets, strict=False)]

        papers = Papers.join([part.papers for part in parts])
        kept = np.flatnonzero(~np.isin(papers.tags_id, without))
        return Corpus(
            papers,
            MirnaLinks.join(shifted("mirnas")),
            DiseaseLinks.join(shifted("diseases")),
            ConceptLinks.join(shifted("concepts")),
        ).take(kept[np.argsort(papers.pmid[kept], kind="stable")])

    def pairs(self, disease_rows: Array) -> tuple[Array, Array]:
        """Pair each of these disease links with every miRNA link of its paper; gives their rows."""
        papers = self.diseases.paper[disease_rows]
        starts, ends = self.mirnas.bounds(papers)
        return spans(starts, ends), np.repeat(disease_rows, ends - starts)

    def strengths(self, mirna_rows: Array, disease_rows: Array) -> Array:
        return strength(
            self.mirnas.origin[mirna_rows],
            self.mirnas.places[mirna_rows],
            self.diseases.source[disease_rows],
            self.diseases.places[disease_rows],
        )


def strength(origin: Any, mirna_places: Any, source: Any, disease_places: Any) -> Array:
    """The Strength of a pair of links, or of arrays of them."""
    tests = {
        Strength.MEMBER: origin == Origin.MEMBER.value,
        Strength.MAJOR: source & Source.MAJOR.value != 0,
        Strength.TITLE: disease_places & TITLE != 0,
        Strength.SENTENCE: disease_places & mirna_places != 0,
    }
    return np.select(list(tests.values()), list(map(int, tests)), int(Strength.ELSEWHERE))


@dataclass(frozen=True)
class LinkFilter:
    """Which of a paper's pairs of links tie a miRNA to a disease."""

    weakest: Strength = Strength.MEMBER
    mesh_only: bool = False  # miCancerna's method: indexed papers, headings, and names as written
    negated: bool = False  # take denials too

    def papers(self, corpus: Corpus) -> Array:
        return corpus.papers.indexed if self.mesh_only else np.ones(len(corpus.papers), bool)

    def pairs(self, corpus: Corpus, disease_rows: Array) -> tuple[Array, Array]:
        """Like `Corpus.pairs`, for the pairs that pass."""
        if self.mesh_only:
            headed = corpus.diseases.source[disease_rows] & Source.MESH.value != 0
            disease_rows = disease_rows[headed]
        mirnas, diseases = corpus.pairs(disease_rows)
        passes = self.negated | ~(corpus.mirnas.negated[mirnas] | corpus.diseases.negated[diseases])
        if weakest := max(self.weakest, Strength.ELSEWHERE if self.mesh_only else Strength.MEMBER):
            passes &= corpus.strengths(mirnas, diseases) >= weakest
        return mirnas[passes], diseases[passes]
