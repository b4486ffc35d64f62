"""A command for each query, derived from its definition."""

import sys
from pathlib import Path
from typing import Any

import click

from mirwatch.api import formats
from mirwatch.api.base import Answer, Params
from mirwatch.api.catalog import Query, name_of
from mirwatch_cli import output


def command_of(query: Query) -> click.Command:
    def run(format_: str | None, path: Path | None, **values: Any) -> None:
        deliver(query, values, format_, path)

    params: list[click.Parameter] = []
    for name, schema in query.schema["properties"].items():
        params += _main(query, name) if name == query.main else [_option(query, name, schema)]
    params += _output_options(query)
    return click.Command(query.name, callback=run, params=params, help=query.summary)


def _main(query: Query, name: str) -> list[click.Parameter]:
    """It is given by position, where a text needs no quotes, or by name like any other."""
    is_list = name in query.lists

    def keep(context: click.Context, _: click.Parameter, named: tuple[str, ...]) -> None:
        context.meta[__name__] = named

    def merge(context: click.Context, _: click.Parameter, words: tuple[str, ...]) -> object:
        values = (*(words if is_list or not words else [" ".join(words)]), *context.meta[__name__])
        if is_list:
            return values
        if len(values) > 1:
            raise click.UsageError(f"Give one {name.upper()}, not {len(values)}.")
        return next(iter(values), None)

    shown = name.upper() + "..." * is_list
    metavar = shown if name in query.schema.get("required", ()) else f"[{shown}]"
    unlisted: dict[str, Any] = {"hidden": True, "expose_value": False, "is_eager": True}
    return [
        click.Argument([name], nargs=-1, metavar=metavar, callback=merge),
        click.Option([f"--{name}", "by_name"], multiple=True, callback=keep, **unlisted),
    ]


def _option(query: Query, name: str, schema: dict[str, Any]) -> click.Option:
    """Values stay text here: the query's own definition converts and checks them."""
    flag, kind = f"--{name.replace('_', '-')}", schema.get("anyOf", [schema])[0]
    default = schema.get("default")
    meaning = schema.get("description", "") + (f"  [default: {default}]" if default else "")
    if kind.get("type") == "boolean":
        return click.Option([f"{flag}/--no-{flag[2:]}"], default=None, help=meaning)
    choices = click.Choice(kind["enum"], case_sensitive=False) if "enum" in kind else None
    return click.Option([flag], type=choices, multiple=name in query.lists, help=meaning)


def _output_options(query: Query) -> list[click.Parameter]:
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
            help=f"Save every row, unless --limit is given, as: {', '.join(kinds)}, json.",
        ),
    ]


def deliver(query: Query, values: dict[str, Any], format_: str | None, path: Path | None) -> None:
    """Print a query's answer, or save it."""
    given = {name: value for name, value in values.items() if value not in (None, ())}
    if path and (format_ or path.suffix[1:].lower()) == "json":
        _save(path, output.as_json(ask(query.parse({"limit": 0} | given))))
        return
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
        _save(path, content)


def _save(path: Path, content: bytes) -> None:
    path.write_bytes(content)
    click.echo(f"Saved {path}.", err=True)


def _content(params: Params[Any], format_: str) -> bytes:
    from mirwatch_cli.target import local, remote

    if client := remote():
        return client.download(params, format_)
    from mirwatch_query.exports import export

    answer = ask(params)
    output.print_notes(answer)
    return export(local(), name_of(params), answer, format_)


def ask(params: Params[Any]) -> Answer[Any]:
    """Ask the server in MIRWATCH_URL or, without one, the data folder."""
    from mirwatch_cli.target import local, remote

    if client := remote():
        return client.ask(params)
    from mirwatch_query.answering import answer

    if local().archive.is_lost():
        from mirwatch_cli.catching_up import await_model

        click.echo("The model is damaged or from another release. Rebuilding it.", err=True)
        await_model(local("cli"))
    if not params.as_of:
        return answer(local(), params)
    from mirwatch_modeling.dating import build_next
    from mirwatch_query.dated import Waiting

    # No modeling worker may be running, so this process takes a worker's turns while it waits.
    return answer(local("cli"), params, waiting=Waiting(patient=True, builder=build_next))
