"""What E-utilities answer to a request."""

import json
import re
from collections.abc import Mapping
from typing import NamedTuple, TypeVar
from xml.sax.saxutils import escape

from infra.pubmed_standin.articles import article_set
from infra.pubmed_standin.faults import Fault
from infra.pubmed_standin.library import Library
from infra.pubmed_standin.query import QueryError

T = TypeVar("T")

CAP = 9_999
JSON = "application/json; charset=UTF-8"

_PAST_CAP = f"Search Backend failed: Exception:\n'retstart' cannot be larger than {CAP - 1}."
_ERRORS = {
    Fault.BACKEND: (200, "Search Backend failed: Search is temporarily unavailable."),
    Fault.UNSUPPORTED: (200, "Search Backend failed: Database is not supported: pubmed"),
    Fault.PROXY: (400, "Error: proxy_stream(): the server answered 502 Bad Gateway"),
}
_PAGES = {Fault.HTML_500: (500, "Internal Server Error"), Fault.HTML_502: (502, "Bad Gateway")}


class Request(NamedTuple):
    time: float  # of time.monotonic()
    utility: str  # "esearch" or "efetch"
    method: str
    params: Mapping[str, str]

    @property
    def limit(self) -> int:
        return 10 if "api_key" in self.params else 3

    @property
    def ids(self) -> list[int]:
        return [int(pmid) for pmid in re.findall(r"\d+", self.params.get("id", ""))]


class Reply(NamedTuple):
    status: int
    body: bytes
    content_type: str = "text/xml; charset=UTF-8"


def answer(library: Library, request: Request, fault: Fault | None) -> Reply:
    if fault is Fault.RATE:
        return _too_many(request)
    if fault in _ERRORS:
        return _error(request, *_ERRORS[fault])
    if fault in _PAGES:
        return _page(*_PAGES[fault])
    if request.utility not in {"esearch", "efetch"}:
        return _page(404, "Not Found")
    if (db := request.params.get("db", "pubmed")) != "pubmed":
        return _error(request, 200, f"Invalid db name specified: {db}")
    return (_search if request.utility == "esearch" else _fetch)(library, request, fault)


def _too_many(request: Request) -> Reply:
    body = {
        "error": "API rate limit exceeded",
        "api-key": request.params.get("api_key", "127.0.0.1"),
        "count": str(request.limit + 1),
        "limit": str(request.limit),
    }
    return Reply(429, json.dumps(body).encode(), JSON)


def _page(status: int, title: str) -> Reply:
    page = f"<html><head><title>{title}</title></head><body><h1>{title}</h1><hr></body></html>"
    return Reply(status, page.encode(), "text/html")


def _document(utility: str, content: str) -> bytes:
    root = "eSearchResult" if utility == "esearch" else "eFetchResult"
    return (
        f'<?xml version="1.0" encoding="UTF-8" ?>\n<!DOCTYPE {root} PUBLIC '
        f'"-//NLM//DTD {utility} 20060628//EN" '
        f'"https://eutils.ncbi.nlm.nih.gov/eutils/dtd/20060628/{utility}.dtd">\n'
        f"<{root}>{content}</{root}>\n"
    ).encode()


def _error(request: Request, status: int, message: str) -> Reply:
    return Reply(status, _document(request.utility, f"\n\t<ERROR>{escape(message)}</ERROR>\n"))


def _thinned(items: list[T], fault: Fault | None) -> list[T]:
    return [] if fault is Fault.EMPTY else items[1::2] if fault is Fault.FEWER else items


def _fetch(library: Library, request: Request, fault: Fault | None) -> Reply:
    if not request.ids:
        return _error(request, 400, "ID list is empty! Possibly it has no correct IDs.")
    return Reply(200, article_set(_thinned(library.fetch(request.ids), fault)))


def _search(library: Library, request: Request, fault: Fault | None) -> Reply:
    term = request.params.get("term", "")
    start, size = int(request.params.get("retstart", 0)), int(request.params.get("retmax", 20))
    if start >= CAP:
        return _error(request, 200, _PAST_CAP)
    try:
        hits, dropped = library.search(term)
    except QueryError as error:
        return _error(request, 200, str(error))
    ids = [str(pmid) for pmid in _thinned(hits[start : min(start + size, CAP)], fault)]
    return _hits(term, len(hits), start, ids, dropped)


def _hits(term: str, count: int, start: int, ids: list[str], dropped: list[str]) -> Reply:
    listed = "".join(f"<Id>{pmid}</Id>\n" for pmid in ids)
    notes = "".join(f"<PhraseNotFound>{escape(phrase)}</PhraseNotFound>" for phrase in dropped)
    content = (
        f"<Count>{count}</Count><RetMax>{len(ids)}</RetMax><RetStart>{start}</RetStart>"
        f"<IdList>\n{listed}</IdList><TranslationSet/>"
        f"<QueryTranslation>{escape(term)}</QueryTranslation>"
    )
    if dropped:
        content += f"<ErrorList>{notes}</ErrorList>"
    if not count:
        content += "<WarningList><OutputMessage>No items found.</OutputMessage></WarningList>"
    return Reply(200, _document("esearch", content))
