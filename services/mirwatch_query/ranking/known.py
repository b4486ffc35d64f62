"""How closely the literature ties each miRNA to a text.

    score = ln(1 + the weights of its matching papers / fame^FAME) + PRIOR ln(prior)
            + HUMAN, if it is a human miRNA

Its fame is 1 + its papers over the mean for a miRNA.
The prior is the miRNA's share in the profiles of related diseases and of the text's single parts.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from mirwatch import weighing
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.memo import Memo
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model, per_model
from mirwatch_query import words
from mirwatch_query.context import best_first
from mirwatch_query.derived import derived
from mirwatch_query.ranking import profiles
from mirwatch_query.ranking.profiles import SMALL_PROFILE, Reasons, Standing
from mirwatch_query.ranking.reported import Reported, sample
from mirwatch_query.subjects import pairs

PAPER = 1.5  # the weight of one that names the miRNA and the subject themselves, but in no title
HUMAN = 1.7
PRIOR = 0.5
FAME = 0.25

RELATED_DISEASES = 30
CHANCE_PAPERS = 2  # added to both sides of the specificity, so that one paper does not top the list


def rank(model: Model, vocabularies: Vocabularies, reported: Reported) -> tuple[Array, Reasons]:
    standing = profiles.standing(model, vocabularies.mirnas)
    general = _general(model, standing)
    labels, votes = _related(model, vocabularies.diseases, reported)
    if reported.facets:
        labels += reported.facets
        votes = np.concatenate([votes, _partial(model, reported)])
    scores = np.log1p(reported.papers.weights() * (general.discounts * _per_weight(reported)))
    scores += PRIOR * np.log(standing.prior(votes.sum(axis=0))) + general.scores
    votes[_fillers(model, reported, labels)] = 0  # they have voted, but are no reason to give
    return scores.round(4), Reasons(labels, votes)


def specificity(standing: Standing, reported: Reported, mirnas: Array) -> Array:
    papers = reported.papers.per_mirna
    expected = standing.paper_shares[mirnas] * papers.sum()
    rounded: Array = np.log2((papers[mirnas] + CHANCE_PAPERS) / (expected + CHANCE_PAPERS)).round(4)
    return rounded


def _per_weight(reported: Reported) -> float:
    """What turns the whole numbers of `weighing` into multiples of PAPER."""
    diseases = sum(part.kind == "disease" for part in reported.parts)
    return PAPER / weighing.MIRNA_ITSELF / float(weighing.DISEASE_ITSELF) ** diseases


def _fillers(model: Model, reported: Reported, labels: list[str]) -> list[int]:
    typed = {word for part in reported.parts if part.kind == "phrase" for word in part.words}
    return [at for at, x in enumerate(labels) if x in typed and words.is_noise(model, x)]


class _General(NamedTuple):
    """What is the same for every subject, by miRNA."""

    discounts: Array  # for its fame
    scores: Array


@per_model
def _general(_: Model, standing: Standing) -> _General:
    size = len(standing.names)
    return _General(
        discounts=(1 + standing.paper_shares * size) ** -FAME,
        scores=PRIOR * np.log(size or 1) + HUMAN * standing.human,
    )


def _related(
    model: Model, diseases: DiseaseVocabulary, reported: Reported
) -> tuple[list[str], Array]:
    """The diseases that the papers also name or fall under, and their votes for each miRNA.

    A disease weighs (papers shared) x (inverse frequency) x (share of its papers that are new).
    """
    table, shared = pairs(model), reported.papers.companions()
    for mesh_id in (part.ids[0] for part in reported.parts if part.kind == "disease"):
        above, below = _kin(model, diseases)[mesh_id]
        shared[above], shared[below] = reported.papers.count or 0.5, 0
    rows = ((shared > 0) & (shared < table.disease_papers)).nonzero()[0]
    shared, sizes = shared[rows], table.disease_papers[rows]
    weights = shared * np.log(table.disease_papers[:1] / sizes) * (1 - shared / sizes)
    best = best_first(weights, RELATED_DISEASES)
    best = best[weights[best] > 0]
    mesh_ids = map(table.tally.rows.all.__getitem__, rows[best].tolist())
    votes = _disease_profiles(model).votes(rows[best], weights[best])
    return [diseases.names.get(each, each) for each in mesh_ids], votes


@per_model
def _kin(model: Model, diseases: DiseaseVocabulary) -> Memo[str, list[Array]]:
    """For a disease: the rows of its ancestors, and of its descendants. It is among both."""
    table, kinds = pairs(model), (diseases.ancestors, diseases.descendants)
    return Memo(lambda mesh_id: [profiles.disease_rows(table, kin(mesh_id)) for kin in kinds])


def _partial(model: Model, reported: Reported) -> Array:
    """The votes of a text's single words and names. The rarer have more say."""
    links, facets = model.corpus.mirnas, reported.facets.values()
    named = (links.mirna.codes.take(links.rows_of_papers(sample(x.papers))) for x in facets)
    counts = [np.bincount(codes, minlength=len(links.mirna.names)) for codes in named]
    weights = np.log1p(model.manifest.papers / np.array([len(each.papers) for each in facets]))
    return _Profiles.of(np.array(counts, np.float32)).votes(np.arange(len(facets)), weights)


@dataclass(frozen=True, eq=False)
class _Profiles:
    """Subjects x miRNAs. Logarithms keep the famous from taking every vote."""

    logs: Array
    totals: Array

    @staticmethod
    def of(papers: Array) -> "_Profiles":
        logs = np.log1p(papers)
        return _Profiles(logs, logs.sum(axis=1))

    def votes(self, rows: Array, weights: Array) -> Array:
        """These rows, weighted, and summing to 1."""
        totals = self.totals[rows]
        weights = weights / np.sqrt(totals + SMALL_PROFILE)
        votes = self.logs.take(rows, axis=0)
        votes *= (weights / (weights @ totals or 1)).astype(np.float32)[:, None]
        return votes


@per_model
def _disease_profiles(model: Model) -> _Profiles:
    def build() -> _Profiles:
        tally = pairs(model).tally
        return _Profiles.of(profiles.of_rows(model, tally, np.arange(len(tally.rows))))

    return derived(model, "disease-profiles", _Profiles, build)
