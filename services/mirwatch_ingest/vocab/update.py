"""Putting newer vocabularies in force."""

from pathlib import Path
from tempfile import TemporaryDirectory

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.store import vocab
from mirwatch.store.database import Database
from mirwatch_ingest.vocab import downloads
from mirwatch_ingest.vocab.mesh import read_mesh
from mirwatch_ingest.vocab.mirbase import read_mirbase


def from_files(db: Database, mesh: Path | None, mirbase: Path | None) -> bool:
    """Both are checked before either is installed. Returns whether anything changed."""
    checked: list[DiseaseVocabulary | MirnaVocabulary] = [read_mesh(mesh)] if mesh else []
    checked += [read_mirbase(mirbase)] if mirbase else []
    old = vocab.current(db)
    new = [
        each for each in checked if each.version not in (old.diseases.version, old.mirnas.version)
    ]
    for vocabulary in new:
        vocab.install(db, vocabulary)
    return bool(new)


def from_makers(db: Database, mesh_url: str, mirbase_url: str) -> bool:
    with TemporaryDirectory() as name:
        mesh = downloads.mesh(mesh_url, Path(name))
        return from_files(db, mesh, downloads.mirbase_names(mirbase_url, Path(name)))
