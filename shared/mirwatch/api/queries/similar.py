from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Many, Params, Text, parameters


class SimilarRow(TypedDict):
    mirna: str
    score: float  # the cosine in the semantic space
    papers: int  # counted papers that it shares with any of the given miRNAs


@parameters
class Similar(Params[SimilarRow]):
    """Rank miRNAs by how alike their literature is to that of the given ones."""

    mirna: Annotated[Many[Text], Field(min_length=1, description="One or more miRNAs.")]


QUERY = Similar
