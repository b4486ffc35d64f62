from dataclasses import KW_ONLY
from datetime import date
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import (
    LinkSource,
    Many,
    MinStrength,
    MirnaLevel,
    Params,
    Pmid,
    StrengthName,
    Text,
    Year,
    described,
    parameters,
)
from mirwatch.tags import Panel


class Highlight(TypedDict):
    kind: Literal["mirna", "disease", "term"]
    start: int  # within the sentence
    end: int


class EvidenceRow(TypedDict):
    pmid: int
    year: int | None
    title: str
    mirna: str
    arms: list[str]  # those that the paper spells out
    others: list[str]  # with `per=paper`, its further miRNAs that match
    sentence: str
    highlights: list[Highlight]
    direction: Literal["up", "down"] | None
    strength: StrengthName | None  # of its link to the disease asked for
    origin: list[str]
    negated: bool
    review: bool
    concern: bool
    retracted: bool


@parameters
class Evidence(Params[EvidenceRow]):
    """List the papers behind a count, each with its best sentence. Retracted ones come last.
    `details.papers` is the number of distinct papers."""

    columns = ("pmid", "year", "mirna", "direction", "retracted", "sentence")

    mirna: Annotated[Many[Text], described("Papers on any of these miRNAs.")] = ()
    _: KW_ONLY
    disease: Annotated[Text | None, described("A disease, with its descendants.")] = None
    term: Annotated[
        Many[Text], described("Texts that must all match, each read as `search` reads its query.")
    ] = ()
    pmid: Annotated[Pmid | None, described("One paper.")] = None
    shared: Annotated[bool, described("Only papers on all of the miRNAs.")] = False
    level: MirnaLevel = "mirna"
    panel: Annotated[Panel, described("With `nci20`, the disease is one of its cancers.")] = "all"
    strength: MinStrength = "member"
    source: LinkSource = "any"
    direction: Annotated[Literal["up", "down"] | None, described("Only this direction.")] = None
    year_from: Annotated[Year | None, described("The first year.")] = None
    year_to: Annotated[Year | None, described("The last year.")] = None
    since: Annotated[date | None, described("Only papers that came into PubMed from this day.")] = (
        None
    )
    kind: Annotated[Literal["any", "research", "review"], described("The kind of paper.")] = "any"
    retracted: Annotated[
        bool | None, described("Only retracted papers, or none of them. Unset: both.")
    ] = None
    negated: Annotated[bool, described("Also list papers that deny the link.")] = False
    order: Annotated[
        Literal["best", "newest"], described("`best` puts the strongest links first.")
    ] = "best"
    per: Annotated[
        Literal["mirna", "paper"], described("A row for each miRNA of a paper, or for its best.")
    ] = "mirna"
    offset: Annotated[int, Field(ge=0, lt=2**31), described("The rows to skip.")] = 0


QUERY = Evidence
