"""Finds the records in a stream of PubMed XML without parsing it.

Each record can then be parsed alone, or not at all. A malformed one costs no other, and the DOCTYPE
never reaches a parser, so nothing is fetched and no entity is expanded.
"""

import re
from bisect import bisect_left
from collections.abc import Generator, Iterable, Iterator
from functools import cache

from ahocorasick_rs import BytesAhoCorasick, MatchKind

from mirwatch.errors import BadInputError
from mirwatch_ingest.files.entries import UnknownFormatError, check_record_size

# A record's tag, a buffer, and the record's start and end in it.
Span = tuple[bytes, bytes, int, int]

_ROOT = re.compile(
    rb"(?:\xef\xbb\xbf|\s++|<\?.*?\?>|<!--.*?-->|<!(?i:DOCTYPE)[^\[>]*+(?:\[.*?\]\s*+)?>)*+"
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
            rb"<(?:(?P<closes>/?)(?:(?P<tag>%b)|%b)(?:\s[^<>]*?)?(?P<empty>/?)>|(?P<comment>!--))"
            % (_RECORDS_BY_ROOT[root], _SETS)
        )

    def records(self, data: bytes, at: int) -> Generator[Span, None, bytes]:
        """Yields the whole records, and returns the bytes that must wait for the next block."""
        occurrences = _Occurrences(data)
        while token := self._token.search(data, at):
            closes, tag, is_empty, is_comment = token.groups()
            start, at = token.span()
            if is_comment:
                at = data.find(b"-->", at)
            elif not tag:
                self.unfinished = not (closes or is_empty)
            elif not (closes or is_empty):
                at = self._end_of(tag, data, at, occurrences[tag])
            if at < 0:
                return data[start:]
            if tag:
                check_record_size(at - start)
                yield tag, data, start, at
        last = data.rfind(b"<", max(at, len(data) - _LONGEST_TAG))
        return data[last:] if last >= 0 and b">" not in data[last:] else b""

    def _end_of(self, tag: bytes, data: bytes, at: int, occurrences: list[int]) -> int:
        """Past the closing tag or, if that is missing, at whatever follows. -1 if not yet known."""
        for index in range(bisect_left(occurrences, at), len(occurrences)):
            start = data.rfind(b"<", occurrences[index] - 2, occurrences[index])
            token = self._token.match(data, start) if start >= 0 else None
            if token and token["closes"] and token["tag"]:
                return token.end()
            if token:
                return (self._token.search(data, at) or token).start()
        return -1


class _Occurrences(dict[bytes, list[int]]):
    """Where each tag's name occurs in a buffer. This search is seven times as fast as `find`."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def __missing__(self, tag: bytes) -> list[int]:
        self[tag] = [start for _, start, _ in _finder(tag).find_matches_as_indexes(self._data)]
        return self[tag]


@cache
def _finder(tag: bytes) -> BytesAhoCorasick:
    return BytesAhoCorasick([tag], MatchKind.LeftmostFirst)
