import numpy as np

from mirwatch.api.queries.terms import TermRow, Terms
from mirwatch.text import terms
from mirwatch_query import labels, lookup, nodes, semantic, subjects, words
from mirwatch_query.context import Context, Found, best_first
from mirwatch_query.subjects import Subject


def answer(context: Context, params: Terms) -> Found[TermRow]:
    model, diseases = context.model, context.vocabularies.diseases
    text = params.q and diseases.names.get(params.q.strip().upper(), params.q)
    query, named = semantic.split(context, text) if text else ([], [])
    names = sorted({*named, *(lookup.mirna(context, each) for each in params.mirna)})
    if not (query or names):
        return Found([])
    subject = Subject.of(model.corpus, names) if names else subjects.everything(model)
    if query:
        subject = subject.within(subjects.mask(model.corpus, nodes.papers_saying(model, query)))
    evidence = {"mirna": names, "term": [" ".join(query)] if query else [], "retracted": False}
    details = {"papers": len(subject.papers), "evidence": evidence}
    if params.method == "lsi":
        return Found(*_by_cosine(context, subject, query, names, params.limit), details)
    if not len(subject.papers):
        context.note(
            "No paper loaded matches the query. Its words must share a sentence."
            if query
            else "None of the papers loaded is about these miRNAs."
        )
    rows = labels.describe(context, subject, params.vocabulary)
    if query:
        rows = [row for row in rows if not set(terms(row["term"])) <= set(query)]
    return Found(rows, details=details)


def _by_cosine(
    context: Context, subject: Subject, query: list[str], names: list[str], limit: int
) -> tuple[list[TermRow], int]:
    model, lsi = context.model, context.model.lsi
    known = semantic.known_terms(context, query)
    phrase = semantic.of_phrase(lsi, known) if known else None
    if (vector := semantic.mixed(lsi, phrase, semantic.indexed(context, names))) is None:
        return [], 0
    scores = semantic.term_cosines(model, vector)
    others = np.delete(np.arange(len(scores)), known)
    best = others[best_first(scores[others], limit)]
    found = [lsi.terms[code] for code in best.tolist()]
    counts = words.papers_per_word(model, found, subject.has, subjects.everything(model).has)
    rows = zip(found, scores[best].tolist(), *counts.tolist(), strict=True)
    return [labels.row(word, "word", word, *numbers) for word, *numbers in rows], len(others)
