"""What a query works with: one model from start to end, and notes for the user."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

import numpy as np

from mirwatch.errors import UnavailableError
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.runtime import Runtime
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model
from mirwatch.store import changes, vocab
from mirwatch.store.jobs import Progress
from mirwatch.tags import Tags

R = TypeVar("R")


class NoModelError(UnavailableError):
    code = "no_model"


class ModelRetiredError(UnavailableError):
    """The query outlasted its model, whose tags are pruned."""


@dataclass
class Context:
    runtime: Runtime
    served: Model | None
    progress: Progress = lambda share: None
    notes: list[str] = field(default_factory=list)

    @property
    def model(self) -> Model:
        if self.served is None:
            raise NoModelError(
                "There is no model yet. Load papers with `mirwatch import FILE` or `mirwatch up`."
            )
        return self.served

    @cached_property
    def vocabularies(self) -> Vocabularies:
        """As of the model's first query: each change of vocabulary leads to a new model."""
        if self.served is None:
            return vocab.current(self.runtime.db)
        if Vocabularies not in self.served.memos:
            self.served.memos[Vocabularies] = vocab.current(self.runtime.db)
        vocabularies: Vocabularies = self.served.memos[Vocabularies]
        return vocabularies

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def tags(self, papers: Iterable[int]) -> dict[int, Tags]:
        """The tagged texts of some rows of the corpus, as they were when the model was built."""
        rows = list(set(papers))
        ids = self.model.corpus.papers.tags_id[rows].tolist()
        with self.runtime.db.read() as connection:
            found = changes.load_tags(connection, ids)
        if len(found) < len(ids):
            raise ModelRetiredError("The model changed during the query. Ask again.")
        return {row: found[tags_id] for row, tags_id in zip(rows, ids, strict=True)}


@dataclass(frozen=True)
class Found(Generic[R]):
    """A query's rows, best first. Any beyond the limit are cut off afterwards."""

    rows: list[R]
    total: int | None = None  # give it when the rows are already cut
    details: dict[str, Any] | None = None


def best_first(scores: Array, limit: int) -> Array:
    """The positions of the highest scores, or of all if `limit` is 0. Ties keep their order."""
    if not 0 < limit < len(scores):
        return np.argsort(-scores, kind="stable")
    (contenders,) = (scores >= np.partition(scores, -limit)[-limit]).nonzero()
    best: Array = contenders[(-scores[contenders]).argsort(kind="stable")[:limit]]
    return best


def listing(items: Sequence[str], most: int = 10) -> str:
    """Items for a note, which must stay short however many there are."""
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
