"""The parts of a normalised miRNA name, such as `miR-125b-2-3p` or `ebv-miR-BART7`."""

import re
from typing import NamedTuple

_PARTS = re.compile(
    r"(?P<species>(?:[a-z][a-z0-9]+-(?=miR|let|lin|lsy|bantam))?)"
    r"(?P<stem>miR-K12-|miR-?|let-|lin-|lsy-|bantam)"
    r"(?P<number>\d+|[A-Zr][A-Za-z]*\d*(?:-\d+(?![\dp]))?|)"
    r"(?P<letter>[a-z]*)(?P<locus>(?:[-.]\d+(?![\dp]))?)(?P<arm>(?:-[35]p|\*)?)"
)


class Levels(NamedTuple):
    """One miRNA from the most specific name to the least: miR-146a-5p, miR-146a, miR-146."""

    arm: str
    mirna: str
    family: str


class Name(NamedTuple):
    """Each part holds its own punctuation, so that the parts join into the name."""

    species: str = ""  # "ebv-"
    stem: str = ""  # "miR-"
    number: str = ""  # "125", "BART7"
    letter: str = ""  # "b"
    locus: str = ""  # "-2"
    arm: str = ""  # "-3p", "*"

    def __str__(self) -> str:
        return "".join(self)

    @property
    def family(self) -> str:
        return self.species + self.stem + self.number

    @property
    def mirna(self) -> str:
        return self.family + self.letter

    def covers(self, other: "Name") -> bool:
        """Whether `other` is this miRNA or, where this is a bare number, one of its letters."""
        return self.family == other.family and self.letter in ("", other.letter)


def split_name(name: str) -> Name:
    """A name of an unknown shape is all stem, and so the same at every level."""
    parts = _PARTS.fullmatch(name)
    return Name(*parts.groups()) if parts else Name(stem=name)


def natural_order(name: str) -> tuple[str, str, int, Name]:
    """A sort key that puts miR-9 before miR-10a."""
    parts = split_name(name)
    return parts.species, parts.stem, len(parts.number), parts
