from dataclasses import KW_ONLY, field
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Limit, Many, Params, Text, described, parameters

NodeKind = Literal["mirna", "term"]
PhraseList = Annotated[Many[Text], Field(max_length=200, description="Words or phrases.")]


class Node(TypedDict):
    name: str
    kind: NodeKind
    papers: int


class EdgeRow(TypedDict):
    source: str
    target: str
    source_kind: NodeKind
    target_kind: NodeKind
    cosine: float
    papers: int  # counted papers that have both
    pmids: list[int]  # the latest 10 of them; `evidence` with `shared` lists all


@parameters
class Network(Params[EdgeRow]):
    """Join chosen miRNAs and terms that are close in the semantic space, one row per edge.
    `details` has the `nodes`, and the `papers` and `pmids` that all of them share."""

    columns = ("source", "target", "cosine", "papers")

    mirna: Annotated[Many[Text], described("miRNAs.")] = ()
    _: KW_ONLY
    term: PhraseList = ()
    threshold: Annotated[
        float, Field(ge=-1, le=1, description="An edge needs a cosine above this.")
    ] = 0.4
    neighbours: Annotated[
        int, Field(ge=0, le=1000, description="Keep each node's strongest few edges; 0 for all.")
    ] = 0
    limit: Limit = field(default=500)

    def __post_init__(self) -> None:
        if not (self.mirna or self.term):
            raise ValueError("Give `mirna`, `term` or both")


QUERY = Network
