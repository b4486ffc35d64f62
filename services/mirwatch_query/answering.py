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
from mirwatch_query import queries
from mirwatch_query.context import Context, Found, ModelRetiredError

R = TypeVar("R")


def answer(runtime: Runtime, params: Params[R], progress: Progress = lambda _: None) -> Answer[R]:
    """Answer from the newest model."""
    try:
        return ask(Context(runtime, runtime.archive.current(), progress), params)
    except ModelRetiredError:
        return ask(Context(runtime, runtime.archive.current(), progress), params)


def ask(context: Context, params: Params[R]) -> Answer[R]:
    """Answer from a context's model, so that several answers can agree with each other."""
    context = replace(context, notes=[])
    found = _handler(catalog.name_of(params))(context, params)
    result: Answer[R] = Answer(
        model=stamp(context.served.manifest) if context.served else None,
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


def stamp(manifest: Manifest) -> ModelStamp:
    return {
        "version": manifest.version,
        "built_at": manifest.built_at,
        "papers": manifest.papers,
        "complete": manifest.complete,
    }
