"""Addresses for mail, feeds and webhooks, which are read away from the server's pages."""

from dataclasses import dataclass
from typing import Self

from mirwatch.settings import Settings


@dataclass(frozen=True)
class Links:
    base: str
    demo: bool

    @classmethod
    def of(cls, settings: Settings, reached_at: str = "") -> Self:
        base = settings.public_url or reached_at or f"http://127.0.0.1:{settings.port}"
        return cls(base.rstrip("/"), settings.demo)

    def paper(self, pmid: int) -> str:
        """At PubMed, an invented paper's number is someone else's."""
        if self.demo:
            return f"{self.base}/paper/{pmid}"
        return f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/"

    def watch(self, watch_id: str) -> str:
        return f"{self.base}/watches/{watch_id}"

    def feed(self, secret: str) -> str:
        return f"{self.base}/feeds/{secret}.atom"
