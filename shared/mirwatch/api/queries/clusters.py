from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Many, Params, Text, described, parameters


class ClusterRow(TypedDict):
    cluster: int  # from 1, largest first
    label: str  # its best few diseases or processes, or else words, joined by "; "
    size: int
    cohesion: float | None  # the mean cosine of its pairs of miRNAs
    mirnas: list[str]  # the most central first
    terms: list[str]


@parameters
class Clusters(Params[ClusterRow]):
    """Group miRNAs whose literature is alike, and label each group. `details.edges` is the graph
    that was cut, and `details.left_out` the listed names that are in no cluster."""

    columns = ("cluster", "size", "label", "mirnas")

    mirna: Annotated[
        Many[Text], described("Your own list. By default, miRLiN's graph of all miRNAs.")
    ] = ()
    _: KW_ONLY
    clusters: Annotated[
        Annotated[int, Field(ge=1, le=50)] | None,
        described("How many to make. By default 25, or what suits the list's size."),
    ] = None
    terms: Annotated[int, Field(ge=0, le=1000, description="Terms for each cluster.")] = 300
    method: Annotated[
        Literal["best", "lsi"], described("`lsi` ranks the terms by miRLiN's raw cosine.")
    ] = "best"
    seed: Annotated[int, Field(ge=0, lt=2**32, description="The seed of k-means.")] = 0


QUERY = Clusters
