"""How authors spell one miRNA: the patterns, and the name that a spelling stands for.

The patterns are written for lower-cased text.
"""

import re
from typing import TYPE_CHECKING

from mirwatch.names.mirna_name import Name
from mirwatch.names.mirna_organisms import VIRUS_OF_LABEL

if TYPE_CHECKING:
    from mirwatch.names.mirnas import MirnaVocabulary

# U+FFFD is what remains of a dash in text that was decoded wrongly.
DASHES = "\\-\u00ad\u2010-\u2015\u2212\ufe63\uff0d\ufffd"
DASH = rf"(?:[{DASHES}]\ufffd{{0,2}}+)"
SPACE = r"[^\S\n]"
TILDES = "~∼˜～≈"
END = r"(?![a-z\d])"

_UNITS = (
    r"fold|times?|h|hrs?|hours?|min|minutes?|d|days?|wks?|weeks?|months?|years?|nt|nts|bp|kb|kda"
    r"|nucleotides?|bases?|mers?|[nmpuµμ]?(?:m|g|l|mol)|gy|wells?|utrs?|and\d"
)
# What follows a number that measures something: 2.5, 1,000, 30%, 3'-UTR, 24 h, 21-23 nt.
QUANTITY = (
    rf"(?:\.\d|,\d{{3}}{SPACE}[a-z]+s\b|{SPACE}?[%°±×]|['′’](?!s\b)"
    rf"|(?:(?:{DASH}|{DASH}?{SPACE}(?:to|and|or){SPACE})\d{{1,3}})?"
    rf"(?:{DASH}|{SPACE})?(?:{_UNITS})(?![\w/>{DASHES}]))"
)
ARM = rf"(?:(?:{DASH}{SPACE}?|[_.(]|{SPACE})?(?P<arm>[35]){DASH}?p{END}(?:(?<=\(..)\))?)"
_STAR = rf"(?P<star>[*∗⁎＊]|\([*∗⁎]\)|[{DASHES}_]star\b)"
SUFFIX = (
    rf"(?:(?:{DASH}|_|(?<=[a-z]))(?P<locus>[1-9])(?![a-z\d]|{DASH}p\b|{QUANTITY}))?"
    rf"{ARM}?{_STAR}?"
)
NUMBERED = (
    r"(?P<number>\d{1,5}?(?=[35]p\b)(?<!548)|\d{1,5}+(?!\d))"
    rf"(?P<letters>[a-z]++|{DASH}[a-i](?=[/,.;)]|\d?{DASH}[35]p|{SPACE}|$)|){SUFFIX}"
)
_LABELS = "|".join(sorted((label.lower() for label in VIRUS_OF_LABEL), key=len, reverse=True))
LABELLED = (
    rf"(?P<label>{_LABELS})(?:{DASH}?(?P<serial>\d{{1,3}}+)(?!p)|(?<=tar){END})"
    rf"(?:{DASH}(?P<part>\d{{1,2}}+)(?!p))?(?P<variant>[a-d]{END})?"
)

_CASED_LABELS = {label.lower(): label for label in VIRUS_OF_LABEL}
_LAST_USUAL_LETTER = "h"
_MANY_LETTERED = {"let-7", "miR-378", "miR-466", "miR-467", "miR-548", "miR-669", "miR-1273"}


def fold(text: str) -> str:
    """Lower case, character for character: İ alone would become two."""
    return text.replace("İ", "I").lower()


def suffixed(name: Name, found: re.Match[str]) -> Name:
    """`name` with the locus and arm that a match of SUFFIX gives."""
    arm = f"-{found['arm']}p" if found["arm"] else "*" if found["star"] else ""
    return name._replace(locus=f"-{found['locus']}" if found["locus"] else "", arm=arm)


def numbered(
    base: Name, found: re.Match[str], vocabulary: "MirnaVocabulary"
) -> tuple[list[Name], int]:
    """The names in a match of NUMBERED, and where they end. miR-200bc is two; miR-21KO is miR-21."""
    bare = Name(base.species, base.stem, found["number"].lstrip("0") or "0")
    letters = _letters(bare, found["letters"], vocabulary)
    if found["letters"] and not letters:
        return [bare], found.end("number") + (found["letters"] == "s")
    return [suffixed(bare._replace(letter=one), found) for one in letters or [""]], found.end()


def _letters(bare: Name, written: str, vocabulary: "MirnaVocabulary") -> list[str]:
    def listed(letter: str) -> bool:
        return vocabulary.is_human(bare.stem + bare.number + letter)

    if not written[:1].isalpha():
        return [written[-1]] if written and listed(written[-1]) else []
    if listed(written):
        return [written]
    if len(written) == 1:
        many = bare.stem + bare.number in _MANY_LETTERED or bare.species
        return [written] if written <= _LAST_USUAL_LETTER or (many and written != "s") else []
    if list(written) == sorted(set(written)) and all(map(listed, written)):
        return list(written)
    return [written[0]] if listed(written[0]) and written[1:] in ("s", "c", "g", "i") else []


def labelled(species: str, found: re.Match[str]) -> Name:
    """The viral name in a match of LABELLED and SUFFIX. miR-K5 is short for miR-K12-5."""
    label, serial, part = _CASED_LABELS[found["label"]], found["serial"] or "", found["part"]
    prefix = species or f"{VIRUS_OF_LABEL[label]}-"
    if label == "K":
        name = Name(prefix, "miR-K12-", part or serial, found["variant"] or "")
    else:
        number = label + serial + (f"-{part}" if part else (found["variant"] or "").upper())
        name = Name(prefix, "miR-", number)
    return suffixed(name, found)
