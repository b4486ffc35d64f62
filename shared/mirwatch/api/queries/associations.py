from dataclasses import KW_ONLY
from typing import Annotated

from typing_extensions import TypedDict

from mirwatch.api.base import (
    LinkSource,
    MinStrength,
    MirnaLevel,
    Params,
    Text,
    described,
    parameters,
)
from mirwatch.tags import Panel


class AssociationRow(TypedDict):
    mirna: str
    mesh_id: str
    disease: str
    papers: int
    p_value: float
    neg_log10_p: float
    q_value: float
    odds_ratio: float
    up: int
    down: int
    retracted: int  # further papers, which are not counted
    mirna_papers: int
    disease_papers: int
    background: int


@parameters
class Associations(Params[AssociationRow]):
    """List miRNA-disease pairs, most significant first. A p-value asks whether the miRNA is
    written about with the disease more than other miRNAs are."""

    columns = (
        *("mirna", "disease", "papers", "p_value", "q_value"),
        *("odds_ratio", "up", "down", "retracted"),
    )

    disease: Annotated[Text | None, described("A disease, with its descendants.")] = None
    _: KW_ONLY
    mirna: Annotated[Text | None, described("A miRNA.")] = None
    level: MirnaLevel = "mirna"
    panel: Annotated[Panel, described("`nci20` is miCancerna's 20 cancers.")] = "all"
    strength: MinStrength = "member"
    source: LinkSource = "any"


QUERY = Associations
