from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Limit, Many, Params, parameters


class TagRow(TypedDict):
    index: int
    kind: Literal["mirna", "disease"]
    start: int
    end: int
    text: str
    id: str


@parameters
class Tag(Params[TagRow]):
    """Find the miRNAs and diseases in texts of your own."""

    texts: Annotated[
        Many[Annotated[str, Field(max_length=1_000_000)]],
        Field(min_length=1, description="One or more texts."),
    ]
    _: KW_ONLY
    limit: Limit = 0


QUERY = Tag
