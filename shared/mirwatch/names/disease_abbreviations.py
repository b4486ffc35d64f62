"""Abbreviations of diseases: those that a text defines, and the usual ones."""

import re
from collections.abc import Iterator

_BRACKETED = re.compile(r" ?[(\[] ?([A-Za-z][A-Za-z0-9-]{1,9}) ?[)\];,]")
_NUMBERED = re.compile(r"-\d")  # HCC-1954 is a cell line and AML-1 a gene
_LOOK_BACK = 120  # characters before a bracket that may hold its long form


def defined_after(text: str, folded: str, start: int, end: int) -> str | None:
    """The abbreviation in brackets after a name, if it is made from that name."""
    bracketed = _BRACKETED.match(text, end)
    if not bracketed or bracketed[1].islower():
        return None
    short = bracketed[1].removesuffix("s") if len(bracketed[1]) > 2 else bracketed[1]
    letters = short.lower().replace("-", "")
    before = " ".join(_words_before(folded, start, len(letters)))
    return short if _abbreviates(letters, before, folded[start:end]) else None


def _abbreviates(letters: str, before: str, name: str) -> bool:
    """Allows for "metastatic breast cancer (MBC)" and "type 2 diabetes mellitus (DM2)"."""
    if len(letters) > 1 and set(letters) <= {word[0] for word in name.split()}:
        return True
    return any(
        _in_order(letters[:cut], before) and _in_order(letters[cut:], name)
        for cut, letter in enumerate(letters)
        if letter == name[0]
    )


def _in_order(letters: str, text: str) -> bool:
    remaining = iter(text)
    return all(letter in remaining for letter in letters)


def _words_before(folded: str, at: int, count: int) -> list[str]:
    return folded[max(0, at - _LOOK_BACK) : at].split()[-count:]


def is_spelt_out(short: str, text: str, folded: str) -> bool:
    """Whether the text gives a long form of its own, as in "calcium retention capacity (CRC)"."""
    at = text.find(f"({short})")
    initials = [word[0] for word in _words_before(folded, max(at, 0), len(short))]
    return "".join(initials) == short.lower()


def uses(short: str, text: str, folded: str) -> Iterator[tuple[int, int]]:
    """Where the abbreviation or its plural stands as a word. The texts begin and end in a space."""
    start = text.find(short)
    while start >= 0:
        end = start + len(short)
        end += text[end] == "s"
        if folded[start - 1] == folded[end] == " " and not _NUMBERED.match(text, end):
            yield start, end
        start = text.find(short, end)
