"""Which of a paper's miRNAs belong to the species that the model is about."""

import re
from collections import Counter
from functools import cache

from ahocorasick_rs import AhoCorasick, Implementation, MatchKind
from msgspec.structs import replace

from mirwatch.errors import BadInputError
from mirwatch.names.mirna_mentions import MirnaMention
from mirwatch.names.mirna_name import split_name
from mirwatch.names.mirna_organisms import HUMAN, MAMMALS, VIRUSES, kept_prefix
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.records import Paper

# Words for organisms, by miRBase code; scientific names come from the vocabulary.
_MAMMAL, _OTHER = "mammal", "other"
_WORDS = {
    HUMAN: "human, patient, women, men, children, volunteer, HeLa, HEK293, clinical",
    "mmu": "mouse, mice, murine",
    "rno": "rat",
    "bta": "bovine, cattle, cow",
    "ssc": "pig, porcine, swine, piglet",
    "oar": "sheep, ovine",
    "chi": "goat, caprine",
    "cfa": "dog, canine",
    "eca": "horse, equine",
    "ocu": "rabbit",
    "cgr": "hamster",
    "mml": "macaque, rhesus",
    _MAMMAL: "mammal, mammalian, rodent, primate, cancer, tumor, tumour, carcinoma, leukemia",
    "cel": "Caenorhabditis",
    "dme": "Drosophila, fruit fly, flies",
    "bmo": "silkworm, Bombyx",
    "ame": "honeybee, honey bee",
    "dre": "zebrafish",
    "ola": "medaka",
    "xla": "Xenopus",
    "gga": "chicken, chick, broiler",
    "ath": "Arabidopsis",
    "osa": "rice, Oryza",
    "zma": "maize",
    "tae": "wheat",
    "hvu": "barley",
    "gma": "soybean",
    "sly": "tomato",
    "stu": "potato",
    "ghr": "cotton",
    "vvi": "grapevine",
    "ptc": "poplar, Populus",
    "nta": "Nicotiana",
    "mtr": "Medicago",
    _OTHER: "plant, seedling, Brassica, insect, mosquito, mosquitoes, locust, shrimp, nematode, "
    "planarian, sea urchin, teleost, trout, tilapia, carp, salamander, axolotl, newt, songbird",
}
_MAMMALIAN = MAMMALS | {_MAMMAL}
# Viruses that label their miRNAs like a better-known one, and how a paper names them.
_LOOKALIKES = {
    "hsv1-": (("hsv2-", re.compile(r"HSV-?2|simplex virus (?:type )?2")), ("hiv1-", re.compile("HIV"))),
    "mdv1-": (("mghv-", re.compile(r"HV-?68|herpesvirus[- ]68")), ("mcmv-", re.compile(r"MCMV"))),
    "bkv-": (("blv-", re.compile(r"BLV|[Bb]ovine leuk")),),
}  # fmt: skip
_NAMES_THE_USUAL = re.compile(r"HSV-?1|simplex virus (?:type )?1|Marek|MDV|BKV|BK ")
# No mammal has these, whatever else the paper is about: a plant's miRNA in human serum.
_NEVER_MAMMALIAN = frozenset(
    {"lin-4", "lsy-6", "miR-39"}
    | {f"miR-{number}" for number in (*range(156, 173), 319, *range(390, 400), 408)}
)
_PROMINENT = 3  # what a word counts for in the title or a MeSH heading


def check_species(species: str) -> None:
    if species not in ("mammals", "human", *MirnaVocabulary.bundled().table.species):
        raise BadInputError(
            f"Unknown species {species!r}: use mammals, human, "
            "or one of miRBase's codes, such as mmu or ath."
        )


def of_species(
    mentions: list[MirnaMention], paper: Paper, vocabulary: MirnaVocabulary, species: str
) -> list[MirnaMention]:
    """The mentions that belong in a model of `species`: "mammals", "human" or a miRBase code.

    A prefix decides by itself. A name without one belongs to what the paper is about.
    """
    if not mentions:
        return []
    if species == "mammals":
        return _of_mammals(mentions, paper, vocabulary)
    code = HUMAN if species == "human" else species
    if code in _MAMMALIAN | VIRUSES:
        mentions = _of_mammals(mentions, paper, vocabulary)
    organisms = _organisms(paper, vocabulary, mammals=True)
    organisms.update(mention.species for mention in mentions if mention.species)
    about = code in organisms or (code == HUMAN and MAMMALS.isdisjoint(organisms))
    chosen = (_as_species(mention, code, about, vocabulary) for mention in mentions)
    return [mention for mention in chosen if mention]


def _as_species(
    mention: MirnaMention, code: str, about: bool, vocabulary: MirnaVocabulary
) -> MirnaMention | None:
    name = split_name(mention.name)
    if own := mention.species or name.species[:-1]:
        return mention if own == code else None
    if not about or code in VIRUSES:
        return None
    if code in MAMMALS:
        return mention
    stem = name.stem.rstrip("-") if code in vocabulary.table.plants else name.stem
    prefixed = name._replace(species=kept_prefix(code), stem=stem)
    if not vocabulary.is_listed(prefixed.family) and name.family in vocabulary.mammalian:
        return None
    return replace(mention, name=str(prefixed), members=())


def _of_mammals(
    mentions: list[MirnaMention], paper: Paper, vocabulary: MirnaVocabulary
) -> list[MirnaMention]:
    others = _organisms(paper, vocabulary, mammals=False).total()
    about_mammals = not others or _is_about_mammals(paper, others, mentions, vocabulary)
    kept = []
    for mention in mentions:
        family = vocabulary.levels(mention.name).family
        if mention.species in MAMMALS or (about_mammals and family in vocabulary.mammalian):
            kept.append(mention)
        elif prefix := split_name(family).species:
            if prefix[:-1] in VIRUSES:
                kept.append(mention if mention.species else _of_its_virus(mention, prefix, paper))
        elif not others and family not in _NEVER_MAMMALIAN:
            kept.append(mention)
    return kept


def _is_about_mammals(
    paper: Paper, others: int, mentions: list[MirnaMention], vocabulary: MirnaVocabulary
) -> bool:
    """For a paper that also names other organisms: a fly paper may nod at humans, and back."""
    organisms = _organisms(paper, vocabulary, mammals=True)
    mammals = organisms.total() + sum(mention.species in MAMMALS for mention in mentions)
    in_passing = others == 1 and all(
        vocabulary.levels(mention.name).family in vocabulary.mammalian for mention in mentions
    )
    return mammals * 2 >= others or (in_passing and mammals > 0)


def _of_its_virus(mention: MirnaMention, usual: str, paper: Paper) -> MirnaMention:
    for prefix, named in _LOOKALIKES.get(usual, ()):
        if named.search(paper.text) and not _NAMES_THE_USUAL.search(paper.text):
            return replace(mention, name=prefix + mention.name.removeprefix(usual))
    return mention


def _organisms(paper: Paper, vocabulary: MirnaVocabulary, *, mammals: bool) -> Counter[str]:
    """How much the paper speaks of each mammal, or of each other organism that is no virus."""
    automaton, codes = _lexicon(vocabulary, mammals)
    body = f"{paper.title}\n{paper.abstract}\n"
    text = body + "\n".join([heading.name for heading in paper.headings]) + "\n"
    weights: Counter[str] = Counter()
    for word, start, end in automaton.find_matches_as_indexes(text):
        if not text[start - 1].isalnum() and not text[end].isalnum():
            prominent = start < len(paper.title) or start >= len(body)
            weights[codes[word]] += _PROMINENT if prominent else 1
    return weights


@cache
def _lexicon(vocabulary: MirnaVocabulary, mammals: bool) -> tuple[AhoCorasick, list[str]]:
    words = {word: code for code, listed in _WORDS.items() for word in listed.split(", ")}
    for code, scientific in vocabulary.table.species.items():
        genus, _, epithet = scientific.partition(" ")
        if code not in VIRUSES:
            words |= {scientific: code, f"{genus[0]}. {epithet}": code}
    codes = {
        form + ending: code
        for word, code in words.items()
        if (code in _MAMMALIAN) == mammals
        for form in (word, word[0].upper() + word[1:])
        for ending in ("", "s")
    }
    automaton = AhoCorasick(
        list(codes), MatchKind.LeftmostLongest, implementation=Implementation.DFA
    )
    return automaton, list(codes.values())
