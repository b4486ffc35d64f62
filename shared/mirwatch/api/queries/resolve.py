from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import MAX_TEXT, Many, OfInput, parameters


class ResolveRow(TypedDict):
    input: str
    mirna: str | None
    arm: str | None  # only where the input gives one
    family: str | None
    listed: bool  # miRBase lists the name
    options: list[str]  # what an ambiguous name could mean
    reason: str


@parameters
class Resolve(OfInput[ResolveRow]):
    """Say what each name, old name, gene symbol or accession stands for, and why."""

    columns = ("input", "mirna", "arm", "family", "reason")

    mirna: Annotated[
        Many[Annotated[str, Field(max_length=MAX_TEXT)]],
        Field(min_length=1, description="One or more names."),
    ]


QUERY = Resolve
