"""What `search` needs of each disease, which may have too many papers to go through on request."""

import numpy as np
from scipy.sparse import csr_array

from mirwatch import weighing
from mirwatch.counting import Grouping, incidence, membership_of, tally_of
from mirwatch.snapshot.columns import Array, Names, Tally
from mirwatch.snapshot.corpus import Corpus
from mirwatch.snapshot.model import ANY
from mirwatch.tags import TITLE

_UNDER, _IN_TITLE, _ITSELF = 1, 2, 4  # what may be true of a paper and a disease


def count_weights(corpus: Corpus, ancestors: Grouping) -> Tally:
    """Diseases x miRNAs: the summed weights of the counted papers that link them."""
    links, mirnas = corpus.diseases, corpus.mirnas.mirna.names
    rows, above = membership_of(links.mesh_id.names, ancestors)
    own = np.array([0, *(rows.codes.get(each, 0) for each in links.mesh_id.names.all)])
    itself = above.multiply(incidence(np.arange(len(own)), own, above.shape))
    named = _named(corpus, ~links.negated)
    titled = _named(corpus, ~links.negated & (links.placed(np.arange(len(links))) & TITLE != 0))
    papers = named @ above * _UNDER + titled @ above * _IN_TITLE + named @ itself * _ITSELF
    papers.data = weighing.of_papers(papers.data & _IN_TITLE, papers.data & _ITSELF)
    starts, codes, weights = weighing.units(corpus, affirmed=True)
    units = csr_array((weights, codes, starts), shape=(len(corpus.papers), len(mirnas)))
    return tally_of(papers.T @ units, rows, mirnas)


def count_companions(corpus: Corpus, ancestors: Grouping) -> Tally:
    """Diseases x descriptors: how many of the disease's counted papers name it; all, under ANY."""
    descriptors, every = corpus.diseases.mesh_id.names, np.arange(len(corpus.papers))
    rows, above = membership_of(descriptors, ancestors)
    named = _named(corpus, ~corpus.diseases.negated)
    with_margin = named + incidence(every, np.zeros_like(every), named.shape)
    sums = (named @ above).T @ with_margin.astype(np.int32)
    return tally_of(sums, rows, Names.of([ANY, *descriptors.all]))


def _named(corpus: Corpus, wanted: Array) -> csr_array:
    """Counted papers x descriptors, after an empty first column, from the wanted links."""
    links = corpus.diseases
    rows = np.flatnonzero(wanted & corpus.papers.counted[links.paper])
    shape = (len(corpus.papers), len(links.mesh_id.names) + 1)
    return incidence(links.paper[rows], links.mesh_id.codes[rows] + 1, shape)
