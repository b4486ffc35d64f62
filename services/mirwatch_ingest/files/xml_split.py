"""Finds the records in a stream of PubMed XML without parsing it.

Each record can then be parsed alone, or not at all. A malformed one costs no other, and the DOCTYPE
never reaches a parser, so nothing is fetched and no entity is expanded.
"""

import re
from collections.abc import Generator, Iterable, Iterator

from mirwatch.errors import BadInputError
from mirwatch_ingest.files.entries import UnknownFormatError, check_record_size

# A record's tag, a buffer, and the record's start and end in it.
Span = tuple[bytes, bytes, int, int]

_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf|\s++|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^\[>]*+(?:\[.*?\]\s*+)?>)*+"
    rb"<([A-Za-z][\w:.-]*+)[\s/>]",
    re.DOTALL,
)
_ENCODING = re.compile(rb"""<\?xml[^>]{0,80}encoding=["']([\w-]+)""")
_RECORDS = rb"PubmedArticle|PubmedBookArticle|DeleteCitation|DeleteDocument"
_RECORDS_BY_ROOT = {
    b"PubmedArticleSet": _RECORDS,
    b"PubmedBookArticleSet": _RECORDS,
    b"PubmedArticle": _RECORDS,  # as PubMed's old web pages exported them, with no root
    b"PubmedBookArticle": _RECORDS,
    b"MedlineCitationSet": rb"MedlineCitation|DeleteCitation",
}
_SETS = rb"(?:PubmedArticle|PubmedBookArticle|MedlineCitation)Set"
_LONGEST_TAG = 1024
HEAD_BYTES = 1 << 16


def declared_encoding(head: bytes) -> str:
    found = _ENCODING.search(head, 0, 1024)
    return found[1].decode() if found else "utf-8"


def split(head: bytes, blocks: Iterable[bytes]) -> Iterator[Span]:
    """`head` is the stream's first `HEAD_BYTES` or more, and `blocks` the rest."""
    root, start = _root(head)
    splitter = _Splitter(root)
    rest = yield from splitter.records(head, start)
    for block in blocks:
        check_record_size(len(rest))
        rest = yield from splitter.records(rest + block, 0)
    if splitter.unfinished or b"<" in rest:
        raise BadInputError("The XML is cut off before its end.")


def _root(head: bytes) -> tuple[bytes, int]:
    found = _ROOT.match(head, 0, HEAD_BYTES)
    if not found:
        raise UnknownFormatError("It is not XML, or is cut off before its first element.")
    if found[1].lower() == b"html":
        raise UnknownFormatError("It is a web page, not PubMed XML.")
    if found[1] not in _RECORDS_BY_ROOT:
        root = found[1][:40].decode()
        raise UnknownFormatError(f"It is not PubMed XML: its root element is <{root}>.")
    return found[1], found.start(1) - 1


class _Splitter:
    def __init__(self, root: bytes) -> None:
        self.unfinished = False  # whether a set is open; files joined by `cat` have several
        self._token = re.compile(
            rb"<(?:(%b)(?:\s[^<>]*+)?>|(/?)%b(?:\s[^<>]*?)?(/?)>|(!--))"
            % (_RECORDS_BY_ROOT[root], _SETS)
        )

    def records(self, data: bytes, at: int) -> Generator[Span, None, bytes]:
        """Yields the whole records, and returns the bytes that must wait for the next block."""
        while token := self._token.search(data, at):
            tag, closes, is_empty, is_comment = token.groups()
            start, at = token.span()
            if tag:
                if (at := _end_of(tag, data, at)) < 0:
                    return data[start:]
                check_record_size(at - start)
                yield tag, data, start, at
            elif is_comment:
                if (at := data.find(b"-->", at)) < 0:
                    return data[start:]
            else:
                self.unfinished = not (closes or is_empty)
        last = data.rfind(b"<", max(at, len(data) - _LONGEST_TAG))
        return data[last:] if last >= 0 and b">" not in data[last:] else b""


def _end_of(tag: bytes, data: bytes, at: int) -> int:
    """Past the closing tag or, if that is missing, at the next record's start. -1 for neither."""
    while (found := data.find(tag, at)) >= 0:
        at = found + len(tag)
        if data[found - 2 : found] == b"</" and data[at : at + 1] == b">":
            return at + 1
        if data[found - 1 : found] == b"<" and data[at : at + 1] in (b">", b" "):
            return found - 1
        if data[found - 2 : found] == b"</" and data[at : at + 4] == b"Set>":
            return found - 2
    return -1
