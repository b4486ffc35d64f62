"""Posting events to a webhook."""

import hmac
import re
import secrets
import socket
import ssl
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from http.client import HTTPConnection, HTTPException
from typing import Any
from urllib.parse import urlsplit

import msgspec

from mirwatch import webhook_guard
from mirwatch.api.watches import Event
from mirwatch.errors import UnavailableError
from mirwatch.links import Links
from mirwatch.settings import Settings
from mirwatch.store.watches import Watch
from mirwatch_alerts.failures import cause

TIMEOUT_SECONDS = 10.0

# What chat tools take for a mention or a disguised link: <!channel>, @all, [here](there).
_CHAT_MARKUP = re.compile(r"<(?=[^\s\d])|@(?=\w)|\](?=\()")

_tls = cache(ssl.create_default_context)


def send(settings: Settings, watch: Watch, events: Sequence[Event]) -> None:
    """One event or, with none, a test message."""
    content = payload(Links.of(settings), watch, events[0] if events else None)
    body = msgspec.json.encode(content)
    signature = hmac.new(watch.webhook_secret.encode(), body, "sha256").hexdigest()
    headers = {"X-Mirwatch-Event": content["id"], "X-Mirwatch-Signature": f"sha256={signature}"}
    try:
        status = _post(watch.webhook, body, headers, settings.webhook_allow)
    except (OSError, HTTPException) as error:
        raise UnavailableError(f"The receiver {cause(error)}.") from None
    if status // 100 != 2:
        advice = " Redirects are not followed: give the final address." * (status // 100 == 3)
        raise UnavailableError(f"The receiver answered with status {status}.{advice}")


def payload(links: Links, watch: Watch, event: Event | None) -> dict[str, Any]:
    content: dict[str, Any] = {"watch_id": watch.id, "watch": watch.name}
    if event is None:
        text = _inert(f"{watch.name}: This is a test: mirwatch reaches this webhook.")
        return content | {"id": secrets.token_hex(16), "kind": "test", "text": text}
    url = links.paper(event["pmid"])
    lines = dict.fromkeys([f"{watch.name}: {event['summary']}", event["title"], event["sentence"]])
    content |= {name: value for name, value in event.items() if name != "unread"}
    return content | {"url": url, "text": "\n".join([*map(_inert, lines), url])}


def _inert(text: str) -> str:
    """A space of no width stops the markup, and shows in no tool, as an escape would."""
    return _CHAT_MARKUP.sub("\\g<0>\u200b", text)


def _post(url: str, body: bytes, headers: Mapping[str, str], allowed: Sequence[str]) -> int:
    """The status of the answer, whose body is never read. No proxy is used."""
    parts = urlsplit(url)
    host, is_secure = parts.hostname or "", parts.scheme == "https"
    port = parts.port or (443 if is_secure else 80)
    target = parts._replace(scheme="", netloc="", fragment="", path=parts.path or "/").geturl()
    usual = {"Host": parts.netloc, "Content-Type": "application/json", "User-Agent": "mirwatch"}
    with _connect(host, port, allowed) as plain, _deadline(plain):
        connection = HTTPConnection(host, port)
        connection.sock = _tls().wrap_socket(plain, server_hostname=host) if is_secure else plain
        with closing(connection):
            connection.request("POST", target, body, {**usual, **headers})
            with connection.getresponse() as response:
                return response.status


def _connect(host: str, port: int, allowed: Sequence[str]) -> socket.socket:
    """The name is looked up once, so the addresses checked are those connected to."""
    found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
    *others, last = addresses = [str(each[4][0]) for each in found]
    for address in addresses:
        webhook_guard.check(host, address, allowed)
    for address in others[:3]:
        with suppress(OSError):
            return socket.create_connection((address, port), TIMEOUT_SECONDS)
    return socket.create_connection((last, port), TIMEOUT_SECONDS)


@contextmanager
def _deadline(connected: socket.socket) -> Iterator[None]:
    """A socket's own timeout starts again with each byte that a receiver drips."""

    def cut() -> None:
        with suppress(OSError):
            twin.shutdown(socket.SHUT_RDWR)

    with connected.dup() as twin:
        end, timer = time.monotonic() + TIMEOUT_SECONDS, threading.Timer(TIMEOUT_SECONDS, cut)
        timer.daemon = True
        timer.start()
        try:
            yield
        finally:
            timer.cancel()
            if time.monotonic() >= end:
                raise TimeoutError
