"""Find genes and biological processes in text. They label results, so precision comes first."""

import re
from collections.abc import Iterator
from functools import cache

from mirwatch.names.concepts import ConceptVocabulary, name_key
from mirwatch.names.dictionaries import Finder, Hit
from mirwatch.tags import Mention

_BEFORE_NUMBER = re.compile(r"(?<=[A-Za-z]{2})(?=\d+[A-Za-z]?$)")
_NOT_A_SYMBOL = re.compile(
    r"""[a-z]+[A-Z]*       # a word, or a measure such as "eGFR"
      | [A-Z][a-z][A-Za-z] # a short word that opens a sentence, or a salt: "LiF"
      | [A-Z]+s            # a plural: "HCCs"
      | [A-Z]Cl\d          # a chloride: "CCl4"
      | ERA                # folds as "ERα" does
      | .*[\s(/].*         # two things that happen to be neighbours
    """,
    re.VERBOSE | re.DOTALL,
)
# What follows a symbol that names a cell line, a cell type, or another gene ("ZEB1-AS1").
_NOT_THE_GENE = re.compile(r"\)? cells?\b(?![ -](?:cycle|surface))|\(?\+|-(?:AS|IT|\d+\b)")


def find_concepts(text: str, vocabulary: ConceptVocabulary) -> list[Mention]:
    """The leftmost, longest names of concepts, in order."""
    return _finder(vocabulary).find(text)[0]


@cache
def _finder(vocabulary: ConceptVocabulary) -> Finder:
    return Finder(ConceptDictionary(vocabulary))


class ConceptDictionary:
    """Its signs are the names themselves, as whole words."""

    def __init__(self, vocabulary: ConceptVocabulary) -> None:
        meanings = dict(_meanings(vocabulary))
        self._keys, self._meanings = list(meanings), list(meanings.values())

    def signs(self) -> Iterator[str]:
        return (f" {key} " for key in self._keys)

    def read(self, text: str, folded: str, hits: list[Hit]) -> list[Mention]:
        found: list[Mention] = []
        for sign, start, padded_end in hits:
            concept_id, is_symbol = self._meanings[sign]
            end = padded_end - 2
            if is_symbol and not _is_symbol(text, start + 1, end + 1):
                continue
            if text.startswith(("β cell", "β-cell"), start + 1):  # folds as "B cell" does
                continue
            while found and found[-1].start >= start and found[-1].end < end:
                found.pop()
            if not found or found[-1].end <= start:
                found.append(Mention(start, end, concept_id))
        return found


def _is_symbol(text: str, start: int, end: int) -> bool:
    return not (_NOT_A_SYMBOL.fullmatch(text, start, end) or _NOT_THE_GENE.match(text, end))


def _meanings(vocabulary: ConceptVocabulary) -> Iterator[tuple[str, tuple[str, bool]]]:
    """Each name's key, with its concept and whether it must be written as a symbol."""
    for concept in vocabulary.concepts.values():
        as_symbol, as_name = (concept.id, True), (concept.id, False)
        for symbol in concept.symbols:
            for spelling in (symbol, _BEFORE_NUMBER.sub("-", symbol)):
                yield name_key(spelling), as_symbol
        for name in concept.names:
            yield name_key(name), as_name
