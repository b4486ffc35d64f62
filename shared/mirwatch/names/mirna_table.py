"""The stored form of a miRNA vocabulary, and how it is derived from miRBase's names."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from msgspec import Struct

from mirwatch.names.mirna_groups import FAMILY_NUMBERS
from mirwatch.names.mirna_name import Name, natural_order, split_name
from mirwatch.names.mirna_organisms import HUMAN, MAMMALS

MODEL_RODENTS = ("mmu-", "rno-")


class MirnaTable(Struct, frozen=True, kw_only=True):
    """Names are normalised, and carry a species prefix only in `accessions`."""

    arms: list[str]  # the human mature names
    names: list[str]  # the same at level mirna
    mammalian: list[str]  # what any mammal has, at levels mirna and family
    renames: dict[str, str]  # old to current: at level mirna, or a star form to its arm
    accessions: dict[str, str]  # MI and MIMAT, of every species
    genes: dict[str, str]  # NCBI Gene and Ensembl ids to level mirna
    families: dict[str, str]  # level mirna to miRBase's family
    species: dict[str, str]  # code to scientific name
    plants: list[str]  # the codes whose names have no dash: ath-miR156a


def normalise(mirbase_name: str) -> str:
    """A hairpin is spelled like its product: hsa-mir-21 becomes hsa-miR-21."""
    return mirbase_name.replace("-mir-", "-miR-").replace("-MIR", "-miR")


def human(names: Iterable[str]) -> list[Name]:
    """The human ones among prefixed names, without their prefix."""
    prefix = f"{HUMAN}-"
    return [split_name(normalise(n).removeprefix(prefix)) for n in names if n.startswith(prefix)]


def read_headers(headers: Iterable[str]) -> tuple[dict[str, str], dict[str, str]]:
    """Names by accession and species by code, from "hsa-miR-1 MIMAT0000416 Homo sapiens miR-1"."""
    names, species = {}, {}
    for header in headers:
        name, accession, *organism, _ = header.split()
        names[accession] = name
        if organism:
            species[name.partition("-")[0]] = " ".join(organism)
    return names, species


def build_table(
    *,
    matures: Mapping[str, str],
    hairpins: Mapping[str, str],
    species: Mapping[str, str],
    former: Iterable[tuple[Name, Name]],
    genes: Mapping[str, str],
    families: Mapping[str, str],
) -> MirnaTable:
    """`matures` and `hairpins` go from accession to name; `former` pairs old and new names."""
    arms = human(matures.values())
    everyone = [split_name(name) for name in matures.values()]
    of_mammals = [name._replace(species="") for name in everyone if name.species[:-1] in MAMMALS]
    mammalian = {level for name in of_mammals for level in (name.mirna, name.family)}
    names = {name.mirna for name in arms}
    return MirnaTable(
        arms=sorted({str(name) for name in arms}, key=natural_order),
        names=sorted(names, key=natural_order),
        mammalian=sorted(mammalian, key=natural_order),
        renames=_renames([*former, *_rodent_spellings(everyone, names)], names),
        accessions={key: normalise(name) for key, name in sorted({**hairpins, **matures}.items())},
        genes=dict(sorted(genes.items())),
        families=dict(sorted(families.items())),
        species=dict(sorted(species.items())),
        plants=sorted({name.species[:-1] for name in everyone if name.stem == "miR"} - MAMMALS),
    )


def _rodent_spellings(everyone: Iterable[Name], names: set[str]) -> list[tuple[Name, Name]]:
    """The mouse's miR-21a is the human miR-21."""
    rodent = (n._replace(species="") for n in everyone if n.species in MODEL_RODENTS)
    return [(n, n._replace(letter="")) for n in rodent if n.letter == "a" and n.family in names]


def _renames(former: Iterable[tuple[Name, Name]], names: set[str]) -> dict[str, str]:
    """Keep the old names that are out of use and that exactly one current name replaced."""
    successors: defaultdict[str, set[str]] = defaultdict(set)
    for old, new in former:
        if not old.number or new.mirna not in names:
            continue
        if old.mirna not in names and old.mirna not in FAMILY_NUMBERS:
            successors[old.mirna].add(new.mirna)
        if old.arm == "*" and new.arm:
            successors[str(old)].add(str(new))
    # Two loci of miR-365 became miR-365a and miR-365b: the bare number passed to the first.
    return {
        old: min(new)
        for old, new in sorted(successors.items())
        if len(new) == 1 or new == {f"{old}a", f"{old}b"}
    }
