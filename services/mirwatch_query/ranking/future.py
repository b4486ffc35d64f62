"""Which miRNAs are likely to be linked to a disease next.

score = BREADTH ln(1 + diseases it is linked to) + NAMED ln(share of its links that name it)
        + HUMAN, if it is a human miRNA + PARENTS ln(1 + papers on the disease's parents)
        + TERMS ln(its share in the profiles of the disease's characteristic terms)
"""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import compress

import numpy as np

from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model, per_model
from mirwatch.tags import TITLE, Origin
from mirwatch_query import lookup, matching, words
from mirwatch_query.context import Context, best_first
from mirwatch_query.ranking import profiles
from mirwatch_query.ranking.profiles import SMALL_PROFILE, Reasons, Standing
from mirwatch_query.subjects import pairs

BREADTH = 0.5
NAMED = 0.4
HUMAN = 0.9
PARENTS = 0.3
TERMS = 0.5

PAPERS_READ = 40  # the newest, preferring those with the disease in the title
TERMS_WEIGHED = 300  # the most frequent in them
TERMS_KEPT = 100
# A term is given as a reason only if this share of the papers has it, and so many times the usual.
TELLING_SHARE, TELLING_LIFT = 0.2, 8
FEWEST_MIRNAS = 3  # a term that fewer have is a name or a slip

_MIRNA_NAME = re.compile("mir|microrna|micro-rna|let-7")


@dataclass(frozen=True, eq=False)
class Future:
    scores: Array
    general: Array  # the scores for a disease of which nothing is known
    reasons: Reasons


def rank(context: Context, disease: lookup.Disease) -> Future:
    model = context.model
    standing = profiles.standing(model, context.vocabularies.mirnas)
    general = BREADTH * np.log1p(standing.diseases) + HUMAN * standing.human
    general += NAMED * np.log(_named_shares(model))
    parents, papers = _parents(context, disease)
    terms, votes, telling = _terms(context, disease, standing)
    scores = general + PARENTS * np.log1p(papers.sum(axis=0))
    scores += TERMS * np.log(standing.prior(votes.sum(axis=0)) * len(scores))
    general += TERMS * np.log(standing.prior(standing.diseases) * len(scores))
    shown = np.vstack([_only_most(papers), votes * telling[:, None]])
    return Future(scores, general, Reasons(parents + terms, shown))


def _only_most(papers: Array) -> Array:
    """One parent is reason enough, and it comes before any term."""
    is_most = papers == papers.max(axis=0, initial=0)
    kept: Array = papers * (is_most & (is_most.cumsum(axis=0) == 1))
    return kept


@per_model
def _named_shares(model: Model) -> Array:
    """A miRNA that papers name through its cluster or family is less studied than it seems."""
    links = model.corpus.mirnas
    counted = model.corpus.papers.counted[links.paper]
    named = counted & (links.origin != Origin.MEMBER.value)
    shares: Array = (np.bincount(links.mirna.codes, named) + 1) / (
        np.bincount(links.mirna.codes, counted) + 1
    )
    return shares


def _parents(context: Context, disease: lookup.Disease) -> tuple[list[str], Array]:
    vocabulary, table = context.vocabularies.diseases, pairs(context.model)
    above = {parent for root in disease.roots for parent in vocabulary.parents(root)}
    rows = profiles.disease_rows(table, above)
    names = [vocabulary.names[table.tally.rows.all[row]] for row in rows.tolist()]
    return names, profiles.of_rows(context.model, table.tally, rows)


def _terms(
    context: Context, disease: lookup.Disease, standing: Standing
) -> tuple[list[str], Array, Array]:
    """The terms that set the disease's papers apart, their votes, and which are fit to show.

    A term in a share s of those papers and a share r of all weighs (s - r) ln(1 / r).
    """
    model, tally = context.model, context.model.lsi.tally
    codes, papers, read = _frequent_terms(context, disease)
    shares = papers / max(read, 1)
    counts = profiles.of_rows(model, tally, codes)
    rates = np.minimum(counts.sum(axis=1) / max(standing.papers.sum(), 1), 1)
    weights = (shares - rates) * -np.log(rates)
    weights[np.count_nonzero(counts, axis=1) < FEWEST_MIRNAS] = 0
    best = best_first(weights, TERMS_KEPT)
    best = best[weights[best] > 0]
    votes = np.sqrt(counts[best])
    votes *= (weights[best] / (votes.sum(axis=1) + SMALL_PROFILE))[:, None]
    telling = shares >= np.maximum(TELLING_SHARE, TELLING_LIFT * rates)
    telling &= words.is_readable(model)[codes] & (papers > 1)
    terms = tally.rows.decode(codes[best])
    shown = set(words.once(compress(terms, telling[best])))
    is_shown = np.array([term in shown for term in terms], bool)
    return [f'"{term}"' for term in terms], profiles.shares(votes), is_shown


def _frequent_terms(context: Context, disease: lookup.Disease) -> tuple[Array, Array, int]:
    """The commonest terms in some of the disease's papers: codes, papers, and the papers read."""
    model = context.model
    matches = matching.of_descriptors(model.corpus, lookup.descriptors(context, disease))
    papers = matches.papers[np.argsort(matches.places & TITLE, kind="stable")]
    read = papers[model.corpus.papers.counted[papers]][-PAPERS_READ:].tolist()
    tagged = context.tags(read).values()
    held = Counter(term for tags in tagged for term in set(tags.terms.split()))
    usable = sorted(term for term in held if not _MIRNA_NAME.search(term))
    frequent = sorted(usable, key=held.__getitem__, reverse=True)[:TERMS_WEIGHED]
    codes = {term: code for term in frequent if (code := model.lsi.terms.find(term)) is not None}
    return np.array([*codes.values()], int), np.array([held[term] for term in codes]), len(read)
