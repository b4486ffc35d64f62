"""Input past a limit is refused, by real processes whose memory and processor time are capped."""

import gzip
import resource
from contextlib import contextmanager

import httpx
import psutil
import pytest

from mirwatch.api.base import MAX_LIST, MAX_TEXT
from mirwatch.api.queries.tag import MAX_CHARACTERS
from mirwatch_ingest.files.entries import MAX_LISTED_PMIDS
from mirwatch_query.web.app import MAX_BODY_BYTES
from tests.support.library import SIGNED
from tests.support.processes import Process, Server

MEBIBYTE = 1 << 20
CAPS = {resource.RLIMIT_DATA: 700 * MEBIBYTE, resource.RLIMIT_CPU: 30}
SETTINGS = {"OPENBLAS_NUM_THREADS": 1, "max_upload_bytes": MEBIBYTE, "max_queued_jobs": 2}


@contextmanager
def capped(command):
    """The caps are set before it has loaded anything, and its children inherit them."""
    for kind, cap in CAPS.items():
        psutil.Process(command.process.pid).rlimit(kind, (cap, cap))
    with command:
        yield command


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("home"), "serve", web_workers=1, **SETTINGS)
    once = {"Connection": "close"}  # as the server does after a body that it has not read
    with (
        capped(server),
        httpx.Client(base_url=f"{server.url}/api/v1", headers=once, timeout=60) as http,
    ):
        yield http
        assert "Traceback" not in server.output


def refusal(reply):
    return reply.status_code, reply.json()["error"]["message"]


@pytest.mark.parametrize(
    ("query", "params", "limit"),
    [
        ("search", {"q": "x" * (MAX_TEXT + 1)}, MAX_TEXT),
        ("similar", {"mirna": ["miR-21"] * (MAX_LIST + 1)}, MAX_LIST),
        ("resolve", {"mirna": [0] * 3_000_000}, MAX_LIST),
        ("search", dict.fromkeys(map(str, range(500_000)), 0), 100),
        ("tag", {"texts": ["miR-1 " * 166_000] * 15}, MAX_CHARACTERS),
    ],
    ids=["a query", "a list", "a list of millions", "parameters", "texts"],
)
def test_too_long_a_parameter_is_refused_as_a_query_and_as_a_job(api, query, params, limit):
    job = {"query": query, "params": params}
    for reply in (api.post(query, json=params), api.post("jobs", json=job)):
        status, message = refusal(reply)
        assert status == 400
        assert str(limit) in message.replace(",", "")


def test_too_long_an_address_is_refused(api):
    status, message = refusal(api.get("similar", params={"mirna": ["miR-21"] * 1000}))

    assert (status, "POST" in message) == (414, True)


@pytest.mark.parametrize("chunked", [False, True], ids=["declared", "chunked"])
def test_too_large_a_body_is_refused(api, chunked):
    pieces = [b'{"q": "', b"x" * MAX_BODY_BYTES, b'"}']
    reply = api.post("search", content=iter(pieces) if chunked else b"".join(pieces))
    assert refusal(reply) == (413, "The request is larger than the limit of 16,777,216 bytes.")


def test_a_body_nested_without_end_is_refused(api):
    assert api.post("search", content=b'{"q":' + b"[" * 5_000_000).status_code == 400


def test_too_large_an_upload_is_refused(api):
    reply = api.post("imports", files={"file": bytes(MEBIBYTE + 1)}, headers=SIGNED)
    assert refusal(reply) == (413, "The request is larger than the limit of 1,048,576 bytes.")


def test_a_full_queue_refuses_more(api):
    job = {"query": "search", "params": {"q": "glioma"}}
    assert [api.post("jobs", json=job).status_code for _ in range(3)] == [202, 202, 429]


@pytest.mark.parametrize(
    ("start", "unit", "cause"),
    [
        (b"<PubmedArticleSet><PubmedArticle>", b"x", "limit of 16 MiB"),
        (b"PMID- 1\nAB  - ", b"x", "limit of 16 MiB"),
        (b"", b"1234567 " * 127 + b"1234567\n", f"limit of {MAX_LISTED_PMIDS:,} PMIDs"),
    ],
    ids=["an XML record", "a MEDLINE record", "a list of PMIDs"],
)
def test_a_file_that_inflates_past_the_memory_is_refused(tmp_path, start, unit, cause):
    bomb = tmp_path / "bomb.gz"
    bomb.write_bytes(gzip.compress(start) + gzip.compress(unit * (MEBIBYTE // len(unit))) * 2048)

    with capped(Process(tmp_path, "import", bomb, **SETTINGS)) as command:
        assert command.process.wait() == 1
        assert cause in command.output
