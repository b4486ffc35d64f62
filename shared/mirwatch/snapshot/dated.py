"""Which of a model's papers make up its model of the years up to one, and whether that is built."""

import hashlib

from sqlalchemy import Connection

from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model, per_model
from mirwatch.store import manifests
from mirwatch.store.manifests import Manifest

JOB = "as_of"  # the name of the job that builds one; its parameter is the year


def up_to(model: Model, year: int) -> Array:
    """A mask of the papers. One of unknown year is in no dated model."""
    years = model.corpus.papers.year
    within: Array = (years > 0) & (years <= year)
    return within


@per_model
def digest(model: Model, year: int) -> str:
    """Stays the same through new versions until a paper of those years comes, goes or changes."""
    manifest = model.manifest
    rules = f"{manifest.format} {manifest.vocabulary} {manifest.complete}".encode()
    tags_ids = model.corpus.papers.tags_id[up_to(model, year)]
    return hashlib.sha256(rules + tags_ids.astype("<i8").tobytes()).hexdigest()


def find(connection: Connection, model: Model, year: int) -> Manifest | None:
    """A dated model of the same papers, or one taken from a model that is newer still."""
    for manifest in manifests.dated(connection):
        is_newer = manifest.as_of == year and manifest.version > model.manifest.version
        if is_newer or manifest.digest == digest(model, year):
            return manifest
    return None
