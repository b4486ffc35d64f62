"""Answers as files, for `--output` and for the formats that are not for a terminal."""

import sys
from pathlib import Path
from typing import Any

import click

from mirwatch.api import catalog, formats
from mirwatch.api.base import Params
from mirwatch.api.catalog import Query
from mirwatch_cli import output


def options(query: Query) -> list[click.Parameter]:
    kinds = formats.of(query.name)
    return [
        click.Option(
            ["--format", "format_"],
            type=click.Choice(list(dict.fromkeys([*output.FORMATS, *kinds]))),
            help="By default, `table`, or what the ending of --output says.",
        ),
        click.Option(
            ["--output", "-o", "path"],
            type=click.Path(dir_okay=False, writable=True, path_type=Path),
            help=f"Save every row, unless --limit is given, as: {', '.join(kinds)}.",
        ),
    ]


def deliver(query: Query, given: dict[str, Any], format_: str | None, path: Path | None) -> None:
    """Print a query's answer, or save it."""
    from mirwatch_cli.queries import ask

    format_ = format_ or (formats.of_path(query.name, path) if path else "table")
    if path is None and format_ in output.FORMATS:
        output.show(ask(query.parse(given)), format_, query.params.columns)
        return
    if path is None and format_ == "xlsx" and sys.stdout.isatty():
        raise click.UsageError("A workbook is not for a terminal: give --output.")
    content = _content(query.parse({"limit": 0} | given), formats.checked(query.name, format_))
    if path is None:
        sys.stdout.buffer.write(content)
    else:
        path.write_bytes(content)
        click.echo(f"Saved {path}.", err=True)


def _content(params: Params[Any], format_: str) -> bytes:
    from mirwatch_cli.queries import ask
    from mirwatch_cli.target import local, remote

    if client := remote():
        return client.download(params, format_)
    from mirwatch_query.exports import export

    answer = ask(params)
    output.print_notes(answer)
    return export(local(), catalog.name_of(params), answer, format_)
