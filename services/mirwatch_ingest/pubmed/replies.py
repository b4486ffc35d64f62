"""What a reply of E-utilities means."""

import html
import io
import re
from typing import NamedTuple, Self

from lxml import etree

from mirwatch.errors import BadInputError, TooLargeError, UnavailableError
from mirwatch.records import Paper
from mirwatch_ingest.files.pubmed_xml import read_xml

CAP = 9_999  # a search lists no more ids than this, whatever its count

_HEAD_BYTES = 4096
_ERROR = re.compile(r'<ERROR>([^<]*)|^\s*\{.*?"error"\s*:\s*"([^"]*)', re.IGNORECASE | re.DOTALL)
_OUR_FAULT = re.compile(
    r"retstart|wildcard|syntax|invalid (?:query|db)|empty term|^(?!.*backend).*query", re.IGNORECASE
)


class OutageError(UnavailableError):
    """PubMed failed in a way that passes."""

    @classmethod
    def because(cls, cause: str) -> Self:
        return cls(f"PubMed cannot be reached ({cause}).")


class UnreachableError(OutageError):
    """No connection was made."""


class RefusedError(BadInputError):
    """PubMed will not answer this request, however often it is sent."""

    @classmethod
    def because(cls, cause: str) -> Self:
        return cls(f"PubMed refused the request ({cause}).")


class Hits(NamedTuple):
    total: int
    pmids: set[int]
    dropped: list[str]  # terms that PubMed did not know and left out of the search


def check(status: int, body: bytes, secret: str) -> None:
    """Raise the failure that a reply reports, if any, in NCBI's words less our secret."""
    head = body[:_HEAD_BYTES].decode(errors="replace")
    found = _ERROR.search(head.replace(secret, "[key]") if secret else head)
    words = " ".join(html.unescape(found[1] or found[2] or "").split())[:300] if found else ""
    if status == 200 and not found:
        return
    if status == 200:
        permanent = bool(_OUR_FAULT.search(words))
    else:
        permanent = status < 500 and status not in (408, 429) and "proxy_stream()" not in head
    cause = words.rstrip(".") or f"HTTP {status}"
    raise RefusedError.because(cause) if permanent else OutageError.because(cause)


def read_hits(body: bytes, asked: int) -> Hits:
    try:
        root = etree.fromstring(body, etree.XMLParser(resolve_entities=False))
        total = int(root.findtext("Count", ""))
        pmids = {int(pmid.text or "") for pmid in root.iterfind("IdList/Id")}
    except (etree.XMLSyntaxError, ValueError):
        raise OutageError.because("its reply is not a whole search result") from None
    if total <= asked and len(pmids) != total:
        raise OutageError.because(f"it counted {total} records but listed {len(pmids)}")
    notes = (*root.iterfind("ErrorList/*"), *root.iterfind("WarningList/QuotedPhraseNotFound"))
    return Hits(total, pmids, [note.text for note in notes if note.text])


def read_papers(body: bytes) -> tuple[list[Paper], bool]:
    """The highest version of each whole record, and whether the reply was whole too."""
    papers: dict[int, Paper] = {}
    try:
        for entry in read_xml(io.BytesIO(body)):
            if isinstance(entry, Paper) and entry.version >= papers.get(entry.pmid, entry).version:
                papers[entry.pmid] = entry
    except (BadInputError, TooLargeError):
        return list(papers.values()), False
    return list(papers.values()), True
