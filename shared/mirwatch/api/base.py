"""What every query's definition is made of.

HTTP, jobs, the command line, the client and the OpenAPI description all derive from these.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import (
    Annotated,
    Any,
    ClassVar,
    Generic,
    Literal,
    NotRequired,
    TypeVar,
    dataclass_transform,
)

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field
from typing_extensions import TypedDict

from mirwatch.tags import MirnaGrouping

R = TypeVar("R")
T = TypeVar("T")

MAX_TEXT = 1000  # characters in a query or a name
MAX_LIST = 10_000  # names in a list


def _listed(value: Any) -> Any:
    if value is None:
        return []
    return [value] if isinstance(value, str | int) else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is blank")
    return text


def at_most(items: int) -> BeforeValidator:
    """pydantic checks each item before it counts them, and keeps an error for every bad one."""

    def check(value: Any) -> Any:
        if isinstance(value, list | tuple) and len(value) > items:
            raise ValueError(f"it should have at most {items} items")
        return value

    return BeforeValidator(check)


Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_not_blank)]
Many = Annotated[
    Sequence[T], Field(max_length=MAX_LIST), at_most(MAX_LIST), BeforeValidator(_listed)
]
Year = Annotated[int, Field(ge=1800, le=9999)]
Pmid = Annotated[int, Field(ge=1, lt=2**31)]
Limit = Annotated[int, Field(ge=0, lt=2**31, description="The most rows to give; 0 for all.")]

MirnaLevel = Annotated[
    MirnaGrouping,
    Field(
        description="How finely miRNAs are told apart. `mirbase_family` needs a vocabulary update."
    ),
]
StrengthName = Literal["member", "elsewhere", "sentence", "title", "major"]
MinStrength = Annotated[
    StrengthName, Field(description="The weakest kind of miRNA-disease link to count.")
]
LinkSource = Annotated[
    Literal["any", "mesh"], Field(description="`mesh` takes diseases from MeSH headings alone.")
]


def described(text: str) -> Any:
    return Field(description=text)


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
def parameters(cls: type[T]) -> type[T]:
    """Declare a query's parameters. The first is the main one, and the docstring is the help."""
    return dataclass(frozen=True)(cls)


@parameters
class Params(Generic[R]):
    """The base of a query whose rows are of type R."""

    __pydantic_config__: ClassVar = ConfigDict(extra="forbid", allow_inf_nan=False)
    heavy: ClassVar[bool] = False  # as a job, it must not hold up the quick ones
    columns: ClassVar[tuple[str, ...]] = ()  # those that fit a terminal; all, if none are given

    limit: Limit = field(default=50, kw_only=True)
    as_of: Annotated[
        Year | None, described("Answer from a model of the papers up to this year.")
    ] = field(default=None, kw_only=True)


@parameters
class OfInput(Params[R]):
    """The base of a query about the user's input alone: it gives every row, and has no year."""

    limit: Limit = field(default=0, kw_only=True)
    as_of: ClassVar[None] = None  # type: ignore[misc]  # which takes it out of the parameters


class ModelStamp(TypedDict):
    version: int
    built_at: str
    papers: int
    complete: bool
    as_of: NotRequired[int]  # only a dated model has it


class Answer(TypedDict, Generic[R]):
    model: ModelStamp | None
    rows: list[R]
    total: int  # before the limit
    notes: list[str]
    details: NotRequired[dict[str, Any]]  # what a query says of its rows as a whole
