"""What tagging finds in a paper: all that modeling, evidence and alerts know about it.

`places` is a set of sentences as a bit mask: bit 0 is the title and bit i the abstract's i-th
sentence. Two things share a sentence when their masks overlap.
"""

from enum import IntEnum, IntFlag
from typing import Literal

from msgspec import Struct

from mirwatch.records import Standing

Level = Literal["arm", "mirna", "family"]
LEVELS: tuple[Level, ...] = ("arm", "mirna", "family")
MirnaGrouping = Literal[Level, "mirbase_family"]  # the last is known only from miRBase's own files
Panel = Literal["all", "nci20"]
PANELS: tuple[Panel, ...] = ("all", "nci20")

TITLE = 1
LAST_PLACE = 31  # later sentences share this bit, so that a mask fits 32 bits
SENTENCE_BREAK = "."


def place(sentence: int) -> int:
    return 1 << (sentence if sentence < LAST_PLACE else LAST_PLACE)


class Direction(IntEnum):
    DOWN = -1
    NONE = 0
    UP = 1


class Origin(IntFlag):
    """Why a paper is linked to a miRNA."""

    NAMED = 1
    MEMBER = 2  # the paper names a cluster or family that holds it
    MIRBASE = 4
    GENE2PUBMED = 8


class Source(IntFlag):
    """Where a paper's disease was found."""

    TEXT = 1
    MESH = 2
    MAJOR = 4  # a MeSH major topic; comes with MESH


class Mention(Struct, frozen=True, array_like=True, gc=False):
    """A span of `Tags.text`, and the miRNA (at level arm) or the MeSH descriptor that it names."""

    start: int
    end: int
    id: str


class MirnaLink(Struct, frozen=True, array_like=True, gc=False):
    """One of a paper's miRNAs at its three levels. With no arm given, `arm` equals `mirna`."""

    arm: str
    mirna: str
    family: str
    origin: Origin
    places: int
    direction: Direction = Direction.NONE
    direction_sentence: int | None = None  # index into `Tags.sentences`
    negated: bool = False  # the paper only denies its tie to disease, so it supports no pair


class DiseaseLink(Struct, frozen=True, array_like=True, gc=False):
    """One of a paper's diseases, as specific as the paper has it."""

    mesh_id: str
    source: Source
    places: int
    negated: bool = False  # named only to be denied, so the paper does not count for it


class ConceptLink(Struct, frozen=True, array_like=True, gc=False):
    """A gene or a biological process that the paper names."""

    id: str
    places: int


class Tags(Struct, frozen=True, kw_only=True, gc=False):
    """A tagged paper. It holds its own text, so its offsets outlive a revision of the record."""

    pmid: int
    year: int | None
    entered: str  # the ISO day on which it came into PubMed, if known
    flagged: str  # the day of the latest news of its retraction, or of a concern
    standing: Standing
    review: bool
    indexed: bool  # it has MeSH headings
    text: str
    sentences: list[int]  # where each starts; the first is the title
    mirna_mentions: list[Mention]
    disease_mentions: list[Mention]
    mirnas: list[MirnaLink]  # one per distinct `arm`, of the chosen species only
    diseases: list[DiseaseLink]
    concepts: list[ConceptLink]
    terms: str  # miRLiN's terms in order, space-separated, with SENTENCE_BREAK between sentences

    def sentence_span(self, index: int) -> tuple[int, int]:
        start = self.sentences[index]
        end = self.sentences[index + 1] if index + 1 < len(self.sentences) else len(self.text)
        return start, start + len(self.text[start:end].rstrip())

    @property
    def title(self) -> str:
        return self.text[slice(*self.sentence_span(0))]
