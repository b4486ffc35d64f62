"""Read and check miRBase's own files, in the layout of release 22 or of release 23."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from mirwatch.errors import BadInputError
from mirwatch.names.mirna_name import Name, split_name
from mirwatch.names.mirna_table import build_table, human, read_headers
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch_ingest.files.streams import read_blocks

# Each may also end in .gz. Release 23 has only mature.fa, hairpin.fa and hsa.gff3 of these.
NEEDED_FILES = ("mature.fa",)
OPTIONAL_FILES = ("hairpin.fa", "hsa.gff3", "aliases.txt", "miFam.dat")
CURATED_FILE = "miRNA.dat"

FEWEST_HUMAN_MATURES = 2000  # release 22 has 2,656
FEWEST_HUMAN_HAIRPINS = 1500  # of 1,917
FEWEST_HUMAN_IN_FAMILIES = 500

_HEADER = re.compile(r"^>(\S+ +MI(?:MAT)?\d+ +\S.*)$", re.MULTILINE)
_GFF_HAIRPIN = re.compile(r"\tID=(MI\d+);.*\bName=([^;\s]+)")
_ALIASES = re.compile(r"^(MI(?:MAT)?\d+)\t(\S+)", re.MULTILINE)
_FAMILY = re.compile(r"^ID +(\S+)", re.MULTILINE)
_FAMILY_MEMBER = re.compile(r"^MI +MI\d+ +(\S+)", re.MULTILINE)
_PMID = re.compile(r"^RX +PUBMED; *(\d+)", re.MULTILINE)


def read_mirbase(folder: Path) -> MirnaVocabulary:
    """The vocabulary in a folder of miRBase's files. Genes and old names carry over from ours."""
    files = {name: _find(folder, name) for name in (*NEEDED_FILES, *OPTIONAL_FILES)}
    if not (mature := files["mature.fa"]):
        raise BadInputError(f"{folder} has no mature.fa or mature.fa.gz, which names the miRNAs.")
    bundled = MirnaVocabulary.bundled().table
    matures, species = _fasta(mature, FEWEST_HUMAN_MATURES)
    hairpins = {key: name for key, name in bundled.accessions.items() if "MAT" not in key}
    if path := files["hsa.gff3"]:
        hairpins |= _gff(path)
    if path := files["hairpin.fa"]:
        hairpins |= _fasta(path, FEWEST_HUMAN_HAIRPINS)[0]
    current = hairpins | matures
    aliases = [*bundled.accessions.items(), *_aliases(files["aliases.txt"])]
    renames = [(split_name(old), split_name(new)) for old, new in bundled.renames.items()]
    table = build_table(
        matures=matures,
        hairpins=hairpins,
        species=bundled.species | species,
        former=_followed(renames, list(_former(aliases, current)), matures),
        genes=bundled.genes,
        families=_families(files["miFam.dat"]),
    )
    return MirnaVocabulary(table)


def curated_links(path: Path) -> Iterator[tuple[str, int]]:
    """Each human miRNA, at level mirna, with each paper that miRNA.dat cites for it, once."""
    links = {
        (name.mirna, int(pmid)): None
        for entry in _entries(path, "ID ")
        for name in human(entry.split(maxsplit=2)[1:2])
        for pmid in _PMID.findall(entry)
    }
    if not links:
        raise BadInputError(f"{path.name} cites no paper for any human miRNA.")
    return iter(links)


def _find(folder: Path, name: str) -> Path | None:
    return next((path for path in (folder / name, folder / f"{name}.gz") if path.is_file()), None)


def _read(path: Path, opening: str) -> str:
    """The text of a file that has to begin with `opening` and to end in a whole line."""
    try:
        with path.open("rb") as stream:
            content = b"".join(read_blocks(stream))
    except BadInputError as error:
        raise BadInputError(f"{path.name} is cut off or damaged. {error}") from error
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}") from error
    text = content.decode("utf-8-sig", "replace").replace("\r\n", "\n").lstrip()
    if text.startswith("<"):
        raise BadInputError(f"{path.name} is a web page, not miRBase's file.")
    if not text.startswith(opening):
        raise BadInputError(
            f"{path.name} is not miRBase's file: it does not begin with {opening!r}."
        )
    if not text.endswith(("\n", "//")):
        raise BadInputError(f"{path.name} is cut off: it ends in the middle of a line.")
    return text


def _entries(path: Path, opening: str) -> list[str]:
    *entries, rest = _read(path, opening).split("\n//")
    if rest.strip():
        raise BadInputError(f"{path.name} is cut off: its last entry is unfinished.")
    return entries


def _check_size(path: Path, found: int, fewest: int) -> None:
    if found < fewest:
        raise BadInputError(
            f"{path.name} names only {found:,} human miRNAs, where at least {fewest:,} "
            "are expected: it is probably cut off."
        )


def _fasta(path: Path, fewest: int) -> tuple[dict[str, str], dict[str, str]]:
    names, species = read_headers(_HEADER.findall(_read(path, ">")))
    _check_size(path, len(human(names.values())), fewest)
    return names, species


def _gff(path: Path) -> dict[str, str]:
    hairpins = dict(_GFF_HAIRPIN.findall(_read(path, "##gff")))
    _check_size(path, len(hairpins), FEWEST_HUMAN_HAIRPINS)
    return hairpins


def _aliases(path: Path | None) -> list[tuple[str, str]]:
    """Each accession with each name that it has had."""
    if not path:
        return []
    lines = _ALIASES.findall(_read(path, "MI"))
    aliases = [(key, name) for key, names in lines for name in names.split(";") if name]
    _check_size(
        path, len(human(name for key, name in aliases if "MAT" in key)), FEWEST_HUMAN_MATURES
    )
    return aliases


def _former(
    aliases: list[tuple[str, str]], current: Mapping[str, str]
) -> Iterator[tuple[Name, Name]]:
    """An accession never changes, so it ties an old name to the current one."""
    for accession, alias in aliases:
        yield from zip(human([alias]), human([current.get(accession, "")]), strict=False)


def _followed(
    earlier: list[tuple[Name, Name]], later: list[tuple[Name, Name]], matures: Mapping[str, str]
) -> list[tuple[Name, Name]]:
    """Both sets of renames, with each earlier one also carried on to what its target became."""
    became = {old.mirna: new for old, new in later if old.mirna != new.mirna}
    still_used = {name.mirna for name in human(matures.values())}
    return later + [
        (old, new if new.mirna in still_used else became.get(new.mirna, new))
        for old, new in earlier
    ]


def _families(path: Path | None) -> dict[str, str]:
    if not path:
        return {}
    families = {
        member.mirna: family
        for entry in _entries(path, "AC ")
        for family in _FAMILY.findall(entry)
        for member in human(_FAMILY_MEMBER.findall(entry))
    }
    _check_size(path, len(families), FEWEST_HUMAN_IN_FAMILIES)
    return families
