"""Answering queries: in process beside gensim, and over HTTP beside an empty route."""

import random
import signal
import statistics
import subprocess
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TypeAlias, TypeVar
from urllib.parse import urlencode

import msgspec
import numpy as np
from gensim.models import LsiModel
from gensim.similarities import MatrixSimilarity

from benchmarks.bench import Bench
from benchmarks.building import upload
from benchmarks.measuring import RUNS, Figure, agree, duration, median, slowdown, speedup
from benchmarks.processes import program
from mirwatch.api.queries.search import Search
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.model import Model
from mirwatch.text import terms
from mirwatch_query import semantic
from mirwatch_query.answering import answer
from mirwatch_query.context import Context, best_first

T = TypeVar("T")
Searcher: TypeAlias = Callable[[str], list[float]]

CLIENTS = 16
QUERIES = 1000
ROWS = 20
COMMON, LESS_COMMON = slice(5000), slice(5000, 10_000)


class Load(msgspec.Struct):
    """What load.lua prints."""

    per_second: float
    p95_seconds: float
    failures: int


def lsi_search(bench: Bench) -> Iterator[Figure]:
    """gensim is handed mirwatch's factors, so both search the same space."""
    model = bench.model
    lsi = model.lsi
    rival = LsiModel(num_topics=lsi.k, id2word=dict(enumerate(lsi.terms.all)), dtype=np.float32)
    rival.projection.u = semantic.weighted(model) @ (lsi.factors / lsi.scales)
    rival.projection.s = lsi.scales
    index = MatrixSimilarity(
        lsi.factors * lsi.scales, num_features=lsi.k, corpus_len=len(lsi.mirnas)
    )
    index.index = semantic.unit(index.index)

    def by_gensim(text: str) -> list[float]:
        cosines = index[rival[[(lsi.terms.codes[word], 1) for word in text.split()]]]
        best: list[float] = cosines[np.argsort(-cosines)[:ROWS]].tolist()
        return best

    def by_mirwatch(text: str) -> list[float]:
        found = answer(bench.runtime, Search(text, method="lsi", limit=ROWS))
        return [row["score"] for row in found["rows"]]

    def ranking_alone(text: str) -> list[float]:
        cosines = semantic.cosines_to_text(Context(bench.runtime, model), text)
        assert cosines is not None
        best: list[float] = cosines[best_first(cosines, ROWS)].tolist()
        return best

    def compare(work: str, ours: Searcher, band: slice, note: str) -> Figure:
        texts = _phrases(model, band)[: bench.scaled(300) + 10]
        (seconds, scores), (their_seconds, their_scores) = (
            median(partial(_each, search, texts), 2 * RUNS + 1) for search in (ours, by_gensim)
        )
        agree(np.allclose(scores, their_scores, atol=1e-4), "the best cosines")
        return speedup(work, seconds / len(texts), their_seconds / len(texts), 3, note)

    note = "One to three of the 5,000 commonest words. gensim counts no papers."
    yield compare("LSI `search`, in process", by_mirwatch, COMMON, note)
    yield compare("Its ranking alone", ranking_alone, COMMON, "What gensim does.")
    if len(lsi.terms) > COMMON.stop * 2:
        note = "The slowest kind: their rows are long, and not stored."
        yield compare("The same for the next 5,000 words", ranking_alone, LESS_COMMON, note)


def _each(search: Searcher, texts: Sequence[str]) -> list[list[float]]:
    return list(map(search, texts))


def _phrases(model: Model, band: slice = COMMON) -> list[str]:
    """Of one to three words, from some of the terms in order of how many miRNAs share them."""
    lsi, draw = model.lsi, random.Random(0)
    common = (lsi.terms[code] for code in np.argsort(-np.diff(lsi.tally.starts))[band])
    words = [w for w in common if w.isalpha() and len(w) > 3 and terms(w) == [w]]
    return [" ".join(draw.sample(words, draw.randint(1, 3))) for _ in range(QUERIES)]


def addresses(model: Model) -> dict[str, dict[str, list[str]]]:
    """Varied requests by query and kind. Names are drawn as often as papers link them."""
    draw, labels = random.Random(0), DiseaseVocabulary.bundled().names
    mirnas, diseases = (
        [column.names[code] for code in draw.choices(range(len(column.names)), weights, k=QUERIES)]
        for column in (model.corpus.mirnas.mirna, model.corpus.diseases.mesh_id)
        for weights in [np.bincount(column.codes).tolist()]
    )
    diseases = [labels[mesh_id] for mesh_id in diseases]
    half = QUERIES // 2
    asked = {
        "search": {"diseases": ("q", diseases[:half]), "words": ("q", _phrases(model)[:half])},
        "similar": {"miRNAs": ("mirna", mirnas)},
        "associations": {
            "diseases": ("disease", diseases[:half]),
            "miRNAs": ("mirna", mirnas[:half]),
        },
    }
    return {
        query: {
            kind: [f"/api/v1/{query}?{urlencode({name: value})}" for value in values]
            for kind, (name, values) in kinds.items()
        }
        for query, kinds in asked.items()
    }


def load(bench: Bench, paths: Sequence[str], seconds: int) -> Load:
    return load_during(bench, paths, partial(time.sleep, bench.scaled(seconds)))[0]


def load_during(bench: Bench, paths: Sequence[str], work: Callable[[], T]) -> tuple[Load, T]:
    listing = bench.scratch() / "paths"
    listing.write_text("\n".join(paths))
    options = ["-t1", f"-c{CLIENTS}", "-d1h", "--timeout", "30s"]
    script = ["-s", str(Path(__file__).with_name("load.lua"))]
    command = [program("wrk"), *options, *script, bench.stack.client.url, "--", str(listing)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as wrk:
        try:
            result = work()
        finally:
            wrk.send_signal(signal.SIGINT)
        return msgspec.json.decode(wrk.communicate()[0].splitlines()[-1], type=Load), result


def mixed_addresses(model: Model) -> list[str]:
    return _interleaved(_interleaved(kinds.values()) for kinds in addresses(model).values())


def _interleaved(lists: Iterable[list[str]]) -> list[str]:
    return [path for paths in zip(*lists, strict=True) for path in paths]


def http(bench: Bench) -> Iterator[Figure]:
    def throughput(paths: Sequence[str]) -> float:
        loads = [load(bench, paths, 2) for _ in range(RUNS)]
        agree(not any(each.failures for each in loads), "status: some requests failed")
        return statistics.median(each.per_second for each in loads)

    bench.stack.rest()
    empty = throughput(["/healthz"])
    for query, kinds in addresses(bench.model).items():
        rate = throughput(_interleaved(kinds.values()))
        work, share = f"`{query}` over HTTP, {CLIENTS} clients", rate / empty
        alone = (f"{kind} {throughput(paths) / empty:.2f}" for kind, paths in kinds.items())
        note = f"Alone: {', '.join(alone)}." if len(kinds) > 1 else ""
        rates = f"{rate:,.0f}/s", f"{empty:,.0f}/s"
        yield Figure(work, *rates, f"{share:.2f} of it", "0.33", share >= 1 / 3, note)


def http_during_refreshes(bench: Bench) -> Iterator[Figure]:
    paths, stack = mixed_addresses(bench.model), bench.stack
    stack.rest()
    load(bench, paths, 2)
    idle, files = load(bench, paths, 5), [bench.new_papers() for _ in range(RUNS)]

    def refreshes() -> float:
        return median(lambda: upload(stack, files.pop()))[0]

    busy, seconds = load_during(bench, paths, refreshes)
    note = (
        f"{busy.failures} failures through {RUNS} refreshes in a row, of {duration(seconds)} each."
    )
    figure = slowdown("p95 of those during refreshes", busy.p95_seconds, idle.p95_seconds, 5, note)
    yield figure._replace(met=figure.met and not busy.failures)
