"""What a reader finds in a file, and the limits that it keeps to."""

from msgspec import Struct

from mirwatch.errors import BadInputError, TooLargeError
from mirwatch.records import Paper

MAX_RECORD_BYTES = 16 << 20
MAX_INFLATED_BYTES = 16 << 30
MAX_LISTED_PMIDS = 1_000_000


class Deletion(Struct, frozen=True):
    """PubMed has deleted these records."""

    versions: dict[int, int]  # by PMID
    day: str = ""  # the newest revision date in the file, if it has any


class Rejected(Struct, frozen=True):
    """A record that could not be read."""

    reason: str


class Skipped(Struct, frozen=True):
    """A record that a filter passed over unparsed."""


class Listed(Struct, frozen=True):
    """PMIDs whose records are not in the file."""

    pmids: tuple[int, ...]


Entry = Paper | Deletion | Rejected | Skipped | Listed


class BadRecordError(ValueError):
    """One record is unusable; the rest of the file may be sound."""


class UnknownFormatError(BadInputError):
    """The file is in none of the formats that hold papers."""


def check_record_size(size: int) -> None:
    if size > MAX_RECORD_BYTES:
        raise TooLargeError(f"A record is larger than the limit of {MAX_RECORD_BYTES >> 20} MiB.")
