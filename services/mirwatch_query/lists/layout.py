"""Finding a table's header, its rows and its column of names."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from mirwatch.api.base import MAX_LIST
from mirwatch.errors import BadInputError, TooLargeError
from mirwatch.list_files import AmbiguousTableError
from mirwatch.names.mirnas import Resolution
from mirwatch.table_files import Row, Sheet
from mirwatch_query.lists import headings
from mirwatch_query.lists.numbers import is_missing, read_number

Resolver: TypeAlias = Callable[[str], Resolution]

MAX_COLUMNS = 1000
_SAMPLE = 60  # rows from the top, and as many from the rest
_SAMPLE_CELLS = 5000
_FEW_COLUMNS = 5


@dataclass(frozen=True)
class Layout:
    labels: list[str]  # one for each column, no two alike
    rows: dict[int, Row]  # by the number that a spreadsheet shows
    names: list[int]  # the columns that hold names, the likeliest first
    has_header: bool
    titles: int  # rows above the header

    def cells(self, column: int) -> list[str]:
        return [_cell(row, column) for row in self.rows.values()]

    def find(self, given: str, option: str) -> int:
        """The column with this heading or, failing that, this number."""
        for keys in (
            self.labels,
            [label.lower() for label in self.labels],
            [str(number) for number in range(1, len(self.labels) + 1)],
        ):
            for key in {given.strip(), given.strip().lower()}.intersection(keys):
                return keys.index(key)
        raise AmbiguousTableError(f'There is no column "{given[:100]}".', option, self.labels)


def lay_out(sheet: Sheet, resolve: Resolver) -> Layout:
    rows = {number: _trimmed(row) for number, row in enumerate(sheet, 1) if any(row)}
    if not rows:
        raise BadInputError("The list is empty.")
    width = max(map(len, rows.values()))
    if width > (MAX_COLUMNS if len(rows) > 1 else MAX_LIST):
        raise too_long()
    names = _name_columns(list(rows.values()), width, resolve)
    at = _header_number(rows, names[0], resolve) if names else 0
    body = {number: row for number, row in rows.items() if number > at}
    header = _aligned(rows[at], list(body.values()), min(names)) if at else []
    return Layout(_labels(header, width), body, names, bool(at), sum(n < at for n in rows))


def too_long() -> TooLargeError:
    return TooLargeError(f"A list may have {MAX_LIST:,} rows and {MAX_COLUMNS:,} columns at most.")


def _cell(row: Row, column: int) -> str:
    return row[column] if column < len(row) else ""


def _trimmed(row: Row) -> Row:
    return row[: max(column for column, cell in enumerate(row) if cell) + 1]


def _name_columns(rows: list[Row], width: int, resolve: Resolver) -> list[int]:
    """A sample finds the columns, and all rows rank them. An arm counts for a little more."""

    def score(column: int, among: list[Row]) -> int:
        cells = (row[column] for row in among if column < len(row))
        found = (resolve(cell) for cell in cells if cell and read_number(cell) is None)
        return sum(10 + (each.level == "arm") for each in found if each.levels)

    some = min(_SAMPLE, _SAMPLE_CELLS // width + 1)
    sample = rows[:some] + rows[some :: len(rows) // some + 1]
    scores = {column: found for column in range(width) if (found := score(column, sample))}
    if len(scores) <= _FEW_COLUMNS:
        scores = {column: score(column, rows) for column in scores}
    best = max(scores.values(), default=0)
    return sorted((c for c in scores if scores[c] > best / 5), key=lambda column: -scores[column])


def _header_number(rows: dict[int, Row], names: int, resolve: Resolver) -> int:
    """Of the rows above the first name, the one most like a header; 0 if none is."""
    above: dict[int, Row] = {}
    for number, row in rows.items():
        if resolve(_cell(row, names)).levels:
            break
        above[number] = row
    merits = {number: _as_header(row, names) for number, row in above.items()}
    best = max(merits, key=lambda number: (merits[number], number), default=0)
    return best if best and any(merits[best]) else 0


def _as_header(row: Row, names: int) -> tuple[int, bool, bool]:
    filled = [cell for cell in row if cell]
    wordy = not any(is_missing(cell) or read_number(cell) is not None for cell in filled)
    name = _cell(row, names)
    is_heading = headings.is_name if len(filled) > 1 else headings.heads_a_list
    return (
        sum(map(headings.is_statistic, filled)) if len(row) > 1 else 0,
        wordy and len(filled) > 1,
        wordy and is_heading(name) and not any(map(str.isdigit, name.removeprefix("V1"))),
    )


def _aligned(header: Row, body: list[Row], names: int) -> Row:
    """R's write.table gives the column of row names no cell in the header."""
    above = _cell(header, names)
    longer = sum(len(row) == len(header) + 1 for row in body)
    is_usual = 2 * longer > len(body) or (longer and headings.is_statistic(above))
    is_astray = headings.is_name(_cell(header, names - 1)) if names else bool(above)
    return ["", *header] if is_usual and is_astray and not headings.is_name(above) else header


def _labels(header: Sequence[str], width: int) -> list[str]:
    cells = [cell[:100] for cell in header] + [""] * (width - len(header))
    counts = Counter(cells)
    return [
        cell if cell and counts[cell] == 1 else f"{cell} (column {n})" if cell else f"column {n}"
        for n, cell in enumerate(cells, 1)
    ]
