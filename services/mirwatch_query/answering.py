"""The one way in which every interface runs a query."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from mirwatch.api import catalog
from mirwatch.api.base import Answer, ModelStamp, Params
from mirwatch.runtime import Runtime
from mirwatch.store.jobs import Progress
from mirwatch.store.manifests import Manifest
from mirwatch_query import dated, queries
from mirwatch_query.context import Context, Found, ModelRetiredError

R = TypeVar("R")


def answer(
    runtime: Runtime,
    params: Params[R],
    progress: Progress | None = None,
    waiting: dated.Waiting | None = None,
) -> Answer[R]:
    """Answer from the newest model. A job, which takes progress, waits for a dated model."""
    how = waiting or dated.Waiting(patient=progress is not None)

    def attempt() -> Answer[R]:
        context = Context(runtime, runtime.archive.current(), progress or (lambda _: None))
        return ask(context, params, how)

    try:
        return attempt()
    except ModelRetiredError:
        return attempt()


def ask(context: Context, params: Params[R], waiting: dated.Waiting = dated.BRIEFLY) -> Answer[R]:
    """Answer from a context's model, so that several answers can agree with each other."""
    context = replace(context, notes=[])
    if params.as_of:
        context = dated.context_as_of(context, params.as_of, waiting)
    found = _handler(catalog.name_of(params))(context, params)
    result: Answer[R] = Answer(
        model=stamp(context.served.manifest, params.as_of) if context.served else None,
        rows=found.rows[: params.limit or None],
        total=len(found.rows) if found.total is None else found.total,
        notes=context.notes,
    )
    if found.details is not None:
        result["details"] = found.details
    return result


@cache
def _handler(name: str) -> Callable[[Context, Any], Found[Any]]:
    module = import_module(f"{queries.__name__}.{name}")
    handler: Callable[[Context, Any], Found[Any]] = module.answer
    return handler


def stamp(manifest: Manifest, as_of: int | None = None) -> ModelStamp:
    """Years with the same papers share a dated model, so `as_of` is the year that was asked for."""
    facts: ModelStamp = {
        "version": manifest.version,
        "built_at": manifest.built_at,
        "papers": manifest.papers,
        "complete": manifest.complete,
    }
    if year := as_of or manifest.as_of:
        facts["as_of"] = year
    return facts
