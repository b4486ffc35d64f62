"""How fresh the served model is, and what is still on its way to it."""

from collections import Counter
from itertools import islice

from sqlalchemy import Connection

from mirwatch.api.routes import Backlog, PubmedStatus, Status, timestamp
from mirwatch.messages import Task
from mirwatch.runtime import Runtime
from mirwatch.store import backlog, changes, following, jobs, manifests, papers
from mirwatch_query.answering import stamp


def status(runtime: Runtime) -> Status:
    served = runtime.archive.current()
    model = served.manifest if served else None
    if model:
        manifests.await_readers(model)
    with runtime.db.read() as connection:
        job_counts = jobs.counts(connection)
        waiting: Backlog = {
            "imports": sum(job_counts.get((Task.IMPORT, s), 0) for s in jobs.OPEN_STATES),
            "tagging": backlog.size(connection),
            "modeling": changes.last_id(connection) - (model.last_change if model else 0),
        }
        by_state: Counter[str] = Counter()
        for (_, state), number in job_counts.items():
            by_state[state] += number
        set_aside = islice(backlog.set_aside(connection).items(), 100)
        return {
            "papers": papers.count(connection),
            "pending": waiting["imports"] + waiting["tagging"] + waiting["modeling"],
            "model": stamp(model) if model else None,
            "backlog": waiting,
            "pubmed": _pubmed(connection),
            "set_aside": [{"pmid": pmid, "error": error} for pmid, error in set_aside],
            "jobs": dict(by_state),
        }


def _pubmed(connection: Connection) -> PubmedStatus:
    state = following.get(connection)
    return {
        "backfill_total": state.backfill_total,
        "backfilling": state.backfilling,
        "backfill_done": state.backfill_done,
        "complete": state.complete,
        "polled_at": timestamp(state.polled_at) if state.polled_at else None,
        "problem": state.problem or None,
    }
