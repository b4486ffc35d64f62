"""Which fetched records are stored."""

from datetime import date, timedelta

from mirwatch.records import Paper
from mirwatch.store import curated, papers
from mirwatch.store.database import Database
from mirwatch.store.papers import Arrival
from mirwatch_ingest.relevance import is_about_mirnas


def keep(db: Database, fetched: list[Paper], arrival: Arrival) -> int:
    """Store the relevant records, and remove those that no longer are. Returns how many changed."""
    others = {paper.pmid: paper for paper in fetched if not is_about_mirnas(paper)}
    with db.read() as connection:
        wanted = set(curated.of_papers(connection, others))
        named = [*others, *(pmid for paper in others.values() for pmid in paper.retracts)]
        stored = {pmid for pmid, copy in papers.copies(connection, named).items() if copy.digest}
    wanted.update(pmid for pmid, paper in others.items() if stored.intersection(paper.retracts))
    unwanted = others.keys() - wanted
    changed = papers.save(db, [paper for paper in fetched if paper.pmid not in unwanted], arrival)
    return changed + sum(_remove(db, others[pmid]) for pmid in unwanted & stored)


def _remove(db: Database, paper: Paper) -> int:
    """As of the day before its revision, so that another on the same day can bring it back."""
    day = date.fromisoformat(paper.revised) if paper.revised else date.today()
    return papers.delete(db, [paper.pmid], (day - timedelta(1)).isoformat())
