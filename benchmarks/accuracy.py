"""Measure the tagger against gold standards: `python -m benchmarks.accuracy DATA_FOLDER`.

docs/accuracy.md defines each measure.
"""

import csv
import gzip
import json
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from ahocorasick_rs import AhoCorasick, MatchKind
from rich.console import Console
from rich.table import Table

from mirwatch.names.disease_mentions import find_diseases
from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.records import Paper
from mirwatch.tags import Direction, MirnaLink, Tags
from mirwatch_ingest.files import read_papers
from mirwatch_tagging.tagger import tag_papers

Span = Sequence[int]

_INHIBITOR = re.compile(r"anti|antago|inhibitor", re.IGNORECASE)


class Figure(NamedTuple):
    name: str
    value: float
    target: float | None = None


class Bench:
    """The data folder, with what several measures need."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.vocabularies = Vocabularies.bundled()

    def records(self, name: str) -> list[dict[str, Any]]:
        with (self.folder / name).open(encoding="utf-8") as lines:
            if name.endswith(".jsonl"):
                return list(map(json.loads, lines))
            return list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))

    @cached_property
    def papers(self) -> dict[int, Paper]:
        files = sorted((self.folder / "corpus").glob("mirna-*.xml.gz"))
        return {paper.pmid: paper for file in files for paper in read_papers(file)}

    @cached_property
    def general(self) -> list[Paper]:
        return list(read_papers(self.folder / "corpus" / "general.xml.gz"))

    def tagged_rows(self, name: str) -> list[tuple[dict[str, Any], Tags]]:
        """The rows of a gold table whose paper is in the corpus, each with that paper's tags."""
        rows = [row for row in self.records(name) if int(row["pmid"]) in self.papers]
        papers = [self.papers[pmid] for pmid in {int(row["pmid"]) for row in rows}]
        tags = {each.pmid: each for each in tag_papers(papers, self.vocabularies)}
        return [(row, tags[int(row["pmid"])]) for row in rows]

    def links(self, tags: Tags, name: str) -> list[MirnaLink]:
        """The paper's links to a curator's miRNA, at level `mirna`."""
        mirnas = self.vocabularies.mirnas
        wanted = [mirnas.levels(mention.name)[1] for mention in find_mirnas(name, mirnas)[:1]]
        return [link for link in tags.mirnas if link.mirna in wanted]

    def diseases_in(self, text: str) -> set[str]:
        return {mention.id for mention in find_diseases(text, self.vocabularies.diseases)}

    @cached_property
    def dictionary(self) -> Callable[[str], set[str]]:
        """The baseline: the longest MeSH disease terms that stand as whole words."""
        with gzip.open(self.folder / "vocab" / "mesh-disease-terms.tsv.gz", "rt") as lines:
            rows = [line.rstrip("\n").split("\t") for line in lines][1:]
        ids = {_padded(term): mesh_id for term, _, mesh_id in rows if mesh_id}
        automaton = AhoCorasick(list(ids), MatchKind.LeftmostLongest)
        return lambda text: {ids[term] for term in automaton.find_matches_as_strings(_padded(text))}


def _padded(text: str) -> str:
    return "".join(f"<{word}>" for word in re.findall(r"\w+", text.lower()))


def share(outcomes: Iterable[bool]) -> float:
    listed = list(outcomes)
    return sum(listed) / len(listed)


def scores(name: str, precision: float, recall: float, target: float | None) -> Iterator[Figure]:
    yield Figure(f"{name}: precision", precision)
    yield Figure(f"{name}: recall", recall)
    yield Figure(f"{name}: F", 2 * precision * recall / (precision + recall), target)


def overlaps(span: Span, others: Iterable[Span]) -> bool:
    return any(span[0] < other[1] and other[0] < span[1] for other in others)


def mentions(bench: Bench) -> Iterator[Figure]:
    for name in ("miRTex", "SCAI"):
        right: list[bool] = []
        recalled: list[bool] = []
        for record in bench.records(f"gold/mirna-mentions-{name.lower()}.jsonl"):
            text, marked = record["text"], record["spans"]
            found = [(m.start, m.end) for m in find_mirnas(text, bench.vocabularies.mirnas)]
            recalled += (overlaps(span, found) for span in marked)
            for start, end in found:
                excused = name == "SCAI" and _is_inhibitor(text, start, end)
                if (hit := overlaps((start, end), marked)) or not excused:
                    right.append(hit)
        yield from scores(f"miRNA mentions, {name}", share(right), share(recalled), 0.99)


def _is_inhibitor(text: str, start: int, end: int) -> bool:
    """Whether this is "anti-miR-21" or "miR-21 inhibitor", which SCAI leaves unmarked."""
    return bool(_INHIBITOR.search(text, max(start - len("antisense "), 0), end + len(" inhibitor")))


def spellings(bench: Bench) -> Iterator[Figure]:
    right = share(
        [m.name for m in find_mirnas(case["text"], bench.vocabularies.mirnas)]
        == case["ids"].split()
        for case in bench.records("cases/mirna-names.tsv")
    )
    yield Figure("miRNA spelling cases: share right", right, 1.0)


def off_topic_mentions(bench: Bench) -> Iterator[Figure]:
    """Some general papers are about miRNAs. A mention in any other paper is suspect."""
    on_topic = re.compile(r"micro[\s-]?RNA|miRNA|\bmiRs?\b", re.IGNORECASE)
    counts = [(len(find_mirnas(p.text, bench.vocabularies.mirnas)), p.text) for p in bench.general]
    yield Figure("miRNA mentions in general papers", sum(count for count, _ in counts))
    suspect = sum(count for count, text in counts if count and not on_topic.search(text))
    yield Figure("  of which in papers that never say miRNA or miR", suspect)


def disease_concepts(bench: Bench) -> Iterator[Figure]:
    records = bench.records("gold/disease-concepts-cdr.jsonl")
    for name, find, target in (
        ("Diseases, CDR", bench.diseases_in, 0.80),
        ("Plain dictionary, CDR", bench.dictionary, None),
    ):
        pairs = [(find(record["text"]), set(record["mesh_ids"])) for record in records]
        precision = share(id_ in marked for found, marked in pairs for id_ in found)
        recall = share(id_ in found for found, marked in pairs for id_ in marked)
        yield from scores(name, precision, recall, target)


def against_indexers(bench: Bench) -> Iterator[Figure]:
    """Indexers give only the narrowest heading, so a disease above one of theirs is also right."""
    diseases = bench.vocabularies.diseases
    indexed = []
    for paper in (paper for paper in bench.general if paper.headings):
        exact = {heading.mesh_id for heading in paper.headings}
        above = exact.union(*(diseases.ancestors(id_) for id_ in exact & diseases.names.keys()))
        indexed.append((bench.diseases_in(paper.text), bench.dictionary(paper.text), exact, above))
    for name, headings in (("the same heading", 2), ("or one above it", 3)):
        ours, plain = (
            share(id_ in row[headings] for row in indexed for id_ in row[tagger])
            for tagger in (0, 1)
        )
        yield Figure(f"Precision against indexers, {name}", ours, plain)


def link_recall(bench: Bench) -> Iterator[Figure]:
    ancestors = bench.vocabularies.diseases.ancestors
    outcomes = [
        (
            any(not link.negated for link in bench.links(tags, row["mirna"])),
            any(row["mesh_id"] in ancestors(d.mesh_id) for d in tags.diseases if not d.negated),
        )
        for row, tags in bench.tagged_rows("gold/hmdd.tsv")
    ]
    yield Figure("HMDD: miRNA found", share(mirna for mirna, _ in outcomes))
    yield Figure("HMDD: disease found", share(disease for _, disease in outcomes))
    yield Figure("HMDD: link recall", share(map(all, outcomes)), 0.78)


def direction(bench: Bench) -> Iterator[Figure]:
    """The rules were written from the rows with even PMIDs, so the odd ones are the check."""
    every = bench.tagged_rows("gold/mircancer.tsv")
    odd = [(row, tags) for row, tags in every if tags.pmid % 2]
    for name, rows in (("Direction", every), ("Direction, odd PMIDs", odd)):
        agreed = []
        for row, tags in rows:
            if given := [m.direction for m in bench.links(tags, row["mirna"]) if m.direction]:
                agreed.append(given[0] is Direction[row["direction"].upper()])
        yield Figure(f"{name}: precision", share(agreed), 0.95)
        yield Figure(f"{name}: coverage", len(agreed) / len(rows), 0.75)


def speed(bench: Bench) -> Iterator[Figure]:
    papers = list(bench.papers.values())
    next(tag_papers(papers[:1], bench.vocabularies))  # builds the automata
    start = time.process_time()
    tagged = sum(1 for _ in tag_papers(papers, bench.vocabularies))
    yield Figure("Abstracts per CPU second", round(tagged / (time.process_time() - start)), 4000)


MEASURES = (
    speed,  # first, before other measures have warmed any cache
    mentions,
    spellings,
    off_topic_mentions,
    disease_concepts,
    against_indexers,
    link_recall,
    direction,
)


def _shown(number: float) -> str:
    return f"{number:,}" if isinstance(number, int) else f"{number:.3f}"


def main(folder: Path) -> None:
    bench = Bench(folder)
    table = Table("Measure", "Figure", "Target", "", box=None)
    for name, value, target in (figure for measure in MEASURES for figure in measure(bench)):
        verdict = () if target is None else (_shown(target), "met" if value >= target else "MISSED")
        table.add_row(name, _shown(value), *verdict)
    Console().print(table)


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "gold").is_dir():
        sys.exit("Give the data folder, which holds gold/, cases/, corpus/ and vocab/.")
    main(Path(sys.argv[1]))
