"""Whether a paper is about miRNAs."""

import re
import string

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.records import Paper

# Whatever makes a paper relevant holds one of these, once case and punctuation are gone.
# "icror" scans faster than "micror" would.
_CUES = BytesAhoCorasick(
    [b"mir", b"icror", b"let7", b"lin4", b"lsy6"], MatchKind.LeftmostFirst, Implementation.DFA
)
_LOWER_CASE = bytes(range(256)).lower()
_PUNCTUATION = bytes(set(range(256)) - set((string.ascii_letters + string.digits).encode()))
_INLINE_TAG = re.compile(rb"</?[a-z][^<>]*+>")  # i, sup, mml:mi; PubMed's own start with a capital
_ENTITY = re.compile(rb"&#?\w++;")

# It starts with a literal, which the engine finds fastest, and looks back from there.
# COMIRNATY is a vaccine, and MIR22HG a miRNA's host gene.
_TOPIC = re.compile(
    r"mi(?:cro\W{0,3}(?:rna|rnp|ribonucleic)"
    r"|rna(?!ty)|(?<!\wmi)(?:\W{1,3}rna|r(?:np|tron|base|nome|\d\w{0,6}hg\b))"
    r"|(?:(?<=agomi)|(?<=oncomi)|(?<=isomi)|(?<=antimi)|(?<=myomi))rs?\b)"
)
_ABBREVIATION = re.compile(r"miRs?\b")


def is_about_mirnas(paper: Paper) -> bool:
    """Whether its title, abstract or MeSH terms name a miRNA, or miRNAs at large."""
    text = "\n".join((paper.text, *(each.name for each in paper.headings + paper.supplements)))
    return bool(
        _TOPIC.search(text.lower())
        or _ABBREVIATION.search(text)
        or find_mirnas(text, MirnaVocabulary.bundled())
    )


def may_matter(prose: bytes, terms: bytes) -> bool:
    """Whether a record that is not itself stored could change the store."""
    return b"RetractionOf" in terms or may_be_about_mirnas(prose, terms)


def may_be_about_mirnas(prose: bytes, terms: bytes) -> bool:
    """A quick look at a record's unparsed text and MeSH terms, which errs only towards yes."""
    prose = _INLINE_TAG.sub(b"", _ENTITY.sub(b"", prose) if b"&" in prose else prose)
    plain = prose.translate(_LOWER_CASE, _PUNCTUATION)
    return bool(_CUES.find_matches_as_indexes(plain + terms.lower()))
