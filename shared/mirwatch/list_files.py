"""From a user's file of results to the text that the query `report` takes as its `table`."""

import csv
import io
import re
from collections.abc import Sequence

from mirwatch.errors import BadInputError
from mirwatch.table_files import Sheet, read_sheets

_LIKE_A_NAME = re.compile(r"(?i)\S{0,12}(?:(?:mir|let)\D{0,5}\d|MI(?:MAT)?\d{7}|ENSG\d)\S*")


class AmbiguousTableError(BadInputError):
    """The table can be read in several ways, and `option` settles which."""

    code = "ambiguous_table"

    def __init__(self, cause: str, option: str, choices: Sequence[str]) -> None:
        self.cause, self.option, self.choices = cause, option, list(choices)
        shown = ", ".join(f'"{choice}"' for choice in self.choices[:20])
        super().__init__(f"{cause} Give `{option}` as one of: {shown}.")


def table_text(content: bytes, sheet: str | None = None) -> str:
    """The file's table, or the workbook's only sheet of miRNAs, with tabs between its cells."""
    rows = _chosen(read_sheets(content), sheet)
    text = io.StringIO()
    # A cell's own tabs and line ends go, so that no reader has to guess at the quoting.
    cells = ([" ".join(cell.split()) for cell in row] for row in rows)
    csv.writer(text, delimiter="\t", lineterminator="\t\n").writerows(cells)
    return text.getvalue()


def _chosen(sheets: dict[str, Sheet], name: str | None) -> Sheet:
    filled = [each for each, rows in sheets.items() if any(map(any, rows))]
    if not filled:
        raise BadInputError("The file is empty.")
    if name and filled != [""]:
        if name not in filled:
            raise AmbiguousTableError(f'No sheet "{name[:100]}" has any rows.', "sheet", filled)
        return sheets[name]
    likely = [each for each in filled if _has_names(sheets[each])] or filled
    if len(likely) > 1:
        raise AmbiguousTableError("Several sheets could hold the list.", "sheet", likely)
    return sheets[likely[0]]


def _has_names(rows: Sheet) -> bool:
    return any(len(cell) < 100 and _LIKE_A_NAME.fullmatch(cell) for row in rows for cell in row)
