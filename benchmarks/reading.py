"""Reading PubMed's files, beside pubmed_parser."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from pubmed_parser import parse_medline_xml

from benchmarks.bench import Bench
from benchmarks.measuring import Figure, agree, median, speedup
from benchmarks.processes import run_import
from mirwatch_ingest.files import read_papers


def importing(bench: Bench) -> Iterator[Figure]:
    files = bench.general_files
    one_file, records = median(lambda: sum(1 for _ in parse_medline_xml(str(files[0]))))
    note = f"{len(files)} files of {records:,}; pubmed_parser reads one and is scaled."
    for cores, target in ((1, 10), (2, 18)):
        seconds, summary = median(partial(_import_anew, bench, cores))
        agree(summary["read"] == records * len(files), "the number of records")
        work = f"`mirwatch import` of general files, {'two cores' if cores > 1 else 'one core'}"
        yield speedup(work, seconds, one_file * len(files), target, note)


def _import_anew(bench: Bench, cores: int) -> dict[str, Any]:
    return run_import(bench.scratch(), bench.general_files, cores)


def reading(bench: Bench) -> Iterator[Figure]:
    file = bench.new_papers(bench.scaled(5000))
    ours, papers = median(partial(_read, file))
    theirs, records = median(partial(_read_by_pubmed_parser, file))
    agree(list(map(_words, papers)) == list(map(_words, records)), "PMIDs, titles or abstracts")
    yield speedup("Reading records that are all kept", ours, theirs, 3, f"{len(papers):,} records.")


def _read(file: Path) -> list[tuple[object, ...]]:
    return [(paper.pmid, paper.title, paper.abstract) for paper in read_papers(file)]


def _read_by_pubmed_parser(file: Path) -> list[tuple[object, ...]]:
    return [
        (each["pmid"], each["title"], each["abstract"]) for each in parse_medline_xml(str(file))
    ]


def _words(fields: tuple[object, ...]) -> list[list[str]]:
    return [str(field).split() for field in fields]
