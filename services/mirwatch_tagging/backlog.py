"""Working through the papers that wait to be tagged."""

import structlog

from mirwatch import metrics, watchdog
from mirwatch.runtime import Runtime
from mirwatch.store import backlog, changes, curated, papers, vocab
from mirwatch.store.database import pack
from mirwatch_tagging import editions, tagger
from mirwatch_tagging.species import check_species

BATCH_SECONDS = 60  # past this the tagger is stuck, and the batch counts as having crashed it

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

    try:
        with watchdog.limit(BATCH_SECONDS, f"tagging the batch of PMID {claim.pmids[0]}"):
            tagged = tagger.tag_papers(list(batch.values()), vocabularies, species, links)
            bodies = {tags.pmid: pack(tags) for tags in tagged}
    except Exception as error:  # it comes back in ever smaller batches, until one paper fails alone
        log.exception("batch could not be tagged", papers=len(batch), first=claim.pmids[0])
        with db.write() as connection:
            backlog.release(connection, claim, repr(error)[:300])
        return True

    with db.write() as connection:
        if not editions.confirm(connection, edition):
            return True
        changed = changes.record(connection, bodies, backlog.finish(connection, claim))
    metrics.PAPERS_TAGGED.inc(len(bodies))
    log.info("batch tagged", papers=len(bodies), changed=changed)
    return True
