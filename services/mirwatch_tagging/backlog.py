"""Working through the papers that wait to be tagged."""

import structlog

from mirwatch import metrics, watchdog
from mirwatch.runtime import Runtime
from mirwatch.store import backlog, changes, curated, papers, vocab
from mirwatch.store.database import pack
from mirwatch_tagging import editions, tagger
from mirwatch_tagging.species import check_species

PAPER_SECONDS = 60  # past this the tagger is stuck, and the paper counts as having crashed it

log = structlog.get_logger()


def tag_batch(runtime: Runtime) -> bool:
    """Tag the next batch, if there is one. Safe to repeat: tags are replaced, never added to."""
    db, species = runtime.db, runtime.settings.species
    check_species(species)
    vocabularies = vocab.current(db)
    edition = editions.Edition(tagger.VERSION, vocabularies.version, species)
    if not editions.adopt(db, edition):
        return False
    with db.read() as connection:
        waiting = backlog.has_claimable(connection)
    if not (claim := backlog.claim(db) if waiting else None):
        return False
    structlog.contextvars.bind_contextvars(batch=claim.token)
    with db.read() as connection:
        batch = papers.load(connection, claim.pmids)
        links = curated.of_papers(connection, claim.pmids)

    bodies, failures = {}, {}
    for pmid, paper in batch.items():
        try:
            with watchdog.limit(PAPER_SECONDS, f"tagging PMID {pmid}"):
                tags = tagger.tag_paper(paper, vocabularies, species, links.get(pmid, {}))
            bodies[pmid] = pack(tags)
        except Exception as error:  # one paper must not hold up its batch
            log.exception("paper could not be tagged", pmid=pmid)
            failures[pmid] = repr(error)[:300]

    with db.write() as connection:
        if not editions.confirm(connection, edition):
            return True
        for pmid, failure in failures.items():
            backlog.release(connection, claim, pmid, failure)
        changed = changes.record(connection, bodies, backlog.finish(connection, claim))
    metrics.PAPERS_TAGGED.inc(len(bodies))
    log.info("batch tagged", papers=len(bodies), changed=changed)
    return True
