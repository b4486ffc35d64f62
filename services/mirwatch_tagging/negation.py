"""miRNAs and diseases whose tie a paper only denies: "no association with meningioma".

Negation takes a paper out of the counts, so the rule is narrow. A name is negated when a clause
denies a tie to a disease or a difference from controls, and no other clause reports a finding
about that name.
"""

import re
from collections.abc import Iterator

from mirwatch.tags import Mention
from mirwatch_tagging.direction_cues import MANIPULATED
from mirwatch_tagging.sentences import BySentence, Sentences, places

Span = tuple[int, int]

_HINTS = (" no ", " not ", "No ", "ack of ", "bsence of ", "failed to ", "one of ", "either ")
_TIE_WORDS = """association associations associated associate correlation correlations correlated
    correlate relationship relationships related link links linked contribute contribution"""
_CHANGE_WORDS = """differ differed differs difference differences different differentially
    altered changed change changes dysregulated deregulated"""
_TRIGGERS = frozenset(f"{_TIE_WORDS} {_CHANGE_WORDS}".split())
_TIE = rf"\b(?!related(?! to))(?:{'|'.join(_TIE_WORDS.split())})\b"
_NO = (
    r"\b(?:no|not|lack of|absence of|failed to|none of|neither)\s"
    r"(?!only|been|yet|well|fully|previous|stud|report|data|inform)(?:[\w-]+\s){0,4}?"
)
_NO_TIE = re.compile(_NO + _TIE, re.IGNORECASE)
_NO_CHANGE = re.compile(rf"{_NO}(?:{'|'.join(_CHANGE_WORDS.split())})\b", re.IGNORECASE)
_AGAINST_CONTROLS = re.compile(
    r"\b(?:and|than|versus|vs|compared|from|between)\b.{0,40}\b(?:controls|healthy|normal)\b"
)
_TO_RISK = re.compile(
    r"\b(?:with|and|to)\s(?:\w+\s){0,2}(?:risk|susceptibility)\b(?!\s(?:of|to|for|fac))"
)
# A tie to the course of a disease may be denied while the tie to the disease stands.
_CLINICAL = re.compile(
    r"surviv|progno|\b(?:OS|age|sex|gender)\b|\bstag|\bgrad|clinicopath|metasta|recurr|sever|size"
)
_TO_DISEASE = re.compile(
    r"\b(?:with|and|to)\s(?:(?:the|an?|overall|increased|decreased|altered|risks?|of|to|for"
    r"|susceptibility|development|occurrence|presence|developing|either)\s)*$"
)
_IN_DISEASE = re.compile(r"(?<=ed) in (?:human |patients with )?$")
_AS_SUBJECT = re.compile(r"(?: risk)? (?:is|was|are|were) ")
_AS_ADJECTIVE = re.compile(
    r"-|\s(?:patients?|cells?|tissues?|progress|subtype|samples|cases|invasi|different|locat|type"
    r"|activity|duration|site)"
)
_AND = re.compile(r"(?:\([^()]*\)|[\s,()]|or\b|and\b|nor\b)*+")
_CLAUSE_END = re.compile(
    r";|\b(?:but|whereas|while|although|though|however|except)\b|, and\b|(?:,| and)(?= no )"
)
_FINDING = re.compile(
    rf"{_TIE}|relation|correlat|contribut|increas|decreas|reduc|elevat|higher|lower|regulat"
    r"|overexpress|promot|inhibit|suppress|induc|target|predict|marker|protect|significant"
    r"|factor|differen|role|modif|confer|involv",
    re.IGNORECASE,
)
_NO_FINDING = re.compile(
    r"\b(?:whether|aim|investigat|evaluat|assess|examin|explor|hypothes|genotyp(?:ed|ing)|conducted"
    r"|performed|unclear|unknown|inconsistent|controversial|inconclusive|conflicting|not?\b)"
    r"|^(?:the |an? )?associations? (?:of|between)",
    re.IGNORECASE,
)
_VARIANT = re.compile(r"\brs\d|polymorphism|genotype|allele|carrier")
_PATIENTS = re.compile(r"patients|cases|controls|risk|tissues")
_LONGEST_SENTENCE = 1000  # characters; a longer one is a table or a list, and is not parsed


def negated(sentences: Sentences, mirnas: BySentence, diseases: BySentence) -> set[str]:
    """The ids of the miRNAs and diseases that the paper names only to deny their tie."""
    denied: set[str] = set()
    denials: set[Span] = set()
    for index, clause in _doubtful_clauses(sentences, mirnas.keys() | diseases.keys()):
        named = _within(clause, mirnas, index)
        objects = _denied_objects(sentences.text, clause, named, _within(clause, diseases, index))
        if objects is not None and not _CLINICAL.search(sentences.text, *clause):
            denials.add(clause)
            denied.update(mention.id for mention in objects + named)
    affirmed = _affirmed(sentences, mirnas, diseases, denials)
    while denied and (name := next(affirmed, None)):
        denied.discard(name)
    return denied


def _doubtful_clauses(sentences: Sentences, indexes: set[int]) -> Iterator[tuple[int, Span]]:
    for index in indexes:
        if not _TRIGGERS.isdisjoint(sentences.terms[index]):
            sentence = sentences.text[slice(*sentences.spans[index])]
            if len(sentence) <= _LONGEST_SENTENCE and any(hint in sentence for hint in _HINTS):
                yield from ((index, clause) for clause in _clauses(sentences, index))


def _clauses(sentences: Sentences, index: int) -> Iterator[Span]:
    start, end = sentences.spans[index]
    if end - start <= _LONGEST_SENTENCE:
        for boundary in _CLAUSE_END.finditer(sentences.text, start, end):
            yield start, boundary.start()
            start = boundary.end()
    yield start, end


def _within(span: Span, mentions: BySentence, index: int) -> list[Mention]:
    return [mention for mention in mentions.get(index, ()) if span[0] <= mention.start < span[1]]


def _denied_objects(
    text: str, clause: Span, mirnas: list[Mention], diseases: list[Mention]
) -> list[Mention] | None:
    """The diseases that a clause denies, which may be none by name. None if it is no denial."""
    if tie := _NO_TIE.search(text, *clause):
        objects = _objects(text, tie.end(), _TO_DISEASE, diseases)
        if mirnas:
            objects += [
                one for one in diseases if _AS_SUBJECT.fullmatch(text, one.end, tie.start())
            ]
        return objects if objects or _TO_RISK.search(text, tie.end(), clause[1]) else None
    change = _NO_CHANGE.search(text, *clause) if mirnas else None
    if not change or not MANIPULATED.isdisjoint(text[slice(*clause)].replace("-", " ").split()):
        return None
    if _AGAINST_CONTROLS.search(text, *clause):
        return diseases
    return _objects(text, change.end(), _IN_DISEASE, diseases) or None


def _objects(
    text: str, start: int, link: re.Pattern[str], diseases: list[Mention]
) -> list[Mention]:
    """The diseases that follow `link`, as in "no association with glioma or meningioma"."""
    objects: list[Mention] = []
    for disease in diseases:
        if start <= disease.start and not _AS_ADJECTIVE.match(text, disease.end):
            gap = text[objects[-1].end : disease.start] if objects else None
            listed = gap is not None and _AND.fullmatch(gap)
            if listed or link.search(text, start, disease.start):
                objects.append(disease)
    return objects


def _affirmed(
    sentences: Sentences, mirnas: BySentence, diseases: BySentence, denials: set[Span]
) -> Iterator[str]:
    """The ids about which some other clause reports a finding."""
    first = min(denials)
    for index, clause, words in _findings(sentences, denials):
        named, ill = _within(clause, mirnas, index), _within(clause, diseases, index)
        yield from (mention.id for mention in named + ill)
        if not named and clause > first and _VARIANT.search(words):
            yield from places(mirnas)  # "but the G allele raised the risk in smokers"
        if named and not ill and _PATIENTS.search(words):
            yield from places(diseases)  # "miR-21 was higher in the patients"


def _findings(sentences: Sentences, denials: set[Span]) -> Iterator[tuple[int, Span, str]]:
    for index in range(len(sentences.spans)):
        for clause in _clauses(sentences, index):
            words = sentences.text[slice(*clause)]
            if clause not in denials and _FINDING.search(words) and not _NO_FINDING.search(words):
                yield index, clause, words
