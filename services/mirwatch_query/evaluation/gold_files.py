"""Finding the pairs in a table: HMDD's or miR2Disease's download, or anyone's with a header.

HMDD 3 and 4 name their columns. HMDD 2 (number, miRNA, disease, PMID, description) and
miR2Disease's AllEntries.txt (miRNA, disease, expression, method, year, title) do not.
"""

import re
import unicodedata
from typing import NamedTuple

from mirwatch.errors import BadInputError
from mirwatch.table_files import Row, Sheet, read_rows

LONGEST_CELL = 300  # no name is longer, but a piece of a broken line may be
_MOST_PIECES = 6  # of a broken row
_TOP_ROWS = 50  # where the header is looked for, or the columns' contents are judged

_HEADERS = {
    "mirna": re.compile(r"(mir|mirna|microrna)s?(name|id)?"),
    "disease": re.compile(r"diseases?(name)?"),
    "mesh_id": re.compile(r"mesh(id)?"),
    "pmid": re.compile(r"(pmid|pubmed|pubmedid)s?"),
    "year": re.compile(r"years?"),
}
_MIRNA = re.compile(r"(?i)([a-z]{3,4}-)?(mir|mirna|microrna|let)-?\d.{0,30}")
_MESH_ID = re.compile(r"(?i)(mesh:)?D\d{6,9}")
_PMID = re.compile(r"[1-9][0-9]{4,8}")
_YEAR = re.compile(r"(19|20)[0-9]{2}")
_THOUSANDS = re.compile(r"(?<=\d)[,. '](?=\d{3}(?![\deE]))")
_NUMBER = re.compile(r"\d\.\d+[eE]\+?\d+|\d+")


class Entry(NamedTuple):
    """A row as its curators wrote it. A PMID or a year that is not given is 0."""

    mirna: str
    disease: str  # its MeSH id, if the row has one
    pmid: int = 0
    year: int = 0


def read(content: bytes) -> list[Entry]:
    """Every row of the first sheet that has pairs, usable or not."""
    for sheet in read_rows(content):
        rows = [row for row in sheet if any(row)]
        if entries := _under_header(rows) or _without_header(rows):
            return entries
    raise BadInputError(
        "The file has no miRNA-disease pairs. It needs a column headed `mirna` and one headed "
        "`disease` or `mesh_id`, and may have `pmid` and `year`."
    )


def _under_header(rows: Sheet) -> list[Entry]:
    for number, row in enumerate(rows[:_TOP_ROWS]):
        labels = [re.sub(r"[\W_]", "", cell.lower()) for cell in row]
        columns = {
            name: column
            for column, label in reversed(list(enumerate(labels)))
            for name, pattern in _HEADERS.items()
            if pattern.fullmatch(label)
        }
        if "mirna" in columns and columns.keys() & {"disease", "mesh_id"}:
            body = [each for each in rows[number + 1 :] if each != row]
            # R leaves the column of row names without a header.
            shift = all(len(each) == len(row) + 1 for each in body)
            return _entries([each[shift:] for each in body], columns)
    return []


def _without_header(rows: Sheet) -> list[Entry]:
    top = rows[:_TOP_ROWS]
    mirna = _column_of(top, _MIRNA, 0)
    if mirna is None or _column_of(top, re.compile(r".*[A-Za-z].*"), mirna + 1) != mirna + 1:
        return []
    found = {"pmid": _column_of(top, _PMID, mirna), "year": _column_of(top, _YEAR, mirna)}
    columns = {name: column for name, column in found.items() if column is not None}
    return _entries(rows, columns | {"mirna": mirna, "disease": mirna + 1})


def _column_of(rows: Sheet, pattern: re.Pattern[str], first: int) -> int | None:
    """The first column from `first` on in which most cells fit a pattern."""
    for column in range(first, max(map(len, rows), default=0)):
        if sum(bool(pattern.fullmatch(_cell(row, column))) for row in rows) > len(rows) / 2:
            return column
    return None


def _cell(row: Row, column: int | None) -> str:
    return row[column][:LONGEST_CELL] if column is not None and column < len(row) else ""


def _entries(rows: Sheet, columns: dict[str, int]) -> list[Entry]:
    entries, start = [], 0
    while start < len(rows):
        entry, pieces = _mended(rows[start : start + _MOST_PIECES], columns)
        entries.append(entry)
        start += pieces
    return entries


def _mended(rows: Sheet, columns: dict[str, int]) -> tuple[Entry, int]:
    """The first row's entry, and how many rows it takes up.

    Line breaks within a description split a row. The pieces are joined only if that dates it.
    """
    first = _entry(rows[0], columns)
    if _MIRNA.fullmatch(first.mirna) and not _is_dated(first):
        head = rows[0][: 1 + max(column for column, cell in enumerate(rows[0]) if cell)]
        for pieces, row in enumerate(rows[1:], 2):
            if _is_dated(alone := _entry(row, columns)) or _MIRNA.fullmatch(alone.mirna):
                break
            if _is_dated(whole := _entry(head + row[1:], columns)):
                return whole, pieces
    return first, 1


def _is_dated(entry: Entry) -> bool:
    return bool(entry.pmid or entry.year)


def _entry(row: Row, columns: dict[str, int]) -> Entry:
    mirna, disease, mesh_id, pmid, year = (_cell(row, columns.get(name)) for name in _HEADERS)
    return Entry(
        mirna,
        mesh_id if _MESH_ID.fullmatch(mesh_id) else disease,
        _number(pmid, _PMID),
        _number(year, _YEAR),
    )


def _number(cell: str, pattern: re.Pattern[str]) -> int:
    """Of several numbers in a cell, the earliest. A spreadsheet may have formatted it."""
    plain = _THOUSANDS.sub("", unicodedata.normalize("NFKC", cell))
    numbers = (f"{float(each):.0f}" for each in _NUMBER.findall(plain))
    return min((int(each) for each in numbers if pattern.fullmatch(each)), default=0)
