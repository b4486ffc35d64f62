"""A user's list of miRNAs, in which a bad name is noted and does not fail the query."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from mirwatch_query import lookup
from mirwatch_query.context import Context, listing


class Given(NamedTuple):
    names: list[str]  # at level mirna, each once, in order of name
    left_out: list[str]  # as the user wrote them


def mirnas(context: Context, texts: Sequence[str], studied: Container[str], of: str) -> Given:
    """The miRNAs that are among the studied ones. `of` is what the notes call the list."""
    resolve = context.vocabularies.mirnas.resolve
    levels = {text: resolve(text).levels for text in lookup.one_by_one(context, texts)}
    names = {text: found.mirna for text, found in levels.items() if found}
    unknown = [text for text in levels if text not in names]
    paperless = [text for text, name in names.items() if name not in studied]
    for cause, some in (("not understood", unknown), ("no usable paper", paperless)):
        if some:
            context.note(f"Left out of the {of} ({cause}): {listing([x[:50] for x in some])}.")
    return Given(sorted({name for name in names.values() if name in studied}), unknown + paperless)
