"""What every template can use: addresses, formats of numbers, and highlighting."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment
from markupsafe import Markup, escape

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def equip(environment: Environment, *, demo: bool) -> None:
    """None of these needs a request, so a worker can render templates too."""
    environment.trim_blocks = environment.lstrip_blocks = True
    environment.globals.update(demo=demo, href=href, mirna_url=mirna_url, disease_url=disease_url)
    for function in (number, counted, rounded, probability, ago, highlighted, with_code):
        environment.filters[function.__name__] = function


def href(path: str, given: Mapping[str, Any] | None = None, /, **more: Any) -> str:
    """An address with parameters. A list is repeated, and None is left out."""
    values = {**(given or {}), **more}
    pairs = {k: str(v).lower() if isinstance(v, bool) else v for k, v in values.items()}
    query = urlencode({k: v for k, v in pairs.items() if v not in (None, "")}, doseq=True)
    return f"{path}?{query}" if query else path


def mirna_url(name: str) -> str:
    return f"/mirna/{quote(name)}"


def disease_url(mesh_id: str) -> str:
    return f"/disease/{quote(mesh_id)}"


def number(value: float) -> str:
    return f"{value:,.0f}"


def counted(value: int, noun: str = "paper") -> str:
    return f"{value:,} {noun}{'' if value == 1 else 's'}"


def rounded(value: float) -> str:
    """Two or three digits: as many as a reader can use."""
    decimals = 0 if abs(value) >= 100 else 1 if abs(value) >= 10 else 2
    return f"{value:,.{decimals}f}".replace("-", "−")


def probability(value: float) -> str:
    """A p-value or a q-value: 0.04, 0.003, 2 × 10⁻⁹."""
    if value < 1e-300:
        return "< 10⁻³⁰⁰"
    if value >= 0.00095:
        return f"{value:.{max(2, 1 - math.floor(math.log10(value)))}f}"
    digit, exponent = f"{value:.0e}".split("e")
    return f"{digit} × 10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def ago(timestamp: str) -> str:
    seconds = (datetime.now(UTC) - datetime.fromisoformat(timestamp)).total_seconds()
    for unit, length in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if seconds >= length:
            return f"{counted(int(seconds // length), unit)} ago"
    return "just now"


def with_code(text: str) -> Markup:
    """Messages put names and commands between backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))


def highlighted(text: str, marks: Iterable[Mapping[str, Any]]) -> Markup:
    """Escaped text with a <mark> for each `start`, `end` and `kind`, and a link for an `href`."""
    return Markup().join(_pieces(text, marks))


def _pieces(text: str, marks: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    """Marks that overlap, as two diseases in one span do, merge into the first and longest."""
    done = 0
    for mark in sorted(marks, key=lambda mark: (mark["start"], -mark["end"])):
        start, end = max(mark["start"], done), mark["end"]
        if start < end:
            yield text[done:start]
            piece = Markup('<mark class="{}">{}</mark>').format(mark["kind"], text[start:end])
            link = mark.get("href")
            yield Markup('<a href="{}">{}</a>').format(link, piece) if link else piece
            done = end
    yield text[done:]
