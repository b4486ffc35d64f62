"""What MEDLINE text and RIS share: lines of `TAG - value`, continued on untagged lines."""

import re
from collections.abc import Callable, Iterable, Iterator

import msgspec

from mirwatch.records import Paper
from mirwatch_ingest.files import fields
from mirwatch_ingest.files.entries import BadRecordError, Rejected, check_record_size

_LINE_COST = 64  # a line in memory is larger than its text


class Record:
    def __init__(self, line: int) -> None:
        self.line = line
        self.ends_mid_line = False
        self.values: list[tuple[str, list[str]]] = []
        self.tags: set[str] = set()

    def all(self, *tags: str) -> list[str]:
        """In the order of the file."""
        found = (fields.one_line(" ".join(lines)) for tag, lines in self.values if tag in tags)
        return [] if self.tags.isdisjoint(tags) else [value for value in found if value]

    def first(self, *tags: str) -> str:
        """In the order of `tags`."""
        return next((value for tag in tags for value in self.all(tag)), "")


def read_records(
    lines: Iterable[str], tag: re.Pattern[str], first: str, last: str
) -> Iterator[Record]:
    """A record starts at the tag `first` or after the tag `last`; blank lines mean nothing."""
    record, size = None, 0
    for number, line in enumerate(lines, 1):
        if tagged := tag.match(line):
            if tagged[1] == first or (record and last in record.tags):
                if record:
                    yield record
                record, size = None, 0
            record = record or Record(number)
            record.values.append((tagged[1], []))
            record.tags.add(tagged[1])
        if record and (text := line[tagged.end() if tagged else 0 :].strip()):
            record.values[-1][1].append(text)
            record.ends_mid_line = line[-1] not in "\r\n"
        size += len(line) + _LINE_COST
        check_record_size(size)
    if record:
        yield record


def convert(record: Record, to_paper: Callable[[Record], Paper]) -> Paper | Rejected:
    try:
        paper = to_paper(record)
        msgspec.msgpack.encode(paper)
    except UnicodeEncodeError:
        return Rejected(f"record at line {record.line}: it is not UTF-8; save the file as UTF-8")
    except BadRecordError as fault:
        return Rejected(f"record at line {record.line}: {fault}")
    return paper
