"""Mail and webhooks, to servers that the tests start on loopback."""

import hmac
import ssl
import subprocess
import time
from datetime import UTC, datetime

import pytest
from aiosmtpd.smtp import AuthResult
from msgspec.structs import replace

from mirwatch import webhook_guard
from mirwatch.errors import BadInputError
from mirwatch.records import Standing
from mirwatch_alerts import delivery, webhooks
from mirwatch_alerts.dispatch import Dispatcher
from tests.alerts.receivers import Receiver, mail_server, part
from tests.alerts.watching import study
from tests.support.processes import eventually, program

DAY = 24 * 3600
ADDRESS = "lab@example.org"


def configure(watcher, **settings):
    runtime = watcher.library.runtime
    runtime.settings = type(runtime.settings)(**runtime.settings.model_dump() | settings)


def deliver(watcher, watch, after=0):
    """Serve its receiver as if so many seconds had passed, and give the state of that."""
    [before] = watcher.watch(watch)["deliveries"]
    delivery.serve(watcher.library.runtime, watch, before["channel"], lambda: time.time() + after)
    return watcher.watch(watch)["deliveries"][0]


def send_test(watcher, watch):
    watcher.test_watch(watch)
    return deliver(watcher, watch)["error"]


@pytest.fixture
def receiver(watcher):
    configure(watcher, webhook_allow="127.0.0.1")
    with Receiver() as receiver:
        yield receiver


@pytest.fixture
def mailbox(watcher):
    with mail_server() as mailbox:
        configure(watcher, **mailbox.settings, public_url="https://mirwatch.example.org/")
        yield mailbox


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    """A server's context, whose certificate is trusted only where `file` is."""
    key, file = (tmp_path_factory.mktemp("tls") / name for name in ("key.pem", "cert.pem"))
    request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
    options = ["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", file]
    subprocess.run([program("openssl"), *request.split(), *options], check=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(file, key)
    context.file = str(file)
    return context


def test_a_digest_has_each_paper_once_with_retractions_and_first_links_on_top(watcher, mailbox):
    old = study("miR-155", "astrocytoma")
    watcher.library.add(study("miR-21"), old)
    watch = watcher.start(disease="glioma", email=ADDRESS, schedule="weekly")
    plain = [study("miR-21"), study("miR-155", change="<b>seen</b>"), study("miR-21")]
    watcher.poll(*plain, first := study("miR-210"))
    watcher.poll(replace(old, standing=Standing.RETRACTED, version=2))

    assert deliver(watcher, watch)["waiting"] == 6
    assert deliver(watcher, watch, after=7 * DAY)["waiting"] == 0
    [message] = mailbox
    assert message["Subject"] == "A watch: 1 retraction, 1 first link, 4 new papers"
    order = [old, first, plain[0], plain[2], plain[1]]
    for text in (part(message, "plain"), part(message, "html")):
        links = [f"pubmed.ncbi.nlm.nih.gov/{each.pmid}/" for each in order]
        assert [text.count(link) for link in links] == [1] * 5
        assert sorted(links, key=text.index) == links
        assert f"https://mirwatch.example.org/watches/{watch}" in text
    assert "&lt;b&gt;seen" in part(message, "html")


@pytest.mark.parametrize(
    ("schedule", "now", "due"),
    [
        ("daily", "2024-05-08T05:59", "2024-05-07T06:00"),
        ("daily", "2024-05-08T06:00", "2024-05-08T06:00"),
        ("weekly", "2024-05-12T23:00", "2024-05-06T06:00"),
        ("at_once", "2024-05-08T05:59", "2024-05-08T05:59"),
    ],
)
def test_digests_are_due_at_their_hour_and_weekly_ones_on_monday(schedule, now, due):
    now, due = (datetime.fromisoformat(x).replace(tzinfo=UTC).timestamp() for x in (now, due))
    assert delivery.last_round(schedule, 6, now) == due


def test_a_name_stays_text_in_a_mail_header(watcher, mailbox):
    names = ["x\r\nBcc: a@example.org", "=?utf-8?q?x=0ABcc:_a@example.org?=", "TGF-β <i>"]
    for name in names:
        assert send_test(watcher, watcher.start(name, text="x1", email=ADDRESS)) is None

    for name, message in zip(names, mailbox, strict=True):
        assert message["Subject"].startswith(" ".join(name.split()) + ": ")
        assert (message["Bcc"], message.recipients) == (None, [ADDRESS])


@pytest.mark.filterwarnings("ignore:Session.login_data")
def test_mail_needs_a_verified_server_and_no_error_repeats_the_password(watcher, tls, monkeypatch):
    def authenticate(server, session, envelope, mechanism, given):
        if given.password == b"right":
            return AuthResult(success=True)
        return AuthResult(success=False, handled=False, message=f"535 {given.password}")

    watch = watcher.start(text="x1", email=ADDRESS)
    assert "MIRWATCH_SMTP_HOST" in send_test(watcher, watch)
    with mail_server() as plain, mail_server(tls_context=tls, authenticator=authenticate) as secure:
        account = {"smtp_security": "starttls", "smtp_user": "lab", "smtp_password": "mistyped"}
        configure(watcher, **plain.settings | account)
        assert "STARTTLS" in send_test(watcher, watch)
        configure(watcher, **secure.settings | account)
        assert "certificate" in send_test(watcher, watch)
        monkeypatch.setenv("SSL_CERT_FILE", tls.file)
        refusal = send_test(watcher, watch)
        assert "MIRWATCH_SMTP_PASSWORD" in refusal
        assert "mistyped" not in refusal
        configure(watcher, smtp_password="right")
        assert send_test(watcher, watch) is None
    assert (len(plain), len(secure)) == (0, 1)


def test_a_webhook_is_signed_and_its_text_calls_nobody(watcher, receiver):
    made = watcher.create_watch("<!channel> @all", text="tissues", webhook=receiver.url)
    watcher.poll(new := study("miR-21", change="raised (p < 0.05)"))
    deliver(watcher, made["id"])

    [(path, headers, body)], [content] = receiver.requests, receiver.accepted
    signature = hmac.new(made["webhook_secret"].encode(), body, "sha256").hexdigest()
    assert (path, headers["X-Mirwatch-Signature"]) == ("/hook?key=s3cret", f"sha256={signature}")
    assert content["id"] == watcher.told(made["id"])[0]["id"]
    assert new.title in content["text"]
    assert "<!channel>" not in content["text"]
    assert content["text"].replace("\u200b", "").startswith("<!channel> @all: New paper")


def test_in_the_demo_nothing_links_to_pubmed(watcher, receiver):
    configure(watcher, demo=True)
    made = watcher.create_watch("Demo", text="tissues", webhook=receiver.url)
    watcher.poll(new := study("miR-21"))
    deliver(watcher, made["id"])

    for content in (receiver.requests[0][2].decode(), watcher.web.get(made["feed"]).text):
        assert f"/paper/{new.pmid}" in content
        assert "pubmed" not in content


@pytest.mark.parametrize("database_kind", ["sqlite", "postgresql"])
def test_a_dead_receiver_is_retried_ever_later_and_loses_nothing(watcher, receiver):
    watch = watcher.start(text="tissues", webhook=receiver.url)
    watcher.poll(*(study("miR-21") for _ in range(3)))
    receiver.status = 503
    tries = []
    for after in (0, 0, 100, 103, 104.1):
        state = deliver(watcher, watch, after)
        tries.append(len(receiver.requests))
    assert tries == [1, 1, 2, 2, 3]
    assert (state["waiting"], state["error"]) == (3, "The receiver answered with status 503.")

    receiver.status = 200
    state = deliver(watcher, watch, DAY)
    assert (state["waiting"], state["error"]) == (0, None)
    assert [x["id"] for x in receiver.accepted] == [x["id"] for x in watcher.told(watch)]


def test_a_receiver_that_never_finishes_holds_up_no_other(watcher, receiver, monkeypatch):
    with Receiver() as slow:
        slow.answering.clear()
        stuck, _ = (watcher.start(text="tissues", webhook=x.url) for x in (slow, receiver))
        watcher.poll(study("miR-21"), study("miR-155"))
        dispatcher = Dispatcher()
        dispatcher.turn(watcher.library.runtime)
        eventually(lambda: len(receiver.accepted) == 2 and slow.requests)
        Dispatcher().turn(watcher.library.runtime)  # as a second worker would
        assert watcher.watch(stuck)["deliveries"][0]["waiting"] == 2
        slow.answering.set()
        eventually(lambda: not watcher.watch(stuck)["deliveries"][0]["waiting"])
        assert len(slow.requests) == 2

        slow.answering.clear()
        monkeypatch.setattr(webhooks, "TIMEOUT_SECONDS", 0.2)
        assert "in time" in eventually(lambda: send_test(watcher, stuck))


def test_a_webhook_follows_no_redirect(watcher, receiver):
    receiver.status = 307
    assert "Redirects" in send_test(watcher, watcher.start(text="x1", webhook=receiver.url))
    assert len(receiver.requests) == 1


def test_a_webhook_needs_a_verified_certificate(watcher, tls, monkeypatch):
    configure(watcher, webhook_allow="127.0.0.0/8")
    with Receiver(tls) as receiver:
        watch = watcher.start(text="x1", webhook=receiver.url)
        assert "certificate" in send_test(watcher, watch)
        monkeypatch.setattr(webhooks, "_tls", lambda: ssl.create_default_context(cafile=tls.file))
        assert send_test(watcher, watch) is None


def test_the_address_that_a_name_leads_to_is_checked_before_connecting(watcher):
    with Receiver() as receiver:
        for host in ("localhost", "2130706433"):
            watch = watcher.start(text="x1", webhook=receiver.url.replace("127.0.0.1", host))
            refusal = send_test(watcher, watch)
            assert "MIRWATCH_WEBHOOK_ALLOW" in refusal
            assert "s3cret" not in refusal
        assert receiver.requests == []


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1"),
        *("100.64.0.1", "224.0.0.1", "255.255.255.255", "::1", "::", "fe80::1%1", "fd00::1"),
        *("fec0::1", "::ffff:127.0.0.1", "::10.0.0.1", "64:ff9b::10.0.0.1", "2002:a00:1::"),
    ],
)
def test_the_guard_refuses_an_address_that_is_not_public_unless_it_is_listed(address):
    with pytest.raises(BadInputError):
        webhook_guard.check("chat.example.org", address, ["other.example.org", "10.9.0.0/16"])
    webhook_guard.check("chat.example.org", address, ["Chat.example.org"])


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800::1", "::ffff:10.9.1.1"])
def test_the_guard_passes_public_addresses_and_listed_networks(address):
    webhook_guard.check("chat.example.org", address, ["10.9.0.0/16"])
