"""Merging the links that curators made with those found in the text, as miRLiN does."""

from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from mirwatch.store import curated, papers, vocab
from mirwatch.store.database import Database, chunked
from mirwatch.store.papers import Arrival
from mirwatch.tags import Origin
from mirwatch_ingest.pubmed.client import BATCH, Client
from mirwatch_ingest.vocab import downloads
from mirwatch_ingest.vocab.gene2pubmed import read_gene2pubmed
from mirwatch_ingest.vocab.mirbase import CURATED_FILE, curated_links

Links = Mapping[Origin, set[tuple[str, int]]]  # pairs of a miRNA and a PMID

ORIGINS = {Origin.MIRBASE: "miRBase", Origin.GENE2PUBMED: "gene2pubmed"}


def from_files(db: Database, mirbase: Path | None, gene2pubmed: Path | None) -> Links:
    links = {}
    if mirbase:
        links[Origin.MIRBASE] = set(curated_links(mirbase))
    if gene2pubmed:
        links[Origin.GENE2PUBMED] = read_gene2pubmed(gene2pubmed, vocab.current(db).mirnas)
    return links


def from_makers(db: Database, mirbase_url: str, gene_url: str) -> Links:
    """Without miRBase's if its current release has none, as has been so since release 23."""
    with TemporaryDirectory() as name:
        mirbase = downloads.download(mirbase_url, CURATED_FILE, Path(name))
        return from_files(db, mirbase, downloads.required(gene_url, "gene2pubmed.gz", Path(name)))


def merge(db: Database, links: Links, *, drop_others: bool = False) -> list[int]:
    """Replace the links of these origins. Returns the PMIDs whose papers are not yet stored."""
    with db.write() as connection:
        for origin in ORIGINS if drop_others else links:
            curated.replace(connection, origin, links.get(origin, ()))
    with db.read() as connection:
        stored = papers.known_pmids(connection)
    return sorted({pmid for pairs in links.values() for _, pmid in pairs} - stored, reverse=True)


def fetch_papers(
    db: Database, client: Client, pmids: list[int], progress: Callable[[int], object]
) -> int:
    """Store the papers, none of them as news. Returns how many PubMed had."""
    found = 0
    for batch in chunked(pmids, BATCH):
        fetched = list(client.fetch(batch))
        papers.save(db, fetched, Arrival.BACKFILL)
        found += len(fetched)
        progress(len(batch))
    return found
