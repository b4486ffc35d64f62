"""Rows as text for spreadsheets."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

DELIMITERS = {"csv": ",", "tsv": "\t"}

_FORMULA_STARTS = ("=", "+", "-", "@")
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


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


def one_line(text: str) -> str:
    """Text with a space for each line end, and for what XML or a terminal cannot take."""
    return _UNSAFE.sub(" ", text)


def delimited(
    rows: Sequence[Mapping[str, Any]], delimiter: str, columns: Sequence[str] = ()
) -> str:
    """The columns are, by default, those of the first row."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    if columns := columns or [name for row in rows[:1] for name in row]:
        writer.writerow(columns)
    writer.writerows([_inert(row.get(name)) for name in columns] for row in rows)
    return text.getvalue()


def _inert(value: object) -> str:
    """A spreadsheet would run text that starts like a formula."""
    text = one_line(plain(value))
    risky = not isinstance(value, int | float) and text.lstrip().startswith(_FORMULA_STARTS)
    return f"'{text}" if risky else text
