"""A watch's events as an Atom feed (RFC 4287)."""

import re
from collections.abc import Sequence
from uuid import NAMESPACE_URL, UUID, uuid5

from lxml import etree
from lxml.builder import ElementMaker

from mirwatch.api.routes import timestamp
from mirwatch.api.watches import Event, label
from mirwatch.links import Links
from mirwatch.store.watches import Watch

ATOM = "http://www.w3.org/2005/Atom"
ENTRIES = 500

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_E = ElementMaker(namespace=ATOM, nsmap={None: ATOM})


def atom(watch: Watch, newest: Sequence[Event], links: Links) -> bytes:
    feed = _E.feed(
        _E.id(uuid5(NAMESPACE_URL, f"mirwatch:{watch.id}").urn),
        _text("title", watch.name),
        _E.updated(newest[0]["created_at"] if newest else timestamp(watch.created_at)),
        _E.author(_E.name("mirwatch")),
        _E.link(rel="self", href=links.feed(watch.feed or "")),
        _E.link(rel="alternate", href=links.watch(watch.id)),
        *(_entry(event, links) for event in newest),
    )
    return etree.tostring(feed, xml_declaration=True, encoding="utf-8")


def _entry(event: Event, links: Links) -> etree._Element:
    lead = "" if event["kind"] == "paper" else f"{label(event)}: "
    direction = f" ({event['mirna']}: {event['direction']})" if event["direction"] else ""
    return _E.entry(
        _E.id(UUID(event["id"]).urn),
        _text("title", lead + event["title"]),
        _E.updated(event["created_at"]),
        _E.link(href=links.paper(event["pmid"])),
        _E.category(term=event["kind"], label=label(event)),
        _text("summary", f"{event['summary']} “{event['sentence']}”{direction}"),
    )


def _text(tag: str, text: str) -> etree._Element:
    return _E(tag, _NOT_XML.sub(" ", text), type="text")
