from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Many, Params, Text, parameters


class TermRow(TypedDict):
    term: str
    score: float


@parameters
class Terms(Params[TermRow]):
    """Rank the terms that describe some miRNAs."""

    mirna: Annotated[Many[Text], Field(min_length=1, description="One or more miRNAs.")]


QUERY = Terms
