"""The spelling of disease names: what makes two of them the same name.

A name's key is its words in reading order, each in one standard form, so that "Neoplasms,
Esophageal" and "oesophagus tumours" are both "esophagus cancer".
"""

import re

from mirwatch.names.folding import fold
from mirwatch.names.memo import Memo

# Each group's first word stands for the rest.
SITES = """
    adrenal; anus anal; biliary; bladder; bone; brain; breast mammary; bronchus bronchial;
    cecum cecal; cervix cervical; colon colonic; colorectal colorectum; duodenum duodenal;
    endometrium endometrial; esophagus esophageal; eye ocular; gallbladder; gastrointestinal;
    heart cardiac; hypopharynx hypopharyngeal; intestine intestinal; kidney renal;
    larynx laryngeal; lip; liver hepatic; lung pulmonary; mouth oral; nasopharynx nasopharyngeal;
    oropharynx oropharyngeal; ovary ovarian; pancreas pancreatic; parathyroid; penis penile;
    peritoneum peritoneal; pharynx pharyngeal; pituitary; pleura pleural; prostate prostatic;
    rectum rectal; retina retinal; salivary; skin cutaneous; stomach gastric;
    testis testicular testicle testes; thymus thymic; thyroid; tongue; tonsil tonsillar;
    ureter ureteral; urethra urethral; uterus uterine; uvea uveal; vagina vaginal; vulva vulvar
"""
ALIKE = """
    cancer tumor neoplasm malignancy; disease disorder; injury damage; infarction infarct;
    myocardium myocardial; artery arterial; 1 i; 2 ii; 3 iii; 4 iv; nevus nevi;
    metastasis metastases; thrombosis thromboses; psychosis psychoses; stenosis stenoses;
    virus viruses; abscess abscesses; illness illnesses; headache headaches;
    remodeling remodelling; dermatosis dermatoses; micrometastasis micrometastases
"""
# Kinds of tumour that arise in many organs, so that MeSH mostly has no heading for the pair.
HISTOLOGIES = """
    adenocarcinoma; adenoma; squamous cell carcinoma; squamous cell cancer; squamous carcinoma;
    transitional cell carcinoma; urothelial carcinoma; clear cell carcinoma; small cell carcinoma;
    mucinous adenocarcinoma; serous adenocarcinoma; adenoid cystic carcinoma; medullary carcinoma;
    endometrioid carcinoma; neuroendocrine tumor; neuroendocrine carcinoma; germ cell tumor;
    melanoma
"""
APOSTROPHES = "'’‘`´′\ufffd"
# A word that `spelling` shortens holds one of these, unless it is as plain as "our" or "source".
BRITISH = ("ae", "oe", "fourth", *(f"{letter}our" for letter in "abcdegijklmnopqrtuvwxz"))
FILLERS = frozenset({"", "the", "s"})  # what text may hold between the words of a key

SITE_WORDS = frozenset(group.split()[0] for group in SITES.split(";"))

_POSSESSIVE = re.compile(rf"[{APOSTROPHES}][sS]\b")


def spelling(word: str) -> str:
    """A folded word as an American singular, or at least the same stem for all its spellings."""
    if word.endswith("s") and len(word) > 3 and word[-2] not in "isu":
        word = word[:-3] + "y" if word.endswith("ies") else word[:-1]
    return word.replace("ae", "e").replace("oe", "e").replace("our", "or")


_GROUPS = {group[0]: group for group in map(str.split, f"{SITES};{ALIKE}".split(";"))}
_STANDARD = {spelling(word): first for first, group in _GROUPS.items() for word in group}


def _standard(word: str) -> str:
    spelt = spelling(word)
    return _STANDARD.get(spelt, spelt)


standard = Memo(_standard).__getitem__


def forms(word: str) -> set[str]:
    """The American spellings, singular and plural, of which `word` is the standard form."""
    singulars = {*map(spelling, _GROUPS.get(word, ())), word}
    return singulars | {f"{one[:-1]}ies" if one[-1] == "y" else f"{one}s" for one in singulars}


def words_of(name: str) -> list[str]:
    """Folded words in reading order: MeSH writes "Leukemia, Myeloid, Acute" back to front."""
    if ", " in name:
        name = " ".join(reversed(name.split(", ")))
    return [word for word in fold(_POSSESSIVE.sub("", name)).split() if word != "the"]


def key_of(name: str) -> str:
    return " ".join(map(standard, words_of(name)))
