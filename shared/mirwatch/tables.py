"""Rows as text for spreadsheets."""

import csv
import io
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def plain(value: object) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case list() if all(isinstance(item, str | int) for item in value):
            return "; ".join(map(str, value))
        case list() | dict():
            return msgspec.json.encode(value).decode()
    return str(value)


def delimited(rows: Sequence[Mapping[str, Any]], delimiter: str) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([list(row) for row in rows[:1]])
    writer.writerows(map(_inert, row.values()) for row in rows)
    return text.getvalue()


def _inert(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = plain(value)
    risky = not isinstance(value, int | float) and text.startswith(_FORMULA_STARTS)
    return f"'{text}" if risky else text
