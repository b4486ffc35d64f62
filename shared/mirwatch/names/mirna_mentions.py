"""Find the miRNAs that a text names."""

import re
from functools import lru_cache
from operator import attrgetter
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from mirwatch.names.memo import Memo
from mirwatch.names.mirna_groups import cluster_members, family_of
from mirwatch.names.mirna_lists import MAY_CONTINUE, Item, is_amount, items_after
from mirwatch.names.mirna_name import Name
from mirwatch.names.mirna_organisms import HUMAN, VIRUSES, kept_prefix
from mirwatch.names.mirna_spelling import (
    DASH,
    DASHES,
    LABELLED,
    NUMBERED,
    SPACE,
    SUFFIX,
    fold,
    labelled,
    numbered,
)

if TYPE_CHECKING:
    from mirwatch.names.mirnas import MirnaVocabulary


class MirnaMention(Struct, frozen=True, gc=False):
    """A span of text and its name: normalised, but neither renamed nor rolled up."""

    start: int
    end: int
    name: str
    species: str = ""  # the code in its prefix, if it has one
    members: tuple[str, ...] = ()  # of the cluster or family that the text speaks of here


# "microRNA (miR)-21", or just the end of such a bracket: "(hsa-miR)-21".
_GLOSS = rf"(?:{DASH}?(?:{SPACE}?[(\[]mi(?:(?:cro)?rna|r)s?{DASH}?)?[)\]])?"
_WORD = (
    rf"mi(?:r(?:na|n)?|[){DASHES}]rna"
    rf"|cro(?:{DASH}|{SPACE})?r(?:na|ibonucleic{SPACE}acid)?)"
)
_GAP = rf"(?P<gap>{SPACE}?{DASH}{{1,2}}{SPACE}?|{SPACE}|_|{DASH}?{SPACE}?\({DASH}?|/(?=\d\d)|)"
_MIR = rf"{_WORD}(?P<plural>s)?{_GLOSS}{_GAP}"
_MIR_NUMBERED = re.compile(rf"{_MIR}(?P<let>let{DASH}?(?=7))?{NUMBERED}")
_MIR_LABELLED = re.compile(rf"{_MIR}{LABELLED}{SUFFIX}")
# The miRNAs that were named before "miR" was.
_FOUNDERS = {"let": "7", "lin": "4", "lsy": "6"}
_FOUNDER_NUMBERED = re.compile(rf"(?P<stem>l(?:et|in|sy))(?:hal)?{_GAP}{NUMBERED}")


def _scanner(pattern: str) -> str:
    """`pattern` without its groups, and one that is set where shorthand may follow."""
    return re.sub(r"\(\?P<\w+>", "(?:", pattern) + rf"(?:(?={MAY_CONTINUE})()|)"


# Each scanner begins with a literal, which the engine finds several times faster than a choice.
# Two shortcuts settle most cases: "miR-21 is" and "miRNAs are".
_PLAINLY_A_NAME = r"r-[1-9]\d{0,3}+[a-h]?+(?:-[35]p|)(?=[,.]? (?!and|or|but|as |appr)[a-z]{2})"
_PLAINLY_NONE = r"[abd-qs-z]|(?:cro|)rnas?[,.]? [a-z]{2,}+[ ,.]"
_ANY_MIR = _scanner(rf"{_MIR}(?:(?:let{DASH}?(?=7))?{NUMBERED}|{LABELLED}{SUFFIX})")
_MIR_SCANNER = re.compile(
    rf"mi(?:{_PLAINLY_A_NAME}|(?!{_PLAINLY_NONE}){_ANY_MIR.removeprefix('mi')})"
)
_FOUNDER_SCANNER = re.compile(_scanner(_FOUNDER_NUMBERED.pattern))
_FOUNDER_HINTS = [
    re.compile(rf"{stem}(?:hal)?[\W_]{{0,3}}{number}") for stem, number in _FOUNDERS.items()
]

_BEFORE_A_WORD = frozenset(" \n(/")
_LEFT = re.compile(rf"([a-z][a-z\d]*)({DASH}?|_)\Z")
_LEFT_REACH = 12
_GLUED = re.compile(r"(?:ant[ai]go|ago|anti|pre|pri|onco|lenti|ad|hsa|mmu|rno|[at]s|lna)$")
_NOT_NATURAL = ("a", "sh", "si", "ami")  # amiR-1 and shmiR-2 are a laboratory's own constructs
_CAPITALISED_PREFIXES = VIRUSES - {"dev"} | {HUMAN, "mmu", "rno", "cel", "dme", "ath", "osa"}
_OTHER_SPELLINGS = {"has": HUMAN, "hsv": "hsv1", "hiv": "hiv1", "mdv": "mdv1"}
# Host genes, databases and the space station.
_NOT_A_MIRNA = re.compile(r"(?i:.*hg$|mir2[a-z]{2})|M(?:ir|IR) \d+$")
_GROUP = re.compile(
    rf"\)?(?:{SPACE}|{DASH})(?:(?:mi(?:cro)?rna|mir|gene|genomic|seed|polycistronic)s?{SPACE})?"
    r"\(?(?P<kind>clusters?\b|polycistron|famil(?:y|ies))"
    rf"|(?:,?{SPACE}(?:and{SPACE})?(?:mir|let)\S{{1,20}}){{1,4}}{SPACE}(?P<kinds>clusters|families)"
)


class _Head(Struct, frozen=True, gc=False):
    """What the spelling that opens a mention stands for."""

    names: tuple[Name, ...]
    name: str  # the first of them
    length: int
    plural: bool  # "miRs": more numbers are expected
    spaced: bool  # "miRNA 21": the number may be a quantity
    bracketed: bool  # "miRNAs (21, 31 and 155)": only a list will do
    is_family: bool  # "miR-200s"
    plain: bool  # one name, whatever follows it


def find_mirnas(text: str, vocabulary: "MirnaVocabulary") -> list[MirnaMention]:
    """Every miRNA that `text` names, of whichever species, in order."""
    folded = fold(text)
    mentions = _scan(_MIR_SCANNER, text, folded, vocabulary)
    if any(hint.search(folded) for hint in _FOUNDER_HINTS):
        ends = {mention.end for mention in mentions}
        others = _scan(_FOUNDER_SCANNER, text, folded, vocabulary)
        mentions += [mention for mention in others if mention.end not in ends]
        mentions.sort(key=attrgetter("start"))
    return mentions


def _scan(
    scanner: re.Pattern[str], text: str, folded: str, vocabulary: "MirnaVocabulary"
) -> list[MirnaMention]:
    mentions, heads = [], _heads(vocabulary, "")
    grouped = "cluster" in folded or "famil" in folded or "cistron" in folded
    for found in scanner.finditer(folded):
        start, end = found.span()
        head = heads[text[start:end]]
        if head is None:
            continue
        alone = (
            head.plain and not found.lastindex and (not start or text[start - 1] in _BEFORE_A_WORD)
        )
        if alone and not (grouped and _GROUP.match(folded, end)):
            mentions.append(MirnaMention(start, start + head.length, head.name))
        else:
            mentions += _in_context(text, folded, start, end, vocabulary)
    return mentions


@lru_cache(maxsize=64)
def _heads(vocabulary: "MirnaVocabulary", species: str) -> Memo[str, _Head | None]:
    return Memo(lambda spelling: _read_head(spelling, species, vocabulary))


def _read_head(spelling: str, species: str, vocabulary: "MirnaVocabulary") -> _Head | None:
    folded, prefix = fold(spelling), kept_prefix(species)
    if _NOT_A_MIRNA.match(spelling):
        return None
    if found := _MIR_NUMBERED.fullmatch(folded):
        stem = "let-" if found["let"] else "miR" if species in vocabulary.table.plants else "miR-"
        names, length = numbered(Name(prefix, stem), found, vocabulary)
    elif found := _FOUNDER_NUMBERED.fullmatch(folded):
        names, length = numbered(Name(prefix, f"{found['stem']}-"), found, vocabulary)
        if names[0].number != _FOUNDERS[found["stem"]] or not _is_close(found["gap"], names[0]):
            return None
    elif (found := _MIR_LABELLED.fullmatch(folded)) and _is_viral(found):
        names, length = [labelled(prefix, found)], len(spelling)
    else:
        return None
    gap = found["gap"]
    spaced = gap.isspace() or "(" in gap
    plural = bool(found.groupdict().get("plural")) or "(" in gap
    is_family = folded[length - 1] == "s" and not names[0].letter
    plain = len(names) == 1 and not (spaced or is_family or _is_short_range(names[0]))
    return _Head(tuple(names), str(names[0]), length, plural, spaced, "(" in gap, is_family, plain)


def _is_close(gap: str, name: Name) -> bool:
    """Tells "let 7a" from "let 7 days pass"."""
    return bool(name.letter) if gap.isspace() else "(" not in gap


def _is_viral(found: re.Match[str]) -> bool:
    """A short label needs its "miR-": H19 in "miRNA H19" is a gene, and miR-N5 a novel find."""
    if found["label"] == "n" and found["serial"] != "367":
        return False
    if len(found["label"]) > 1 and found["serial"]:
        return True
    return bool(found["gap"].strip()) and ("rna" not in found[0] or "k12" in found[0])


def _is_short_range(name: Name) -> bool:
    """miR-371-3 is miR-371 to miR-373, and no locus."""
    return str(name) in ("miR-371-3", "miR-290-5")


def _in_context(
    text: str, folded: str, start: int, end: int, vocabulary: "MirnaVocabulary"
) -> list[MirnaMention]:
    """The mentions that open with text[start:end], given what stands on either side."""
    left = _read_left(text, folded, start, end, vocabulary)
    head = _heads(vocabulary, left[1])[text[start:end]] if left else None
    if not left or not head or (head.spaced and not _is_spaced_name(folded, head, end, vocabulary)):
        return []
    items = _opening_items(head, left[0], start + head.length)
    items += items_after(folded, items[-1], vocabulary, plural=head.plural)
    if head.bracketed and not _is_bracketed_list(folded, items):
        return []
    mentions = [MirnaMention(item.start, item.end, str(item.name), left[1]) for item in items]
    for index, members in _groups(folded, items, head, vocabulary):
        mentions[index] = replace(mentions[index], members=members)
    return mentions


def _opening_items(head: _Head, start: int, end: int) -> list[Item]:
    first = head.names[0]
    if not _is_short_range(first):
        return [Item(start, end, name, tight=True) for name in head.names]
    last = Name(first.species, first.stem, first.number[:-1] + first.locus[-1])
    return [
        Item(start, end - len(first.locus), first._replace(locus=""), tight=True),
        Item(end - 1, end, last, tight=True),
    ]


def _is_bracketed_list(folded: str, items: list[Item]) -> bool:
    """Tells "miRNAs (21, 31 and 155)" from "miRNAs (30/49)" and "miRNAs (12 up, 9 down)"."""
    if any(item.name.letter or item.name.arm for item in items):
        return True
    return not all(item.tight for item in items) and folded.startswith(")", items[-1].end)


def _read_left(
    text: str, folded: str, start: int, end: int, vocabulary: "MirnaVocabulary"
) -> tuple[int, str] | None:
    """Where the mention starts and its species; None if it is the tail of another word."""
    left = None
    if start and text[start - 1] not in _BEFORE_A_WORD:
        left = _LEFT.search(folded, max(0, start - _LEFT_REACH), start)
    if not left:
        return start, ""
    word = left[1]
    code = _OTHER_SPELLINGS.get(word, word)
    as_in_mirbase = bool(left[2]) and text.startswith(word, left.start())
    if code in _CAPITALISED_PREFIXES or (as_in_mirbase and code in vocabulary.table.species):
        return left.start(), code
    if left[2]:
        return start, ""
    if word in _NOT_NATURAL or (word == "onco" and folded[start:end] in ("mir-1", "mir1")):
        return None  # oncomiR-1 is a nickname of the miR-17~92 cluster
    return (start, "") if _GLUED.search(word) or text.startswith("miR", start) else None


def _is_spaced_name(folded: str, head: _Head, end: int, vocabulary: "MirnaVocabulary") -> bool:
    """Tells "microRNA 21 is" from "miRNA 2.0 array" and "microRNAs 21 to 23 nt long"."""
    name = head.names[0]
    if name.arm or name.species or (name.letter and vocabulary.is_human(name.mirna)):
        return True
    if folded[end - 1].isalpha():
        return False  # 24h
    return name.family in vocabulary.mammalian and not is_amount(folded, end)


def _groups(
    folded: str, items: list[Item], head: _Head, vocabulary: "MirnaVocabulary"
) -> list[tuple[int, tuple[str, ...]]]:
    """The items that stand for a cluster or a family, by index, with its members."""
    said = _GROUP.match(folded, items[-1].end)
    kind = (said["kind"] or said["kinds"]) if said else "family" if head.is_family else ""
    if not kind and len(items) == 1:
        return []
    starts = [index for index, item in enumerate(items) if not index or not item.tight]
    if kind in ("cluster", "family") and not head.is_family:
        starts = starts[-1:]  # "miR-21 and -200 family" is about miR-200
    groups = []
    for first, after in zip(starts, [*starts[1:], len(items)], strict=True):
        names = tuple(item.name for item in items[first:after])
        groups += [(first + at, members) for at, members in _members(names, kind, vocabulary)]
    return groups


@lru_cache(maxsize=1 << 12)
def _members(
    names: tuple[Name, ...], kind: str, vocabulary: "MirnaVocabulary"
) -> list[tuple[int, tuple[str, ...]]]:
    is_family = kind.startswith("famil")
    if cluster := cluster_members(names, spelled_out=is_family or not kind):
        return [(0, cluster)]
    if not is_family:
        return []
    return [(at, vocabulary.members(family_of(name))) for at, name in enumerate(names)]
