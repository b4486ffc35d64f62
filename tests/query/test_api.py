"""The HTTP API: one shape of answer, one shape of error, and who may do what."""

import io
import time

import pytest

from mirwatch.api import catalog
from mirwatch.messages import Task
from mirwatch_ingest import tasks as ingest
from mirwatch_query.tasks import run_job
from tests.support.library import SIGNED, TOKEN, Library, paper

NBIB = b"PMID- 7\nTI  - miR-9 is lost in asthma.\nDP  - 2020\n"


@pytest.fixture
def web(library):
    library.add(paper(1, "miR-21 is raised in glioma."), paper(2, "miR-155 is lost in asthma."))
    return library.web()


def assert_refused(response, status, words):
    assert response.status_code == status
    assert response.json["error"].keys() == {"code", "message"}
    assert words in response.json["error"]["message"]


def upload(web, content, headers=SIGNED):
    return web.post(
        "/api/v1/imports", data={"file": (io.BytesIO(content), "a.nbib")}, headers=headers
    )


def test_get_post_and_a_job_give_the_same_answer(web, library):
    params = {"mirna": ["hsa-mir-21", "MIR155"], "limit": 1}

    got = web.get("/api/v1/evidence", query_string=params).json
    accepted = web.post("/api/v1/jobs", json={"query": "evidence", "params": params})
    assert (accepted.status_code, accepted.json["state"]) == (202, "queued")
    assert run_job(Task.QUICK_JOBS, library.runtime)

    job = web.get(accepted.headers["Location"]).json
    assert (job["state"], job["progress"]) == ("done", 1)
    assert got == web.post("/api/v1/evidence", json=params).json == job["result"]
    assert (len(got["rows"]), got["total"], got["model"]["papers"]) == (1, 2, 2)


def test_a_new_model_is_served_without_a_restart(web, library):
    before = web.get("/api/v1/associations?disease=glioma").json

    library.add(paper(3, "miR-10b in glioblastoma."))

    after = web.get("/api/v1/associations?disease=glioma").json
    assert after["model"]["version"] > before["model"]["version"]
    assert {row["mirna"] for row in after["rows"]} == {"miR-21", "miR-10b"}


def test_unknown_words_are_named_in_the_notes(web):
    answer = web.get("/api/v1/search?q=glioma+zyzzyva&method=lsi").json

    assert answer["rows"][0]["mirna"] == "miR-21"
    assert "zyzzyva" in answer["notes"][0]


def test_tag_and_resolve_need_no_model_and_other_queries_say_that_they_do(library):
    web = library.web()

    tagged = web.post("/api/v1/tag", json={"texts": ["none", "β: miR-203 in asthma"]}).json

    assert [tuple(row.values()) for row in tagged["rows"]] == [
        (1, "mirna", 3, 10, "miR-203", "miR-203"),
        (1, "disease", 14, 20, "asthma", "D001249"),
    ]
    resolved = web.get("/api/v1/resolve?mirna=miR-203&mirna=actin").json["rows"]
    assert [row["mirna"] for row in resolved] == ["miR-203a", None]
    assert_refused(web.get("/api/v1/search?q=glioma"), 503, "no model yet")
    assert (web.get("/healthz").status_code, web.get("/readyz").status_code) == (200, 503)


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("search", 400, "`q` is needed"),
        ("search?q=+", 400, "blank"),
        ("search?q=a&q=b", 400, "one value"),
        ("search?q=glioma&limit=-1", 400, "`limit`"),
        ("search?q=glioma&limt=1", 400, "no parameter `limt`"),
        ("search?q=" + "a" * 1001, 400, "1000"),
        ("associations?disease=gliomma", 404, "Glioma"),
        ("associations?level=gene", 400, "`level`"),
        ("similar?mirna=miR-21x7", 404, "miR-21"),
        ("jobs/none", 404, "no such job"),
        ("nothing", 404, "not found"),
    ],
)
def test_bad_input_gets_an_error_that_names_the_cause(web, path, status, words):
    assert_refused(web.get(f"/api/v1/{path}"), status, words)


def test_bad_bodies_are_refused(web):
    assert_refused(web.post("/api/v1/search", data="[1]"), 400, "not a JSON object")
    assert_refused(web.post("/api/v1/search", data=b" " * (17 << 20)), 413, "limit")
    assert_refused(web.post("/api/v1/jobs", json={"query": "import"}), 404, "no such query")
    assert_refused(web.post("/api/v1/jobs", json={"query": "search"}), 400, "`q`")
    assert_refused(web.post("/api/v1/imports", headers=SIGNED), 400, "`file`")
    assert_refused(upload(web, b""), 400, "empty")


def test_changing_anything_needs_the_token(web, library):
    assert_refused(upload(web, NBIB, {}), 401, "token")
    assert_refused(upload(web, NBIB, {"Authorization": "Bearer wröng"}), 401, "token")
    assert_refused(web.get("/signin?token=wrong"), 401, "token")
    location = upload(web, NBIB).headers["Location"]
    assert_refused(web.delete(location), 401, "token")
    assert web.get("/api/v1/status").json["pending"] == 1

    cookie = web.get(f"/signin?token={TOKEN}").headers["Set-Cookie"]

    assert TOKEN not in cookie
    assert "HttpOnly" in cookie
    assert web.delete(location).json["state"] == "cancelled"
    assert not ingest.run_import(library.runtime)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://localhost:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Origin": "http://localhost"}, 202),
        ({"Host": "[::1]:8420"}, 202),
    ],
)
def test_host_and_origin_are_checked(web, headers, status):
    assert upload(web, NBIB, SIGNED | headers).status_code == status


def test_the_host_of_the_public_address_needs_no_listing(tmp_path):
    with Library(tmp_path, public_url="https://Papers.example:8443/") as library:
        web, hosts = library.web(), ("papers.example:8443", "other.example")
        assert [web.get("/healthz", headers={"Host": x}).status_code for x in hosts] == [200, 403]


def test_an_upload_is_imported_and_a_bad_one_fails_with_its_cause(web, library):
    good, bad = (upload(web, content).headers["Location"] for content in (NBIB, b"<html>Oops"))

    while ingest.run_import(library.runtime):
        pass

    assert web.get(good).json["result"]["stored"] == 1
    assert web.get(bad).json["state"] == "failed"
    assert "a.nbib" in web.get(bad).json["error"]["message"]
    assert library.catch_up().column("evidence", "pmid", mirna="miR-9") == [7]


def test_jobs_are_limited_in_number_and_expire(tmp_path):
    with Library(tmp_path, max_queued_jobs=1, job_expiry_seconds=0.05) as library:
        web, order = library.web(), {"query": "search", "params": {"q": "glioma"}}
        location = web.post("/api/v1/jobs", json=order).headers["Location"]
        assert_refused(web.post("/api/v1/jobs", json=order), 429, "waiting")

        run_job(Task.QUICK_JOBS, library.runtime)
        time.sleep(0.1)

        assert_refused(web.get(location), 404, "expired")


def test_the_description_covers_every_route_of_the_api(web):
    described = web.get("/api/v1/openapi.json").json["paths"]

    routes = {
        rule.rule.replace("<", "{").replace(">", "}")
        for rule in web.application.url_map.iter_rules()
    }

    undescribed = {route for route in routes - described.keys() if route.startswith("/api/")}
    assert undescribed == {"/api/v1/openapi.json"}
    assert all(described[f"/api/v1/{name}"].keys() == {"get", "post"} for name in catalog.NAMES)
