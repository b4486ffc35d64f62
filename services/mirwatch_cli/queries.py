"""A command for each query, derived from its definition."""

from collections.abc import Callable
from typing import Any

import click

from mirwatch.api.base import Answer, Params
from mirwatch.api.catalog import Query, name_of
from mirwatch_cli import output


def command_of(query: Query) -> click.Command:
    def run(format_: str, **values: Any) -> None:
        given = {name: value for name, value in values.items() if value not in (None, ())}
        output.show(ask(query.parse(given)), format_, query.params.columns)

    params: list[click.Parameter] = []
    for name, schema in query.schema["properties"].items():
        params += _main(query, name) if name == query.main else [_option(query, name, schema)]
    command = click.Command(query.name, callback=run, params=params, help=query.summary)
    decorate: Callable[[click.Command], click.Command] = output.format_option(*output.FORMATS)
    return decorate(command)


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


def ask(params: Params[Any]) -> Answer[Any]:
    """Ask the server in MIRWATCH_URL or, without one, the data folder."""
    from mirwatch_cli.target import local, remote

    if client := remote():
        if not (params.heavy or params.as_of):
            return client.ask(params)
        job = client.request("POST", "jobs", {"query": name_of(params), "params": params})
        result: Answer[Any] = client.wait(job["id"])
        return result
    from mirwatch_query.answering import answer

    if not params.as_of:
        return answer(local(), params)
    from mirwatch_modeling.dating import build_next
    from mirwatch_query.dated import Waiting

    # No modeling worker may be running, so this process takes a worker's turns while it waits.
    return answer(local("cli"), params, waiting=Waiting(patient=True, builder=build_next))
