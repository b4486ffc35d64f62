"""What one name that a user gave stands for, and why."""

import re
import unicodedata
from typing import TYPE_CHECKING

from msgspec import Struct

from mirwatch.names.mirna_mentions import MirnaMention, find_mirnas
from mirwatch.names.mirna_name import Levels, split_name
from mirwatch.names.mirna_organisms import HUMAN, MAMMALS
from mirwatch.tags import Level

if TYPE_CHECKING:
    from mirwatch.names.mirnas import MirnaVocabulary

LONGEST_INPUT = 500

_ID = re.compile(r"(?<![A-Z\d])(?:MI(?:MAT)?\d{7}|ENSG\d{11})(?!\d)")
_BARE_NUMBER = re.compile(r"(?i)(?:hsa-)?(\d{1,5}[a-z]?(?:-\d)?-[35]p)")
_AROUND_A_NAME = re.compile(
    r"(?i)the|human|mouse|rat|mature|precursor|pre|pri|anti|ant[ai]go|mimic|inhibitor|gene"
    r"|family|cluster|micro|(?:mi(?:cro)?)?rna|mir|mi(?:mat)?\d+|\d+"
)
_REPAIRS = [
    (re.compile(pattern, re.IGNORECASE), repair)
    for pattern, repair in (
        (r"[\u200b-\u200d\u2060\ufeff]", ""),
        (r"^[\s\"'`‘’“”]+", ""),
        (r"[\s\"'`‘’“”]+", " "),
        (r"_(?:x_)?st ?$|[-_]\d{6}(?:_mir)? ?$", ""),  # Affymetrix probe sets and TaqMan assays
        (r"(?<=-[35]p)\.\d ?$", ""),  # TargetScan's isoforms
        (r" ?[._] ?(?=\w)| ?- ?", "-"),
        (r"\b(mir|let|lin) (?=\d)|(?<=\d) (?=[a-z]\b)", r"\1"),
        (r"^([a-z]{3,4}) (?=mi|let)", r"\1-"),
        (r"(?<=[\da-z])-(?=[a-z]{3,4}-(?:mir|let))", " "),  # mmu-mir-132.mmu-miR-132-3p
    )
]


class Resolution(Struct, frozen=True):
    """`levels` is None where the input is not understood; `reason` says why either way."""

    input: str
    levels: Levels | None
    level: Level | None  # the most specific level that the input spells
    reason: str
    listed: bool = False
    options: tuple[str, ...] = ()  # what else it may mean


def resolve(text: str, vocabulary: "MirnaVocabulary") -> Resolution:
    if len(text) > LONGEST_INPUT:
        return Resolution(text, None, None, f"longer than {LONGEST_INPUT} characters: not a name")
    cleaned = _clean(text)
    table = vocabulary.table
    found = _ID.search(cleaned.upper())
    if found and (name := table.accessions.get(found[0]) or table.genes.get(found[0])):
        return _of_id(text, found[0], name, vocabulary)
    mentions = find_mirnas(cleaned, vocabulary)
    if mentions and _is_all_name(cleaned, mentions):
        return _of_mentions(text, mentions, vocabulary)
    if accession := vocabulary.accession_of(cleaned):  # dme-bantam, and others of no usual shape
        return _of_id(text, accession, table.accessions[accession], vocabulary)
    return Resolution(text, None, None, _why_not(cleaned))


def _clean(text: str) -> str:
    cleaned = unicodedata.normalize("NFKC", text)
    for pattern, repair in _REPAIRS:
        cleaned = pattern.sub(repair, cleaned)
    bare = _BARE_NUMBER.fullmatch(cleaned.strip())
    return f"miR-{bare[1]}" if bare else cleaned.strip()


def _is_all_name(cleaned: str, mentions: list[MirnaMention]) -> bool:
    """Refuse "miR-21xyz" and "targets of miR-21 in liver" rather than drop what was typed."""
    rest = cleaned[: mentions[0].start] + " " + cleaned[max(m.end for m in mentions) :]
    return all(_AROUND_A_NAME.fullmatch(word) for word in re.findall(r"[^\W_]+", rest))


def _why_not(cleaned: str) -> str:
    if not cleaned:
        return "empty"
    if _ID.search(cleaned.upper()):
        return "an id that the vocabulary does not list; `mirwatch vocab update` adds miRBase's"
    if re.fullmatch(r"(?i)mir\S+hg", cleaned):
        return "a host gene, not a miRNA"
    return "not a miRNA's name, gene symbol or accession"


def _of_id(text: str, identifier: str, listed: str, vocabulary: "MirnaVocabulary") -> Resolution:
    parts = split_name(listed)
    species = parts.species[:-1]
    name = str(parts._replace(species="")) if species in MAMMALS else listed
    return _resolved(text, name, species, [f"{identifier} is {listed}"], (), vocabulary)


def _of_mentions(
    text: str, mentions: list[MirnaMention], vocabulary: "MirnaVocabulary"
) -> Resolution:
    """Of a hairpin with its product, the product; of several miRNAs, the first."""
    first = mentions[0]
    mirna = vocabulary.levels(first.name).mirna
    same = [m for m in mentions if vocabulary.levels(m.name).mirna == mirna]
    chosen = next((m for m in same if split_name(m.name).arm), first)
    rivals = [m for m in mentions if m not in same or split_name(m.name).arm]
    arms = dict.fromkeys(vocabulary.levels(m.name).arm for m in (chosen, *rivals))
    options = first.members or tuple(arms)
    if first.members and len(mentions) > 1:
        notes = [f"names a cluster of {', '.join(options)}; took {chosen.name}"]
    elif len(options) > 1 and not first.members:
        notes = [f"names {' and '.join(options)}; took the first"]
    else:
        options = ()
        notes = [f"read as {chosen.name}"] if text != chosen.name else []
    return _resolved(text, chosen.name, chosen.species, notes, options, vocabulary)


def _resolved(
    text: str,
    name: str,
    species: str,
    notes: list[str],
    options: tuple[str, ...],
    vocabulary: "MirnaVocabulary",
) -> Resolution:
    levels, listed = vocabulary.levels(name), vocabulary.is_listed(name)
    level: Level = "mirna" if levels.arm == levels.mirna else "arm"
    notes = notes + _changes(name, species, levels)
    lettered = vocabulary.lettered(levels.mirna)
    if len(lettered) > 1 and levels.mirna not in lettered:
        level = "family" if level == "mirna" else level
        options = options or lettered
        notes.append(f"ambiguous: {levels.mirna} is a family, not one of its members")
    if not listed:
        notes.append("miRBase does not list it")
    return Resolution(text, levels, level, "; ".join(notes) or "a current name", listed, options)


def _changes(name: str, species: str, levels: Levels) -> list[str]:
    written = split_name(name)
    notes = []
    if species in MAMMALS and species != HUMAN:
        notes.append("counted with the same miRNA of other mammals")
    if written.mirna != levels.mirna:
        notes.append(f"{written.mirna} now counts as {levels.mirna}")
    if written.locus:
        notes.append(f"its locus rolls up to {levels.mirna}")
    if written.arm == "*":
        unsaid = "a star form does not say which arm it is"
        notes.append(f"the star form is {levels.arm}" if levels.arm.endswith("p") else unsaid)
    return notes
