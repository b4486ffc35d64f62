from dataclasses import KW_ONLY, field
from typing import Annotated

from typing_extensions import TypedDict

from mirwatch.api.base import Limit, Many, Params, Text, described, parameters
from mirwatch.api.queries.network import NodeKind, PhraseList


class PointRow(TypedDict):
    name: str
    kind: NodeKind
    x: float
    y: float
    z: float
    papers: int


@parameters
class Space(Params[PointRow]):
    """Place miRNAs and terms in the first three dimensions of the semantic space. `details` has
    the `spectrum` of singular values, `k`, and the share of the spectrum that k factors keep."""

    mirna: Annotated[Many[Text], described("miRNAs.")] = ()
    _: KW_ONLY
    term: PhraseList = ()
    kind: Annotated[
        NodeKind, described("What to list, most prominent first, if nothing is named.")
    ] = "mirna"
    limit: Limit = field(default=500)


QUERY = Space
