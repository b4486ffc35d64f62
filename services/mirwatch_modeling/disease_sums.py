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


def count(corpus: Corpus, ancestors: Grouping) -> tuple[Tally, Tally]:
    """The model's `weights` and `companions`, over the counted papers."""
    rows, above = membership_of(corpus.diseases.mesh_id.names, ancestors)
    named = _named(corpus, ~corpus.diseases.negated)
    under = named @ above
    return _weights(corpus, rows, above, named, under), _companions(corpus, rows, named, under)


def _weights(
    corpus: Corpus, rows: Names, above: csr_array, named: csr_array, under: csr_array
) -> Tally:
    """Diseases x miRNAs: the summed weights of the papers that link them."""
    links, mirnas = corpus.diseases, corpus.mirnas.mirna.names
    own = np.array([0, *(rows.codes.get(each, 0) for each in links.mesh_id.names.all)])
    itself = above.multiply(incidence(np.arange(len(own)), own, above.shape))
    titled = _named(corpus, ~links.negated & (links.placed(np.arange(len(links))) & TITLE != 0))
    papers = under * _UNDER + titled @ above * _IN_TITLE + named @ itself * _ITSELF
    papers.data = weighing.of_papers(papers.data & _IN_TITLE, papers.data & _ITSELF)
    starts, codes, weights = weighing.units(corpus, affirmed=True)
    units = csr_array((weights, codes, starts), shape=(len(corpus.papers), len(mirnas)))
    return tally_of(papers.T @ units, rows, mirnas)


def _companions(corpus: Corpus, rows: Names, named: csr_array, under: csr_array) -> Tally:
    """Diseases x descriptors: how many of the disease's papers name it; all, under ANY."""
    every = np.arange(len(corpus.papers))
    with_margin = named + incidence(every, np.zeros_like(every), named.shape)
    columns = Names.of([ANY, *corpus.diseases.mesh_id.names.all])
    return tally_of(under.T @ with_margin.astype(np.int32), rows, columns)


def _named(corpus: Corpus, wanted: Array) -> csr_array:
    """Counted papers x descriptors, after an empty first column, from the wanted links."""
    links = corpus.diseases
    rows = np.flatnonzero(wanted & corpus.papers.counted[links.paper])
    shape = (len(corpus.papers), len(links.mesh_id.names) + 1)
    return incidence(links.paper[rows], links.mesh_id.codes[rows] + 1, shape)
