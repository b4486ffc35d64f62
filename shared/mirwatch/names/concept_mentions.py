"""Find genes and biological processes in text. They label results, so precision comes first."""

import re
from functools import cache

from ahocorasick_rs import BytesAhoCorasick

from mirwatch.names.concepts import ConceptVocabulary, fold, name_key
from mirwatch.tags import Mention

_BEFORE_NUMBER = re.compile(r"(?<=[A-Za-z]{2})(?=\d+[A-Za-z]?$)")
_NOT_A_SYMBOL = re.compile(
    r"""[a-z]+[A-Z]*       # a word, or a measure such as "eGFR"
      | [A-Z][a-z][A-Za-z] # a short word that opens a sentence, or a salt: "LiF"
      | [A-Z]+s            # a plural: "HCCs"
      | [A-Z]Cl\d          # a chloride: "CCl4"
      | .*[\s(/].*         # two things that happen to be neighbours
    """,
    re.VERBOSE | re.DOTALL,
)
# What follows a symbol that names a cell line, a cell type, or another gene ("ZEB1-AS1").
_NOT_THE_GENE = re.compile(r"\)? cells?\b(?![ -](?:cycle|surface))|\(?\+|-(?:AS|IT|\d+\b)")


def find_concepts(text: str, vocabulary: ConceptVocabulary) -> list[Mention]:
    """The leftmost, longest names of concepts, in order."""
    automaton, meanings = _automaton(vocabulary)
    # Each pattern is padded with spaces, which neighbours share: hence `overlapping`.
    matches = automaton.find_matches_as_indexes(b" %b " % fold(text), overlapping=True)
    found: list[Mention] = []
    for pattern, start, padded_end in matches:  # by end, and for one end the longest first
        concept_id, is_symbol = meanings[pattern]
        end = padded_end - 2
        if is_symbol and not _is_symbol(text, start, end):
            continue
        while found and found[-1].start >= start and found[-1].end < end:
            found.pop()
        if not found or found[-1].end <= start:
            found.append(Mention(start, end, concept_id))
    return found


def _is_symbol(text: str, start: int, end: int) -> bool:
    return not (_NOT_A_SYMBOL.fullmatch(text, start, end) or _NOT_THE_GENE.match(text, end))


@cache
def _automaton(vocabulary: ConceptVocabulary) -> tuple[BytesAhoCorasick, list[tuple[str, bool]]]:
    meanings: dict[bytes, tuple[str, bool]] = {}
    for concept in vocabulary.concepts.values():
        for symbol in concept.symbols:
            for spelling in (symbol, _BEFORE_NUMBER.sub("-", symbol)):
                meanings[name_key(spelling)] = (concept.id, True)
        for name in concept.names:
            meanings[name_key(name)] = (concept.id, False)
    return BytesAhoCorasick([b" %b " % key for key in meanings]), list(meanings.values())
