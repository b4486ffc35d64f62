"""Read NLM's MeSH descriptor file, descYYYY.xml or descYYYY.gz."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from lxml import etree

from mirwatch.errors import BadInputError
from mirwatch.names import disease_table as table
from mirwatch.names.disease_words import key_of
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch_ingest.files import streams

_HEAD_BYTES = 1024
_SUPPLEMENT = "SupplementalRecord"
_HTML = re.compile(rb"<(?:!doctype )?html\b", re.IGNORECASE)
_DESCRIPTOR_ID = re.compile(r"D\d{6,9}")


class _Record(NamedTuple):
    name: str
    numbers: list[str]
    terms: list[str]


def read_mesh(path: Path) -> DiseaseVocabulary:
    """The file's diseases laid over the bundled ones, so that a partial file loses nothing."""
    try:
        records = dict(_diseases(path))
    except etree.XMLSyntaxError as error:
        raise BadInputError(f"{path.name} is cut off or is not MeSH XML: {error}") from error
    except OSError as error:
        raise BadInputError(f"Cannot read {path}: {error.strerror}.") from error
    if not records:
        raise BadInputError(f"{path.name} holds no MeSH disease descriptor.")
    return DiseaseVocabulary.from_bytes(table.pack(_layered(records)))


def _diseases(path: Path) -> Iterator[tuple[str, _Record]]:
    for element in _descriptor_elements(path):
        numbers = table.disease_numbers(_texts(element, "TreeNumberList/TreeNumber"))
        if numbers:
            mesh_id = "".join(_texts(element, "DescriptorUI"))
            name = "".join(_texts(element, "DescriptorName/String"))
            if not (name and _DESCRIPTOR_ID.fullmatch(mesh_id)):
                line = element.sourceline
                raise BadInputError(f"{path.name}, line {line}: a descriptor lacks its id or name.")
            terms = _texts(element, "ConceptList/Concept/TermList/Term/String")
            yield mesh_id, _Record(name, numbers, terms)


def _descriptor_elements(path: Path) -> Iterator[etree._Element]:
    parser = etree.XMLPullParser(tag=("DescriptorRecord", _SUPPLEMENT), resolve_entities=False)
    for block in _blocks(path):
        parser.feed(block)
        for _, element in parser.read_events():
            if element.tag == _SUPPLEMENT:
                raise BadInputError(f"{path.name} holds supplementary concepts; give descYYYY.")
            yield element
            element.clear()
    parser.close()


def _blocks(path: Path) -> Iterator[bytes]:
    try:
        with path.open("rb") as file:
            head, rest = streams.take(streams.read_blocks(file), _HEAD_BYTES)
            if _HTML.search(head[:_HEAD_BYTES]):
                raise BadInputError("It is an HTML page, not MeSH's descriptor file.")
            yield head.lstrip()
            yield from rest
    except BadInputError as error:
        raise BadInputError(f"{path.name}: {error}") from None


def _texts(element: etree._Element, path: str) -> list[str]:
    return [" ".join(found.text.split()) for found in element.iterfind(path) if found.text]


def _layered(records: dict[str, _Record]) -> list[table.Descriptor]:
    """The file decides names and whose a term is, and a disease's parents if it holds them all."""
    claimed = {key_of(term) for record in records.values() for term in record.terms}
    parents = table.parents_by_number({id_: record.numbers for id_, record in records.items()})
    bundled = DiseaseVocabulary.bundled().descriptors
    rows = {
        id_: row._replace(
            terms="|".join(t for t in table.split(row.terms) if key_of(t) not in claimed)
        )
        for id_, row in bundled.items()
    }
    for id_, record in records.items():
        old = bundled.get(id_, table.Descriptor(id_, record.name, "", ""))
        kept = table.split(old.parents) if None in parents[id_] else []
        terms = [*record.terms, old.name, *table.split(rows.get(id_, old).terms)]
        rows[id_] = table.describe(id_, record.name, [*filter(None, parents[id_]), *kept], terms)
    return list(rows.values())
