from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Many, Params, Pmid, Text, described, parameters


class Span(TypedDict):
    kind: Literal["mirna", "disease", "term"]
    part: Literal["title", "abstract"]
    start: int  # within the part
    end: int
    id: str | None  # none for a term, or for a miRNA of a species that is not counted


class PaperMirna(TypedDict):
    mirna: str
    arm: str
    named: bool  # or else linked by its cluster or family, or by a curated source
    direction: Literal["up", "down"] | None
    negated: bool


class PaperDisease(TypedDict):
    mesh_id: str
    disease: str
    source: list[str]  # of `text`, `mesh` and `major`
    negated: bool


class PaperRow(TypedDict):
    pmid: int
    title: str
    abstract: str
    year: int | None
    authors: list[str]
    journal: str
    doi: str
    standing: Literal["sound", "concern", "retracted", "notice"]
    review: bool
    spans: list[Span]
    mirnas: list[PaperMirna]
    diseases: list[PaperDisease]
    concepts: list[str]  # genes and processes


@parameters
class Paper(Params[PaperRow]):
    """Give papers with their abstracts, and all that is tagged in them."""

    columns = ("pmid", "year", "standing", "title")

    pmid: Annotated[Many[Pmid], Field(min_length=1, description="One or more papers.")]
    _: KW_ONLY
    term: Annotated[Many[Text], described("Words or names to mark as well.")] = ()


QUERY = Paper
