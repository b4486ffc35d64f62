"""XLSX workbooks, in which text is always text."""

import io
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from mirwatch import tables
from mirwatch.api.base import Answer
from mirwatch.errors import TooLargeError

MAX_ROWS = 1_048_575  # Excel's limit, less the header
WIDEST = 80  # characters


class Sheet(NamedTuple):
    name: str
    columns: Sequence[str]
    rows: Sequence[Mapping[str, Any]]


def about(answer: Answer[Any], facts: Mapping[str, Any] | None = None, *, demo: bool) -> Sheet:
    """The model's stamp, further facts, and the answer's notes."""
    stamp = {f"model {key}": value for key, value in (answer["model"] or {}).items()}
    notes = answer["notes"] + ["This is a demonstration: the papers are invented."] * demo
    pairs = [*stamp.items(), *(facts or {}).items(), *(("note", note) for note in notes)]
    return Sheet("About", ("item", "value"), [{"item": k, "value": v} for k, v in pairs])


def write(sheets: Iterable[Sheet]) -> bytes:
    from xlsxwriter import Workbook

    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as workbook:  # a private list touches no disk
        bold = workbook.add_format({"bold": True})
        for sheet in sheets:
            _fill(workbook.add_worksheet(sheet.name), sheet, bold)
    return content.getvalue()


def _fill(worksheet: Any, sheet: Sheet, heading: object) -> None:
    if len(sheet.rows) > MAX_ROWS:
        raise TooLargeError(f"A sheet holds {MAX_ROWS:,} rows at most. Give `limit`, or take CSV.")
    for column, name in enumerate(sheet.columns):
        longest = max((len(_shown(row.get(name))) for row in sheet.rows[:100]), default=0)
        worksheet.set_column(column, column, min(max(longest, len(name) + 3) + 1, WIDEST))
        worksheet.write_string(0, column, name, heading)
    for number, row in enumerate(sheet.rows, 1):
        for column, name in enumerate(sheet.columns):
            _write(worksheet, number, column, row.get(name))
    worksheet.freeze_panes(1, 0)
    worksheet.autofilter(0, 0, len(sheet.rows), len(sheet.columns) - 1)


def _shown(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else tables.plain(value)


def _write(worksheet: Any, row: int, column: int, value: object) -> None:
    if isinstance(value, bool):
        worksheet.write_boolean(row, column, value)
    elif isinstance(value, int | float):
        worksheet.write_number(row, column, value)
    elif text := tables.one_line(tables.plain(value)):
        # XlsxWriter copies a string of the form <r>...</r> into the file as markup.
        worksheet.write_string(row, column, f" {text}" if text.startswith("<r>") else text)
