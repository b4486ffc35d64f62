"""Searching and fetching through E-utilities: within the rate, and through passing failures."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice
from typing import TypeVar

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception_type, wait_exponential

from mirwatch.records import Paper
from mirwatch.settings import Settings
from mirwatch.store.database import Database, chunked
from mirwatch_ingest.pubmed import replies
from mirwatch_ingest.pubmed.rate import RateLimit
from mirwatch_ingest.pubmed.replies import CAP, Hits, OutageError, RefusedError, UnreachableError

T = TypeVar("T")

BATCH = 400
SMALLEST_BATCH = 25
ATTEMPTS = 6
ABSENCES = 3  # replies with none of the records asked for, before those count as absent
MAX_REPLY_BYTES = 128 << 20


@dataclass(frozen=True)
class Pace:
    """Every span of time that following PubMed depends on, in seconds."""

    rate_period: float = 1
    connect: float = 3
    silence: float = 10
    reply: float = 15
    retry: float = 0.25  # before a request's second attempt; doubles each time
    pause: float = 2  # after a failed turn; doubles up to `longest_pause`
    longest_pause: float = 30
    turn: float = 10  # after which a turn starts no more work


USUAL_PACE = Pace()

_trusted = cache(httpx.create_ssl_context)  # loading the certificates takes longer than a request


class Client:
    """Raises `OutageError` if PubMed stays away, and `RefusedError` if asking again is no use."""

    def __init__(self, settings: Settings, db: Database, pace: Pace = USUAL_PACE) -> None:
        self._key = settings.ncbi_api_key.get_secret_value() if settings.ncbi_api_key else ""
        identity = {"tool": "mirwatch", "email": settings.ncbi_email, "api_key": self._key}
        self._identity = {name: value for name, value in identity.items() if value}
        self._url = settings.eutils_url.rstrip("/")
        self._rate = RateLimit(db, 10 if self._key else 3, pace.rate_period)
        self._pace = pace
        self._batch = BATCH
        # With no idle connections kept, a client holds nothing that needs closing.
        self._http = httpx.Client(
            timeout=httpx.Timeout(pace.silence, connect=pace.connect),
            verify=_trusted(),
            limits=httpx.Limits(max_keepalive_connections=0),
        )

    def search(self, term: str, limit: int = CAP) -> Hits:
        """The number of hits, and all their PMIDs if there are at most `limit`."""
        return self._retried(
            lambda: replies.read_hits(self._post("esearch", term=term, retmax=str(limit)), limit)
        )

    def fetch(self, pmids: Iterable[int]) -> Iterator[Paper]:
        """Each record that PubMed has, once. A PMID that stays absent is passed over."""
        return chain.from_iterable(self.fetch_by_reply(pmids))

    def fetch_by_reply(self, pmids: Iterable[int]) -> Iterator[list[Paper]]:
        for batch in chunked(dict.fromkeys(pmids), BATCH):
            absences = dict.fromkeys(batch, 0)
            while absences:
                yield self._retried(self._fetch_some, absences)

    def _fetch_some(self, absences: dict[int, int]) -> list[Paper]:
        """Ask for the first of these PMIDs, and strike out those that come or are given up."""
        asked = dict.fromkeys(islice(absences, self._batch))
        self._batch = max(self._batch // 2, SMALLEST_BATCH)  # undone below if the reply is whole
        body = self._post("efetch", id=",".join(map(str, asked)), retmode="xml")
        papers, whole = replies.read_papers(body)
        if whole:
            self._batch = min(self._batch * 4, BATCH)
        if found := [paper for paper in papers if paper.pmid in asked]:
            for paper in found:
                del absences[paper.pmid]
            return found
        if not whole:
            raise OutageError.because("its reply is not a whole set of records")
        for pmid in asked:
            absences[pmid] += 1
            if absences[pmid] == ABSENCES:
                del absences[pmid]
        return []

    def _retried(self, request: Callable[..., T], *arguments: object) -> T:
        retrying = Retrying(
            retry=retry_if_exception_type(OutageError),
            wait=wait_exponential(self._pace.retry),
            stop=self._is_hopeless,
            reraise=True,
        )
        return retrying(request, *arguments)

    def _is_hopeless(self, tries: RetryCallState) -> bool:
        spent = tries.seconds_since_start or 0
        if tries.outcome and isinstance(tries.outcome.exception(), UnreachableError):
            return tries.attempt_number > 2 or spent >= self._pace.connect / 2
        slow = tries.attempt_number > 1 and spent > self._pace.reply
        return slow or tries.attempt_number >= ATTEMPTS

    def _post(self, utility: str, **parameters: str) -> bytes:
        """By POST, so that the key is in no URL and thus in no log."""
        form = {"db": "pubmed", **parameters, **self._identity}
        try:
            request = self._http.build_request("POST", f"{self._url}/{utility}.fcgi", data=form)
            with self._rate.slot():
                deadline = time.monotonic() + self._pace.reply
                response = self._http.send(request, stream=True)
        except (httpx.InvalidURL, httpx.UnsupportedProtocol):
            raise RefusedError.because(
                "MIRWATCH_EUTILS_URL is not an http or https address"
            ) from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            raise UnreachableError.because(f"no connection to {request.url.host}") from None
        except httpx.TransportError:
            raise OutageError.because(f"no reply from {request.url.host}") from None
        body = _read(response, deadline)
        replies.check(response.status_code, body, self._key)
        return body


def _read(response: httpx.Response, deadline: float) -> bytes:
    """As much of the body as comes in time: the whole records of a cut one are still good."""
    body = bytearray()
    with closing(response), suppress(httpx.RequestError):
        for chunk in response.iter_bytes():
            body += chunk
            if time.monotonic() > deadline or len(body) > MAX_REPLY_BYTES:
                break
    return bytes(body)
