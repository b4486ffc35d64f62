"""Watches through the API, their feeds, the command line and the pages."""

import json
import threading
from datetime import date

import feedparser
import pytest
from click.testing import CliRunner
from playwright.sync_api import expect
from werkzeug.serving import make_server

from mirwatch import Client
from mirwatch.client import ServerError
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.records import Standing
from mirwatch_cli import watching
from mirwatch_cli.main import cli
from tests.alerts.receivers import Receiver
from tests.alerts.watching import Watcher, study
from tests.support.library import SIGNED, TOKEN, Library


@pytest.fixture
def url(watcher):
    server = make_server("127.0.0.1", 0, watcher.web.application, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.01,)).start()
    yield f"http://127.0.0.1:{server.port}"
    server.shutdown()
    server.server_close()


def test_nothing_about_a_watch_is_shown_or_changed_without_the_token(watcher):
    watch = watcher.start("Unpublished", mirna="miR-21")
    watcher.poll(study("miR-21"))
    routes = [
        (method, rule.rule.replace("<watch_id>", watch))
        for rule in watcher.web.application.url_map.iter_rules()
        for method in rule.methods - {"OPTIONS"}
        if rule.endpoint.startswith("watch") and rule.rule != "/watches/new"
    ]
    assert len(routes) > 20
    assert {watcher.web.open(path, method=method).status_code for method, path in routes} == {401}

    form = watcher.web.post("/watches/new", data={"mirna": "miR-155", "save": ""})
    assert (form.status_code, len(watcher.watches())) == (401, 1)
    assert "unread" not in form.text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Give a miRNA"),
        ({"mirna": ["mri-21"]}, "Nearest: miR-21"),
        ({"mirna": ["miR-21", "GAPDH", "U6"]}, '"GAPDH", "U6"'),
        ({"disease": ["gliomma"]}, "Nearest: Glioma"),
        ({"text": "the of"}, "too common"),
        ({"text": "x1", "email": "a@example.org, b@example.org"}, "one e-mail address"),
        ({"text": "x1", "webhook": "file:///notes.txt"}, "https://"),
        ({"text": "x1", "webhook": "http://[::1]/"}, "MIRWATCH_WEBHOOK_ALLOW"),
        ({"text": "x1", "mirnas": ["miR-21"]}, "no parameter `mirnas`"),
    ],
)
def test_a_watch_that_cannot_work_is_refused_with_the_cause(watcher, fields, cause):
    with pytest.raises(ServerError, match=cause) as refusal:
        watcher.create_watch("A watch", **fields)
    assert refusal.value.status in {400, 404}
    assert watcher.watches() == []


def test_a_watch_can_be_made_before_there_is_a_model(library):
    watcher = Watcher(library)
    watch = watcher.start(mirna=["miR-21"], disease=None, text="gliomas")
    assert (library.model, watcher.preview_watch(text="gliomas")["rows"]) == (None, [])

    watcher.poll(new := study("miR-21", "glioblastoma"), study("miR-21", "asthma"))
    assert watcher.pmids(watch, "paper") == [new.pmid]


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
def test_the_client_edits_pages_through_and_deletes_a_watch(watcher, url):
    with Client(url, TOKEN) as client:
        watch = client.create_watch("Mine", mirna=["miR-21"], text="tissue")["id"]
        edited = client.edit_watch(watch, mirna=[], name="Ours")
        assert (edited["name"], edited["mirna"], edited["text"]) == ("Ours", [], "tissue")
        watcher.poll(*(new := [study("miR-155") for _ in range(3)]))

        newest = client.events(watch, limit=2)
        [oldest] = client.events(before=newest["rows"][-1]["number"])["rows"]
        assert (newest["total"], oldest["pmid"]) == (3, new[0].pmid)
        client.mark_read(oldest["number"])
        assert client.watch(watch)["unread"] == client.events(unread=True)["total"] == 2

        client.delete_watch(watch)
        assert (client.watches(), client.events()["total"]) == ([], 0)


def test_a_feed_needs_only_its_address_which_can_be_revoked(watcher):
    made = watcher.create_watch("<b>R&D</b> ]]>", text="tissues")
    watcher.poll(new := study("miR-21", change="<script>seen\x08"))

    response = watcher.web.get(made["feed"])
    feed = feedparser.parse(response.data)
    assert (feed.bozo, feed.version, feed.feed.title) == (False, "atom10", made["name"])
    assert [entry.title for entry in feed.entries] == [new.title.replace("\x08", " ")]
    unchanged = watcher.web.get(made["feed"], headers={"If-None-Match": response.headers["ETag"]})
    assert unchanged.status_code == 304

    renewed = watcher.renew_feed(made["id"])["feed"]
    assert [watcher.web.get(each).status_code for each in (made["feed"], renewed)] == [404, 200]
    assert watcher.revoke_feed(made["id"])["feed"] is None
    assert watcher.web.get(renewed).status_code == 404


def test_a_report_of_2000_names_fills_the_form_and_becomes_a_watch(watcher):
    vocabulary = MirnaVocabulary.bundled()
    names = [*vocabulary.names[:1000], *(f"{name}-5p" for name in vocabulary.names[:1000])]
    form = watcher.web.post("/watches/new", data={"mirna": names, "disease": "D005910"})
    assert f"{names[999]}, " in form.text
    assert ">Glioma</textarea>" in form.text
    assert watcher.watches() == []

    typed = {"mirna": " ".join(names), "disease": "Carcinoma, Hepatocellular", "save": ""}
    assert watcher.web.post("/watches/new", data=typed, headers=SIGNED).status_code == 303
    watcher.poll(new := study(names[999], "hepatocellular carcinoma"))
    assert watcher.pmids(None, "paper") == [new.pmid]


@pytest.mark.parametrize("where", ["here", "remote"])
def test_the_command_line_keeps_watches(watcher, url, where, monkeypatch):
    def watch(*words):
        result = CliRunner().invoke(cli, ["watch", *words])
        return result.stdout if result.exit_code == 0 else result.stderr

    if where == "remote":
        monkeypatch.setenv("MIRWATCH_URL", url)
        monkeypatch.setenv("MIRWATCH_TOKEN", TOKEN)
    else:
        monkeypatch.setattr(watching, "local", lambda _: watcher.library.runtime)

    assert "Diseases Glioma" in watch("add", "Mine", "--mirna", "mir21", "--disease", "gliomas")
    assert "Diseases" not in watch("edit", "Mine", "--disease", "")
    watcher.library.add(new := study("miR-21", year=date.today().year))
    assert new.title in watch("preview", "--mirna", "miR-21")
    assert new.title in watch("events", "Mine", "--unread", "--format", "csv")
    assert "(paused)" in watch("pause", "Mine")
    [listed] = json.loads(watch("list", "--format", "json"))["rows"]
    assert (listed["paused"], listed["unread"]) == (True, 0)
    watch("delete", listed["id"])
    assert "No watch is called" in watch("show", "Mine")


@pytest.mark.parametrize("host", ["", "mail.example.org"])
def test_the_command_line_says_when_mail_has_no_server(watcher, monkeypatch, host):
    monkeypatch.setattr(watching, "local", lambda _: watcher.library.runtime)
    monkeypatch.setenv("MIRWATCH_SMTP_HOST", host)

    words = ["watch", "add", "Mine", "--mirna", "miR-21", "--email", "lab@example.org"]
    result = CliRunner().invoke(cli, words)

    assert (result.exit_code, "MIRWATCH_SMTP_HOST" in result.stderr) == (0, not host)


def test_the_command_line_sends_a_test_with_nothing_running(tmp_path, monkeypatch):
    with Library(tmp_path, webhook_allow="127.0.0.1") as library, Receiver() as receiver:
        monkeypatch.setattr(watching, "local", lambda _: library.runtime)
        Watcher(library).start("Mine", mirna="miR-21", webhook=receiver.url)
        assert CliRunner().invoke(cli, ["watch", "test", "Mine"]).exit_code == 0
        receiver.status = 404
        assert CliRunner().invoke(cli, ["watch", "test", "Mine"]).exit_code == 1
    assert [content["kind"] for content in receiver.accepted] == ["test"]


def test_a_watch_is_previewed_saved_read_paused_and_deleted_in_a_browser(watcher, url, page):
    def press(name):
        page.get_by_role("button", name=name).click()

    watcher.library.add(study("miR-21", "glioblastoma"), study("miR-155"))
    page.goto(f"{url}/signin?token={TOKEN}")
    page.goto(f"{url}/watches/new?mirna=miR-21&disease=D005910")
    expect(page.locator(".papers .title")).to_have_text(
        ["miR-21 was measured in glioblastoma tissues."]
    )
    page.get_by_label("miRNAs").fill("miR-21\nmir155")
    press("Preview")
    expect(page.get_by_text("2 papers since 2019.")).to_be_visible()
    page.get_by_label("Name").fill("<i>Mine</i>")
    press("Save the watch")
    expect(page.get_by_role("heading", level=1)).to_have_text("<i>Mine</i>")

    watcher.poll(study("miR-155", change="upregulated", standing=Standing.CONCERN))
    page.reload()
    page.get_by_label("2 unread in the inbox").click()
    expect(page.locator("header [aria-current=page]")).to_have_text("Watches")
    expect(page.locator(".papers > li")).to_contain_text(["Under an expression of concern."])
    expect(page.locator(".papers > li")).to_contain_text("▲ up")
    press("Mark 2 as read")
    expect(page.get_by_text("Unread", exact=True)).to_have_count(0)

    page.get_by_role("link", name="<i>Mine</i>").click()
    page.get_by_role("link", name="Edit").click()
    page.get_by_text("E-mail and webhook").click()
    page.get_by_label("E-mail address").fill("lab@example.org")
    press("Save the watch")
    expect(page.get_by_role("button", name="Send a test")).to_be_visible()
    press("Pause")
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    press("Revoke")
    expect(page.get_by_role("button", name="Make a feed")).to_be_visible()
    page.get_by_text("Delete", exact=True).click()
    press("Delete it and its events")
    expect(page.get_by_text("Make your first")).to_be_visible()
