"""Links between papers and miRNAs that curators made."""

from collections import defaultdict
from collections.abc import Iterable

from sqlalchemy import Connection, delete, func, select

from mirwatch.store import backlog, papers
from mirwatch.store.changes import Cause
from mirwatch.store.database import chunked, upsert
from mirwatch.store.schema import curated_links
from mirwatch.tags import Origin


def replace(connection: Connection, origin: Origin, links: Iterable[tuple[str, int]]) -> None:
    """Make these (miRNA, PMID) pairs all that an origin holds, and retag the papers affected."""
    new = set(links)
    outdated = delete(curated_links).where(curated_links.c.origin == int(origin))
    rows = connection.execute(outdated.returning(curated_links.c.mirna, curated_links.c.pmid))
    old = {(mirna, pmid) for mirna, pmid in rows}
    upsert(connection, curated_links, [{"mirna": m, "pmid": p, "origin": origin} for m, p in new])
    affected = papers.copies(connection, {pmid for _, pmid in old ^ new})
    backlog.add(connection, affected, Cause.RETAG, backlog.Priority.BULK)


def counts(connection: Connection) -> dict[int, int]:
    """How many links each origin holds."""
    by_origin = select(curated_links.c.origin, func.count()).group_by(curated_links.c.origin)
    return dict(connection.execute(by_origin).all())


def of_papers(connection: Connection, pmids: Iterable[int]) -> dict[int, dict[str, Origin]]:
    links: dict[int, dict[str, Origin]] = defaultdict(dict)
    for some in chunked(pmids):
        query = select(curated_links).where(curated_links.c.pmid.in_(some))
        for pmid, mirna, origin in connection.execute(query.order_by(curated_links.c.mirna)):
            links[pmid][mirna] = links[pmid].get(mirna, Origin(0)) | Origin(origin)
    return dict(links)
