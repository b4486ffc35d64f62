from typing import Literal

from mirwatch.api.queries.tag import Tag, TagRow
from mirwatch.names.disease_mentions import find_diseases
from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.names.vocabularies import Vocabularies
from mirwatch_query.context import Context, Found

Span = tuple[int, int, Literal["mirna", "disease"], str]


def answer(context: Context, params: Tag) -> Found[TagRow]:
    rows: list[TagRow] = []
    for index, text in enumerate(params.texts):
        context.progress(index / len(params.texts))
        rows += (
            TagRow(index=index, kind=kind, start=start, end=end, text=text[start:end], id=name)
            for start, end, kind, name in _spans(text, context.vocabularies)
        )
    return Found(rows)


def _spans(text: str, vocabularies: Vocabularies) -> list[Span]:
    spans: list[Span] = [
        (each.start, each.end, "mirna", each.name)
        for each in find_mirnas(text, vocabularies.mirnas)
    ]
    spans += ((m.start, m.end, "disease", m.id) for m in find_diseases(text, vocabularies.diseases))
    return sorted(spans, key=lambda span: span[0])
