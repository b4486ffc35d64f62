"""The rows of a table that a user saved: separated text, or a workbook."""

import csv
import io
import logging
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeAlias

from bs4 import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from mirwatch.errors import BadInputError, TooLargeError

Row: TypeAlias = list[str]
Sheet: TypeAlias = list[Row]

MAX_BYTES = 50 << 20
MAX_UNPACKED_BYTES = 200 << 20  # of a workbook
MAX_CELLS = 5_000_000

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ENCODINGS = ["utf-8", "cp1252", "latin-1"]  # of text with no byte-order mark
_SEPARATORS = "\t;,|"  # of two that fit equally well, the earlier is meant
_SAMPLE_ROWS = 200
_QUOTED = re.compile(r""""[^"\n]*+"|'[^'\n]*+'""")
# A list as it is written in R or Python: hits <- c("miR-21", "miR-155")
_VECTOR = re.compile(
    rf"(?:[\w.]++ *+(?:<-|=) *+)?(?:c\(|\[)(?:\s*+(?:{_QUOTED.pattern})\s*+,?)++\s*+[)\]]"
)

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of an empty file's characters


def read_rows(content: bytes) -> list[Sheet]:
    """Each sheet's rows; a text file is one sheet.

    Cells are text with no space around it, and a whole number has no ".0". Rows may differ in
    length. Empty rows are kept, so a row's position is the one that a spreadsheet shows.
    """
    return list(read_sheets(content).values())


def read_sheets(content: bytes) -> dict[str, Sheet]:
    """Like `read_rows`, by the sheets' names. That of a text file is empty."""
    if len(content) > MAX_BYTES:
        raise TooLargeError(f"The table is larger than {MAX_BYTES >> 20} MB.")
    is_workbook = content.startswith((_ZIP, _OLD_EXCEL))
    try:
        return _within_limit(_workbook(content) if is_workbook else [("", _separated(content))])
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadInputError(f"The file is not a workbook that can be read: {error}.") from None
    except csv.Error as error:
        raise BadInputError(f"The table cannot be read: {error}. Is a quote left open?") from None


def _within_limit(sheets: Iterable[tuple[str, Iterable[Row]]]) -> dict[str, Sheet]:
    kept: dict[str, Sheet] = {}
    cells = 0
    for name, sheet in sheets:
        kept[name] = []
        for row in sheet:
            if (cells := cells + (len(row) or 1)) > MAX_CELLS:
                raise TooLargeError(f"The table has more than {MAX_CELLS:,} cells.")
            kept[name].append([cell.strip() for cell in row])
    return kept


def _workbook(content: bytes) -> Iterator[tuple[str, Iterator[Row]]]:
    if content.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise TooLargeError(f"The workbook unpacks to over {MAX_UNPACKED_BYTES >> 20} MB.")
    with CalamineWorkbook.from_filelike(io.BytesIO(content)) as workbook:
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            last_row, last_column = sheet.end or (0, 0)
            if last_row * last_column > MAX_CELLS:
                raise TooLargeError(f"The table has more than {MAX_CELLS:,} cells.")
            yield name, (list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False))


def _text(value: object) -> str:
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def _separated(content: bytes) -> Iterator[Row]:
    text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    if "\0" in text:
        raise BadInputError("The file is not a table. Save it as CSV, TSV or XLSX.")
    if _VECTOR.fullmatch(text.strip()):
        return ([item[0][1:-1]] for item in _QUOTED.finditer(text))
    # R's write.table separates by spaces, and shows it by quoting its header.
    separators = _SEPARATORS + " " * ('" "' in text[:1000])
    sample = text[: 1 << 16]
    separator = max(separators, key=lambda each: _regularity(_rows(sample, each), _SAMPLE_ROWS))
    quoted = separator != "\t" or _honours_quotes(text)
    return _rows(text, separator, quoted=quoted, strict=True)


def _rows(text: str, separator: str, *, quoted: bool = True, strict: bool = False) -> Iterator[Row]:
    lines = io.StringIO(text, newline="")
    quote = '"' if quoted else None
    return csv.reader(
        lines, delimiter=separator, quotechar=quote, skipinitialspace=True, strict=strict
    )


def _regularity(rows: Iterable[Row], most: int) -> int:
    """How many of the first rows agree on a number of columns above one."""
    return max(Counter(len(row) for row in islice(rows, most) if len(row) > 1).values(), default=0)


def _honours_quotes(text: str) -> bool:
    """Databases dump tabs without quoting, and there a lone quote would swallow the next rows."""
    if '"' not in text:
        return True
    try:
        regular = _regularity(_rows(text, "\t", strict=True), MAX_CELLS)
    except csv.Error:
        return False
    return regular >= _regularity(_rows(text, "\t", quoted=False), MAX_CELLS)
