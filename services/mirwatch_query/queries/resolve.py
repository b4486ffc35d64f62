from mirwatch.api.queries.resolve import Resolve, ResolveRow
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch_query.context import Context, Found


def answer(context: Context, params: Resolve) -> Found[ResolveRow]:
    return Found([_row(text, context.vocabularies.mirnas) for text in params.mirna])


def _row(text: str, vocabulary: MirnaVocabulary) -> ResolveRow:
    found = vocabulary.resolve(text)
    levels = found.levels
    return {
        "input": text,
        "mirna": levels.mirna if levels else None,
        "arm": levels.arm if levels and levels.arm != levels.mirna else None,
        "family": levels.family if levels else None,
        "listed": found.listed,
        "options": list(found.options),
        "reason": found.reason,
    }
