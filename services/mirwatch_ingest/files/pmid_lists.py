"""Files that only name papers: a table with a PMID column, as PubMed's CSV, or a plain list."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from mirwatch.errors import BadInputError, TooLargeError
from mirwatch_ingest.files import entries, fields
from mirwatch_ingest.files.entries import Listed, Rejected

_HEADER = re.compile(r"(?:pmid|pubmed[ _-]?id)s?:?", re.IGNORECASE)
_LABEL = re.compile(r"pmids?\s?:?|\[(?:pmid|uid)\]", re.IGNORECASE)
_COMMENT = re.compile(r"#(?![0-9]|N/A|[A-Z/0]{3,5}[!?])")  # not #123, nor a spreadsheet's #REF!
_ITEM = re.compile(r"""[^\s,;"'\[\]]+""")
_THOUSANDS = re.compile(r"""["']?[0-9]{1,3}(?:[,.'\s][0-9]{3}){1,2}["']?""")


class Header(NamedTuple):
    line: int
    delimiter: str
    column: int


def find_header(head: Sequence[str]) -> Header | None:
    """A header of one column is just a line of a plain list."""
    for number, line in enumerate(head, 1):
        for delimiter in ",;\t":
            cells = next(csv.reader([line[:10_000].rstrip("\r\n")], delimiter=delimiter), [])
            named = [at for at, cell in enumerate(cells) if _HEADER.fullmatch(cell.strip())]
            if named and len(cells) > 1:
                return Header(number, delimiter, named[0])
    return None


def is_list(head: Sequence[str]) -> bool:
    """Whether at least half of the lines hold nothing but PMIDs, and it is no table of numbers."""
    lines = [items for line in head if (items := _items(line))]
    listing = [items for items in lines if all(map(fields.is_pmid, items))]
    if not listing or 2 * len(listing) < len(lines):
        return False
    has_header = lines[0] is not listing[0]
    return not (has_header and len(lines[0]) > 1 and all(len(i) == len(lines[0]) for i in listing))


def read_list(lines: Iterable[str]) -> Iterator[Listed | Rejected]:
    return _read(enumerate(lines, 1))


def read_table(lines: Iterable[str], header: Header) -> Iterator[Listed | Rejected]:
    return _read(_column(islice(lines, header.line, None), header))


def _column(lines: Iterable[str], header: Header) -> Iterator[tuple[int, str | None]]:
    rows = csv.reader(lines, delimiter=header.delimiter, strict=True)
    try:
        for row in rows:
            if any(map(str.strip, row)):
                cell = row[header.column].strip() if header.column < len(row) else ""
                yield header.line + rows.line_num, cell or None
    except csv.Error as fault:
        line = header.line + rows.line_num
        raise BadInputError(f"The table is cut off or broken at line {line}: {fault}.") from None


def _read(texts: Iterable[tuple[int, str | None]]) -> Iterator[Listed | Rejected]:
    """The PMIDs come last and together, so that too long a list is refused before any fetch."""
    pmids: dict[int, None] = {}
    listed = 0
    for line, text in texts:
        items = _items(text or "")
        if text is None:
            yield Rejected(f"line {line}: it has no PMID")
        elif (wrong := next((each for each in items if not fields.is_pmid(each)), None)) is None:
            pmids.update(dict.fromkeys(map(int, items)))
            _check_length(listed := listed + len(items))
        else:
            yield Rejected(f"line {line}: {wrong[:40]!r} is not a PMID")
    if pmids:
        yield Listed(tuple(pmids))


def _items(line: str) -> list[str]:
    """A number with thousands separators stays whole: split, it would name other papers."""
    text = _COMMENT.split(line, 1)[0].strip()
    if _THOUSANDS.fullmatch(text):
        return [text]
    if _HEADER.fullmatch(text.strip('"')):
        return []
    found = list(islice(_ITEM.finditer(_LABEL.sub(" ", text)), entries.MAX_LISTED_PMIDS + 1))
    _check_length(len(found))
    return [_bare(item[0]) for item in found]


def _bare(item: str) -> str:
    link = fields.PUBMED_LINK.search(item)
    return link[1] if link else item.removesuffix(".0")


def _check_length(count: int) -> None:
    if count > entries.MAX_LISTED_PMIDS:
        raise TooLargeError(f"It lists more than the limit of {entries.MAX_LISTED_PMIDS:,} PMIDs.")
