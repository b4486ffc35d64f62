"""The spelling of disease names: what makes two of them the same name.

A name's key is its words in reading order, each in one standard form, so that "Neoplasms,
Esophageal" and "oesophagus tumours" are both "esophagus cancer".
"""

import re
import unicodedata
from functools import lru_cache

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
FILLERS = frozenset({"", "the", "s"})  # what text may hold between the words of a key

SITE_WORDS = frozenset(group.split()[0] for group in SITES.split(";"))

_POSSESSIVE = re.compile(rf"[{APOSTROPHES}][sS]\b")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LOWER_OR_SPACE = bytes(ord(c.lower() if c.isalnum() else " ") for c in map(chr, range(128))) * 2


def fold(text: str) -> str:
    """Lower-case letters and digits, with a space for all else; offsets stay as they were."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: _plain_letter(match[0]), text)
    return text.encode().translate(_LOWER_OR_SPACE).decode()


@lru_cache(maxsize=4096)
def _plain_letter(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() else {"α": "a", "β": "b"}.get(character, " ")


def spelling(word: str) -> str:
    """A folded word as an American singular, or at least the same stem for all its spellings."""
    if word.endswith("s") and len(word) > 3 and word[-2] not in "isu":
        word = word[:-3] + "y" if word.endswith("ies") else word[:-1]
    return word.replace("ae", "e").replace("oe", "e").replace("our", "or")


_STANDARD = {
    spelling(word): group.split()[0]
    for group in f"{SITES};{ALIKE}".split(";")
    for word in group.split()
}


@lru_cache(maxsize=1 << 15)
def standard(word: str) -> str:
    spelt = spelling(word)
    return _STANDARD.get(spelt, spelt)


def words_of(name: str) -> list[str]:
    """Folded words in reading order: MeSH writes "Leukemia, Myeloid, Acute" back to front."""
    if ", " in name:
        name = " ".join(reversed(name.split(", ")))
    return [word for word in fold(_POSSESSIVE.sub("", name)).split() if word != "the"]


def key_of(name: str) -> str:
    return " ".join(map(standard, words_of(name)))
