"""Find the diseases that a text names."""

import re
from collections.abc import Iterator

from mirwatch.names import disease_abbreviations as abbreviations
from mirwatch.names.disease_trie import Node, trie_of
from mirwatch.names.disease_words import FILLERS, fold, standard
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.tags import Mention

Ids = tuple[str, ...]
Span = tuple[int, int, Ids]

_BREAKS = frozenset(".,;:!?()[]\n")  # no name runs across one
_LAST_JOINTS = (", and ", ", or ", " and/or ", " and ", " or ", " & ", "/")
_JOINTS = (*_LAST_JOINTS, ", ")
_GENE_NAME_GOES_ON = re.compile(
    r"[ -](?:(?:associated|related|resistance|susceptibility|amplified)[ -])?"
    r"(?:protein\b|transcript\b|gene[ -]\d|(?:viral )?oncogene homolog|viral oncogene|homolog)"
)


def find_diseases(text: str, vocabulary: DiseaseVocabulary) -> list[Mention]:
    """Mentions in text order. Two either share no character or have the same span.

    The second happens where MeSH needs two headings for one name: "gastric adenocarcinoma" is
    both Stomach Neoplasms and Adenocarcinoma.
    """
    reading = _Reading(text, vocabulary)
    spans = list(reading.names())
    spans += reading.abbreviations(spans)
    spans.sort(key=lambda span: (span[0], -span[1]))
    mentions = []
    covered = 0
    for start, end, ids in spans:
        if start >= covered:
            covered = end
            for id_ in ids:
                mentions.append(Mention(start - 1, end - 1, id_))
    return mentions


class _Reading:
    """One text, with a space added at each end so that every word lies between two."""

    def __init__(self, text: str, vocabulary: DiseaseVocabulary) -> None:
        self._text = f" {text} "
        self._folded = fold(self._text)
        self._vocabulary = vocabulary
        self._usual: set[str] = set()  # abbreviations that the text may hold

    def names(self) -> Iterator[Span]:
        """The longest name at each place, from the end of the text back; false friends too."""
        folded, ending = self._folded, trie_of(self._vocabulary).ending
        at = taken = ignored = len(folded)
        for word in filter(ending, reversed(folded.split())):
            at = folded.rfind(f" {word} ", 0, at) + 1
            node = ending(word)
            if node is None or at >= taken:
                continue
            if node.abbreviations:
                self._usual.update(node.abbreviations)
            start, ids, endings = self._longest(node, at)
            # A name outlives a false friend that holds only part of it: "breast tumor suppressor".
            if ids is None or start >= ignored:
                continue
            end = at + len(word)
            if not ids or _GENE_NAME_GOES_ON.match(self._text, end):
                ignored = start
                continue
            yield start, end, ids
            taken = start
            if endings and self._text.endswith(_LAST_JOINTS, 0, start):
                for span in self._listed_before(start, endings):
                    yield span
                    taken = span[0]

    def _longest(self, node: Node, at: int) -> tuple[int, Ids | None, list[Node]]:
        """Extend leftwards what starts at `at`: the longest name's start and ids, and its endings."""
        text, folded = self._text, self._folded
        start, ids, path, depth = at, node.ids, [node], 0
        while at > 1 and text[at - 1] not in _BREAKS:
            end = at - 1
            at = folded.rfind(" ", 0, end) + 1
            word = folded[at:end]
            if word and word not in FILLERS:
                before = node.get(standard(word))
                if before is None:
                    break
                node = before
                if node.ids is not None:
                    start, ids, depth = at, node.ids, len(path)
                path.append(node)
        return start, ids, path[:depth]

    def _listed_before(self, start: int, endings: list[Node]) -> Iterator[Span]:
        """The earlier items of a list that share a name's ending: "breast, lung and colon cancer"."""
        while joint := next((j for j in _JOINTS if self._text.endswith(j, 0, start)), None):
            end = start - len(joint)
            at = self._folded.rfind(" ", 0, end) + 1
            word = standard(self._folded[at:end])
            readings = (self._longest(node[word], at) for node in reversed(endings) if word in node)
            start, ids, _ = next((found for found in readings if found[1]), (at, None, []))
            if not ids or self._is_name(at, end):
                return
            yield start, end, ids

    def _is_name(self, start: int, end: int) -> bool:
        node = trie_of(self._vocabulary).ending(self._folded[start:end])
        return node is not None and bool(node.ids)

    def abbreviations(self, names: list[Span]) -> list[Span]:
        text, folded, usual = self._text, self._folded, self._vocabulary.lexicon.abbreviations
        meanings: dict[str, Ids] = {
            short: (usual[short],)
            for short in self._usual
            if short in text and not abbreviations.means_something_else(short, text, folded)
        }
        for start, end, ids in names:
            if short := abbreviations.defined_after(text, folded, start, end):
                meanings[short] = self._narrowed(short, ids)
        return [
            (start, end, ids)
            for short, ids in meanings.items()
            for start, end in abbreviations.uses(short, text, folded)
        ]

    def _narrowed(self, short: str, ids: Ids) -> Ids:
        """After a misspelt "hepatocelular carcinoma (HCC)", HCC means more than "carcinoma"."""
        usual = self._vocabulary.lexicon.abbreviated.get(short.lower())
        if usual and usual not in ids and self._vocabulary.ancestors(usual).issuperset(ids):
            return (usual,)
        return ids
