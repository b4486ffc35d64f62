"""What pages share: asking queries, and the paging and sorting that the address holds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from flask import request

from mirwatch.api import catalog
from mirwatch.api.base import Answer
from mirwatch_query import answering
from mirwatch_query.web.plumbing import context
from mirwatch_query.web.templating import href

PAGE_SIZE = 20
_LOWEST_FIRST = frozenset({"mirna", "disease", "p_value"})


def ask(query: str, /, **values: object) -> Answer[Any]:
    """Values are checked as the API checks them, and may be text. Blank ones are left out."""
    given = {name: value for name, value in values.items() if value not in (None, "")}
    return answering.ask(context(), catalog.find(query).parse(given))


def given(*names: str) -> dict[str, str]:
    """Those of the named parameters that the address fills in."""
    return {name: value for name in names if (value := request.args.get(name, "").strip())}


def given_list(name: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, request.args.getlist(name)))))


def here(**changes: object) -> str:
    """The address of this view with some parameters changed, on its first page unless told."""
    return href(request.path, request.args.to_dict(flat=False) | {"page": None}, **changes)


@dataclass(frozen=True)
class Page:
    number: int
    total: int
    size: int = PAGE_SIZE

    @classmethod
    def asked(cls, total: int, size: int = PAGE_SIZE) -> "Page":
        """The page that the address asks for, or the nearest one that there is."""
        last = -(-total // size)
        return cls(max(1, min(request.args.get("page", 1, type=int), last)), total, size)

    @property
    def start(self) -> int:
        return (self.number - 1) * self.size

    @property
    def end(self) -> int:
        return min(self.start + self.size, self.total)


@dataclass(frozen=True)
class Table:
    """One page of rows, in the order that the address asks for."""

    rows: list[Mapping[str, Any]]
    page: Page
    column: str
    descending: bool

    @classmethod
    def of(cls, rows: Sequence[Mapping[str, Any]], default: str) -> "Table":
        column = request.args.get("sort", default)
        column = column if rows and column in rows[0] else default
        descending = (column in _LOWEST_FIRST) == ("reverse" in request.args)
        ordered = sorted(rows, key=itemgetter(column), reverse=descending)
        page = Page.asked(len(rows))
        return cls(ordered[page.start : page.end], page, column, descending)

    def sorted_by(self, column: str) -> str:
        again = column == self.column and "reverse" not in request.args
        return here(sort=column, reverse=1 if again else None)
