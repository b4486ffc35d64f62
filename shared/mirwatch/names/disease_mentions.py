"""Find the diseases that a text names. docs/diseases.md gives the rules, with examples."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice

from mirwatch.names import disease_abbreviations as abbreviations
from mirwatch.names.dictionaries import Finder, Hit
from mirwatch.names.disease_trie import Ids, Node, Trie
from mirwatch.names.disease_words import APOSTROPHES, BRITISH, FILLERS, standard
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.folding import fold
from mirwatch.tags import Mention

Span = tuple[int, int, Ids]

MOST_ABBREVIATIONS = 200  # each costs a pass over the text

_BREAKS = frozenset(".,;:!?()[]\n")  # no name runs across one
_LAST_JOINTS = (", and ", ", or ", " and/or ", " and ", " or ", " & ", "/")
_JOINTS = (*_LAST_JOINTS, ", ")
# What follows a disease's name in a gene's, and "depression of" something.
_OTHER_SENSE = re.compile(
    r"(?: \(\w+\))?[ -](?:(?:associated|related|resistance|susceptibility|amplified)[ -])?"
    r"(?:protein\b|transcript\b|gene[ -]\d|oncogene homolog|viral oncogene|homolog)"
    r"|(?<=depression) of\b"
)
_NEXT_WORD = re.compile(r"(?: +(?:the|s)\b)* +\w*")
_TOXICITY = frozenset({"toxicity", "toxicities"})
_TREATMENT = re.compile(r" (?:drug|dos[aei]|mg |patient|administ|chemother)")


def find_diseases(text: str, vocabulary: DiseaseVocabulary) -> list[Mention]:
    """Mentions in text order. Two either share no character or have the same span.

    The second happens where MeSH needs two headings for one name: "gastric adenocarcinoma" is
    both Stomach Neoplasms and Adenocarcinoma.
    """
    return _finder(vocabulary).find(text)[0]


@lru_cache(maxsize=2)
def _finder(vocabulary: DiseaseVocabulary) -> Finder:
    return Finder(DiseaseDictionary(vocabulary))


class DiseaseDictionary:
    """Its signs are the usual abbreviations, marks of British spelling, and the ends of names."""

    def __init__(self, vocabulary: DiseaseVocabulary) -> None:
        self._vocabulary = vocabulary
        self._trie = Trie(vocabulary)
        usual = vocabulary.lexicon.abbreviations
        self._shorts = [(short, f" {fold(short)}{end} ") for short in usual for end in ("", "s")]

    def signs(self) -> list[str]:
        return [*(sign for _, sign in self._shorts), *BRITISH, *self._trie.endings()]

    def read(self, text: str, folded: str, hits: list[Hit]) -> list[Mention]:
        ends, usual = self._leads(folded, hits)
        reading = _Reading(text, folded, self._vocabulary, self._trie)
        names = list(reading.names(ends))
        return [
            Mention(start - 1, end - 1, id_)
            for start, end, ids in reading.apart(names + reading.abbreviations(names, usual))
            for id_ in ids
        ]

    def _leads(self, folded: str, hits: list[Hit]) -> tuple[set[int], set[str]]:
        """Where names may end, and the usual abbreviations that the text may hold."""
        ends, usual = set(), set()
        first_british = len(self._shorts)
        first_ending = first_british + len(BRITISH)
        for sign, _, end in hits:
            if sign < first_british:
                usual.add(self._shorts[sign][0])
                continue
            ends.add(end := folded.find(" ", end - 1))
            if sign < first_ending and (following := _NEXT_WORD.match(folded, end)):
                ends.add(following.end())
        return ends, usual


class _Reading:
    """One text, with a space at each end."""

    def __init__(self, text: str, folded: str, vocabulary: DiseaseVocabulary, trie: Trie) -> None:
        self._text = text
        self._folded = folded
        self._vocabulary = vocabulary
        self._trie = trie

    def names(self, ends: set[int]) -> Iterator[Span]:
        """The longest name that has each end, unless a later name or false friend holds it."""
        taken = len(self._text)
        for end in sorted(ends, reverse=True):
            at = self._folded.rfind(" ", 0, end) + 1
            node = self._trie.ending_in(self._folded[at:end])
            if not node or (end > taken and not node.ids):  # "fibrosis of pancreatic" cancer
                continue
            start, ids, endings = self._longest(node, at)
            if ids is None or start >= taken:
                continue
            taken = start
            if ids and not self._has_other_sense(start, end):
                yield start, end, ids
                if endings and self._text.endswith(_LAST_JOINTS, 0, start):
                    yield from self._listed_before(start, endings)

    def _longest(self, node: Node, at: int) -> tuple[int, Ids | None, list[Node]]:
        """Extend leftwards the word at `at`: the longest name's start, ids and shorter endings."""
        text, folded = self._text, self._folded
        start, ids, path, depth = at, node.ids, [node], 0
        while node.before and at > 1 and text[at - 1] not in _BREAKS:
            end = at - 1
            at = folded.rfind(" ", 0, end) + 1
            word = folded[at:end]
            if word == "s" and text[at - 1] in APOSTROPHES:
                continue
            if longer := node.before.get(standard(word)):
                node = longer
                if node.ids is not None:
                    start, ids, depth = at, node.ids, len(path)
                path.append(node)
            elif word not in FILLERS:
                break
        return start, ids, path[:depth]

    def _has_other_sense(self, start: int, end: int) -> bool:
        if self._folded[start:end] in _TOXICITY:
            return not self._is_about_treatment
        return _OTHER_SENSE.match(self._text, end) is not None

    @cached_property
    def _is_about_treatment(self) -> bool:
        return _TREATMENT.search(self._folded) is not None

    def _listed_before(self, start: int, endings: list[Node]) -> Iterator[Span]:
        """Earlier items of a list that share a name's ending: "breast, lung and colon cancer"."""
        while joint := next((j for j in _JOINTS if self._text.endswith(j, 1, start)), None):
            end = start - len(joint)
            at = self._folded.rfind(" ", 0, end) + 1
            word = self._folded[at:end]
            nodes = filter(None, (ending.before.get(standard(word)) for ending in endings[::-1]))
            readings = (self._longest(node, at) for node in nodes)
            start, ids, _ = next((found for found in readings if found[1]), (at, None, []))
            alone = self._trie.ending_in(word)
            if not ids or (alone and alone.ids):
                return
            yield start, end, ids

    def abbreviations(self, names: list[Span], usual: set[str]) -> list[Span]:
        text, folded = self._text, self._folded
        meanings = self._usual_meanings(names, usual)
        for start, end, ids in names:
            if short := abbreviations.defined_after(text, folded, start, end):
                meanings[short] = self._narrowed(short, ids)
        return [
            (start, end, ids)
            for short, ids in islice(meanings.items(), MOST_ABBREVIATIONS)
            for start, end in abbreviations.uses(short, text, folded)
        ]

    def _usual_meanings(self, names: list[Span], shorts: set[str]) -> dict[str, Ids]:
        """The usual abbreviations, less those that the text spells out as something else."""
        usual = self._vocabulary.lexicon.abbreviations
        return {
            short: (usual[short],)
            for short in shorts
            if short in self._text
            and (
                any(usual[short] in ids for _, _, ids in names)
                or not abbreviations.is_spelt_out(short, self._text, self._folded)
            )
        }

    def _narrowed(self, short: str, ids: Ids) -> Ids:
        """After a misspelt "hepatocelular carcinoma (HCC)", HCC means more than "carcinoma"."""
        usual = self._vocabulary.lexicon.abbreviated.get(fold(short))
        if usual and usual not in ids and self._vocabulary.ancestors(usual).issuperset(ids):
            return (usual,)
        return ids

    def apart(self, spans: list[Span]) -> Iterator[Span]:
        """In order, a shared word going to the first name: "lung cancer", then "pain"."""
        covered = 0
        for start, end, ids in sorted(spans, key=lambda span: (span[0], -span[1])):
            if end > covered:
                if start < covered:
                    start = end - len(self._folded[covered:end].lstrip())
                covered = end
                yield start, end, ids
