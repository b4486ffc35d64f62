from dataclasses import KW_ONLY
from typing import Annotated, Literal

from typing_extensions import TypedDict

from mirwatch.api.base import Params, Text, described, parameters

Order = Annotated[
    Literal["score", "specificity"],
    described("`specificity` discounts how much each miRNA is studied."),
]


class SearchRow(TypedDict):
    mirna: str
    score: float
    papers: int  # counted papers on the miRNA that match the query
    mirna_papers: int  # counted papers on the miRNA
    specificity: float  # above 0: tied to the query more than its number of papers would explain
    basis: Literal["reported", "inferred"]
    via: list[str]  # the miRNAs or terms that an inferred row rests on
    reason: str


@parameters
class Search(Params[SearchRow]):
    """Rank miRNAs by how closely the literature ties them to a text. `details.evidence` holds the
    parameters with which `evidence` lists the papers of a row's miRNA."""

    columns = ("mirna", "score", "papers", "specificity", "reason")

    q: Annotated[Text, described("Any text, or a MeSH id.")]
    _: KW_ONLY
    method: Annotated[Literal["best", "lsi"], described("`lsi` is miRLiN's cosine.")] = "best"
    order: Order = "score"


QUERY = Search
