import re
import sys
from pathlib import Path
from typing import Any

import click

from mirwatch.api import catalog
from mirwatch.errors import BadInputError, MirwatchError
from mirwatch_cli.queries import command_of, deliver

_ENDINGS = {".csv", ".tsv", ".txt", ".tab", ".xlsx", ".xls", ".ods"}
_HELP = """Set a list of miRNAs, or a table of results, against the literature.

Give names, or one file (CSV, TSV or XLSX; - for standard input) as DESeq2, edgeR, limma or Excel
saved it."""

_query = catalog.find("report")


def _run(format_: str | None, path: Path | None, sheet: str | None, **values: Any) -> None:
    if not (names := values["mirna"]):
        raise click.UsageError("Give miRNA names, or a file.")
    if any(map(_is_file, names)):
        if len(names) > 1:
            raise click.UsageError("Give names or one file, and not both.")
        if path and path.exists() and names[0] != "-" and path.samefile(names[0]):
            raise click.UsageError("--output would overwrite the table.")
        values |= {"mirna": (), "table": _read(names[0], sheet)}
    deliver(_query, values, format_, path)


def _run_naming_options(**values: Any) -> None:
    """A question about the table names a parameter, which here is spelled as an option."""
    try:
        _run(**values)
    except MirwatchError as error:
        message = re.sub(r"`(\w+)`", lambda name: f"--{name[1].replace('_', '-')}", str(error))
        raise BadInputError(message) if error.code == "ambiguous_table" else error from None


def _is_file(argument: str) -> bool:
    """A mistyped file must not pass as a name that is not understood."""
    path = Path(argument[:250])
    return argument == "-" or path.suffix.lower() in _ENDINGS or path.is_file() or path.is_fifo()


def _read(argument: str, sheet: str | None) -> str:
    from mirwatch.list_files import table_text
    from mirwatch.table_files import MAX_BYTES

    if argument == "-":
        return table_text(sys.stdin.buffer.read(MAX_BYTES + 1), sheet)
    if not Path(argument).exists():
        raise BadInputError(f"There is no file {argument}.")
    with Path(argument).open("rb") as file:
        return table_text(file.read(MAX_BYTES + 1), sheet)


command = click.Command(
    "report",
    callback=_run_naming_options,
    params=[
        *(each for each in command_of(_query).params if each.name != "table"),
        click.Option(["--sheet"], help="The workbook's sheet, if several hold miRNAs."),
    ],
    help=_HELP,
)
