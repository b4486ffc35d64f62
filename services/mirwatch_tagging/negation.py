"""miRNAs and diseases whose tie a paper only denies: "no association with meningioma".

Negation takes a paper out of the counts, so the rule is narrow. A name is negated when a clause
denies a tie to a disease, and no other clause reports a finding about that name.
"""

import re
from collections.abc import Iterator

from mirwatch.tags import Mention
from mirwatch_tagging.sentences import BySentence, Sentences

Span = tuple[int, int]

_HINTS = (" no ", " not ", "No ", "ack of ", "bsence of ", "failed to ", "one of ", "either ")
_TIE_WORDS = """association associations associated associate correlation correlations correlated
    correlate relationship relationships related link links linked contribute contribution"""
_TIES = frozenset(_TIE_WORDS.split())
_TIE = rf"\b(?!related(?! to))(?:{'|'.join(sorted(_TIES))})\b"
_DENIAL = re.compile(
    r"\b(?:no|not|lack of|absence of|failed to|none of|neither)\s"
    rf"(?!only|been|yet|well|fully|previous|stud|report|data|inform)(?:[\w-]+\s){{0,4}}?{_TIE}",
    re.IGNORECASE,
)
# A tie to the course of a disease may be denied while the tie to the disease stands.
_CLINICAL = re.compile(
    r"surviv|progno|\b(?:OS|age|sex|gender)\b|\bstag|\bgrad|clinicopath|metasta|recurr|sever|size"
)
_TO_DISEASE = re.compile(
    r"\b(?:with|and|to)\s(?:(?:the|an?|overall|increased|decreased|altered|risks?|of|to|for"
    r"|susceptibility|development|occurrence|presence|developing|either)\s)*$"
)
_AS_ADJECTIVE = re.compile(
    r"-|\s(?:patients?|cells?|tissues?|progress|subtype|samples|cases|invasi|different|locat|type"
    r"|activity|duration|site)"
)
_AND = re.compile(r"(?:\([^()]*\)|[\s,()]|or\b|and\b|nor\b)*+")
_CLAUSE_END = re.compile(r";|\b(?:but|whereas|while|although|though|however|except)\b|, and\b")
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
_LONGEST_SENTENCE = 1000  # characters; a longer one is a table or a list, and is not parsed


def negated(sentences: Sentences, mirnas: BySentence, diseases: BySentence) -> set[str]:
    """The ids of the miRNAs and diseases that the paper names only to deny their tie."""
    denied: set[str] = set()
    denials: set[Span] = set()
    for index, clause in _doubtful_clauses(sentences, diseases):
        if objects := _denied_diseases(sentences.text, clause, diseases[index]):
            denials.add(clause)
            denied.update(mention.id for mention in objects + _within(clause, mirnas, index))
    return denied and denied - _affirmed(sentences, mirnas, diseases, denials)


def _doubtful_clauses(sentences: Sentences, diseases: BySentence) -> Iterator[tuple[int, Span]]:
    for index in diseases:
        if not _TIES.isdisjoint(sentences.terms[index]):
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


def _denied_diseases(text: str, clause: Span, diseases: list[Mention]) -> list[Mention]:
    denial = _DENIAL.search(text, *clause)
    if not denial or _CLINICAL.search(text, *clause):
        return []
    objects: list[Mention] = []
    for disease in diseases:
        if denial.end() <= disease.start < clause[1] and not _AS_ADJECTIVE.match(text, disease.end):
            gap = text[objects[-1].end : disease.start] if objects else None
            listed = gap is not None and _AND.fullmatch(gap)
            if listed or _TO_DISEASE.search(text, denial.end(), disease.start):
                objects.append(disease)
    return objects


def _affirmed(
    sentences: Sentences, mirnas: BySentence, diseases: BySentence, denials: set[Span]
) -> set[str]:
    """The ids about which some other clause reports a finding."""
    affirmed: set[str] = set()
    first, unnamed = min(denials), False
    for index in range(len(sentences.spans)):
        for clause in _clauses(sentences, index):
            words = sentences.text[slice(*clause)]
            if clause not in denials and _FINDING.search(words) and not _NO_FINDING.search(words):
                named = _within(clause, mirnas, index)
                affirmed.update(mention.id for mention in named + _within(clause, diseases, index))
                unnamed |= not named and clause > first and bool(_VARIANT.search(words))
    if unnamed:  # "but the G allele raised the risk in smokers" may be about any of the miRNAs
        affirmed.update(mention.id for mentions in mirnas.values() for mention in mentions)
    return affirmed
