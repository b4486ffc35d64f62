"""Which vocabularies and curated links are in force."""

from typing import TypedDict

from mirwatch.names.vocabularies import Vocabularies
from mirwatch.store import curated, vocab
from mirwatch.store.database import Database
from mirwatch_ingest.vocab.curated import ORIGINS


class Part(TypedDict):
    name: str
    entries: int
    source: str
    version: str


def parts(db: Database) -> list[Part]:
    now, bundled = vocab.current(db), Vocabularies.bundled()
    with db.read() as connection:
        links = curated.counts(connection)

    def named(name: str, entries: int, version: str) -> Part:
        is_bundled = version in (bundled.diseases.version, bundled.mirnas.version)
        source = "bundled" if is_bundled else "updated"
        return Part(name=name, entries=entries, source=source, version=version)

    return [
        named("diseases", len(now.diseases.names), now.diseases.version),
        named("human miRNAs", len(now.mirnas.names), now.mirnas.version),
        named("miRBase families", len(set(now.mirnas.table.families.values())), now.mirnas.version),
        *(
            Part(name="curated links", entries=links.get(origin, 0), source=source, version="")
            for origin, source in ORIGINS.items()
        ),
    ]
