from dataclasses import KW_ONLY
from typing import Annotated, Literal

from pydantic import Field
from typing_extensions import TypedDict

from mirwatch.api.base import MAX_TEXT, Limit, Many, Params, Text, described, parameters
from mirwatch.api.queries.evidence import Highlight

MAX_TABLE = 8_000_000  # characters
NO_COLUMN = "none"

Scale = Literal["log2", "log10", "linear"]
ReportStatus = Literal["established", "reported", "elsewhere", "unstudied", "not understood"]
Agreement = Literal["agrees", "disagrees", "mixed"]


class Quote(TypedDict):
    arm: str | None  # null where the paper gives none
    pmid: int
    year: int | None
    sentence: str
    highlights: list[Highlight]
    direction: Literal["up", "down"] | None
    concern: bool


class ReportRow(TypedDict):
    input: str
    line: int | None  # its row in the table, as a spreadsheet numbers it
    mirna: str | None
    arm: str | None  # only where the input gives one
    reason: str  # why the name became this
    options: list[str]  # what an ambiguous name could mean
    log2_fold_change: float | None
    change: Literal["up", "down"] | None  # its sign, which an infinite fold change has too
    adjusted_p: float | None
    selected: bool  # it passes the cut-off
    status: ReportStatus
    papers: int  # counted papers on the miRNA and, if one is given, the disease
    arm_papers: int | None  # of these, those that spell out the input's arm
    mirna_papers: int  # counted papers on the miRNA
    retracted: int  # further papers, which are not counted
    up: int  # papers that give this direction
    down: int
    direction_from: list[str]  # for an arm: `up` and `down` count only papers with these names
    agreement: Agreement | None  # of those papers with `change`; it needs a disease
    evidence: list[
        Quote
    ]  # by arm, the input's first; from any disease if the status is `elsewhere`


@parameters
class Report(Params[ReportRow]):
    """Set a list of miRNAs, or a table of results, against the literature: one row per input.
    `details` has the `columns` taken, and the list's `enrichment`, `clusters` and `network`."""

    heavy = True
    columns = (
        *("input", "mirna", "log2_fold_change", "adjusted_p", "selected", "status"),
        *("papers", "up", "down", "agreement", "retracted"),
    )

    mirna: Annotated[
        Many[Annotated[str, Field(max_length=MAX_TEXT)]], described("Names or accessions.")
    ] = ()
    _: KW_ONLY
    disease: Annotated[Text | None, described("A disease, with its descendants.")] = None
    table: Annotated[
        Annotated[str, Field(max_length=MAX_TABLE)] | None,
        described("In place of `mirna`: the text of a CSV or TSV table, or pasted names."),
    ] = None
    name_column: Annotated[
        Text | None, described("The table's column of names, by heading or number.")
    ] = None
    fold_column: Annotated[Text | None, described("That of fold changes, or `none`.")] = None
    p_column: Annotated[Text | None, described("That of adjusted p-values, or `none`.")] = None
    scale: Annotated[
        Scale | None, described("The fold changes' scale. By default, what their heading says.")
    ] = None
    max_p: Annotated[
        float, Field(gt=0, le=1, description="The cut-off: the largest adjusted p-value.")
    ] = 0.05
    min_log2_fold: Annotated[
        float, Field(ge=0, description="The cut-off: the smallest log2 fold change, up or down.")
    ] = 0
    background: Annotated[
        Literal["auto", "table", "all"],
        described("For enrichment. `auto` takes the table if it has p-values above 0.5."),
    ] = "auto"
    sentences: Annotated[int, Field(ge=0, le=10, description="Sentences for each arm.")] = 2
    limit: Limit = 0

    def __post_init__(self) -> None:
        if bool(self.mirna) == bool(self.table):
            raise ValueError("Give either `mirna` or `table`")


QUERY = Report
