"""Sentences and terms. Papers and queries are split by the same rules, so that they meet."""

import re
import string
import unicodedata
from collections.abc import Iterable
from itertools import groupby

_STOP_LIST = """
    a about above accordingly across actually after afterwards again against al all almost alone
    along already also although always am among amongst an and another any anyone anything are
    around as at away be became because become becomes becoming been before behind being below
    beside besides between beyond both but by can cannot certain certainly clearly come comes
    consequently could did do does doing done down due during each eg either else elsewhere enough
    especially et etc even ever every except few finally first five following for former formerly
    four from further furthermore get gets give given gives had has have having he hence her here
    hereby herein him his how however ie if in indeed instead into is it its itself just known last
    latter least less like likely made mainly make makes many may me meanwhile might more moreover
    most mostly much must my namely nearly neither nevertheless next no non none nonetheless nor not
    now of off often on once one only onto or other others otherwise our ours out over overall own
    particular particularly per perhaps quite rather regarding relatively respectively same second
    seem seemed seems seen several shall she should since six so some something sometimes somewhat
    still such taken than that the their them themselves then there thereafter thereby therefore
    therein thereof these they third this those though three through throughout thus to together too
    toward towards two under unless unlike until up upon us use used uses using usually various
    versus very via vs was we well were what whatever when whenever where whereas whereby wherein
    whether which while whilst who whom whose why will with within without would yet you your
"""
STOP_WORDS = frozenset(_STOP_LIST.split())

# Single letters and small numbers tell "hepatitis B" from "hepatitis C" and "type 1" from
# "type 2". Other bare numbers are measurements.
_SMALL_NUMBERS = frozenset(map(str, range(1, 100)))
_BLANKED = string.punctuation.replace("-", "").replace("_", "") + "".join(map(chr, range(32)))
_PUNCTUATION_TO_SPACE = bytes.maketrans(_BLANKED.encode(), b" " * len(_BLANKED))
_POSSESSIVE = re.compile(r"'s\b")
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_MARK = "\x7f"  # stands between sentences
_HYPHENS = "‐‑‒–−"
_LOOSE_HYPHENS = re.compile(r"-(?:-+|(?<!\w-)|(?!\w))")

_ABBREVIATIONS = "vs e.g i.e cf al approx ca Fig Figs Dr St No no resp i.v i.p s.c U.S"
# A look-behind has one width, so there is one for each length.
_NOT_AFTER_ABBREVIATION = "".join(
    rf"(?<!\b(?:{'|'.join(map(re.escape, alike))})\.\s)"
    for _, alike in groupby(sorted(_ABBREVIATIONS.split(), key=len), key=len)
)
# A sentence may open in lower case ("miR-21", "p53", "let-7"), but not with a plain word.
_BETWEEN_SENTENCES = rf"""["”')\]]?\s++{_NOT_AFTER_ABBREVIATION}(?![a-z]++[\s,.;)])(?=\S)"""
# The engine finds one sign several times faster than any of four.
_SENTENCE_ENDS = {
    ".": re.compile(rf"\.(?:{_BETWEEN_SENTENCES}|(?<=[a-z)]{{2}}\.)(?=[A-Z][a-z]++\s))"),
    "?": re.compile(rf"\?{_BETWEEN_SENTENCES}"),
    "!": re.compile(rf"!{_BETWEEN_SENTENCES}"),
    "\n": re.compile(r"\n\s*+(?=\S)"),
}


def terms(text: str) -> list[str]:
    """The words of a text as miRLiN parses them, in order.

    Case, stop words and all punctuation but hyphens and underscores inside a word are dropped.
    """
    return terms_by_sentence([text])[0]


def terms_by_sentence(sentences: Iterable[str]) -> list[list[str]]:
    """Each sentence's terms. Cleaning all in one pass is faster than one by one."""
    marked = f" {_MARK} ".join([sentence.replace(_MARK, " ") for sentence in sentences])
    return [
        [
            word
            for word in sentence.split()
            if word not in STOP_WORDS and (not word.isdigit() or word in _SMALL_NUMBERS)
        ]
        for sentence in _cleaned(marked).split(_MARK)
    ]


def _cleaned(text: str) -> str:
    if not text.isascii():
        text = _NON_ASCII.sub(_plain, unicodedata.normalize("NFC", text))
    spaced = _POSSESSIVE.sub("", text.lower()).encode().translate(_PUNCTUATION_TO_SPACE).decode()
    return _LOOSE_HYPHENS.sub(" ", spaced)


def _plain(match: re.Match[str]) -> str:
    character = match[0]
    if character in _HYPHENS:
        return "-"
    if character == "’":
        return "'"
    return unicodedata.normalize("NFKC", character) if character.isalnum() else " "


def sentence_starts(text: str) -> list[int]:
    """Where each sentence starts. The title, up to the first newline, is sentence 0."""
    title_end = text.find("\n")
    if title_end < 0:
        return [0]
    text, starts = text.rstrip(), {0}
    for sign, pattern in _SENTENCE_ENDS.items():
        if (first := text.find(sign, title_end)) >= 0:
            starts.update(map(re.Match.end, pattern.finditer(text, first)))
    return sorted(starts)
