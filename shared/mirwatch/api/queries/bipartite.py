from dataclasses import KW_ONLY, field
from typing import Annotated

from pydantic import Field

from mirwatch.api.base import (
    Limit,
    LinkSource,
    Many,
    MinStrength,
    Params,
    Text,
    described,
    parameters,
)
from mirwatch.api.queries.associations import AssociationRow
from mirwatch.tags import MirnaGrouping, Panel

SHARE = 0.05

PaperLevel = Annotated[
    MirnaGrouping, described("How finely miRNAs are told apart; miCancerna uses `family`.")
]
ChosenPanel = Annotated[
    Panel | None, described("By default `all` if a disease is named, and else `nci20`.")
]


@parameters
class Bipartite(Params[AssociationRow]):
    """Give the network of the most significant miRNA-disease pairs, one row per edge. With no
    disease named, it is miCancerna's network of 20 cancers."""

    columns = ("mirna", "disease", "papers", "p_value", "q_value", "odds_ratio")

    disease: Annotated[Many[Text], described("Diseases, each with its descendants.")] = ()
    _: KW_ONLY
    share: Annotated[
        Annotated[float, Field(gt=0, le=1)] | None,
        described(f"The share of the pairs to keep; {SHARE} unless `max_q` is given."),
    ] = None
    max_q: Annotated[
        Annotated[float, Field(gt=0, le=1)] | None,
        described("Keep the pairs whose q-value is at most this."),
    ] = None
    level: PaperLevel = "mirna"
    panel: ChosenPanel = None
    strength: MinStrength = "member"
    source: LinkSource = "any"
    limit: Limit = field(default=500)

    def __post_init__(self) -> None:
        if self.share and self.max_q:
            raise ValueError("Give `share` or `max_q`, not both")


QUERY = Bipartite
