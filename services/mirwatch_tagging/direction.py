"""Whether a paper reports a miRNA up or down in disease, and in which sentence.

A cue counts where the grammar ties it to the miRNA's own level, in a sentence about patients,
tissues or a disease. What the authors did to a miRNA ("overexpression of miR-21 increased
invasion") and what it does to others ("miR-21 downregulates PTEN") are no direction.

The rules read a sentence in lower case, with "@" for each list of miRNAs.
"""

import re
from collections.abc import Container, Iterator
from enum import IntEnum

from msgspec import Struct

from mirwatch.tags import Direction, Mention
from mirwatch_tagging import direction_cues as cues
from mirwatch_tagging.sentences import BySentence, Sentences

_REACH = 200  # characters on either side of a miRNA
_LIST_GAP = re.compile(
    r"(?:[\s,/()*~-]|and\b|or\b|as well as\b|cluster\b|family\b|(?<=\()[^()]{1,40}\))*+"
)
_ASIDE = re.compile(r"\([^()@]*+\)")
_HYPHEN = re.compile(r"[-‐‑–\ufffd]")
_RESPELLINGS = (
    *((sign, f" {sign} ") for sign in ",;:("),
    *((sign, " ") for sign in ")./"),
    ("when compared", "compared"),
    *((cue, cue.replace(" ", "")) for cue in ("up regul", "down regul")),
)


class Weight(IntEnum):
    IMPLIED = 1  # "low miR-34a predicted poor survival"
    SEEN = 2  # "miR-34a was reduced in melanoma"
    MEASURED = 4  # "miR-34a was lower in tumours than in normal tissue"


Reading = tuple[Direction, Weight]


class Report(Struct, frozen=True, gc=False):
    direction: Direction
    sentence: int
    weight: Weight


def directions(
    sentences: Sentences, mirnas: BySentence, diseased: Container[int]
) -> dict[str, Report]:
    """The best report on each miRNA that has a direction. `diseased` sentences name a disease."""
    reports: dict[str, list[Report]] = {}
    for index, mentions in mirnas.items():
        words = sentences.terms[index]
        if cues.CUE_TERMS.isdisjoint(words):
            continue
        if index in diseased or not cues.SAMPLE_TERMS.isdisjoint(words):
            for name, report in _reports(sentences, index, mentions):
                reports.setdefault(name, []).append(report)
    return {name: best for name, each in reports.items() if (best := _verdict(each))}


def _verdict(reports: list[Report]) -> Report | None:
    """The strongest report of the side that outweighs the other two to one, if one does."""
    if len(reports) == 1:
        return reports[0]
    up = sum(report.weight for report in reports if report.direction is Direction.UP)
    down = sum(report.weight for report in reports) - up
    if max(up, down) < 2 * min(up, down):
        return None
    winner = Direction.UP if up > down else Direction.DOWN
    agreeing = (report for report in reports if report.direction is winner)
    return max(agreeing, key=lambda report: report.weight)


def _reports(
    sentences: Sentences, index: int, mentions: list[Mention]
) -> Iterator[tuple[str, Report]]:
    sentence, lists = _masked(sentences.text, sentences.spans[index], mentions)
    masked = _spaced(sentence)
    at = -1
    for names in lists:
        at = masked.index("@", at + 1)
        if reading := _read(masked[max(at - _REACH, 0) : at], masked[at + 1 : at + _REACH]):
            for name in names:
                yield name, Report(reading[0], index, reading[1])


def _masked(
    text: str, span: tuple[int, int], mentions: list[Mention]
) -> tuple[str, list[list[str]]]:
    """The sentence with "@" for each list of miRNAs, and the names in each list."""
    pieces: list[str] = []
    lists: list[list[str]] = []
    position, end = span
    for mention in mentions:
        gap = text[position : mention.start]
        if not (lists and _LIST_GAP.fullmatch(gap)):
            pieces.append(gap.replace("@", ""))
            lists.append([])
        lists[-1].append(mention.id)
        position = mention.end
    pieces.append(text[position:end].replace("@", ""))
    return "@".join(pieces), lists


def _spaced(sentence: str) -> str:
    """Lower case with no hyphens or asides, and one space around each word and sign."""
    sentence = _ASIDE.sub("", sentence.lower())
    sentence = sentence.replace("-", "") if sentence.isascii() else _HYPHEN.sub("", sentence)
    for written, read in _RESPELLINGS:
        sentence = sentence.replace(written, read)
    return f" {' '.join(sentence.split())} "


def _read(before: str, after: str) -> Reading | None:
    """The direction given to the miRNAs that stand between these two stretches of a sentence."""
    if not (before.endswith(" ") and after.startswith(" ")):
        return None  # "anti-miR-21", "miR-21-induced"
    lead = cues.last_clause(before).split()
    if predicate := cues.PREDICATE.match(after):
        return _predicate(lead, predicate)
    if trailing := cues.TRAILING.match(after):
        return _attribute(lead, trailing["cue"], after[trailing.end() :])
    _drop(lead, cues.FILLER)
    if lead and lead[-1] in cues.DIRECTION_OF and not cues.REAGENT.match(after):
        return _attribute(lead[:-1], lead[-1], after)
    return None


def _predicate(lead: list[str], match: re.Match[str]) -> Reading | None:
    """As in "miR-21 levels in serum were significantly higher than in controls"."""
    rest = cues.clause(match.string[match.end() :])
    setting = [*lead, *match[0].split(), *rest.split()]
    if _is_object(lead) or cues.CAUSED.match(rest) or _is_no_observation(setting):
        return None
    direction = cues.DIRECTION_OF[match["cue"]]
    if cues.IN_CONTROLS.match(rest) or cues.IN_CONTROLS.match(match["place"] or ""):
        direction = Direction(-direction)
    return direction, _weight(setting)


def _attribute(lead: list[str], cue: str, after: str) -> Reading | None:
    """As in "low levels of miR-34a" and "miR-21 overexpression", which may be experiments."""
    rest = cues.clause(after)
    setting = lead + rest.split()
    remarked = _drop(lead, cues.ADVERBS)
    verb = lead[-1] if lead else ""
    if _is_no_observation(setting) or not cues.DENIALS.isdisjoint(lead[-3:]):
        return None
    if verb in cues.MEANS or " ".join(lead[-2:]).endswith(cues.CAUSING):
        return None  # "by loss of miR-21", "resulting in lowered miR-21"
    direction = cues.DIRECTION_OF[cue]
    if cues.WAS_SEEN.match(rest) or (verb in cues.BE and cue in cues.STATES):
        return direction, _weight(setting)  # the second: "two were upregulated (miR-1, miR-9)"
    if cues.HAS_EFFECT.match(rest) or (cue in cues.VERBS and verb not in cues.NOT_AGENTS):
        return None  # the second: "curcumin increased miR-21"
    if verb == "with" and cue in cues.STATES:  # "patients with low miR-34a"
        return _by_outcome(direction, setting) if cues.COMPARING.isdisjoint(lead) else None
    if verb in cues.SEEING or cues.IN_PLACE.match(rest) or not cues.CONTROLS.isdisjoint(setting):
        return direction, _weight(setting)
    if not cues.UNPROMPTED.isdisjoint(remarked):
        return direction, Weight.IMPLIED
    return _by_outcome(direction, setting)


def _drop(words: list[str], unwanted: Container[str]) -> list[str]:
    """Take the unwanted words off the end, and return them."""
    dropped = []
    while words and words[-1] in unwanted:
        dropped.append(words.pop())
    return dropped


def _is_object(lead: list[str]) -> bool:
    """Whether the subject is something else, as in "targets of miR-21 were reduced"."""
    words = [word for word in lead[-4:] if word != "the"]
    return len(words) > 1 and words[-1] in cues.PREPOSITIONS and words[-2] not in cues.OWN


def _is_no_observation(setting: list[str]) -> bool:
    experiment = not cues.MANIPULATED.isdisjoint(setting) and "patients" not in setting
    return experiment or not cues.UNSURE.isdisjoint(setting)


def _by_outcome(direction: Direction, setting: list[str]) -> Reading | None:
    """A level that goes with worse disease is the disease's own."""
    linked = not cues.LINKED.isdisjoint(setting) and not cues.WORSE.isdisjoint(setting)
    return (direction, Weight.IMPLIED) if linked and cues.BETTER.isdisjoint(setting) else None


def _weight(setting: list[str]) -> Weight:
    if not cues.CONTROLS.isdisjoint(setting):
        return Weight.MEASURED
    return Weight.SEEN if cues.ASIDES.isdisjoint(setting) else Weight.IMPLIED
