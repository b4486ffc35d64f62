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
_ARM = rf"(?:(?:[ )]?{DASH}{SPACE}?|[_.]|{SPACE})?(?P<arm>[35]){DASH}?p(?:{END}|(?<=-[35]p)))"
_STAR = rf"(?P<star>[*∗⁎＊]|\([*∗⁎]\)|[{DASHES}_]star\b)"
SUFFIX = (
    rf"(?:(?:{DASH}|_|(?<=[a-z]))(?P<locus>(?<=1302.)1[01]|[1-9])(?![a-z\d]|{DASH}p\b|{QUANTITY}))?"
    rf"{_ARM}?{_STAR}?"
)
_LETTERS = "|".join(
    (
        rf"[a-z]?(?=[acgtu]{SPACE}?>{SPACE}?[acgtu])",  # miR-149C>T: the C is an allele
        r"[a-z]{1,20}+",
        rf"{DASH}[a-i](?=[/,.;)]|{DASH}?\d|{SPACE}|$)",  # miR-125-b
        rf"{SPACE}(?:[dgh](?![\w{DASHES}])|[a-i](?={DASH}[35]p))",  # let-7 g, typeset as a unit
        "",
    )
)
NUMBERED = (
    r"(?![35](?:p|['′’])|0+(?!\d))(?P<number>\d{1,5}?(?=[35]p\b)|\d{1,5}+(?!\d))"
    rf"(?!{DASH}\dhg)(?P<letters>{_LETTERS}){SUFFIX}"
)
_LABELS = "|".join(sorted((label.lower() for label in VIRUS_OF_LABEL), key=len, reverse=True))
LABELLED = (
    rf"(?P<label>{_LABELS})(?:{DASH}?(?P<serial>\d{{1,3}}+)(?!p)|(?<=tar){END})"
    rf"(?:{DASH}(?P<part>\d{{1,2}}+)(?!p))?(?P<variant>[a-d]{END})?"
)

_CASED_LABELS = {label.lower(): label for label in VIRUS_OF_LABEL}
_LAST_USUAL_LETTER = "h"
_AFTER_LETTER = re.compile(r"[acgt]{1,2}|s|i|ko|mimics?|inhibitors?")  # miR-146aGG, miR-34aKO


def fold(text: str) -> str:
    """Lower case, character for character: İ alone would become two."""
    return text.replace("İ", "I").lower()


def suffixed(name: Name, found: re.Match[str]) -> Name:
    """`name` with the locus and arm that a match of SUFFIX gives."""
    arm = f"-{found['arm']}p" if found["arm"] else "*" if found["star"] else ""
    return Name(*name[:4], f"-{found['locus']}" if found["locus"] else "", arm)


def numbered(
    base: Name, found: re.Match[str], vocabulary: "MirnaVocabulary"
) -> tuple[list[Name], int]:
    """The names in a match of NUMBERED, and their end. miR-200bc is two; miR-21KO is miR-21."""
    bare = Name(base.species, base.stem, str(int(found["number"])))
    letters = _letters(bare, found["letters"], vocabulary)
    if found["letters"] and not letters:
        return [bare], found.end("number") + (found["letters"] == "s")
    return [suffixed(Name(*bare[:3], one), found) for one in letters or [""]], found.end()


def _letters(bare: Name, written: str, vocabulary: "MirnaVocabulary") -> list[str]:
    def listed(letter: str) -> bool:
        return vocabulary.is_human(bare.stem + bare.number + letter)

    if not written[:1].isalpha():
        return [written[-1]] if written and listed(written[-1]) else []
    if bare.stem + bare.number + written in vocabulary.mammalian or listed(written):
        return [written]
    if len(written) == 1:
        is_foreign = bare.species and written != "s"
        return [written] if written <= _LAST_USUAL_LETTER or is_foreign else []
    if len(set(written)) == len(written) and all(map(listed, written)):
        return list(written)
    return [written[0]] if listed(written[0]) and _AFTER_LETTER.fullmatch(written, 1) else []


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
