"""PubMed's search syntax: fields, phrases, wildcards, ranges, and operators from left to right."""

import calendar
import operator
import re
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import date

_TOKEN = re.compile(r'[()]|(?:"[^"]*"|[^\s()\[])+(?:\[[^\]]*\])?')
_OPERATORS = {"AND": operator.and_, "OR": operator.or_, "NOT": operator.sub}
_FILTERS = {"hasretractionin": "RetractionIn", "hasexpressionofconcernin": "ExpressionOfConcernIn"}
_DATES = {"crdt", "edat", "mhda", "lr"}
_ALIASES = {"title/abstract": "tiab", "mesh": "mh", "mesh terms": "mh", "all fields": "", "all": ""}


class QueryError(Exception):
    pass


@dataclass(frozen=True)
class Record:
    """A record's XML, and what searches see of it."""

    xml: bytes
    words: Mapping[str, str]  # by field, as `words` gives them
    days: Mapping[str, date]  # by field
    links: frozenset[str]


def words(text: str) -> str:
    return f" {' '.join(re.findall('[a-z0-9]+', text.lower()))} "


@dataclass
class Search:
    """One search. A term in an unknown field, or one of `unknown`, is dropped and noted."""

    records: Mapping[int, Record]
    unknown: set[str]
    cache: dict[str, set[int]]  # each term's hits, valid until a record changes
    dropped: list[str] = field(default_factory=list)

    def run(self, term: str) -> list[int]:
        tokens = deque(_TOKEN.findall(term))
        if not tokens:
            raise QueryError("Empty term and query_key - nothing todo")
        if tokens.count("(") != tokens.count(")"):
            raise QueryError("Invalid query syntax: unbalanced parentheses")
        return sorted(self._expression(tokens) or (), reverse=True)

    def _expression(self, tokens: deque[str]) -> set[int] | None:
        found, joiner = None, "AND"
        while tokens and (token := tokens.popleft()) != ")":
            if token in _OPERATORS:
                joiner = token
                continue
            hits = self._expression(tokens) if token == "(" else self._atom(token)
            if hits is not None:
                found = hits if found is None else _OPERATORS[joiner](found, hits)
            joiner = "AND"
        return found

    def _atom(self, token: str) -> set[int] | None:
        text, _, name = token.removesuffix("]").partition("[")
        text, name = text.replace('"', "").lower(), _ALIASES.get(name.lower(), name.lower())
        matches = None if text in self.unknown else _test(text, name)
        if matches is None:
            self.dropped.append(text)
            return None
        if token not in self.cache:
            self.cache[token] = {p for p, record in self.records.items() if matches(p, record)}
        return self.cache[token]


def _test(text: str, name: str) -> Callable[[int, Record], bool] | None:
    low, high = text.split(":")[0], text.split(":")[-1]
    if text in _FILTERS:
        return lambda _, record: _FILTERS[text] in record.links
    if name in _DATES:
        first, last = _period(low)[0], _period(high)[1]
        return lambda _, record: first <= record.days[name] <= last
    if name in {"uid", "pmid"} and low.isdecimal() and high.isdecimal():
        pmids = range(int(low), int(high) + 1)
        return lambda pmid, _: pmid in pmids
    if name in {"", "tiab", "mh"}:
        phrase, fields = _phrase(text), [name] if name else ["tiab", "mh"]
        return lambda _, record: any(phrase in record.words[each] for each in fields)
    return None


def _phrase(text: str) -> str:
    if not text.endswith("*"):
        return words(text)
    if len(text) <= 4:
        raise QueryError(f"Invalid query:\na wildcard needs 4 or more characters before it: {text}")
    return words(text).rstrip()


def _period(text: str) -> tuple[date, date]:
    """The first and last day of `2026`, `2026/01` or `2026/01/07`."""
    try:
        year, *rest = map(int, text.split("/"))
        month = rest[0] if rest else 12
        last = date(year, month, rest[1] if rest[1:] else calendar.monthrange(year, month)[1])
        return date(year, *[*rest, 1, 1][:2]), last
    except ValueError:
        raise QueryError(f"Invalid query: {text} is not a date") from None
