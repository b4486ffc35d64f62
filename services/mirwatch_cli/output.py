"""Printing results. Rows go to standard output, and notes to standard error."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import click
import msgspec

from mirwatch import tables

if TYPE_CHECKING:
    from mirwatch.api.base import Answer

F = TypeVar("F", bound=Callable[..., Any] | click.Command)

FORMATS = ("table", "json", "csv", "tsv")


def format_option(*formats: str) -> Callable[[F], F]:
    choice = click.Choice(formats or ("table", "json"))
    return click.option("--format", "format_", type=choice, default="table", show_default=True)


def show(answer: "Answer[Any]", format_: str, columns: Sequence[str] = ()) -> None:
    if format_ == "json":
        print_json(answer)
        return
    print_rows(answer["rows"], format_, columns)
    print_notes(answer)


def print_notes(answer: "Answer[Any]") -> None:
    rows = answer["rows"]
    for note in answer["notes"]:
        click.echo(_cell(note), err=True)
    if len(rows) < answer["total"]:
        click.echo(f"The first {len(rows)} of {answer['total']:,}; --limit 0 gives all.", err=True)


def print_rows(
    rows: Sequence[Mapping[str, Any]], format_: str, columns: Sequence[str] = ()
) -> None:
    """Only a table for the terminal is narrowed to `columns`."""
    if format_ == "json":
        print_json(rows)
    elif format_ == "table":
        print_table(rows, columns)
    else:
        sys.stdout.write(tables.delimited(rows, tables.DELIMITERS[format_]))


def print_json(value: object) -> None:
    click.echo(as_json(value))


def as_json(value: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(value))


def print_table(rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not rows:
        click.echo("Nothing found.", err=True)
        return
    table = Table(box=None, pad_edge=False)
    names = columns or list(rows[0])
    for name in names:
        is_number = any(isinstance(row[name], int | float) for row in rows)
        table.add_column(name, justify="right" if is_number else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(_cell(row[name])) for name in names))
    Console(width=None if sys.stdout.isatty() else 10_000).print(table)


def _cell(value: object) -> str:
    """Control characters in a paper must not reach the terminal."""
    text = f"{value:.3g}" if isinstance(value, float) else tables.plain(value)
    return "".join(character if character.isprintable() else " " for character in text)


def import_summary(counts: Mapping[str, Any]) -> str:
    totals = (
        f"Read {counts['read']:,} records: {counts['stored']:,} stored, "
        f"{counts['skipped']:,} not about miRNAs, {counts['rejected']:,} rejected. "
        f"{counts['deleted']:,} deleted."
    )
    return "\n".join(map(_cell, [totals, *counts["reasons"], *counts["notes"]]))
