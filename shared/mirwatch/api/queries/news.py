from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Params, described, parameters


class NewsRow(TypedDict):
    date: str  # the year alone, where no day is known
    pmid: int
    title: str
    mirnas: list[str]  # for a first link, its one miRNA
    mesh_id: str | None  # of a first link
    disease: str | None
    retracted: bool
    concern: bool


@parameters
class News(Params[NewsRow]):
    """List the latest papers, first-time links or retractions, newest first."""

    columns = ("date", "pmid", "mirnas", "disease", "title")

    kind: Annotated[
        Literal["paper", "first_link", "retraction"],
        described("What to list. Retractions include expressions of concern."),
    ] = "paper"
    _: KW_ONLY
    days: Annotated[
        int, Field(ge=1, le=36_500, description="The period, up to the newest paper.")
    ] = 30


QUERY = News
