"""The records that the stand-in holds, and all that can happen to one."""

import gzip
import hashlib
import threading
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from typing import Literal

from lxml import etree

from infra.pubmed_standin import articles
from infra.pubmed_standin.articles import Element
from infra.pubmed_standin.query import Record, Search, words

_TEXT = etree.XPath("(.//ArticleTitle | .//BookTitle | .//AbstractText | .//Keyword)//text()")
_HEADINGS = etree.XPath("*/MeshHeadingList/*/DescriptorName/text()")
_LINKS = etree.XPath("*/CommentsCorrectionsList/*/@RefType", smart_strings=False)

FIRST_NOTICE = 99_000_001


class Library:
    def __init__(self) -> None:
        self.days_ahead = 0  # add to it to let time pass
        self.unknown_terms: set[str] = set()  # in lower case; searches drop these
        self._records: dict[int, Record] = {}
        self._deleted: set[int] = set()
        self._hits: dict[str, set[int]] = {}
        self._notices = 0
        self._lock = threading.RLock()

    @property
    def today(self) -> date:
        return datetime.now(UTC).date() + timedelta(self.days_ahead)

    @property
    def pmids(self) -> list[int]:
        with self._lock:
            return sorted(self._records)

    def publish(
        self,
        pmid: int,
        title: str = "",
        abstract: str = "",
        *,
        year: int | None = None,
        created: date | None = None,
        entered: date | None = None,
        journal: str = articles.JOURNAL,
        group: str = articles.GROUP,
        kind: tuple[str, str] = articles.JOURNAL_ARTICLE,
    ) -> None:
        """Add a record, created today. A late arrival has `entered` (its `edat`) set back."""
        created = created or self.today
        record = articles.build(pmid, year or created.year, journal, group)
        articles.set_title(record, title or "An invented paper.")
        articles.set_abstract(record, abstract)
        articles.add_type(record, kind)
        self._add(record, created, entered or created)

    def release(
        self,
        file: Path,
        *,
        created: date | Callable[[int], date] | Literal["today"] | None = "today",
        only: Collection[int] | None = None,
    ) -> list[int]:
        """Add the records of an XML file, or `only` some, and give their PMIDs.

        `created` is a day, a function from PMID to day, or None for each record's own date.
        """
        released = []
        for record in _read(file):
            pmid = _pmid_of(record)
            if only is None or pmid in only:
                day = created(pmid) if callable(created) else created or articles.created_on(record)
                day = day if isinstance(day, date) else self.today
                self._add(record, day, day)
                released.append(pmid)
        return released

    def revise(self, pmid: int, title: str | None = None, abstract: str | None = None) -> None:
        with self._editing(pmid, "lr") as record:
            if title is not None:
                articles.set_title(record, title)
            if abstract is not None:
                articles.set_abstract(record, abstract)

    def index(self, pmid: int, headings: Mapping[str, str], major: Collection[str] = ()) -> None:
        """Add MeSH headings, given as names by id. Only `mhda` moves."""
        with self._editing(pmid, "mhda") as record:
            for mesh_id, name in headings.items():
                articles.add_heading(record, mesh_id, name, mesh_id in major)

    def retract(self, pmid: int) -> int:
        """Retract a paper, moving none of its dates. Returns the PMID of the notice."""
        with self._editing(pmid) as record:
            articles.add_type(record, articles.RETRACTED)
            return self._notify(record, articles.RETRACTION_NOTICE, "RetractionIn", "RetractionOf")

    def raise_concern(self, pmid: int) -> int:
        """Put a paper under an expression of concern. Returns the PMID of the notice."""
        with self._editing(pmid) as record:
            links = ("ExpressionOfConcernIn", "ExpressionOfConcernFor")
            return self._notify(record, articles.CONCERN_NOTICE, *links)

    def delete(self, *pmids: int) -> None:
        """Drop records silently: only an update file tells of it."""
        with self._lock:
            for pmid in pmids:
                del self._records[pmid]
            self._deleted.update(pmids)
            self._hits.clear()

    def write_records(self, path: Path) -> Path:
        """Write every current record, as a baseline file would hold them."""
        return _write(path, articles.article_set(self.fetch(self.pmids)))

    def write_update_file(self, path: Path, pmids: Iterable[int] = ()) -> Path:
        """Write these records, then every deletion so far, with a `.md5` beside the file."""
        _write(path, articles.article_set(self.fetch(pmids), sorted(self._deleted)))
        digest = hashlib.md5(path.read_bytes(), usedforsecurity=False).hexdigest()
        path.with_name(f"{path.name}.md5").write_text(f"MD5({path.name})= {digest}\n")
        return path

    def search(self, term: str) -> tuple[list[int], list[str]]:
        """All hits, highest PMID first, and the terms that were dropped."""
        with self._lock:
            search = Search(self._records, self.unknown_terms, self._hits)
            return search.run(term), search.dropped

    def fetch(self, pmids: Iterable[int]) -> list[bytes]:
        with self._lock:
            return [self._records[pmid].xml for pmid in pmids if pmid in self._records]

    def _notify(self, paper: Element, kind: tuple[str, str], forward: str, back: str) -> int:
        notice = FIRST_NOTICE + self._notices
        self._notices += 1
        articles.add_link(paper, forward, notice)
        self.publish(notice, f"{kind[1]}: {articles.title_of(paper)}", kind=kind)
        with self._editing(notice) as record:
            articles.add_link(record, back, _pmid_of(paper))
        return notice

    def _add(self, record: Element, created: date, entered: date) -> None:
        revised = max(created, articles.revised_on(record) or created)
        self._put(record, {"crdt": created, "edat": entered, "mhda": entered, "lr": revised})

    @contextmanager
    def _editing(self, pmid: int, *moved: str) -> Iterator[Element]:
        with self._lock:
            old = self._records[pmid]
            record = etree.fromstring(old.xml)
            yield record
            self._put(record, {**old.days, **dict.fromkeys(moved, self.today)})

    def _put(self, record: Element, days: Mapping[str, date]) -> None:
        articles.set_revised(record, days["lr"])
        articles.set_history(record, pubmed=days["edat"], medline=days["mhda"], entrez=days["crdt"])
        searchable = {
            "tiab": words(" ".join(_TEXT(record))),
            "mh": words(" ".join(_HEADINGS(record))),
        }
        xml = etree.tostring(record, encoding="utf-8", with_tail=False)
        with self._lock:
            pmid = _pmid_of(record)
            self._records[pmid] = Record(xml, searchable, days, frozenset(_LINKS(record)))
            self._deleted.discard(pmid)
            self._hits.clear()


def _pmid_of(record: Element) -> int:
    return int(record[0].findtext("PMID", ""))


def _read(file: Path) -> Iterator[Element]:
    with gzip.open(file) if file.suffix == ".gz" else file.open("rb") as stream:
        for _, record in etree.iterparse(stream, tag=("PubmedArticle", "PubmedBookArticle")):
            yield record
            record.clear()


def _write(path: Path, content: bytes) -> Path:
    path.write_bytes(gzip.compress(content, 1) if path.suffix == ".gz" else content)
    return path
