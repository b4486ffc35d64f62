"""A paper as ingest stores it, whichever file or service it came from."""

from enum import IntEnum

from msgspec import Struct


class Standing(IntEnum):
    """Where a record stands in the literature."""

    SOUND = 0
    CONCERN = 1  # under an expression of concern
    RETRACTED = 2
    NOTICE = 3  # a retraction notice, an expression of concern or an erratum

    @property
    def counted(self) -> bool:
        return self <= Standing.CONCERN


class Richness(IntEnum):
    """How much of PubMed's record a format can carry."""

    CITATION = 0  # RIS
    MEDLINE = 1  # MEDLINE text, whose headings have names but no ids
    XML = 2


class Heading(Struct, frozen=True, array_like=True, gc=False):
    """A MeSH heading or supplementary concept. `mesh_id` is empty where the format has none."""

    mesh_id: str
    name: str
    major: bool = False


class Paper(Struct, frozen=True, kw_only=True, omit_defaults=True, gc=False):
    """One PubMed record. Dates are ISO days, or empty where the source gives none."""

    pmid: int
    title: str
    abstract: str = ""
    year: int | None = None
    published: str = ""  # as PubMed writes it: "2016 Jun 1", "Winter 2016"
    authors: tuple[str, ...] = ()  # "Family, Given", or a group's name
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    doi: str = ""
    publication_types: tuple[str, ...] = ()
    headings: tuple[Heading, ...] = ()
    supplements: tuple[Heading, ...] = ()
    standing: Standing = Standing.SOUND
    retracts: tuple[int, ...] = ()  # on a retraction notice: the papers that it withdraws
    created: str = ""
    revised: str = ""
    version: int = 1
    richness: Richness = Richness.XML

    @property
    def text(self) -> str:
        """What is tagged; every offset counts characters of this."""
        return f"{self.title}\n{self.abstract}"
