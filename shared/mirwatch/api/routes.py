"""The shapes of the routes that are not queries."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, Literal

from typing_extensions import TypedDict

from mirwatch.api.base import ModelStamp


class Problem(TypedDict):
    code: str
    message: str


class Failure(TypedDict):
    error: Problem


@dataclass(frozen=True)
class JobRequest:
    query: str
    params: dict[str, Any] = field(default_factory=dict)


class JobReport(TypedDict):
    id: str
    query: str
    state: Literal["queued", "running", "done", "failed", "cancelled"]
    progress: float  # from 0 to 1
    created_at: str
    expires_at: str | None  # once it has ended
    result: Any
    error: Problem | None


class Backlog(TypedDict):
    imports: int  # files
    tagging: int
    modeling: int


class PubmedStatus(TypedDict):
    backfill_total: int
    backfilling: bool
    backfill_done: int
    complete: bool
    polled_at: str | None
    problem: str | None


class SetAside(TypedDict):
    pmid: int
    error: str


class Status(TypedDict):
    papers: int  # stored, whether counted or not
    pending: int  # 0 once everything stored is in the served model
    model: ModelStamp | None
    backlog: Backlog
    pubmed: PubmedStatus
    set_aside: list[SetAside]  # the first of the papers that tagging gave up on
    jobs: dict[str, int]  # by state


def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")
