"""The terms that count as a word of a query. Matching and highlighting both go by these."""

from collections.abc import Iterator, Sequence

from mirwatch.text import terms

SHORTEST_STEM = 3  # letters: "a" is not the singular of "as"

# Endings that may stand for each other. A form that is no word costs a look-up and finds nothing.
_ENDINGS = (
    ("y", "ies"),
    ("sis", "ses"),
    ("osis", "otic"),
    ("ance", "ant"),
    ("ence", "ent"),
    ("ium", "ia"),
    ("eus", "ei"),
    ("trix", "trices"),
)
_IRREGULAR = (("mouse", "mice"), ("child", "children"), ("woman", "women"), ("serum", "sera"))
_TAKES_ES = ("ss", "us", "x", "ch", "sh")


def words_of(text: str) -> tuple[str, ...]:
    """Its terms, with "cisplatin-resistant" as two, but "IL-6" and "non-coding" as one."""
    return tuple(word for term in terms(text) for word in _pieces(term))


def _pieces(term: str) -> list[str]:
    pieces = term.split("-")
    are_words = all(len(piece) > 3 and piece.isalpha() and terms(piece) for piece in pieces)
    return pieces if are_words else [term]


def forms(word: str) -> set[str]:
    """The word, its singular or plural, and its adjective where the ending gives one."""
    for alike in _IRREGULAR:
        if word in alike:
            return set(alike)
    if len(word) < SHORTEST_STEM or not word[-1].isalpha():
        return {word}
    others = {
        word.removesuffix(ending) + other
        for pair in _ENDINGS
        for ending, other in (pair, pair[::-1])
        if word.endswith(ending) and len(word) - len(ending) >= SHORTEST_STEM
    }
    return {word, *others, *_other_number(word)}


def _other_number(word: str) -> Iterator[str]:
    if word.endswith(_TAKES_ES):
        yield f"{word}es"
    elif not word.endswith("s"):
        yield f"{word}s"
    elif len(word) > SHORTEST_STEM and not word.endswith("sis"):
        yield word[:-1]
        if word.endswith("es") and word[:-2].endswith(_TAKES_ES):
            yield word[:-2]


def spellings(phrase: Sequence[str]) -> dict[str, set[str]]:
    """For each word: its forms, alone or hyphenated to the word before it."""
    return {
        word: forms(word) | {f"{phrase[at - 1]}-{form}" for form in forms(word) if at}
        for at, word in enumerate(phrase)
    }


def heads(term: str) -> Iterator[str]:
    """The spellings that a term counts for: "cisplatin-induced" is also "cisplatin"."""
    while term:
        yield term
        term = term.rpartition("-")[0]
