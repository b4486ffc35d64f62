"""PubMed XML as a stream: exports, E-utilities replies, baseline and update files."""

import re
from collections.abc import Iterator
from typing import BinaryIO

from lxml import etree

from mirwatch.errors import BadInputError
from mirwatch.records import Paper
from mirwatch_ingest.files import fields, streams, xml_record, xml_split
from mirwatch_ingest.files.entries import BadRecordError, Deletion, Rejected

_PMID = re.compile(rb"<PMID[^<>]*+>\s*+([0-9]{1,9})\s*+<")


def read_xml(stream: BinaryIO) -> Iterator[Paper | Deletion | Rejected]:
    """Raises `BadInputError` at a cut or non-XML body, after the whole records before it."""
    return read_blocks(streams.read_blocks(stream))


def read_blocks(blocks: Iterator[bytes]) -> Iterator[Paper | Deletion | Rejected]:
    head, rest = streams.take(blocks, xml_split.HEAD_BYTES)
    parser = _parser(xml_split.declared_encoding(head))
    for number, (tag, data, start, end) in enumerate(xml_split.split(head, rest), 1):
        try:
            element = etree.fromstring(data[start:end], parser)
            if tag.startswith(b"Delete"):
                yield Deletion({fields.parse_pmid(e.text): xml_record.version(e) for e in element})
            else:
                yield xml_record.to_paper(element)
        except (BadRecordError, etree.XMLSyntaxError) as fault:
            yield Rejected(f"record {number}: {fault}")


def _parser(encoding: str) -> etree.XMLParser:
    try:
        return etree.XMLParser(
            encoding=encoding, resolve_entities=False, remove_comments=True, remove_pis=True
        )
    except LookupError:
        raise BadInputError(f"It declares the unknown encoding {encoding[:40]!r}.") from None
