from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import Many, Params, Text, described, parameters


class EnrichRow(TypedDict):
    term: str
    kind: Literal["disease", "process"]
    id: str  # as the `term` of `evidence`, with the list's miRNAs, it lists the row's papers
    overlap: int  # listed miRNAs that are tied to the term
    expected: float  # the same for equally studied miRNAs of the background
    fold: float
    p_value: float
    q_value: float
    term_mirnas: int  # miRNAs of the background that are tied to the term
    papers: int  # counted papers on the term and any listed miRNA
    mirnas: list[str]  # the overlap, by number of papers on the term


@parameters
class Enrich(Params[EnrichRow]):
    """Find the diseases and processes that a list of miRNAs is tied to more often than equally
    studied miRNAs are. `details` has the `mirnas` tested, the names `left_out`, the size of the
    `background` and the number of `tests`."""

    columns = ("term", "kind", "overlap", "expected", "p_value", "q_value", "mirnas")

    mirna: Annotated[Many[Text], Field(min_length=1, description="The list of miRNAs.")]
    _: KW_ONLY
    background: Annotated[
        Many[Text], described("The miRNAs that your assay detects. By default, all.")
    ] = ()
    vocabulary: Annotated[
        Literal["all", "disease", "process"],
        described("Only terms of this kind. It changes no q-value."),
    ] = "all"


QUERY = Enrich
