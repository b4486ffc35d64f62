"""From what a user typed to what a watch looks for."""

from collections.abc import Iterator, Sequence

from mirwatch.api.watches import TopicFields
from mirwatch.errors import BadInputError, UnknownNameError
from mirwatch.store.watches import Term, Topic
from mirwatch_query import lookup, reading
from mirwatch_query.context import Context, listing


def read(context: Context, fields: TopicFields, old: Topic | None = None) -> Topic:
    """The parts that `fields` leaves out are taken from `old`."""
    old = old or Topic()
    mirnas, diseases, text, terms = old.mirnas, old.diseases, old.text, old.terms
    if "mirna" in fields:
        mirnas = tuple(dict.fromkeys(_mirnas(context, fields["mirna"])))
    if "disease" in fields:
        found = (lookup.disease(context, each) for each in dict.fromkeys(fields["disease"]))
        diseases = {each.mesh_id: each.name for each in found}
    if "text" in fields:
        text = one_line(fields["text"] or "")
        terms = _terms(context, text) if text else ()
    if not (mirnas or diseases or terms):
        raise BadInputError("Give a miRNA, a disease or some words to watch.")
    return Topic(mirnas=mirnas, diseases=diseases, text=text, terms=terms)


def one_line(text: str) -> str:
    return " ".join("".join(each if each.isprintable() else " " for each in text).split())


def _mirnas(context: Context, texts: Sequence[str]) -> Iterator[str]:
    """A cluster, or a probe for two miRNAs, stands for all that it names."""
    found = list(map(context.vocabularies.mirnas.resolve, dict.fromkeys(texts)))
    if unknown := [each for each in found if each.levels is None]:
        if len(unknown) == 1 and context.served:
            lookup.mirna(context, unknown[0].input)  # whose refusal has the nearest names
        names = listing([f'"{each.input[:40]}"' for each in unknown])
        raise UnknownNameError(f"These are not names of miRNAs: {names}.")
    if unlisted := [each.levels.arm for each in found if each.levels and not each.listed]:
        context.note(f"miRBase does not list {listing(unlisted)}. Check the spelling.")
    if any(each.level == "arm" for each in found):
        context.note(
            "An arm matches only papers that spell it out. Drop -5p or -3p to hear of all."
        )
    for each in found:
        if each.levels:
            yield from each.options if each.levels.arm in each.options else [each.levels.arm]


def _terms(context: Context, text: str) -> tuple[Term, ...]:
    if not (parts := reading.read(context, text)):
        raise BadInputError(f'"{text[:100]}" has only words too common to search for.')
    return tuple(Term(part.kind, part.ids, part.words) for part in parts)
