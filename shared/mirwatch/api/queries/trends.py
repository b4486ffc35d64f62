from dataclasses import KW_ONLY
from typing import Annotated

from typing_extensions import TypedDict

from mirwatch.api.base import Limit, Many, MirnaLevel, Params, Text, described, parameters


class TrendRow(TypedDict):
    year: int
    papers: int
    retracted: int  # further papers, which are not counted
    field_papers: int  # every counted paper of the year that names a miRNA
    share: float  # of the field's


@parameters
class Trends(Params[TrendRow]):
    """Count papers per year on a miRNA, a disease, a pair or, with neither, the whole field.
    `rising` ranks them by their growth."""

    mirna: Annotated[Many[Text], described("Papers on any of these miRNAs.")] = ()
    _: KW_ONLY
    disease: Annotated[Text | None, described("A disease, with its descendants.")] = None
    level: MirnaLevel = "mirna"
    limit: Limit = 0


QUERY = Trends
