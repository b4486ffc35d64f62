"""How closely the literature ties each miRNA to a text.

    score = ln(1 + the weights of its matching papers / fame^FAME) + PRIOR ln(prior)
            + HUMAN, if it is a human miRNA

Its fame is 1 + its papers over the mean for a miRNA.
The prior is the miRNA's share in the profiles of related diseases and of the text's single parts.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.snapshot.columns import Array, run_starts, spans, starts_of
from mirwatch.snapshot.corpus import Corpus
from mirwatch.snapshot.model import Model, per_model
from mirwatch.tags import TITLE, Origin
from mirwatch_query import matching, reading, words
from mirwatch_query.context import best_first
from mirwatch_query.matching import Matches
from mirwatch_query.ranking import profiles
from mirwatch_query.ranking.profiles import SMALL_PROFILE, Reasons, Standing, shares
from mirwatch_query.reading import Part
from mirwatch_query.subjects import mask, pairs

# A paper's weight is PAPER times each of the factors that apply.
PAPER = 1.5
SUBJECT_IN_TITLE = 5
MIRNA_IN_TITLE = 2
SUBTYPE = 0.2  # it names only a descendant of the disease
MEMBER = 0.5  # it names only the miRNA's cluster or family
HUMAN = 1.7
PRIOR = 0.5
FAME = 0.25

RELATED_DISEASES = 30
SAMPLE = 1000  # papers, evenly spread, which are enough to tell what a subject is related to
CHANCE_PAPERS = 2  # added to both sides of the specificity, so that one paper does not top the list

Subject: TypeAlias = tuple[Part, ...]


@dataclass(frozen=True, eq=False)
class Reported:
    """What the papers say of a subject. The last two arrays are by miRNA."""

    parts: Subject  # less what no paper says
    unknown: list[str]
    facets: dict[str, Matches]  # by single word or name
    matched: Array  # the counted papers that have every part
    papers: Array
    weights: Array

    def specificity(self, standing: Standing, mirnas: Array) -> Array:
        expected = standing.paper_shares[mirnas] * self.papers.sum()
        ratio = (self.papers[mirnas] + CHANCE_PAPERS) / (expected + CHANCE_PAPERS)
        rounded: Array = np.log2(ratio).round(4)
        return rounded


def report(model: Model, diseases: DiseaseVocabulary, asked: Subject) -> Reported:
    found, facets, unknown = _match(model, diseases, asked)
    matches = matching.in_all(list(found.values())) if found else matching.NOTHING
    papers, weights = _weigh(model, matches, tuple(found))
    return Reported(tuple(found), unknown, facets, matches.papers, papers, weights)


def rank(model: Model, vocabularies: Vocabularies, reported: Reported) -> tuple[Array, Reasons]:
    standing, facets = profiles.standing(model, vocabularies.mirnas), reported.facets
    labels, votes = _related(model, vocabularies.diseases, reported.matched, reported.parts)
    if len(facets) > 1:
        labels += facets
        votes = np.vstack([votes, _partial(model.corpus, list(facets.values()))])
    prior = standing.prior(votes.sum(axis=0)) * len(standing.names)
    fame = 1 + standing.paper_shares * len(standing.names)
    scores = (
        np.log1p(reported.weights / fame**FAME) + PRIOR * np.log(prior) + HUMAN * standing.human
    )
    typed = {word for part in reported.parts if part.kind == "phrase" for word in part.words}
    votes[[at for at, x in enumerate(labels) if x in typed and words.is_noise(model, x)]] = 0
    return scores.round(4), Reasons(labels, votes)


def _match(
    model: Model, diseases: DiseaseVocabulary, asked: Subject
) -> tuple[dict[Part, Matches], dict[str, Matches], list[str]]:
    """The counted papers of each part and of each word or name, and the labels that have none.

    A disease with no paper stays, as its place in the tree still says something.
    """
    found, unknown = {}, []
    facets: dict[str, Matches] = {}
    for part in asked:
        pieces = _pieces(model, diseases, part)
        missing = [label for label, each in pieces.items() if not len(each.papers)]
        unknown += missing
        if len(missing) == len(pieces) and part.kind != "disease":
            continue
        if missing and part.kind == "phrase":
            part = reading.phrase([word for word in pieces if word not in missing])
            pieces = _pieces(model, diseases, part)
        facets |= {label: each for label, each in pieces.items() if len(each.papers)}
        together = matching.in_all(list(pieces.values()))
        found[part] = together.where(together.places != 0) if len(pieces) > 1 else together
    return found, facets, unknown


def _pieces(model: Model, diseases: DiseaseVocabulary, part: Part) -> dict[str, Matches]:
    if part.kind == "phrase":
        pieces = matching.of_words(model, part.words)
    else:
        pieces = {part.label: matching.of_part(model, diseases, part)}
    counted = model.corpus.papers.counted
    return {label: each.where(counted[each.papers]) for label, each in pieces.items()}


def _weigh(model: Model, matches: Matches, parts: Subject) -> tuple[Array, Array]:
    """Each miRNA's number of these papers, and the sum of their weights."""
    corpus, units = model.corpus, _units(model, matching.needs_affirming(parts))
    of_papers = np.where(matches.places & TITLE, PAPER * SUBJECT_IN_TITLE, PAPER)
    for part in parts:
        if part.kind == "disease":
            itself = mask(corpus, corpus.diseases.paper[matching.affirming(corpus, part.ids)])
            of_papers *= np.where(itself[matches.papers], 1, SUBTYPE)
    starts, ends = units.starts[matches.papers], units.starts[1:][matches.papers]
    rows, size = spans(starts, ends), len(corpus.mirnas.mirna.names)
    mirnas = units.mirnas[rows].astype(np.intp)
    weights = np.repeat(of_papers, ends - starts) * units.weights[rows]
    return np.bincount(mirnas, minlength=size), np.bincount(mirnas, weights, size)


class Units(NamedTuple):
    """Each paper's miRNAs, in compressed rows. One counts once, however many arms are named."""

    starts: Array
    mirnas: Array
    weights: Array


@per_model
def _units(model: Model, affirmed: bool) -> Units:
    links = model.corpus.mirnas
    weights = np.where(links.places & TITLE, np.float32(MIRNA_IN_TITLE), 1)
    weights[links.origin == Origin.MEMBER.value] *= MEMBER
    rows = np.flatnonzero(~links.negated) if affirmed else np.arange(len(links))
    keys = links.paper[rows].astype(np.int64) << 32 | links.mirna.codes[rows]
    order = np.argsort(keys, kind="stable")
    rows, first = rows[order], run_starts(keys[order])
    starts = starts_of(links.paper[rows[first]], len(model.corpus.papers)).astype(np.int32)
    return Units(starts, links.mirna.codes[rows[first]], np.maximum.reduceat(weights[rows], first))


def _related(
    model: Model, diseases: DiseaseVocabulary, papers: Array, parts: Subject
) -> tuple[list[str], Array]:
    """The diseases that these papers also name or fall under, and their votes for each miRNA.

    A disease weighs (papers shared) x (inverse frequency) x (share of its papers that are new).
    """
    table, links = pairs(model), model.corpus.diseases
    sample = _sample(papers)
    rows = links.rows_of_papers(sample)
    named = _disease_rows(model)[links.mesh_id.codes[rows[~links.negated[rows]]]]
    sizes = np.maximum(table.disease_papers, 1)
    shared = np.bincount(named, minlength=len(sizes)) * (len(papers) / max(len(sample), 1))
    for mesh_id in (part.ids[0] for part in parts if part.kind == "disease"):
        shared[profiles.disease_rows(table, diseases.ancestors(mesh_id))] = len(papers) or 0.5
        shared[profiles.disease_rows(table, diseases.descendants(mesh_id))] = 0
    weights = shared * np.log(sizes[:1] / sizes) * np.maximum(1 - shared / sizes, 0)
    best = best_first(weights, RELATED_DISEASES)
    best = best[weights[best] > 0]
    mesh_ids = [table.tally.rows.all[row] for row in best.tolist()]
    votes = _votes(profiles.of_rows(model, table.tally, best), weights[best])
    return [diseases.names.get(each, each) for each in mesh_ids], votes


@per_model
def _disease_rows(model: Model) -> Array:
    """The row in the table of pairs of each descriptor that papers name, or else the margin."""
    rows = pairs(model).tally.rows.codes
    return np.array([rows.get(each, 0) for each in model.corpus.diseases.mesh_id.names.all], int)


def _partial(corpus: Corpus, facets: Sequence[Matches]) -> Array:
    """The votes of a text's single words and names. The rarer have more say."""
    column = corpus.mirnas.mirna
    links = (corpus.mirnas.rows_of_papers(_sample(each.papers)) for each in facets)
    counts = [np.bincount(column.codes[rows], minlength=len(column.names)) for rows in links]
    sizes = np.array([len(each.papers) for each in facets])
    return _votes(
        np.array(counts, np.float32), np.log1p(np.count_nonzero(corpus.papers.counted) / sizes)
    )


def _votes(counts: Array, weights: Array) -> Array:
    """Profiles x miRNAs, summing to 1. Logarithms keep the famous from taking every vote."""
    votes = np.log1p(counts)
    votes *= (weights / np.sqrt(votes.sum(axis=1) + SMALL_PROFILE))[:, None].astype(np.float32)
    return shares(votes)


def _sample(papers: Array) -> Array:
    return papers[:: len(papers) // SAMPLE + 1]
