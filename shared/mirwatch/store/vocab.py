"""The vocabularies in force: the bundled ones, or updates that the database holds."""

import io
import threading
from functools import lru_cache

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.store import blobs, state
from mirwatch.store.database import Database

_loading = threading.Lock()


def current(db: Database) -> Vocabularies:
    with db.read() as connection:
        files = state.get(connection, "vocabularies", dict[str, str]) or {}
    with _loading:
        return _load(db, files.get("mirnas"), files.get("diseases"))


@lru_cache(maxsize=1)
def _load(db: Database, mirnas: str | None, diseases: str | None) -> Vocabularies:
    return Vocabularies(
        MirnaVocabulary.from_bytes(_read(db, mirnas)) if mirnas else MirnaVocabulary.bundled(),
        DiseaseVocabulary.from_bytes(_read(db, diseases))
        if diseases
        else DiseaseVocabulary.bundled(),
    )


def _read(db: Database, name: str) -> bytes:
    content = io.BytesIO()
    blobs.copy(db, name, content)
    return content.getvalue()


def install(db: Database, vocabulary: MirnaVocabulary | DiseaseVocabulary) -> None:
    """Put an updated vocabulary in force. Tagging notices its version and retags."""
    kind = "mirnas" if isinstance(vocabulary, MirnaVocabulary) else "diseases"
    name = f"vocabulary/{kind}/{vocabulary.version}"
    blobs.put(db, name, io.BytesIO(vocabulary.to_bytes()))
    with db.write() as connection:
        files = state.get(connection, "vocabularies", dict[str, str]) or {}
        if files.get(kind, name) != name:
            blobs.delete(connection, files[kind])
        state.put(connection, "vocabularies", files | {kind: name})
