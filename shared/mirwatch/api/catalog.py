"""The queries by name, and the checking of their parameters."""

import dataclasses
import pkgutil
from collections.abc import Mapping
from functools import cache, cached_property
from importlib import import_module
from typing import Any, TypeVar, get_args

from pydantic import TypeAdapter, ValidationError

from mirwatch.api import queries
from mirwatch.api.base import Params
from mirwatch.errors import BadInputError, NotFoundError

T = TypeVar("T")

MAX_PARAMETERS = 100
NAMES = tuple(module.name for module in pkgutil.iter_modules(queries.__path__))


@dataclasses.dataclass(frozen=True)
class Query:
    name: str
    params: type[Params[Any]]

    @cached_property
    def adapter(self) -> TypeAdapter[Params[Any]]:
        return TypeAdapter(self.params)

    @property
    def row(self) -> Any:
        return get_args(vars(self.params)["__orig_bases__"][0])[0]

    @property
    def summary(self) -> str:
        return " ".join((self.params.__doc__ or "").split())

    @property
    def main(self) -> str | None:
        """The parameter that the command line takes by position."""
        return next((f.name for f in dataclasses.fields(self.params) if not f.kw_only), None)

    @cached_property
    def schema(self) -> dict[str, Any]:
        """The parameters as JSON Schema."""
        return self.adapter.json_schema()

    @cached_property
    def lists(self) -> frozenset[str]:
        properties = self.schema["properties"].items()
        return frozenset(name for name, each in properties if each.get("type") == "array")

    def parse(self, values: object) -> Params[Any]:
        return validate(self.adapter, values)


@cache
def find(name: str) -> Query:
    if name not in NAMES:
        raise NotFoundError(f"There is no such query. The queries are: {', '.join(NAMES)}.")
    return Query(name, import_module(f"{queries.__name__}.{name}").QUERY)


def name_of(params: Params[Any]) -> str:
    return type(params).__module__.rpartition(".")[2]


def validate(adapter: TypeAdapter[T], values: object) -> T:
    """Like pydantic's, with an error in plain words that does not repeat the input."""
    if isinstance(values, dict) and len(values) > MAX_PARAMETERS:
        raise BadInputError(f"There are more than {MAX_PARAMETERS} parameters.")
    try:
        return adapter.validate_python(values)
    except ValidationError as error:
        raise BadInputError(" ".join(map(_explain, error.errors()[:5]))) from None


def _explain(problem: Mapping[str, Any]) -> str:
    name = ".".join(map(str, problem["loc"]))[:100]
    if problem["type"] in {"unexpected_keyword_argument", "extra_forbidden"}:
        return f"There is no parameter `{name}`."
    if problem["type"] == "missing":
        return f"The parameter `{name}` is needed."
    cause = problem["msg"].removeprefix("Value error, ").rstrip(".")
    return f"`{name}`: {cause}." if name else f"{cause}."
