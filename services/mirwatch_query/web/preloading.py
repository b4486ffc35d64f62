"""What the web server loads before it forks, so that its workers share one copy."""

import gc
from importlib import import_module

from mirwatch import heap
from mirwatch.api import catalog
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.names.disease_mentions import find_diseases
from mirwatch.names.vocabularies import Vocabularies
from mirwatch_query import queries
from mirwatch_query.web.app import blueprints

LIBRARIES = (
    "httpx",
    "scipy.linalg",
    "scipy.sparse.csgraph",
    "scipy.sparse.linalg",
    "scipy.special",
)


def preload() -> None:
    """It opens no connection and starts no thread: neither would survive a fork."""
    for library in LIBRARIES:
        import_module(library)
    for name in catalog.NAMES:
        import_module(f"{queries.__name__}.{name}")
        catalog.find(name).lists  # noqa: B018
    blueprints()
    bundled = Vocabularies.bundled()
    bundled.version  # noqa: B018
    bundled.mirnas.resolve("ebv-miR-BART1")
    bundled.mirnas.members("miR-34")
    bundled.diseases.descendants(bundled.diseases.resolve("gout"))
    bundled.diseases.find("no such disease")
    bundled.diseases.complete("gout", 1)
    find_diseases("gout", bundled.diseases)
    ConceptVocabulary.bundled().find("p53")
    heap.share_between_threads()
    gc.freeze()  # or the first collection in each worker would copy it all
