from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Params, Text, described, parameters
from mirwatch.api.queries.search import Order
from mirwatch.tags import Level, Panel


class CandidateRow(TypedDict):
    mirna: str
    score: float
    mirna_papers: int  # counted papers on the miRNA, none of them on this disease
    specificity: float  # above 0: likelier than its number of papers would explain
    popularity_rank: int  # its place among the candidates by `mirna_papers` alone, from 1
    as_popularity: bool  # it stands about where that alone would put it
    via: list[str]  # the miRNAs or diseases that the suggestion rests on
    reason: str


@parameters
class Candidates(Params[CandidateRow]):
    """Rank the miRNAs that no paper links to a disease yet by how likely a link is."""

    columns = ("mirna", "score", "popularity_rank", "reason")

    disease: Annotated[Text, described("A disease, with its descendants.")]
    _: KW_ONLY
    method: Annotated[
        Literal["best", "walk", "popularity"],
        described("`walk` is miCancerna's random walk; `popularity` counts the miRNA's papers."),
    ] = "best"
    order: Order = "score"
    restart: Annotated[
        float, Field(ge=0.05, lt=1, description="The walk's chance of restarting at each step.")
    ] = 0.9
    level: Annotated[Level, described("How finely miRNAs are told apart.")] = "mirna"
    panel: Annotated[Panel, described("`nci20` is miCancerna's 20 cancers.")] = "all"


QUERY = Candidates
