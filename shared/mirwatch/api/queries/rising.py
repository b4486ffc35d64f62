from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Params, described, parameters


class RisingRow(TypedDict):
    mirna: str | None
    mesh_id: str | None
    disease: str | None
    recent: int  # papers
    earlier: int
    growth: float  # its share of the field's recent papers over its share of the earlier ones
    p_value: float
    q_value: float


@parameters
class Rising(Params[RisingRow]):
    """Rank miRNAs, diseases or pairs by how surely they are outgrowing the field."""

    of: Annotated[Literal["mirna", "disease", "pair"], described("What to rank.")] = "mirna"
    _: KW_ONLY
    days: Annotated[
        int, Field(ge=1, le=36_500, description="The recent period, up to the newest paper.")
    ] = 730


QUERY = Rising
