"""Find the diseases that a text names. docs/diseases.md gives the rules, with examples."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import compress, count, islice

from mirwatch.names import disease_abbreviations as abbreviations
from mirwatch.names.disease_trie import Ids, Node, trie_of
from mirwatch.names.disease_words import APOSTROPHES, FILLERS, fold, standard
from mirwatch.names.diseases import DiseaseVocabulary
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
_TOXICITY = frozenset({"toxicity", "toxicities"})
_TREATMENT = re.compile(r" (?:drug|dos[aei]|mg |patient|administ|chemother)")


def find_diseases(text: str, vocabulary: DiseaseVocabulary) -> list[Mention]:
    """Mentions in text order. Two either share no character or have the same span.

    The second happens where MeSH needs two headings for one name: "gastric adenocarcinoma" is
    both Stomach Neoplasms and Adenocarcinoma.
    """
    reading = _Reading(text, vocabulary)
    names = list(reading.names())
    return [
        Mention(start - 1, end - 1, id_)
        for start, end, ids in reading.apart(names + reading.abbreviations(names))
        for id_ in ids
    ]


class _Reading:
    """One text, with a space added at each end so that every word lies between two."""

    def __init__(self, text: str, vocabulary: DiseaseVocabulary) -> None:
        self._text = f" {text} "
        self._folded = fold(self._text)
        self._vocabulary = vocabulary
        self._trie = trie_of(vocabulary)
        self._usual: set[str] = set()  # abbreviations that the text may hold

    def names(self) -> Iterator[Span]:
        """The longest name that ends at each word, unless a later name or false friend holds it."""
        taken = len(self._text)
        for node, at, end in self._last_words():
            if end > taken and not node.ids:  # "fibrosis of pancreatic" cancer
                continue
            start, ids, endings = self._longest(node, at)
            if ids is None or start >= taken:
                continue
            taken = start
            if ids and not self._has_other_sense(start, end):
                yield start, end, ids
                if endings and self._text.endswith(_LAST_JOINTS, 0, start):
                    yield from self._listed_before(start, endings)

    def _last_words(self) -> Iterator[tuple[Node, int, int]]:
        """The words that may end a name, last first. Also notes the usual abbreviations met."""
        words = self._folded.split(" ")
        words.reverse()
        nodes = list(map(self._trie.__getitem__, words))
        measured, end = 0, len(self._folded)
        for index, node in zip(compress(count(), nodes), filter(None, nodes), strict=True):
            if node.abbreviations:
                self._usual.update(node.abbreviations)
            if node.ids is None:
                word = words[index + 1]
                if word not in FILLERS and standard(word) not in node.before:
                    continue
            end -= len("".join(words[measured:index])) + index - measured
            measured = index
            yield node, end - len(words[index]), end

    def _longest(self, node: Node, at: int) -> tuple[int, Ids | None, list[Node]]:
        """Extend leftwards the word at `at`: the longest name's start, ids and shorter endings."""
        text, folded = self._text, self._folded
        start, ids, path, depth = at, node.ids, [node], 0
        while at > 1 and text[at - 1] not in _BREAKS:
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
            alone = self._trie[word]
            if not ids or (alone and alone.ids):
                return
            yield start, end, ids

    def abbreviations(self, names: list[Span]) -> list[Span]:
        text, folded = self._text, self._folded
        meanings = self._usual_meanings(names)
        for start, end, ids in names:
            if short := abbreviations.defined_after(text, folded, start, end):
                meanings[short] = self._narrowed(short, ids)
        return [
            (start, end, ids)
            for short, ids in islice(meanings.items(), MOST_ABBREVIATIONS)
            for start, end in abbreviations.uses(short, text, folded)
        ]

    def _usual_meanings(self, names: list[Span]) -> dict[str, Ids]:
        """The usual abbreviations, less those that the text spells out as something else."""
        usual = self._vocabulary.lexicon.abbreviations
        return {
            short: (usual[short],)
            for short in self._usual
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
