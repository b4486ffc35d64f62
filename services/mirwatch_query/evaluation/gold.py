"""Curated pairs under the names that a model uses."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from mirwatch.names.vocabularies import Vocabularies
from mirwatch_query.evaluation.gold_files import Entry


class Pair(NamedTuple):
    mirna: str  # at level mirna
    mesh_id: str | None  # None if the vocabulary lacks the disease, whose words still make a query
    disease: str  # as written, in lower case; MeSH's name if only an id was given
    pmid: int
    year: int


@dataclass
class Gold:
    """The usable rows, and a count of the others by what is wrong with them."""

    pairs: list[Pair] = field(default_factory=list)
    incomplete: int = 0  # no miRNA or no disease, as in a piece of a broken line
    unknown_mirnas: Counter[str] = field(default_factory=Counter)
    unknown_diseases: Counter[str] = field(default_factory=Counter)  # these are among `pairs`


def resolve(entries: Iterable[Entry], vocabularies: Vocabularies) -> Gold:
    levels_of = cache(lambda text: vocabularies.mirnas.resolve(text).levels)
    find = vocabularies.diseases.find
    disease_of = cache(lambda text: find(text) or find(text.partition("(")[0]))
    gold = Gold()
    for mirna, disease, pmid, year in entries:
        if not (mirna.strip() and disease.strip()):
            gold.incomplete += 1
        elif (levels := levels_of(mirna)) is None:
            gold.unknown_mirnas[mirna] += 1
        else:
            if (mesh_id := disease_of(disease)) is None:
                gold.unknown_diseases[disease] += 1
            elif mesh_id in disease.upper():
                disease = vocabularies.diseases.names[mesh_id]
            gold.pairs.append(Pair(levels.mirna, mesh_id, disease.strip().lower(), pmid, year))
    return gold
