"""Disease names as a tree of words, read from the last word back.

A name's last word ("cancer", "syndrome") is rare in other prose where its first ("acute", "cell")
is not, so few words of a text start a walk. Names that share an ending share a path, which is how
"breast and ovarian cancer" is completed.
"""

from functools import lru_cache

from mirwatch.names.disease_table import additions
from mirwatch.names.disease_words import key_of, standard
from mirwatch.names.diseases import DiseaseVocabulary


class Node(dict[str, "Node"]):
    """The words that may come before. `ids` is None mid-name, and empty for a false friend."""

    __slots__ = ("abbreviations", "ids")

    def __init__(self) -> None:
        self.ids: tuple[str, ...] | None = None
        self.abbreviations: tuple[str, ...] = ()  # those whose last word this is

    def __bool__(self) -> bool:
        return True


class Trie:
    def __init__(self, vocabulary: DiseaseVocabulary) -> None:
        self._root = Node()
        for key, ids in _meanings(vocabulary).items():
            self._add(key).ids = ids
        for short in vocabulary.lexicon.abbreviations:
            self._add(key_of(short).split()[-1]).abbreviations += (short,)
        self.ending = lru_cache(maxsize=1 << 16)(self._ending)

    def _ending(self, word: str) -> Node | None:
        return self._root.get(standard.__wrapped__(word))

    def _add(self, key: str) -> Node:
        node = self._root
        for word in reversed(key.split()):
            if word not in node:
                node[word] = Node()
            node = node[word]
        return node


@lru_cache(maxsize=2)
def trie_of(vocabulary: DiseaseVocabulary) -> Trie:
    return Trie(vocabulary)


def _meanings(vocabulary: DiseaseVocabulary) -> dict[str, tuple[str, ...]]:
    lexicon = vocabulary.lexicon
    meanings: dict[str, tuple[str, ...]] = {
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
