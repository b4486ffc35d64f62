from dataclasses import KW_ONLY
from typing import Annotated, Literal

from typing_extensions import TypedDict

from mirwatch.api.base import Params, Text, described, parameters


class SearchRow(TypedDict):
    mirna: str
    score: float
    papers: int  # counted papers on the miRNA that match the query


@parameters
class Search(Params[SearchRow]):
    """Rank miRNAs by how closely the literature ties them to a text."""

    q: Annotated[Text, described("Any text, or a MeSH id.")]
    _: KW_ONLY
    method: Annotated[Literal["lsi"], described("`lsi` is miRLiN's cosine.")] = "lsi"


QUERY = Search
