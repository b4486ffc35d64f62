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

    params = [_parameter(query, name, each) for name, each in query.schema["properties"].items()]
    command = click.Command(query.name, callback=run, params=params, help=query.summary)
    decorate: Callable[[click.Command], click.Command] = output.format_option(*output.FORMATS)
    return decorate(command)


def _parameter(query: Query, name: str, schema: dict[str, Any]) -> click.Parameter:
    """Values stay text here: the query's own definition converts and checks them."""
    is_list = name in query.lists
    if name == query.main:
        required = name in query.schema.get("required", ())
        return click.Argument([name], nargs=-1 if is_list else 1, required=required)
    flag, kind = f"--{name.replace('_', '-')}", schema.get("anyOf", [schema])[0]
    default = schema.get("default")
    meaning = schema.get("description", "") + (f"  [default: {default}]" if default else "")
    if kind.get("type") == "boolean":
        return click.Option([f"{flag}/--no-{flag[2:]}"], default=None, help=meaning)
    choices = click.Choice(kind["enum"], case_sensitive=False) if "enum" in kind else None
    return click.Option([flag], type=choices, multiple=is_list, help=meaning)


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
