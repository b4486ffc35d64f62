"""Checking the addresses that a watch delivers to."""

import re
from collections.abc import Iterable
from contextlib import suppress
from ipaddress import ip_address

import httpx

from mirwatch import webhook_guard
from mirwatch.errors import BadInputError

_EMAIL = re.compile(r"[\w.+'%-]+@[\w.-]+", re.ASCII)


def email(text: str | None) -> str:
    address = (text or "").strip()
    if address and not _EMAIL.fullmatch(address):
        raise BadInputError("Give one e-mail address, such as name@example.org.")
    return address


def webhook(text: str | None, allowed: Iterable[str]) -> str:
    """A host name is judged later, by the addresses that it has at each delivery."""
    if not (text := (text or "").strip()):
        return ""
    url = _url(text)
    if url.userinfo:
        raise BadInputError("A webhook takes no user or password. Check its signature instead.")
    with suppress(ValueError):
        webhook_guard.check(url.host, str(ip_address(url.host)), allowed)
    return str(url)


def _url(text: str) -> httpx.URL:
    with suppress(httpx.InvalidURL, ValueError):
        url = httpx.URL(text)
        if url.scheme in {"http", "https"} and url.host and 0 <= (url.port or 0) < 1 << 16:
            return url
    raise BadInputError("A webhook is a web address that starts with https:// or http://.")
