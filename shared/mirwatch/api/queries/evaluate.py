from collections.abc import Sequence
from dataclasses import KW_ONLY, field
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import MAX_TEXT, Limit, Params, Pmid, at_most, described, parameters
from mirwatch.api.queries.validation import Seed

MAX_PAIRS = 150_000

Cells = Annotated[
    Sequence[Annotated[str, Field(max_length=MAX_TEXT)]],
    Field(min_length=1, max_length=MAX_PAIRS),
    at_most(MAX_PAIRS),
]
Numbers = Annotated[
    Sequence[Annotated[int, Field(ge=0, lt=2**31)]], Field(max_length=MAX_PAIRS), at_most(MAX_PAIRS)
]
Test = Literal[
    "known",
    "future",
    "term_to_mirna",
    "mirna_to_term",
    "cohesion",
    "leave_one_out",
    "top_candidates",
]


class EvaluationRow(TypedDict):
    test: Test
    method: str
    measure: str
    value: float
    cases: int  # diseases; but links in `leave_one_out`, and candidates in `top_candidates`


@parameters
class Evaluate(Params[EvaluationRow]):
    """Measure every ranking against curated miRNA-disease pairs, beside the popularity baseline.
    The lists are the columns of the table of pairs."""

    heavy = True

    mirna: Annotated[Cells, described("Each pair's miRNA.")]
    _: KW_ONLY
    disease: Annotated[Cells, described("Each pair's disease, by name or MeSH id.")]
    pmid: Annotated[Numbers, described("Each pair's paper; 0 where it is not known.")] = ()
    year: Annotated[Numbers, described("Each pair's year; 0 where it is not known.")] = ()
    last_pmid: Annotated[
        Pmid | None, described("Pairs from later papers are the future. By default, the model's.")
    ] = None
    seed: Seed = 0
    limit: Limit = field(default=100)

    def __post_init__(self) -> None:
        if any(
            len(each) not in (0, len(self.mirna)) for each in (self.disease, self.pmid, self.year)
        ):
            raise ValueError("`mirna`, `disease`, `pmid` and `year` must be equally long")


QUERY = Evaluate
