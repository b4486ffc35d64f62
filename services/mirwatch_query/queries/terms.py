import numpy as np

from mirwatch.api.queries.terms import TermRow, Terms
from mirwatch_query import labels, lookup, nodes, reading, semantic, subjects, words
from mirwatch_query.context import Context, Found, best_first
from mirwatch_query.subjects import Subject


def answer(context: Context, params: Terms) -> Found[TermRow]:
    model = context.model
    names = sorted(lookup.mirnas(context, params.mirna))
    parts = reading.read(context, params.q) if params.q else []
    if params.q and not parts:
        context.note("The query has only words too common to search for.")
    if not (parts or names):
        return Found([])
    subject = Subject.of(model.corpus, names) if names else subjects.everything(model)
    subject = nodes.matching_all(context, subject, parts)
    evidence = {"mirna": names, "term": [part.text for part in parts], "retracted": False}
    details = {"papers": len(subject.papers), "evidence": evidence}
    if params.method == "lsi":
        text = nodes.spelt_out(params.q, parts) if params.q else None
        return Found(*_by_cosine(context, subject, text, names, params.limit), details)
    if not len(subject.papers):
        context.note("None of the papers loaded matches the query.")
    return Found(labels.describe(context, subject, params.vocabulary, parts), details=details)


def _by_cosine(
    context: Context, subject: Subject, text: str | None, names: list[str], limit: int
) -> tuple[list[TermRow], int]:
    model, lsi = context.model, context.model.lsi
    query, named = semantic.split(context, text) if text else ([], [])
    known = semantic.known_terms(context, query)
    phrase = semantic.of_phrase(lsi, known) if known else None
    if (vector := semantic.mixed(lsi, phrase, semantic.indexed(context, names + named))) is None:
        return [], 0
    scores = semantic.term_cosines(model, vector)
    others = np.delete(np.arange(len(scores)), known)
    best = others[best_first(scores[others], limit)]
    found = lsi.terms.decode(best)
    counts = words.papers_per_word(model, found, subject.has, subjects.everything(model).has)
    rows = zip(found, scores[best].tolist(), *counts.tolist(), strict=True)
    return [labels.row(word, "word", word, *numbers) for word, *numbers in rows], len(others)
