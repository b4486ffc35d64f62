"""Which names in papers may mean a given arm."""

from mirwatch.names.mirna_organisms import HUMAN
from mirwatch.names.mirnas import MirnaVocabulary

LATER = 10  # arms that entered miRBase together have accessions closer than this


def bearing_on(arm: str, mirna: str, vocabulary: MirnaVocabulary) -> list[str]:
    """A bare "miR-21" means the guide strand, so it says nothing of miR-21-3p, once miR-21*."""
    star = vocabulary.levels(f"{mirna}*").arm
    if arm == star or (star.endswith("*") and _was_listed_later(arm, mirna, vocabulary)):
        return list(dict.fromkeys([arm, star]))
    return [arm, mirna]


def _was_listed_later(arm: str, mirna: str, vocabulary: MirnaVocabulary) -> bool:
    """miRBase listed the abundant arm first, under the bare name."""
    other = f"{mirna}-{'3p' if arm.endswith('5p') else '5p'}"
    own, others = (vocabulary.accession_of(f"{HUMAN}-{name}") for name in (arm, other))
    return bool(own and others and int(own[-7:]) > int(others[-7:]) + LATER)
