"""Disease names as a tree of words, read from the last word back.

A name's last word ("cancer", "syndrome") is rare in other prose where its first ("acute", "cell")
is not, so few words of a text start a walk. Names that share an ending share a path, which is how
"breast and ovarian cancer" is completed.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache

from mirwatch.names.disease_table import additions
from mirwatch.names.disease_words import forms, key_of, standard
from mirwatch.names.diseases import DiseaseVocabulary

Ids = tuple[str, ...]

_GAPS = (" ", "  ", "   ", " s ", " the ")  # between two words of a name, once folded


@dataclass(slots=True)
class Node:
    """An ending of one or more names. `ids` is None mid-name, and empty for a false friend."""

    before: dict[str, "Node"] = field(default_factory=dict)
    ids: Ids | None = None


class Trie:
    def __init__(self, vocabulary: DiseaseVocabulary) -> None:
        self._root = Node()
        for key, ids in _meanings(vocabulary).items():
            self._add(key.split()).ids = ids

    def ending_in(self, word: str) -> Node | None:
        return self._root.before.get(standard(word))

    def endings(self) -> Iterator[str]:
        """How names end in folded text in American spelling, up to some letter of the last word.

        A last word that is no name by itself ("in", "cell") comes with the word before it.
        """
        for last, node in self._root.before.items():
            words = [f"{form} " for form in forms(last)]
            if node.ids is not None:
                yield from (f" {word}" for word in words)
            else:
                openings = {gap + word[:4] for gap in _GAPS for word in words}
                earlier = (form for word in node.before for form in forms(word))
                yield from (f" {form}{opening}" for form in earlier for opening in openings)

    def _add(self, words: list[str]) -> Node:
        node = self._root
        for word in reversed(words):
            node = node.before.get(word) or node.before.setdefault(word, Node())
        return node


def _meanings(vocabulary: DiseaseVocabulary) -> dict[str, Ids]:
    lexicon = vocabulary.lexicon
    meanings: dict[str, Ids] = {
        key: (id_,) if id_ else ()
        for key, id_ in lexicon.keys.items()
        if key not in lexicon.acronym_keys
    }
    ancestors = lru_cache(maxsize=None)(vocabulary.ancestors)
    for key, site_and_kind in lexicon.sited_tumours.items():
        ids = dict.fromkeys([*meanings[key], *site_and_kind])
        implied = {above for id_ in ids for above in ancestors(id_) if above != id_}
        meanings[key] = tuple(id_ for id_ in ids if id_ not in implied)
    return meanings | {key_of(phrase): () for phrase in additions("ignore")[""]}
