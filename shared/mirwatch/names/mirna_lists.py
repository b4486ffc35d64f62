"""The shorthand that follows a name: miR-221/222, miR-33a/b, "miR-200a, -200b, and -429"."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec import Struct

from mirwatch.names.mirna_name import Name
from mirwatch.names.mirna_spelling import (
    DASH,
    DASHES,
    END,
    NUMBERED,
    QUANTITY,
    SPACE,
    SUFFIX,
    TILDES,
    numbered,
    suffixed,
)

if TYPE_CHECKING:
    from mirwatch.names.mirnas import MirnaVocabulary

_CONJUNCTION = rf"(?:and/or|and|or|&|but{SPACE}not|as{SPACE}well{SPACE}as)"
_TIGHT = rf"{SPACE}?(?:[/{TILDES}]|approximately){SPACE}?|{DASH}|[+&_]"
_COMMA = rf"{SPACE}?[,;]{SPACE}{{0,2}}"
_LOOSE = rf"{DASH}?(?:(?:{_COMMA}|{SPACE}){_CONJUNCTION}{SPACE}?|{_COMMA})"
# A quick test, for the pattern of a name to make, that shorthand may follow.
MAY_CONTINUE = rf"(?:{_TIGHT}|{_LOOSE}){DASH}?{SPACE}?(?:\d|[a-z](?![a-z]))|{SPACE}\("

_JOINT = re.compile(
    rf"(?:{SPACE}\([^()\n]{{1,60}}\)(?=(?:{_LOOSE}){DASH}\d))?"
    rf"(?:(?P<tight>{_TIGHT})|{_LOOSE})(?P<dash>{DASH}{SPACE}?)?"
)
_NUMBER = re.compile(NUMBERED)
# The letter of "miR-34b/c-induced", but not that of c-Myc, E-cadherin, C/EBP or B cells.
_LETTER = re.compile(
    rf"(?P<letter>[a-z])(?![a-z]){SUFFIX}(?![\w>]|/ebp|{SPACE}(?:cell|lymph)|\.\w|\. elegans"
    rf"|{DASH}(?!mir|let|null|[a-z]{{3,20}}(?:ed|ing|ent|ic)\b)[a-z]{{2}})"
)
_ARM = re.compile(rf"(?P<arm>[35])p{END}")
_QUANTITY = re.compile(QUANTITY)
_IS_RANGE = re.compile(rf"[{DASHES}{TILDES}]+")
_LIST_GOES_ON = re.compile(
    rf"{SPACE}?(?:[,.;:)/\]{TILDES}]|$)|\n|{DASH}\d|{SPACE}(?:{_CONJUNCTION}\b|\((?![\d.]+ ?%))"
)
_ENDS_A_NAME = re.compile(
    rf"{_LIST_GOES_ON.pattern}|{SPACE}(?:in|is|are|was|were|to|as|by|on|with|ha[sd]|have|can|may"
    r"|could|expression|levels?|clusters?|family|play|regulate|which|that)\b"
)
_COUNTED = re.compile(
    rf"(?:{DASH}|{SPACE})(?:of|out|other|more|additional|novel|new|known|different|healthy|normal"
    r"|matched|paired|pairs|predicted|putative|potential|candidate|women|men|mice|rats"
    rf"|(?:up|down){DASH}?regulated (?:mi|gene)\w*|(?:target )?genes|proteins|tumou?rs|tissues"
    r"|(?:control|case|patient|subject|sample|mrna|mirna|microrna|lncrna|circrna)s?)\b"
)
_SMALL = 2  # digits: numbers this short are more often counts than names


class Item(Struct, frozen=True, gc=False):
    start: int
    end: int
    name: Name
    tight: bool = False  # joined to the one before by a slash, dash or tilde


def items_after(
    text: str, last: Item, vocabulary: "MirnaVocabulary", *, plural: bool
) -> Iterator[Item]:
    """The further items of the list that `last` opens. `plural`: it opened with "miRs"."""
    while joint := _JOINT.match(text, last.end):
        names, end = (
            _other_arm(text, joint, last.name)
            or _other_letters(text, joint, last.name, vocabulary)
            or _other_number(text, joint, last.name, vocabulary, expected=plural)
            or ([], 0)
        )
        if not names:
            return
        for name in names:
            last = Item(joint.end(), end, name, bool(joint["tight"]))
            yield last
        plural = plural or not last.tight


_Found = tuple[list[Name], int] | None


def _other_arm(text: str, joint: re.Match[str], last: Name) -> _Found:
    found = _ARM.match(text, joint.end())
    return ([last._replace(arm=f"-{found['arm']}p")], found.end()) if found else None


def _other_letters(
    text: str, joint: re.Match[str], last: Name, vocabulary: "MirnaVocabulary"
) -> _Found:
    """miR-33a/b, miR-29a, b and c, and the range miR-302a-d."""
    found = _LETTER.match(text, joint.end()) if len(last.letter) == 1 else None
    if not found or found["letter"] == last.letter:
        return None
    letter = found["letter"]
    marked = joint["tight"] or joint["dash"]
    if letter == "a" and not marked and not _LIST_GOES_ON.match(text, found.end()):
        return None
    if not vocabulary.is_human(last.family + letter) and not (
        marked and abs(ord(letter) - ord(last.letter)) == 1
    ):
        return None
    between = range(ord(last.letter) + 1, ord(letter)) if _IS_RANGE.fullmatch(joint[0]) else ()
    letters = [one for one in map(chr, between) if vocabulary.is_human(last.family + one)]
    return [suffixed(last._replace(letter=one), found) for one in (*letters, letter)], found.end()


def _other_number(
    text: str, joint: re.Match[str], last: Name, vocabulary: "MirnaVocabulary", *, expected: bool
) -> _Found:
    found = _NUMBER.match(text, joint.end())
    if not found:
        return None
    stem = last.stem if last.stem == "miR" or last.number == found["number"] else "miR-"
    lettered = found["letters"] and vocabulary.is_human(stem + found["number"] + found["letters"])
    if not lettered and _QUANTITY.match(text, found.end("number")):  # 24h, but not 520h
        return None
    if not last.number.isdigit() or last.stem == "miR-K12-":
        return _other_viral(joint, found, last)
    marked = bool(joint["tight"] or joint["dash"])
    if marked and (short := _abbreviated(found, last, vocabulary)):
        return [short], found.end()
    names, end = numbered(last._replace(stem=stem), found, vocabulary)
    if end < found.end("letters") and found["letters"][0].isalpha():
        return None
    if joint["dash"] or _is_name(text, joint, names[0], end, vocabulary, expected=expected):
        return names, end
    return None


def _other_viral(joint: re.Match[str], found: re.Match[str], last: Name) -> _Found:
    """miR-BART1, -3 and -5; miR-K12-3/7."""
    if found["letters"] or not (joint["dash"] or joint["tight"] == "/"):
        return None
    number = last.number.rstrip("0123456789") + found["number"]
    return [suffixed(last._replace(number=number, letter=""), found)], found.end()


def _abbreviated(found: re.Match[str], last: Name, vocabulary: "MirnaVocabulary") -> Name | None:
    """One digit for another locus (miR-9-1/2) or for the last digit of a number (miR-221/2)."""
    digit = found["number"]
    if len(digit) > 1 or found["letters"]:
        return None
    if last.locus and not last.arm and last.locus < f"-{digit}" <= "-5":
        return last._replace(locus=f"-{digit}")
    near = Name(last.species, last.stem, last.number[:-1] + digit)
    follows = len(last.number) > _SMALL and 0 < int(near.number) - int(last.number) <= 2
    return near if follows and not last.letter and near.family in vocabulary.mammalian else None


def _is_name(
    text: str,
    joint: re.Match[str],
    name: Name,
    end: int,
    vocabulary: "MirnaVocabulary",
    *,
    expected: bool,
) -> bool:
    """Whether a number with no dash of its own is a miRNA, and not a count."""
    known = name.stem + name.number in vocabulary.mammalian
    short = len(name.number) <= _SMALL
    if name.arm or name.letter or name.locus:
        return known or not short
    if joint["tight"]:
        return known if short else known or bool(joint["tight"] == "/" or name.species)
    if _ENDS_A_NAME.match(text, end):
        return ";" not in joint[0] and (known or (expected and not short))
    return known and (expected or not short) and not _COUNTED.match(text, end)


def is_amount(text: str, end: int) -> bool:
    """Whether the number that ends here measures or counts something."""
    return bool(_QUANTITY.match(text, end) or _COUNTED.match(text, end))
