"""The miRNA vocabulary: which names exist, what old ones became, and how they group."""

import gzip
import hashlib
from collections import defaultdict
from functools import cache, cached_property, lru_cache
from importlib.resources import files
from typing import Self

import msgspec

from mirwatch.names.memo import Memo
from mirwatch.names.mirna_groups import CLUSTERS, FAMILIES
from mirwatch.names.mirna_name import Levels, Name, split_name
from mirwatch.names.mirna_resolution import Resolution, resolve
from mirwatch.names.mirna_table import MirnaTable

__all__ = ["MirnaVocabulary", "Resolution"]

LARGEST_FAMILY = 12  # a paper on the miR-548 family says next to nothing about each of its 59


class MirnaVocabulary:
    """miRBase's names. Methods take normalised names, except `resolve`, which takes anything."""

    def __init__(self, table: MirnaTable) -> None:
        self.table = table
        self.names = tuple(table.names)
        self.mammalian = frozenset(table.mammalian)
        self._names = frozenset(table.names)
        self._arms = frozenset(table.arms)
        self.levels = Memo(self._levels).__getitem__
        self.resolve = lru_cache(maxsize=4096)(self._resolve)

    @classmethod
    @cache
    def bundled(cls) -> Self:
        return cls.from_bytes((files("mirwatch.names") / "data" / "mirnas.json.gz").read_bytes())

    @classmethod
    def from_bytes(cls, packed: bytes) -> Self:
        return cls(msgspec.json.decode(gzip.decompress(packed), type=MirnaTable))

    def to_bytes(self) -> bytes:
        return gzip.compress(msgspec.json.encode(self.table), mtime=0)

    @cached_property
    def version(self) -> str:
        """Changes whenever the content does."""
        content = msgspec.json.encode([self.table, CLUSTERS, FAMILIES])
        return hashlib.sha256(content).hexdigest()[:12]

    def _resolve(self, text: str) -> Resolution:
        """What a name, an old name, a gene symbol or an accession stands for, and why."""
        return resolve(text, self)

    def _levels(self, name: str) -> Levels:
        """The current names of `name`. With no arm given, `arm` equals `mirna`."""
        written = split_name(self.table.renames.get(name, name))
        current = split_name(self.table.renames.get(written.mirna, written.mirna))
        # Under its old number a miRNA was one arm of the hairpin, so its arm says nothing now.
        if not written.arm or (written.arm == "*" and current.family != written.family):
            return Levels(current.mirna, current.mirna, current.family)
        arm = self._arm(current._replace(locus=written.locus, arm=written.arm))
        return Levels(arm, current.mirna, current.family)

    def _arm(self, name: Name) -> str:
        """Loci that yield the same product share its name: miR-16-1-5p is miR-16-5p."""
        shared = name.mirna + name.arm
        if str(name) not in self._arms and shared in self._arms:
            return shared
        return self.table.renames.get(str(name), str(name))

    def is_human(self, mirna: str) -> bool:
        """Whether a name at level mirna, current or old, is that of a human miRNA."""
        return mirna in self._names or mirna in self.table.renames

    def is_listed(self, name: str) -> bool:
        """Whether miRBase has this miRNA or number, in any mammal if there is no prefix."""
        mirna = self.levels(name).mirna
        return mirna in (self._of_every_species if split_name(mirna).species else self.mammalian)

    def accession_of(self, mirbase_name: str) -> str | None:
        """The accession of a name as miRBase spells it, with its prefix, in any case."""
        return self._accession_by_name.get(mirbase_name.lower())

    def members(self, name: str) -> tuple[str, ...]:
        """The members of a family ("miR-200") or cluster ("miR-17~92"); none for other names."""
        if known := CLUSTERS.get(name) or FAMILIES.get(name):
            return known
        lettered = self.lettered(name)
        return lettered if 1 < len(lettered) <= LARGEST_FAMILY else ()

    def lettered(self, family: str) -> tuple[str, ...]:
        """The human miRNAs that have this number."""
        return tuple(self._by_number.get(family, ()))

    def mirbase_family(self, mirna: str) -> str | None:
        """Known only to a vocabulary that was read from miRBase's files, with miFam.dat."""
        return self.table.families.get(mirna)

    def mirna_of_gene(self, ncbi_gene_id: int | str) -> str | None:
        hairpin = self.table.genes.get(str(ncbi_gene_id))
        return self.levels(hairpin).mirna if hairpin else None

    @cached_property
    def _by_number(self) -> dict[str, list[str]]:
        by_number = defaultdict(list)
        for name in self.names:
            by_number[split_name(name).family].append(name)
        return by_number

    @cached_property
    def _accession_by_name(self) -> dict[str, str]:
        return {name.lower(): accession for accession, name in self.table.accessions.items()}

    @cached_property
    def _of_every_species(self) -> frozenset[str]:
        names = map(split_name, set(self.table.accessions.values()))
        return frozenset(level for name in names for level in (name.mirna, name.family))
