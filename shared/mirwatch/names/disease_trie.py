"""Disease names as a tree of words, read from the last word back.

A name's last word ("cancer", "syndrome") is rare in other prose where its first ("acute", "cell")
is not, so few words of a text start a walk. Names that share an ending share a path, which is how
"breast and ovarian cancer" is completed.
"""

from dataclasses import dataclass, field
from functools import lru_cache

from mirwatch.names.disease_table import additions
from mirwatch.names.disease_words import key_of, standard
from mirwatch.names.diseases import DiseaseVocabulary

Ids = tuple[str, ...]

_REMEMBERED_WORDS = 100_000


@dataclass(slots=True)
class Node:
    """An ending of one or more names. `ids` is None mid-name, and empty for a false friend."""

    before: dict[str, "Node"] = field(default_factory=dict)
    ids: Ids | None = None
    abbreviations: tuple[str, ...] = ()  # those whose last word this is


class Trie(dict[str, Node | None]):
    """Gives the node of any folded word that ends a name, remembering the words it has seen."""

    def __init__(self, vocabulary: DiseaseVocabulary) -> None:
        self._root = Node()
        for key, ids in _meanings(vocabulary).items():
            self._add(key.split()).ids = ids
        for short in vocabulary.lexicon.abbreviations:
            self._add(key_of(short).split()[-1:]).abbreviations += (short,)

    def __missing__(self, word: str) -> Node | None:
        if len(self) > _REMEMBERED_WORDS:
            self.clear()
        node = self[word] = self._root.before.get(standard(word))
        return node

    def _add(self, words: list[str]) -> Node:
        node = self._root
        for word in reversed(words):
            node = node.before.get(word) or node.before.setdefault(word, Node())
        return node


@lru_cache(maxsize=2)
def trie_of(vocabulary: DiseaseVocabulary) -> Trie:
    return Trie(vocabulary)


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
