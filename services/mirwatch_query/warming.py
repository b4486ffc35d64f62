"""Working out what a model's queries have in common, before a user asks."""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count
from typing import Any, TypeAlias, get_args

import structlog

from mirwatch import heap
from mirwatch.api import catalog
from mirwatch.api.base import StrengthName
from mirwatch.errors import MirwatchError
from mirwatch.runtime import Runtime
from mirwatch.snapshot.model import Model
from mirwatch_query import answering
from mirwatch_query.context import Context

Question: TypeAlias = tuple[str, dict[str, Any]]

PAUSE_SECONDS = 0.5  # between looks for a new model
LOOKS_PER_TRIM = 6  # memory that is given back costs the next requests some page faults
SETTLED_SECONDS = 10  # a model that is replaced sooner is not worth the costly questions
LONGEST_DAYS = 1826  # of the periods that the page of news offers

log = structlog.get_logger()


def keep_warm(runtime: Runtime) -> None:
    """Never returns."""
    for look in count():
        try:
            if model := runtime.archive.current():
                _tend(runtime, model)
        except Exception as error:  # requests meet the same trouble, and report it
            log.debug("not warmed", cause=repr(error))
        model = None  # a replaced model must be free to go
        if look % LOOKS_PER_TRIM == 0:
            heap.give_back()
        time.sleep(PAUSE_SECONDS)


def _tend(runtime: Runtime, model: Model) -> None:
    is_settled = time.time() - model.manifest.published_at >= SETTLED_SECONDS
    for questions in (common, costly) if is_settled else (common,):
        if questions not in model.memos:
            model.memos[questions] = True
            _ask(runtime, model, questions(model))


def warm(runtime: Runtime) -> None:
    """All at once, what `keep_warm` does in time."""
    if model := runtime.archive.current():
        _ask(runtime, model, [*common(model), *costly(model)])


def _ask(runtime: Runtime, model: Model, questions: Iterable[Question]) -> None:
    for name, params in questions:
        if runtime.archive.current() is model:
            with suppress(MirwatchError):  # a small model may lack the name
                answering.ask(Context(runtime, model), catalog.find(name).parse(params))


def common(model: Model) -> Iterator[Question]:
    """Those behind the pages of a search, a miRNA and a disease."""
    yield from (("search", {"q": text}) for text in ("gout", "urate crystals"))
    for mirna in model.lsi.mirnas.all[:1]:
        yield from ((name, {"mirna": mirna}) for name in ("similar", "associations", "terms"))


def costly(_: Model) -> Iterator[Question]:
    yield "candidates", {"disease": "gout"}
    yield "clusters", {"terms": 0}
    yield from (("associations", {"strength": x, "limit": 1}) for x in get_args(StrengthName))
    yield "associations", {"source": "mesh", "limit": 1}
    yield "news", {"kind": "first_link", "days": LONGEST_DAYS}
    yield "rising", {"days": LONGEST_DAYS}
