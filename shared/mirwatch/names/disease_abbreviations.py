"""Abbreviations of diseases: those that a text defines, and the usual ones."""

import re
from collections.abc import Iterator

from mirwatch.names.disease_words import fold

_BRACKETED = re.compile(r" ?[(\[] ?([A-Za-z][A-Za-z0-9-]{1,9}) ?[)\];,]")
_NUMBERED = re.compile(r"-\d")  # HCC-1954 is a cell line and AML-1 a gene
_LOOK_BACK = 120  # characters before a bracket that may hold its long form


def defined_after(text: str, folded: str, start: int, end: int) -> str | None:
    """The abbreviation in brackets after a name, if its letters come from the name.

    It may take letters from the words before too, as in "metastatic breast cancer (MBC)", and
    have the name's initials in another order, as in "glioblastoma multiforme (GBM)".
    """
    bracketed = _BRACKETED.match(text, end)
    if not bracketed or bracketed[1].islower():
        return None
    short = bracketed[1].removesuffix("s") if len(bracketed[1]) > 2 else bracketed[1]
    letters = fold(short).replace(" ", "")
    name = folded[start:end]
    before = folded[max(0, start - _LOOK_BACK) : start].split()[-len(letters) :]
    spelt = any(
        _spells(letters[skip:], name)
        for skip in range(len(letters))
        if _from(letters[:skip], before)
    )
    return short if spelt or set(letters) == {word[0] for word in name.split()} else None


def _from(letters: str, words: list[str]) -> bool:
    return _in_order(letters, " ".join(words))


def _spells(letters: str, name: str) -> bool:
    return letters[0] == name[0] and _in_order(letters, name)


def _in_order(letters: str, text: str) -> bool:
    remaining = iter(text)
    return all(letter in remaining for letter in letters)


def means_something_else(short: str, text: str, folded: str) -> bool:
    """Whether the text spells a usual abbreviation out, as in "cytokine release capacity (CRC)"."""
    at = text.find(f"({short})")
    if at < 0:
        return False
    words = folded[max(0, at - _LOOK_BACK) : at].split()[-len(short) :]
    return "".join(word[0] for word in words) == short.lower()


def uses(short: str, text: str, folded: str) -> Iterator[tuple[int, int]]:
    """Where the abbreviation or its plural stands as a word. The texts begin and end in a space."""
    start = text.find(short)
    while start >= 0:
        end = start + len(short)
        end += text[end] == "s"
        if folded[start - 1] == folded[end] == " " and not _NUMBERED.match(text, end):
            yield start, end
        start = text.find(short, end)
