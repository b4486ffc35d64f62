"""How many papers each miRNA has on each disease and biological process."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal

import numpy as np

from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Array, Names
from mirwatch.snapshot.model import PAPERS, Model, per_model
from mirwatch_query import subjects
from mirwatch_query.context import Context, best_first
from mirwatch_query.derived import derived
from mirwatch_query.subjects import Subject, Tree, ordered_incidence

if TYPE_CHECKING:
    from scipy.sparse import csr_array

NAMED_SHARE = 0.02  # lower than for a label: a list may share no more than an organ
STEADYING_PAPERS = 3  # a miRNA with this many papers has half a vote
RAREST = 0.01  # added to a topic's usual share, so that one odd paper makes no label
QUORUM = 0.3  # the share of the miRNAs that must have a paper on a label
LABELS = 3


@dataclass(frozen=True, eq=False)
class Topics:
    """The diseases come first, then the processes."""

    ids: list[str]
    names: list[str]
    diseases: Array  # their rows in the table of pairs
    processes: Array  # their codes among the corpus's concepts
    mirnas: Names  # as in the table of pairs, so the first stands for any miRNA
    parts: tuple[Array, Array, Array]  # of `shared`
    topic_papers: Array
    mirna_papers: Array

    @cached_property
    def shared(self) -> "csr_array":
        """Topics x miRNAs."""
        from scipy.sparse import csr_array

        return csr_array(self.parts, shape=(len(self.ids), len(self.mirnas)))

    def kind(self, topic: int) -> Literal["disease", "process"]:
        return "disease" if topic < len(self.diseases) else "process"


def of(context: Context) -> Topics:
    return _topics(context.model, context.vocabularies.diseases)


def papers_per_topic(context: Context, subject: Subject) -> Array:
    topics, tree = of(context), subjects.tree(context.model, context.vocabularies.diseases)
    diseases = tree.count(subject.corpus, subject.affirmed.papers)
    return np.concatenate([diseases[topics.diseases], subject.per_concept[topics.processes]])


@per_model
def _topics(model: Model, vocabulary: DiseaseVocabulary) -> Topics:
    return derived(model, f"topics-{vocabulary.version}", Topics, lambda: _count(model, vocabulary))


def _count(model: Model, vocabulary: DiseaseVocabulary) -> Topics:
    from scipy.sparse import vstack

    table, concepts = subjects.pairs(model), ConceptVocabulary.bundled()
    everything, tree = subjects.everything(model), subjects.tree(model, vocabulary)
    diseases, of_diseases = _diseases(model, everything, tree)
    processes, of_processes = _processes(model, everything, concepts)
    mesh_ids = [table.tally.rows.all[code] for code in diseases.tolist()]
    process_ids = [model.corpus.concepts.id.names.all[code] for code in processes.tolist()]
    shared = vstack([of_diseases, of_processes], format="csr")
    return Topics(
        ids=mesh_ids + process_ids,
        names=[*(vocabulary.names.get(x, x) for x in mesh_ids), *map(concepts.label, process_ids)],
        diseases=diseases,
        processes=processes,
        mirnas=table.tally.columns.names,
        parts=(shared.data, shared.indices.astype(np.int32), shared.indptr.astype(np.int32)),
        topic_papers=np.concatenate(
            [table.disease_papers[diseases], everything.per_concept[processes]]
        ),
        mirna_papers=table.mirna_papers,
    )


def _diseases(model: Model, everything: Subject, tree: Tree) -> tuple[Array, "csr_array"]:
    from scipy.sparse import csr_array

    table = subjects.pairs(model)
    tally, papers = table.tally, table.disease_papers
    named = tree.count_by_name(model.corpus, everything.affirmed.papers) >= NAMED_SHARE * papers
    codes = np.flatnonzero(tree.worth_naming(papers, named))
    parts = (tally.counts[:, PAPERS] * (tally.columns.codes > 0), tally.columns.codes, tally.starts)
    shared = csr_array(parts, shape=(len(tally.rows), len(tally.columns.names)))[codes]
    shared.eliminate_zeros()
    return codes, shared


def _processes(
    model: Model, everything: Subject, vocabulary: ConceptVocabulary
) -> tuple[Array, "csr_array"]:
    links, mirnas, size = model.corpus.concepts, model.corpus.mirnas, len(model.corpus.papers)
    is_process = np.array([vocabulary.kind(each) == "process" for each in links.id.names.all], bool)
    rows = np.flatnonzero(is_process[links.id.codes])
    of_papers = ordered_incidence(links.paper[rows], links.id.codes[rows], (size, len(is_process)))
    names, counted = subjects.pairs(model).tally.columns.names, everything.links
    columns = np.array([names.codes.get(name, 0) for name in mirnas.mirna.names.all], int)
    on = ordered_incidence(
        mirnas.paper[counted], columns[mirnas.mirna.codes[counted]], (size, len(names))
    )
    on.sum_duplicates()  # the two arms of one miRNA
    codes = np.flatnonzero(is_process)
    return codes, (of_papers.T.astype(np.int32).tocsr() @ on)[codes]


def labels(context: Context, groups: Sequence[list[str]]) -> list[list[str]]:
    """For each group of miRNAs, the few topics that most set it apart.

    A topic goes to the group that it fits best, so no two groups share one. A group that is left
    with none of its better topics has no label.
    """
    topics, vocabulary = of(context), context.vocabularies.diseases
    by_mirna = topics.shared.T.tocsr()
    scores = np.array([_scores(topics, by_mirna, mirnas) for mirnas in groups])
    scores[scores <= scores.max(axis=1, keepdims=True, initial=0) / 3] = 0
    fitting, taken = np.argwhere(scores), set()
    chosen: list[dict[str, str]] = [{} for _ in groups]
    for group, topic in fitting[best_first(scores[scores > 0], 0)].tolist():
        own = chosen[group]
        if len(own) == LABELS or (key := _key(topics, vocabulary, topic)) in taken:
            continue
        if not any(_alike(vocabulary, key, other) for other in own):
            own[key] = topics.names[topic]
            taken.add(key)
    return [list(own.values()) for own in chosen]


def _scores(topics: Topics, by_mirna: "csr_array", mirnas: list[str]) -> Array:
    """s ln(s / b), where s is a topic's share of the miRNAs' papers and b its share of all papers.

    Each miRNA has about one vote.
    """
    codes = topics.mirnas.encode(mirnas)
    papers = topics.mirna_papers[codes]
    votes = 1 / (papers + STEADYING_PAPERS)
    shared = by_mirna[codes].T
    share = shared @ votes / (papers @ votes)
    usual = topics.topic_papers / topics.mirna_papers[0] + RAREST
    members = np.bincount(shared.indices, minlength=len(share))
    scores: Array = share * np.log(np.maximum(share / usual, 1)) * (members >= len(codes) * QUORUM)
    return scores


def _key(topics: Topics, vocabulary: DiseaseVocabulary, topic: int) -> str:
    """The same for a process and a disease that are one thing, as fibrosis is."""
    return vocabulary.find(topics.names[topic]) or topics.ids[topic]


def _alike(vocabulary: DiseaseVocabulary, first: str, second: str) -> bool:
    return first in vocabulary.ancestors(second) or second in vocabulary.ancestors(first)
