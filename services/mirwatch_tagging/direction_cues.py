"""The words and phrases that `direction` reads. Hyphens are gone: "up-regulated" is one word."""

import re
from collections.abc import Iterable

from mirwatch.tags import Direction


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _as_terms(words: Iterable[str]) -> frozenset[str]:
    """The words as a sentence's terms may have them, with or without a hyphen after a prefix."""
    prefix = re.compile(r"^(up|down|over|under|hyper|non|para|peri)")
    return frozenset(form for word in words for form in (word, prefix.sub(r"\1-", word)))


def _any(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words))})"


_UP_VERBS = _words("upregulated overexpressed increased elevated raised enhanced amplified")
_DOWN_VERBS = _words("""
    downregulated underexpressed decreased reduced lost silenced repressed suppressed diminished
    deleted attenuated lowered declined downexpressed downmodulated inactivated hypermethylated
    methylated
""")
_UP_STATES = _UP_VERBS | _words("higher high highly greater")
_DOWN_STATES = _DOWN_VERBS | _words(
    "lower low lowly weakly poorly rarely barely absent undetectable"
)
_UP_EVENTS = _words("upregulation overexpression increase increases elevation amplification")
_DOWN_EVENTS = _words("""
    downregulation underexpression decrease decreases reduction loss silencing deletion
    downmodulation hypermethylation downexpression
""")

VERBS = _UP_VERBS | _DOWN_VERBS
STATES = _UP_STATES | _DOWN_STATES
DIRECTION_OF = {
    **dict.fromkeys(_UP_STATES | _UP_EVENTS, Direction.UP),
    **dict.fromkeys(_DOWN_STATES | _DOWN_EVENTS, Direction.DOWN),
}
# A sentence with none of these has no cue. The last two are halves of "up regulated".
CUE_TERMS = _as_terms([*DIRECTION_OF, "regulated", "regulation"])

BE = _words("is are was were be been being became remained")
ADVERBS = _words("""
    significantly frequently markedly commonly consistently also often strongly dramatically
    remarkably greatly aberrantly abnormally obviously notably substantially all both specifically
    generally statistically much most more the a an further indeed previously recently
    epigenetically significant frequent marked widely considerably relatively differentially
    drastically severely clearly progressively gradually constantly usually uniformly universally
    profoundly strikingly evidently prominently apparently distinctly extremely very aberrant
    abnormal consistent dramatic strong remarkable transcriptionally typically reportedly
    differential mostly always predominantly highly already
""")
_AMOUNT = _words(
    "expression expressions level levels abundance amount amounts concentration concentrations"
)
_KIND = _words("""
    mirna mirnas microrna micrornas mir mirs cluster clusters family member members gene genes
    transcript transcripts
""")
# What may stand between a cue and the miRNA after it.
FILLER = _words("""
    of the in a mature serum plasma circulating tissue both relative endogenous tumor tumour
    suppressor suppressive tumorsuppressive tumorsuppressor oncogenic human exosomal oncomir
    expressed ( : , including namely such as precursor
""").union(_AMOUNT, _KIND)

CONTROLS = _words("""
    normal adjacent healthy noncancerous nontumor nontumour nontumorous nontumoral nonneoplastic
    nonmalignant benign controls paired matched paracancerous noncancer peritumoral
""")
_SAMPLES = _words("""
    tissue tissues patients patient specimens samples tumors tumours cancer carcinoma malignancy
    biopsies serum sera plasma cases subjects cancers carcinomas lesions malignancies
""")
SAMPLE_TERMS = _as_terms(_SAMPLES | CONTROLS)
# A level in a subgroup of patients, or in other diseases than the paper's own.
ASIDES = _words("""
    metastatic metastasis metastases stage stages grade advanced resistant recurrence invasive
    aggressive without responders survival poor several many various types variety other
""")
MANIPULATED = _words("""
    transfection transfected transfecting treatment treated knockdown ectopic ectopically forced
    enforced exogenous lentiviral lentivirus stably stable transient transiently sirna stimulation
    stimulated exposure exposed antisense artificial vector transduced transgenic knockout
    irradiation mimic mimics restoration restored infected crispr cas9 crisprcas9 injection injected
""")
# Questions, conditions, and levels after an operation.
UNSURE = _words("""
    whether if when hypothesized hypothesize postoperative posttherapeutic postoperatively surgery
    resection
""")
# No one says these of a change that they made themselves.
UNPROMPTED = _words("aberrant aberrantly abnormal abnormally frequent frequently commonly")
PREPOSITIONS = _words("of by with to for")
# "X of miR-21" is still about its own level when X is one of these.
OWN = _AMOUNT | _KIND | DIRECTION_OF.keys() | _words("that those all both each")
COMPARING = _words("than compared versus vs")
DENIALS = _words("no not neither nor without")
MEANS = _words("by via through after upon following")
CAUSING = (
    *("resulted in", "resulting in", "results in"),
    *("led to", "leads to", "leading to", "caused"),
)
SEEING = _words("""
    observed found detected showed shown revealed identified confirmed validated exhibited exhibit
    exhibits displayed display had have has express expressed show shows report demonstrated
    verified noted
""")
# After these, "reduced miR-21" is a noun phrase, not a verb and its object.
NOT_AGENTS = SEEING | _words("that , ( and of with between as : in") | {""}
LINKED = _words("""
    associated correlated correlates correlate association correlation related predicts predicted
    predictor linked marker biomarker had contributes contribute involved display showed
""")
WORSE = _words("""
    poor poorer worse shorter advanced unfavorable unfavourable metastasis aggressive progression
    recurrence shortened carcinogenesis tumorigenesis oncogenesis pathogenesis poorly risk stage
    grade relapse
""")
BETTER = _words("better longer favorable favourable good improved inversely negatively not no")

# Each pattern is matched at the start of what follows a miRNA or its cue.
_ADVERB = rf"(?: (?:{_any(ADVERBS)}|\w+ly and|\d[\d ]*fold))*"
_HEAD = rf"(?: {_any(_AMOUNT | _KIND)}(?= ))*+"
_NO_VERB = rf"(?: (?!(?:{_any(BE)}|which|that|whereas|while|but|and the|by|lea?ds?|[@;]) )[^ ]++)"
_APPOSITION = r"(?: , (?:an?|one|the|which|whose|located|known|two)(?: [^ ,@;]++){1,20} ,| ,)?"
_LINKING = _words("""
    has have had found shown reported observed confirmed identified validated known to as appears
    appeared seems showed exhibited displayed shows expressed at demonstrated verified detected
    present one of among those proved revealed determined tended only
""").union(BE)
# Ways in which a sentence keeps the miRNA as its subject.
_STILL_SUBJECT = "|".join(
    [
        r"",
        rf"(?P<place> (?:in|from|of){_NO_VERB}{{1,12}}?)",  # "in tumours was"
        rf" and [^ @]++{_HEAD}",  # "miR-137 and HMGA1 are"
        r" (?:which|that|whose expression)",
        r" (?:is|are|as|(?:acts|functions) as|,) (?:an?|one)"  # "is a tumour suppressor that is"
        r"(?: (?!of |target)[^ ,@;]++){1,7}? (?:that|which)",
        r"(?= (?:\w+ly )?\w+(?:s|ed) )(?: [^ @;]++){1,20}?"  # "targets PTEN and is"
        r" (?:and(?= (?:is|was) )|(?:its|their) (?:expression|levels?))",
    ]
)
PREDICATE = re.compile(
    rf"{_HEAD}{_APPOSITION}(?:{_STILL_SUBJECT})"
    rf"(?:{_ADVERB}(?<!leading)(?<!contributing) {_any(_LINKING)}(?= )){{1,7}}"
    rf"{_ADVERB} (?!(?:in|de)creases? (?!in ))(?P<cue>{_any(DIRECTION_OF)})(?= )"
    r"(?:(?<!ly)|(?= expressed))(?! (?:sensitiv|specific|diagnos|risk|accura|predict|signific))"
    r"(?! (?:expression|levels?) of [^@])"
)
TRAILING = re.compile(
    rf"{_HEAD}{_ADVERB} (?P<cue>{_any(_UP_EVENTS | _DOWN_EVENTS)}(?<!creases)(?= )"
    rf"|{_any(VERBS)}(?= in )|(?:high|low)(?= expression))"
)
REAGENT = re.compile(r" (?:mimics?|inhibitors?|targets?|binding|antagomirs?|promoter|knockdown) ")
# A change that something brought about, unless "by" gives its size, assay or silencing mechanism.
CAUSED = re.compile(
    r" (?:by|after|upon|following|when|during|in response) (?!\d|"
    r"(?:dna |promoter |cpg )?(?:hyper)?methyl|epigen|q?rt"
    r"|q?pcr|real|quanti|microarr|more|about|approx|at least)"
)
IN_CONTROLS = re.compile(rf"(?: expressed)? in(?: the)? {_any(CONTROLS - {'paired', 'matched'})} ")
_PLACE = rf"(?: in{_NO_VERB}{{1,8}}?)??"
WAS_SEEN = re.compile(
    rf"{_HEAD}(?: and{_NO_VERB}{{1,5}}?)??{_PLACE}(?: (?:{_any(BE)}|has|have)(?= ))*+{_ADVERB} "
    r"(?:observed|found|detected|seen|confirmed|validated|verified|reported|identified|noted"
    r"|occurs|occurred|frequent|common|frequently) "
)
HAS_EFFECT = re.compile(
    rf"{_HEAD}{_PLACE}{_ADVERB} (?:(?:inhibit|suppress|promot|reduc|increas|decreas|enhanc|induc"
    r"|result|lead|caus|block|impair|attenuat|sensitiz|repress|revers|abrogat|rescu|restor|confer"
    r"|accelerat|stimulat|prevent|facilitat|arrest|affect|alter|protect|trigger|downregulat"
    r"|upregulat|abolish|aggravat|alleviat|ameliorat|improv|exacerbat|activat|modulat|regulat)"
    r"(?:e?s|ed|e)?|led|can|could|did|was able) "
)
IN_PLACE = re.compile(rf"{_HEAD} in (?!vitro|vivo)(?!(?:[^ ]+ ){{0,5}}(?:cells?|mice) )")
_CLAUSE_END = re.compile(r" (?:;|whereas|while|but|although|, and|, which|and that|and the) ")


def clause(words: str) -> str:
    end = _CLAUSE_END.search(words)
    return words[: end.start() + 1] if end else words


def last_clause(words: str) -> str:
    return _CLAUSE_END.split(words)[-1]
