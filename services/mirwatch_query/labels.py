"""The diseases, processes, genes and words that set some papers apart from the rest."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from mirwatch.api.queries.terms import TermKind, TermRow, Vocabulary
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Array
from mirwatch.snapshot.model import Model
from mirwatch.text import terms
from mirwatch.word_forms import forms, words_of
from mirwatch_query import matching, subjects, words
from mirwatch_query.context import Context, best_first
from mirwatch_query.reading import Part
from mirwatch_query.subjects import SAME_SHARE, Subject

WORDS_TRIED = 60  # the index suggests this many, and their papers are then counted
FEW_PAPERS = 10  # a subject with more is not described by what a single paper says
LEAST_LIFT = 2  # how many times commoner than in other papers a word must be
FEWEST_IN_ALL = 4  # a rarer word is one group's coinage
NAMED_SHARE = 0.1  # a disease that fewer of its papers name is only a heading of MeSH's tree
PHRASES_HEEDED = 200  # the best ones, which a word must not repeat

Numbers = tuple[float, int, int]  # a score, the subject's papers, and all papers


def describe(
    context: Context, subject: Subject, vocabulary: Vocabulary, query: Sequence[Part]
) -> list[TermRow]:
    """Best first, by the surprise (G²) of each label's number of papers. The query is no label."""
    rows = list(_diseases(context, subject)) if vocabulary in {"all", "disease"} else []
    if vocabulary != "disease":
        rows += (x for x in _concepts(context.model, subject) if vocabulary in {"all", x["kind"]})
    if vocabulary == "all":
        rows = _once(context.vocabularies.diseases, _ranked(rows))
        rows += _unsaid(_ranked(list(_words(context, subject))), rows[:PHRASES_HEEDED])
    asked = {form for part in query for word in part.words for form in forms(word)}
    asked.update(*(part.ids for part in query))
    return _ranked([each for each in rows if each["id"] not in asked])


def _ranked(rows: list[TermRow]) -> list[TermRow]:
    return sorted(rows, key=lambda x: (-x["score"], -x["papers"], x["id"]))


def _scored(
    model: Model, subject: Subject, papers: Array, in_all: Array, wanted: Array
) -> Iterator[tuple[int, Numbers]]:
    """The wanted labels that the subject has at least its share of, as position and numbers."""
    size, total = len(subject.papers), len(subjects.everything(model).papers)
    fewest = 1 if size <= FEW_PAPERS else 2
    kept = np.flatnonzero(wanted & (papers >= fewest) & (papers * total >= size * in_all))
    scores = words.surprise(papers[kept], size, in_all[kept], total).round(4) + 0.0
    numbers = zip(scores.tolist(), papers[kept].tolist(), in_all[kept].tolist(), strict=True)
    return zip(kept.tolist(), numbers, strict=True)


def row(term: str, kind: TermKind, id_: str, score: float, papers: int, in_all: int) -> TermRow:
    return TermRow(term=term, score=score, kind=kind, id=id_, papers=papers, term_papers=in_all)


def _diseases(context: Context, subject: Subject) -> Iterator[TermRow]:
    model, vocabulary = context.model, context.vocabularies.diseases
    table, tree = subjects.pairs(model), subjects.tree(model, vocabulary)
    papers = tree.count(model.corpus, subject.affirmed.papers)
    named = tree.count_by_name(model.corpus, subject.affirmed.papers) >= NAMED_SHARE * papers
    wanted = tree.worth_naming(papers, named)
    for code, numbers in _scored(model, subject, papers, table.disease_papers, wanted):
        mesh_id = table.tally.rows.all[code]
        yield row(vocabulary.names.get(mesh_id, mesh_id), "disease", mesh_id, *numbers)


def _concepts(model: Model, subject: Subject) -> Iterator[TermRow]:
    vocabulary, ids = ConceptVocabulary.bundled(), model.corpus.concepts.id.names.all
    papers, in_all = subject.per_concept, subjects.everything(model).per_concept
    for code, numbers in _scored(model, subject, papers, in_all, papers > 0):
        yield row(vocabulary.label(ids[code]), vocabulary.kind(ids[code]), ids[code], *numbers)


def _words(context: Context, subject: Subject) -> Iterator[TermRow]:
    """Each is counted as `evidence` finds it, with its plural and its compounds."""
    model, everything = context.model, subjects.everything(context.model)
    tried = list(islice(_suggested(context, subject), WORDS_TRIED))
    found = [matching.of_phrase(model, [word]).papers for word in tried]
    papers, in_all = (
        np.array([np.count_nonzero(some.has[each]) for each in found], int)
        for some in (subject, everything)
    )
    size, total = len(subject.papers), len(everything.papers)
    typical = papers * (total - size) >= LEAST_LIFT * (in_all - papers) * size
    wanted = typical & (papers > 1) & (in_all >= FEWEST_IN_ALL)
    for position, numbers in _scored(model, subject, papers, in_all, wanted):
        yield row(tried[position], "word", tried[position], *numbers)


def _suggested(context: Context, subject: Subject) -> Iterator[str]:
    """The words that stand out in the documents of the miRNAs that the subject is mostly about."""
    model = context.model
    shared = subject.per_mirna()[subjects.indexed_codes(model)]
    codes, scores = words.standing_out(model, (shared / subjects.indexed_papers(model)) ** 2)
    best = model.lsi.terms.decode(codes[best_first(scores, 5 * WORDS_TRIED)])
    return words.once(word for word in best if _is_plain(context, word))


def _is_plain(context: Context, word: str) -> bool:
    """One word, and no name: a disease, gene or process is counted as such, with its synonyms."""
    finders = (context.vocabularies.diseases.find, ConceptVocabulary.bundled().find)
    is_name = any(find(part) for part in {word, *word.split("-")} for find in finders)
    return words_of(word) == (word,) and not is_name


def _once(vocabulary: DiseaseVocabulary, rows: list[TermRow]) -> list[TermRow]:
    """Hypoxia, metastasis and others are both a process and a disease: the first row stays."""
    processes = (x for x in rows if x["kind"] == "process")
    disease_of = {x["id"]: vocabulary.find(x["term"]) for x in processes}
    best: dict[str, TermRow] = {}
    for each in rows:
        best.setdefault(disease_of.get(each["id"]) or each["id"], each)
    return list(best.values())


def _unsaid(candidates: list[TermRow], phrases: Sequence[TermRow]) -> list[TermRow]:
    """The words that no phrase or better word says already, as "Hepatitis C" does "hepatitis"."""
    said = [(_spelt_out(x), x["papers"]) for x in phrases]
    kept = []
    for each in candidates:
        own = _stems(each["term"])
        if not any(own <= other and n >= SAME_SHARE * each["papers"] for other, n in said):
            said.append((own, each["papers"]))
            kept.append(each)
    return kept


def _spelt_out(phrase: TermRow) -> frozenset[str]:
    """What a label says. "Liver Diseases" does not say "liver", which is also a tissue."""
    if phrase["term"].endswith(" Diseases"):
        return frozenset()
    concept = ConceptVocabulary.bundled().concepts.get(phrase["id"])
    return _stems(" ".join([phrase["term"], *(concept.names if concept else ())]))


def _stems(text: str) -> frozenset[str]:
    """Enough of each word to match its plural and its adjective."""
    return frozenset(word.removesuffix("s")[:6] for word in terms(text.replace("-", " ")))
