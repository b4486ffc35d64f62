"""A literature of any size, made by resampling real abstracts with redrawn names and new words."""

import gzip
import random
import re
import string
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import accumulate, count, cycle, islice
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import escape

from isal import igzip

from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.records import Paper
from mirwatch_ingest.files import read_papers
from mirwatch_ingest.relevance import is_about_mirnas

FULL_SIZE = 200_000
FILE_RECORDS = 30_000  # as in PubMed's baseline
GENERAL_FILES = 12
MIRNAS = 2000
FIRST_PMID = 50_000_000  # past every real one
FIRST_DAY, LAST_DAY = date(2002, 1, 1).toordinal(), date(2026, 12, 31).toordinal()
RETRACTED_SHARE = 0.02
RARE_WORDS = 400_000  # drawn twice for each paper

_PMID = re.compile(r"<PMID[^>]*>\d+")
_BULK = [
    re.compile(r"<Title>[^<]*</Title>"),
    *(
        re.compile(rf"<{tag}[ >].*</{tag}>", re.DOTALL)
        for tag in ("AuthorList", "MeshHeadingList", "ReferenceList")
    ),
]
_RECORD = """<PubmedArticle><MedlineCitation Status="MEDLINE" Owner="NLM">
<PMID Version="1">{pmid}</PMID><DateRevised>{day}</DateRevised>
<Article PubModel="Print"><Journal><JournalIssue CitedMedium="Internet">
<Volume>{volume}</Volume><PubDate>{day}</PubDate></JournalIssue>{bulk.journal}</Journal>
<ArticleTitle>{title}</ArticleTitle><Abstract><AbstractText>{abstract}</AbstractText></Abstract>
{bulk.authors}<PublicationTypeList>{types}</PublicationTypeList></Article>
<MedlineJournalInfo><MedlineTA>Example</MedlineTA></MedlineJournalInfo>
{bulk.headings}</MedlineCitation>
<PubmedData><History><PubMedPubDate PubStatus="entrez">{day}</PubMedPubDate></History>
<ArticleIdList><ArticleId IdType="doi">10.5555/{pmid}</ArticleId></ArticleIdList>
{bulk.references}</PubmedData></PubmedArticle>
"""
_ARTICLE = '<PublicationType UI="D016428">Journal Article</PublicationType>'
_RETRACTED = '<PublicationType UI="D016441">Retracted Publication</PublicationType>'


class Bulk(NamedTuple):
    """The XML that a real record on another topic lends to an invented one."""

    journal: str = "<Title>Example Journal</Title>"
    authors: str = ""
    headings: str = ""
    references: str = ""


class Literature:
    """Short records have a title and one sentence, and no authors, MeSH or references."""

    def __init__(self, data: Path, *, short: bool = False, seed: int = 0) -> None:
        files = sorted((data / "corpus").glob("mirna-*.xml.gz"))
        real = (_bare(paper, short) for file in files for paper in read_papers(file))
        self._texts = [_template(paper.text) for paper in real if is_about_mirnas(paper)]
        self._bulk = [Bulk()] if short else list(_bulk(data / "corpus" / "general.xml.gz"))
        self._names = _by_fame(name for parts in self._texts for name in parts[1::2])
        self._weights = list(accumulate(1 / (rank + 5) for rank in range(len(self._names))))
        self._random = random.Random(seed)

    def records(self, numbers: range, size: int) -> Iterator[str]:
        """Some papers of a literature of `size`. Those past its end enter on its last day."""
        for number in numbers:
            title, _, abstract = self._text().partition("\n")
            day = _day(min(number / size, 1))
            yield _RECORD.format(
                pmid=FIRST_PMID + number,
                day=f"<Year>{day:%Y}</Year><Month>{day:%m}</Month><Day>{day:%d}</Day>",
                volume=day.year - 2000,
                title=title,
                abstract=f"{abstract} {self._rare_word().title()} and {self._rare_word()}.",
                types=_ARTICLE + _RETRACTED * (self._random.random() < RETRACTED_SHARE),
                bulk=self._random.choice(self._bulk),
            )

    def write(self, folder: Path, size: int) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for index, start in enumerate(range(0, size, FILE_RECORDS), 1):
            numbers = range(start, min(start + FILE_RECORDS, size))
            write_records(folder / f"papers{index:04}.xml.gz", self.records(numbers, size))

    def _text(self) -> str:
        """Each miRNA of a real paper becomes another, wherever the paper names it."""
        parts = self._random.choice(self._texts).copy()
        written = parts[1::2]
        drawn = self._random.choices(self._names, cum_weights=self._weights, k=len(written))
        parts[1::2] = map(dict(zip(written, drawn, strict=True)).__getitem__, written)
        return "".join(parts)

    def _rare_word(self) -> str:
        number = self._random.randrange(RARE_WORDS)
        return "zy" + "".join(string.ascii_lowercase[number // 26**n % 26] for n in range(4)) + "in"


def write_records(path: Path, records: Iterable[str]) -> None:
    with igzip.open(path, "wt", encoding="utf-8") as file:  # type: ignore[no-untyped-call]
        file.write('<?xml version="1.0" encoding="utf-8"?>\n<PubmedArticleSet>\n')
        file.writelines(records)
        file.write("</PubmedArticleSet>\n")


def write_general(data: Path, folder: Path, records: int) -> None:
    """Files of real records on other topics, repeated under new PMIDs."""
    real, pmids = _articles(data / "corpus" / "general.xml.gz"), count(FIRST_PMID)
    for index in range(1, GENERAL_FILES + 1):
        renumbered = (
            _PMID.sub(f'<PMID Version="1">{next(pmids)}', record, 1)
            for record in islice(cycle(real), records)
        )
        write_records(folder / f"general{index:04}.xml.gz", renumbered)


def _articles(path: Path) -> list[str]:
    pieces = gzip.decompress(path.read_bytes()).decode().split("<PubmedArticle>")[1:]
    return [
        f"<PubmedArticle>{p.partition('</PubmedArticle>')[0]}</PubmedArticle>\n" for p in pieces
    ]


def _bulk(path: Path) -> Iterator[Bulk]:
    for record in _articles(path):
        yield Bulk(*(found[0] if (found := part.search(record)) else "" for part in _BULK))


def _bare(paper: Paper, short: bool) -> Paper:
    abstract = paper.abstract.rpartition(". ")[2] if short else paper.abstract
    return Paper(pmid=paper.pmid, title=paper.title, abstract=abstract)


def _template(text: str) -> list[str]:
    """The stretches of XML between a text's miRNAs, and at the odd places their names."""
    vocabulary = MirnaVocabulary.bundled()
    parts, arm, end = [], "", 0
    for mention in find_mirnas(text, vocabulary):
        levels = vocabulary.levels(mention.name)
        parts += [arm + escape(text[end : mention.start]), levels.mirna]
        arm, end = levels.arm[-3:] if levels.arm.endswith(("-3p", "-5p")) else "", mention.end
    return [*parts, arm + escape(text[end:])]


def _by_fame(mentions: Iterable[str]) -> list[str]:
    """Listed names, those that the real papers mention most coming first."""
    fame = Counter(mentions)
    vocabulary = MirnaVocabulary.bundled()
    of_other_mammals = sorted(
        name
        for name in vocabulary.mammalian
        if not (vocabulary.is_human(name) or vocabulary.lettered(name))
    )
    listed = [*vocabulary.names, *of_other_mammals][:MIRNAS]
    return sorted(listed, key=lambda name: -fame[name])


def _day(share: float) -> date:
    """When that share of the literature had appeared: the yearly number grows steadily."""
    return date.fromordinal(FIRST_DAY + int((LAST_DAY - FIRST_DAY) * share**0.4))
