from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from typing_extensions import TypedDict

from mirwatch.api.base import Many, OfInput, parameters

MAX_CHARACTERS = 5_000_000  # some 3,000 abstracts


class TagRow(TypedDict):
    index: int
    kind: Literal["mirna", "disease"]
    start: int
    end: int
    text: str
    id: str


def _not_too_long(texts: Sequence[str]) -> Sequence[str]:
    if sum(map(len, texts)) > MAX_CHARACTERS:
        raise ValueError(f"together they should have at most {MAX_CHARACTERS:,} characters")
    return texts


@parameters
class Tag(OfInput[TagRow]):
    """Find the miRNAs and diseases in texts of your own."""

    texts: Annotated[
        Many[Annotated[str, Field(max_length=1_000_000)]],
        Field(min_length=1, description="One or more texts."),
        AfterValidator(_not_too_long),
    ]


QUERY = Tag
