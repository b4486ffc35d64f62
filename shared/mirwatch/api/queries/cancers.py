from dataclasses import KW_ONLY
from typing import Annotated

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import LinkSource, Params, parameters
from mirwatch.api.queries.bipartite import PaperLevel


class CancerRow(TypedDict):
    disease: str
    mesh_id: str
    papers: int  # counted papers that link it to a miRNA
    mirnas: int  # that those papers link to it
    candidates: list[str]  # the walk's best among the other miRNAs
    most_studied: list[str]  # as many of those, by their number of papers alone


@parameters
class Cancers(Params[CancerRow]):
    """Give each of miCancerna's 20 cancers with its number of evidence papers and the random
    walk's top candidates, as in that paper's Tables 3 and 4."""

    columns = ("disease", "papers", "mirnas", "candidates")

    _: KW_ONLY
    top: Annotated[int, Field(ge=1, le=100, description="Candidates for each cancer.")] = 5
    level: PaperLevel = "mirna"
    source: LinkSource = "any"


QUERY = Cancers
