from dataclasses import KW_ONLY
from typing import Annotated, Literal

from typing_extensions import TypedDict

from mirwatch.api.base import Limit, Params, Text, described, parameters


class CompletionRow(TypedDict):
    text: str
    kind: Literal["mirna", "disease", "word"]
    id: str | None  # a miRNA's name or a MeSH id
    papers: int | None  # counted papers on a miRNA or a disease


@parameters
class Complete(Params[CompletionRow]):
    """Suggest miRNAs, diseases and words for a half-typed text, the most studied first."""

    q: Annotated[Text, described("What has been typed so far.")]
    _: KW_ONLY
    kind: Annotated[Literal["any", "mirna", "disease"], described("What to suggest.")] = "any"
    limit: Limit = 8


QUERY = Complete
