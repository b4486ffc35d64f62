"""From what a user typed to the names that a model uses."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from mirwatch.api.base import StrengthName
from mirwatch.errors import BadInputError, UnknownNameError
from mirwatch.names.disease_panels import NCI20
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.snapshot.columns import Coded
from mirwatch.snapshot.corpus import LinkFilter, Strength
from mirwatch.snapshot.model import Model, per_model
from mirwatch.tags import MirnaGrouping, Panel
from mirwatch_query.context import Context, listing


def mirna(context: Context, text: str, level: MirnaGrouping = "mirna") -> str:
    """The name at a level, for a query that takes a single miRNA."""
    first, *others = mirnas(context, [text], level)
    if others:
        context.note(f"This query takes one miRNA, so it is about {first} alone.")
    return first


def mirnas(context: Context, texts: Iterable[str], level: MirnaGrouping = "mirna") -> list[str]:
    """The names at a level, each once, in the order given."""
    return list(dict.fromkeys(_name(context, each, level) for each in one_by_one(context, texts)))


def one_by_one(context: Context, texts: Iterable[str]) -> list[str]:
    """The texts, with one that names several miRNAs ("miR-221/222") replaced by their names."""
    vocabulary = context.vocabularies.mirnas
    singles: list[str] = []
    for text in dict.fromkeys(texts):
        found = vocabulary.resolve(text)
        if found.levels and found.options not in ((), vocabulary.lettered(found.levels.mirna)):
            context.note(f'"{text[:100]}" is read as {listing(found.options)}.')
            singles += found.options
        else:
            singles.append(text)
    return singles


def _name(context: Context, text: str, level: MirnaGrouping) -> str:
    """A miRNA that miRBase lists is known even if it has no paper."""
    vocabulary = context.vocabularies.mirnas
    found = vocabulary.resolve(text)
    if found.levels is None:
        raise _unknown_mirna(context, text, found.reason, found.options)
    links = context.model.corpus.mirnas
    has_papers = found.levels.mirna in links.mirna.names.codes
    is_family = found.levels.mirna in links.family.names.codes
    if not (found.listed or has_papers or is_family):
        raise _unknown_mirna(context, text, "miRBase does not list it and no paper names it.", ())
    if level == "mirbase_family":
        return vocabulary.mirbase_family(found.levels.mirna) or found.levels.mirna
    if level == "mirna" and found.levels.arm != found.levels.mirna:
        context.note(f"{found.levels.arm} is taken as {found.levels.mirna}, with both its arms.")
    if level != "family" and found.options:
        context.note(
            f"{found.levels.mirna} is a family. Papers that name only a member count for that "
            f"member: {listing(found.options)}."
        )
    name: str = getattr(found.levels, level)
    return name


def _unknown_mirna(
    context: Context, text: str, reason: str, options: tuple[str, ...]
) -> UnknownNameError:
    from rapidfuzz import fuzz, process

    known = sorted({*context.vocabularies.mirnas.names, *context.model.lsi.mirnas.all})
    matches = process.extract(text, known, scorer=fuzz.ratio, processor=str.lower, limit=5)
    nearest = ", ".join(options or [name for name, _, _ in matches])
    cause = reason.rstrip(".")
    return UnknownNameError(f'"{text[:100]}" is not a known miRNA: {cause}. Nearest: {nearest}.')


def mirna_column(context: Context, level: MirnaGrouping) -> Coded:
    """The name, at a level, of each of the corpus's miRNA links."""
    if level == "mirbase_family":
        return _mirbase_families(context.model, context.vocabularies.mirnas)
    return context.model.corpus.mirnas.at(level)


@per_model
def _mirbase_families(model: Model, vocabulary: MirnaVocabulary) -> Coded:
    if not any(map(vocabulary.mirbase_family, vocabulary.names)):
        raise BadInputError("miRBase's families are not loaded. Run `mirwatch vocab update`.")
    mirnas = model.corpus.mirnas.mirna
    families = Coded.of([vocabulary.mirbase_family(name) or name for name in mirnas.names.all])
    return Coded(families.names, families.codes[mirnas.codes])


@dataclass(frozen=True)
class Disease:
    key: str  # its row in the tallies: a descriptor, or a label of the panel
    mesh_id: str
    name: str
    roots: tuple[str, ...]  # it includes these descriptors and their descendants

    @classmethod
    def of(cls, vocabulary: DiseaseVocabulary, key: str, panel: Panel) -> Self:
        if panel == "nci20":
            return cls(key, NCI20[key][0], key, NCI20[key])
        return cls(key, key, vocabulary.names.get(key, key), (key,))


def disease(context: Context, text: str, panel: Panel = "all") -> Disease:
    vocabulary = context.vocabularies.diseases
    if panel == "all":
        return disease_of(context, vocabulary.resolve(text), panel)
    label = next((label for label in NCI20 if label.lower() == text.strip().lower()), None)
    return disease_of(context, label or _cancer_that_holds(context, text), panel)


def _cancer_that_holds(context: Context, text: str) -> str:
    vocabulary = context.vocabularies.diseases
    mesh_id = vocabulary.resolve(text)
    for label, members in NCI20.items():
        if mesh_id in members:
            return label
    name, above = vocabulary.names[mesh_id], vocabulary.ancestors(mesh_id)
    labels = [label for label, members in NCI20.items() if not above.isdisjoint(members)]
    if len(labels) != 1:
        choice = ", ".join(labels or NCI20)
        raise UnknownNameError(f"{name} is not one cancer of the panel. Choose from: {choice}.")
    context.note(f"In this panel {name} is part of {labels[0]}, so the answer is for all of that.")
    return labels[0]


def disease_of(context: Context, key: str, panel: Panel = "all") -> Disease:
    """The disease of a row of the tallies."""
    return Disease.of(context.vocabularies.diseases, key, panel)


def descriptors(context: Context, of: Disease) -> frozenset[str]:
    return frozenset().union(*map(context.vocabularies.diseases.descendants, of.roots))


def link_filter(strength: StrengthName, source: str, *, negated: bool = False) -> LinkFilter:
    return LinkFilter(Strength[strength.upper()], source == "mesh", negated)
