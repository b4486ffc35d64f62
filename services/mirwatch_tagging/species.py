"""Which of a paper's miRNAs belong to the species that the model is about."""

import re
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind
from msgspec.structs import replace

from mirwatch.errors import BadInputError
from mirwatch.names.mirna_mentions import MirnaMention
from mirwatch.names.mirna_name import split_name
from mirwatch.names.mirna_organisms import HUMAN, MAMMALS, VIRUSES, kept_prefix
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.records import Paper

# Words for organisms, by miRBase code; scientific names come from the vocabulary.
_MAMMAL, _PLANT, _OTHER = "mammal", "plant", "other"
_WORDS = {
    HUMAN: "human, patient, women, men, children, volunteer, participant, worker, clinical, "
    "HeLa, HEK293, HepG2, HUVEC",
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
    _MAMMAL: "mammal, mammalian, rodent, primate, cancer, tumor, tumour, carcinoma, leukemia, "
    "melanoma, cell line",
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
    _PLANT: "plant",
    _OTHER: "seedling, Brassica, insect, mosquito, mosquitoes, locust, shrimp, nematode, "
    "planarian, sea urchin, teleost, trout, tilapia, carp, salamander, axolotl, newt, songbird",
}
_MAMMALIAN = MAMMALS | {_MAMMAL}
# One word proves little: "in animals and plants", or a last check in zebrafish.
_NAMED_IN_PASSING = frozenset({_PLANT, "dre"})
# Viruses that label their miRNAs like a better-known one, and how a paper names them.
_LOOKALIKES = {
    "hsv1-": {"hsv2-": r"HSV-?2|simplex virus (?:type )?2", "hiv1-": r"HIV"},
    "mdv1-": {"mghv-": r"HV-?68|herpesvirus[- ]68", "mcmv-": r"MCMV"},
    "bkv-": {"blv-": r"BLV|[Bb]ovine leuk"},
}
_NAMES_THE_USUAL = re.compile(r"HSV-?1|simplex virus (?:type )?1|Marek|MDV|BKV|BK ")
_NAMES_A_VIRUS = re.compile(r"[Vv]ir(?:us|al)|[A-Z]V\b|SV40")
# No mammal has these, whatever else the paper is about: a plant's miRNA in human serum.
_NEVER_MAMMALIAN = frozenset(
    {"lin-4", "lsy-6", "miR-39"}
    | {f"miR-{number}" for number in (*range(156, 173), 319, *range(390, 400), 408)}
)
_PROMINENT = 3  # what a word counts for in the title or a MeSH heading


def check_species(species: str) -> None:
    """Refuse a value of the species setting that would match no miRNA."""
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
    if code in MAMMALS or code in VIRUSES:
        mentions = _of_mammals(mentions, paper, vocabulary)
    organisms = set(_organisms(paper, vocabulary, mammals=code in MAMMALS))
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
    about_mammals, any_number = _weigh(mentions, paper, vocabulary)
    kept = []
    for mention in mentions:
        family = vocabulary.levels(mention.name).family
        if mention.species in MAMMALS or (about_mammals and family in vocabulary.mammalian):
            kept.append(mention)
        elif prefix := split_name(family).species:
            kept += _of_its_virus(mention, prefix, paper) if prefix[:-1] in VIRUSES else []
        elif any_number and family not in _NEVER_MAMMALIAN:
            kept.append(mention)
    return kept


def _is_foreign_orthologue(mention: MirnaMention, vocabulary: MirnaVocabulary) -> bool:
    """gga-miR-155 tells what a later "miR-155" means. The spike-in cel-miR-39 tells nothing."""
    if mention.species in MAMMALS or mention.species in VIRUSES:
        return False
    return split_name(mention.name)._replace(species="").family in vocabulary.mammalian


def _weigh(
    mentions: list[MirnaMention], paper: Paper, vocabulary: MirnaVocabulary
) -> tuple[bool, bool]:
    """Whether the paper is about mammals, and so clearly that an unlisted number is theirs too.

    A fly paper may nod at humans, and a human one at worms.
    """
    named = _organisms(paper, vocabulary, mammals=False)
    others = len(named) + sum(
        [_is_foreign_orthologue(m, vocabulary) for m in mentions if m.species]
    )
    if not others:
        return True, True
    mammals = len(_organisms(paper, vocabulary, mammals=True))
    mammals += sum(mention.species in MAMMALS for mention in mentions)
    if mammals * 2 >= others:
        return True, others < _PROMINENT
    return others == 1 and not _NAMED_IN_PASSING.isdisjoint(named), False


def _of_its_virus(mention: MirnaMention, usual: str, paper: Paper) -> list[MirnaMention]:
    """The mention under its virus's prefix; none if it only looks like a viral name."""
    if mention.species:
        return [mention]
    for prefix, named in _LOOKALIKES.get(usual, {}).items():
        if re.search(named, paper.text) and not _NAMES_THE_USUAL.search(paper.text):
            return [replace(mention, name=prefix + mention.name.removeprefix(usual))]
    unmistakable = usual in ("ebv-", "kshv-", "hcmv-")
    return [mention] if unmistakable or _NAMES_A_VIRUS.search(paper.text) else []


def _organisms(paper: Paper, vocabulary: MirnaVocabulary, *, mammals: bool) -> list[str]:
    """The mammals, or the other organisms but viruses, as often as the paper speaks of each."""
    automaton, codes = _lexicon(vocabulary, mammals)
    body = f"{paper.title}\n{paper.abstract}\n"
    text = body + "\n".join([heading.name for heading in paper.headings]) + "\n"
    named: list[str] = []
    for word, start, end in automaton.find_matches_as_indexes(text.encode("ascii", "replace")):
        if not text[start - 1].isalnum() and not text[end].isalnum():
            prominent = start < len(paper.title) or start >= len(body)
            named += [codes[word]] * (_PROMINENT if prominent else 1)
    return named


@cache
def _lexicon(vocabulary: MirnaVocabulary, mammals: bool) -> tuple[BytesAhoCorasick, list[str]]:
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
    automaton = BytesAhoCorasick(
        map(str.encode, codes), MatchKind.LeftmostLongest, implementation=Implementation.DFA
    )
    return automaton, list(codes.values())
