"""A user's list or table of results as entries: one for each row, none left out."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from typing_extensions import TypedDict

from mirwatch.api.base import MAX_LIST, MAX_TEXT
from mirwatch.api.queries.report import NO_COLUMN, Report, Scale
from mirwatch.errors import BadInputError
from mirwatch.list_files import AmbiguousTableError
from mirwatch.table_files import Sheet, read_rows
from mirwatch_query.context import listing
from mirwatch_query.lists import headings
from mirwatch_query.lists.layout import Layout, Resolver, lay_out, too_long
from mirwatch_query.lists.numbers import is_missing, read_number, read_numbers

_HEADER_LINES = 100
_LONGEST_TYPED = 500_000  # characters
_FILLED_LINE = re.compile(r"\w[^\r\n]*")
_SIGNS = {"up": 1, "down": -1}
_DIRECTION = re.compile(r"(?i)\((up|down)(?:[- ]?regulated)?\)$")


class Entry(NamedTuple):
    name: str
    log2_fold: float | None = None  # may be infinite
    adjusted_p: float | None = None
    line: int | None = None


class Columns(TypedDict):
    """Those that were taken, by heading, and `all` that the table has."""

    name: str
    fold: str | None
    scale: Scale | None
    p: str | None
    all: list[str]


@dataclass(frozen=True)
class Listed:
    entries: list[Entry]
    columns: Columns | None = None  # a plain list has none
    notes: list[str] = field(default_factory=list)


def read_list(params: Report, resolve: Resolver) -> Listed:
    if not params.table:
        return Listed(list(map(_listed, params.mirna)))
    layout = lay_out(_sheet(params.table, resolve), resolve)
    notes = [f"Rows above the header, taken as a title: {layout.titles}."] if layout.titles else []
    if names := _loose_names(layout, params, resolve):
        notes += [f"“{layout.labels[0]}” was taken as the list's heading."] * layout.has_header
        listed = Listed([_listed(name[:MAX_TEXT]) for name in names], notes=notes)
    else:
        listed = _read_table(layout, params, resolve, notes)
    if len(listed.entries) > MAX_LIST:
        raise too_long()
    return listed


def _listed(name: str) -> Entry:
    """A name may give its direction, as in "miR-21 (up)": a change of no stated size."""
    if found := _DIRECTION.search(name):
        return Entry(name[: found.start()].rstrip(), math.inf * _SIGNS[found[1].casefold()])
    return Entry(name)


def _sheet(text: str, resolve: Resolver) -> Sheet:
    if next(islice(_FILLED_LINE.finditer(text), MAX_LIST + _HEADER_LINES, None), None):
        raise too_long()
    [sheet] = read_rows(text.encode(errors="replace"))
    return _split_at_spaces(sheet, resolve) if len(text) <= _LONGEST_TYPED else sheet


def _split_at_spaces(sheet: Sheet, resolve: Resolver) -> Sheet:
    """Typed text has several names on a line, or columns that are lined up with spaces."""
    if any(read_number(cell) is not None for row in sheet for cell in row):
        return sheet

    def parts(cell: str) -> list[str]:
        words = [word for word in re.split(r"[\s;,]+", cell, maxsplit=MAX_LIST) if word]
        names = sum(bool(resolve(word).levels) for word in words) if len(words) > 1 else 0
        is_row = any(re.search(r"\d\.\d", word) and read_number(word) for word in words[1:])
        is_header = len(words) > 1 and sum(map(headings.is_statistic, words)) > 1
        return words if names > 1 or (names and is_row) or is_header else [cell]

    return [[part for cell in row for part in parts(cell)] for row in sheet]


def _loose_names(layout: Layout, params: Report, resolve: Resolver) -> list[str]:
    """Every cell, if the text is names and nothing else, however they are spread over lines."""
    cells = [cell for row in layout.rows.values() for cell in row if cell]
    if len(layout.labels) == 1:
        return cells
    if layout.has_header or params.name_column or any(map(headings.is_statistic, cells[:100])):
        return []
    if len(layout.rows) == 1 or _rivals(layout, resolve) or not layout.names:
        return [] if any(read_number(cell) is not None for cell in cells) else cells
    widths = {len(row) for row in layout.rows.values()}
    return cells if len(widths) > 1 and all(read_number(cell) is None for cell in cells) else []


def _rivals(layout: Layout, resolve: Resolver) -> list[int]:
    """The columns of names that are other lists, and not the first one spelled another way."""

    def families(column: int) -> list[str | None]:
        found = (resolve(cell).levels for cell in layout.cells(column)[:50])
        return [levels and levels.family for levels in found]

    def differs(column: int) -> bool:
        both = zip(families(layout.names[0]), families(column), strict=True)
        same = [first == other for first, other in both if first and other]
        return 2 * sum(same) <= len(same)

    return list(filter(differs, layout.names[1:20]))


def _read_table(layout: Layout, params: Report, resolve: Resolver, notes: list[str]) -> Listed:
    name, labels = _name_column(layout, params, resolve), layout.labels
    fold = _column(layout, params.fold_column, "fold_column", _fold_columns(labels))
    adjusted = [column for column, label in enumerate(labels) if headings.is_adjusted_p(label)]
    p = _column(layout, params.p_column, "p_column", adjusted)
    absent: Sequence[float | None] = [None] * len(layout.rows)
    folds, scale = absent, None
    if fold is not None:
        values = _numbers(layout, fold, notes)
        scale = params.scale or _scale(labels[fold], values)
        folds = _signed([_log2(value, scale) for value in values], layout, notes)
    p_values = absent if p is None else _p_values(layout, p, notes)
    # An empty name is made up from another column that spells the same miRNAs.
    spellings = zip(*map(layout.cells, [name] if params.name_column else layout.names), strict=True)
    names = (next(filter(None, cells), "")[:MAX_TEXT] for cells in spellings)
    fold_label, p_label = (None if column is None else labels[column] for column in (fold, p))
    columns = Columns(name=labels[name], fold=fold_label, scale=scale, p=p_label, all=labels)
    return Listed(list(map(Entry, names, folds, p_values, layout.rows)), columns, notes)


def _name_column(layout: Layout, params: Report, resolve: Resolver) -> int:
    if params.name_column:
        return layout.find(params.name_column, "name_column")
    if not layout.names:
        raise BadInputError("No column of the table holds miRNA names or accessions.")
    if rivals := _rivals(layout, resolve):
        choices = [layout.labels[column] for column in sorted([layout.names[0], *rivals])]
        raise AmbiguousTableError("Several columns hold different miRNAs.", "name_column", choices)
    return layout.names[0]


def _fold_columns(labels: list[str]) -> list[int]:
    """A table that gives a fold change both ways has one comparison, not two."""
    scales = list(map(headings.fold_scale, labels))
    logs = [column for column, scale in enumerate(scales) if scale == "log2"]
    return logs or [column for column, scale in enumerate(scales) if scale]


def _column(layout: Layout, given: str | None, option: str, likely: list[int]) -> int | None:
    if given:
        return None if given == NO_COLUMN else layout.find(given, option)
    if len(likely) > 1:
        kind = "adjusted p-values" if option == "p_column" else "fold changes"
        cause = f"Several columns hold {kind}, as when comparisons stand side by side."
        raise AmbiguousTableError(cause, option, [layout.labels[column] for column in likely])
    return likely[0] if likely else None


def _numbers(layout: Layout, column: int, notes: list[str]) -> list[float | None]:
    cells, label = layout.cells(column), layout.labels[column]
    values = read_numbers(cells)
    unread = [
        f'row {number} ("{cell[:30]}")'
        for number, cell, value in zip(layout.rows, cells, values, strict=True)
        if value is None and not is_missing(cell)
    ]
    if unread and all(value is None for value in values):
        raise BadInputError(f'The column "{label}" holds no numbers: see {unread[0]}.')
    if unread:
        notes.append(f'Not a number in "{label}", so taken as missing: {listing(unread, 5)}.')
    return values


def _p_values(layout: Layout, column: int, notes: list[str]) -> list[float | None]:
    values = _numbers(layout, column, notes)
    for number, value in zip(layout.rows, values, strict=True):
        if value is not None and not 0 <= value <= 1:
            label = layout.labels[column]
            raise BadInputError(f'Row {number} has {value:g} in "{label}", which is no p-value.')
    return values


def _scale(label: str, values: list[float | None]) -> Scale:
    """A linear fold change is a ratio, or is signed and never between -1 and 1."""
    scale = headings.fold_scale(label)
    if scale in {"log2", "log10"}:
        return scale
    numbers = [value for value in values if value is not None]
    fits = all(value >= 0 for value in numbers) or all(abs(value) >= 1 for value in numbers)
    if scale and fits:
        return scale
    if not (scale or fits):
        return "log2"
    cause = f'The heading and the values of "{label}" leave open whether they are logarithms.'
    raise AmbiguousTableError(cause, "scale", ["log2", "log10", "linear"])


def _log2(value: float | None, scale: Scale) -> float | None:
    if value is None or scale == "log2":
        return value
    if scale == "log10":
        return value * math.log2(10)
    return math.copysign(1, value) * math.log2(abs(value)) if value else -math.inf


def _signed(folds: list[float | None], layout: Layout, notes: list[str]) -> list[float | None]:
    """Array software gives the size of a change in one column and "up" or "down" in another."""
    if any(fold is not None and fold < 0 for fold in folds):
        return folds
    for column, label in enumerate(layout.labels):
        words = [re.sub(r"\W?regulated$", "", cell.lower()) for cell in layout.cells(column)]
        if "down" in words and _SIGNS.keys() >= set(filter(None, words)):
            notes.append(f'The fold changes have no sign, so it was taken from "{label}".')
            return [x and x * _SIGNS.get(word, 1) for x, word in zip(folds, words, strict=True)]
    return folds
