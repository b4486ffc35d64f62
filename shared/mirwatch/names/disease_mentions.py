"""Find the diseases that a text names."""

import re

from mirwatch.names.disease_words import fold, standard
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.tags import Mention


def find_diseases(text: str, vocabulary: DiseaseVocabulary) -> list[Mention]:
    words = list(re.finditer(r"\S+", fold(text)))
    stems = [standard(word[0]) for word in words]
    found, at = [], 0
    while at < len(words):
        for end in range(min(at + 5, len(words)), at, -1):
            if id_ := vocabulary.lexicon.keys.get(" ".join(stems[at:end])):
                found.append(Mention(words[at].start(), words[end - 1].end(), id_))
                at = end - 1
                break
        at += 1
    return found
