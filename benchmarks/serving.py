"""Answering queries: in process beside gensim, and over HTTP beside an empty route."""

import random
import statistics
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlencode

import msgspec
import numpy as np
from gensim.models import LsiModel
from gensim.similarities import MatrixSimilarity

from benchmarks.bench import Bench
from benchmarks.building import upload
from benchmarks.measuring import RUNS, Figure, agree, median, slowdown, speedup
from benchmarks.processes import program
from mirwatch.api.queries.search import Search
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.model import Model
from mirwatch.text import terms
from mirwatch_query import semantic
from mirwatch_query.answering import answer

CLIENTS = 16
QUERIES = 1000
ROWS = 20


class Load(msgspec.Struct):
    """What load.lua prints."""

    per_second: float
    p95_seconds: float
    failures: int


def lsi_search(bench: Bench) -> Iterator[Figure]:
    """gensim is handed mirwatch's factors, so both search the same space."""
    lsi, texts = bench.model.lsi, _phrases(bench.model)[: bench.scaled(300) + 10]
    rival = LsiModel(num_topics=lsi.k, id2word=dict(enumerate(lsi.terms.all)), dtype=np.float32)
    rival.projection.u = semantic.weighted(bench.model) @ (lsi.factors / lsi.scales)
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

    ours, our_scores = median(lambda: list(map(by_mirwatch, texts)))
    theirs, their_scores = median(lambda: list(map(by_gensim, texts)))
    agree(np.allclose(our_scores, their_scores, atol=1e-4), "the best cosines")
    note = f"The mean of {len(texts)} queries of one to three words."
    yield speedup("LSI `search`, in process", ours / len(texts), theirs / len(texts), 3, note)


def _phrases(model: Model) -> list[str]:
    """Of one to three words, from among the 5,000 that the most miRNAs share."""
    lsi, draw = model.lsi, random.Random(0)
    common = (lsi.terms[code] for code in np.argsort(-np.diff(lsi.tally.starts))[:5000])
    words = [w for w in common if w.isalpha() and len(w) > 3 and terms(w) == [w]]
    return [" ".join(draw.sample(words, draw.randint(1, 3))) for _ in range(QUERIES)]


def addresses(model: Model) -> dict[str, list[str]]:
    """Varied requests by query. Names are drawn as often as papers link them."""
    draw, labels = random.Random(0), DiseaseVocabulary.bundled().names
    mirnas, diseases = (
        [column.names[code] for code in draw.choices(range(len(column.names)), weights, k=QUERIES)]
        for column in (model.corpus.mirnas.mirna, model.corpus.diseases.mesh_id)
        for weights in [np.bincount(column.codes).tolist()]
    )
    diseases = [labels[mesh_id] for mesh_id in diseases]
    half = QUERIES // 2
    asked = {
        "search": [{"q": text} for text in diseases[:half] + _phrases(model)[:half]],
        "similar": [{"mirna": name} for name in mirnas],
        "associations": [{"disease": name} for name in diseases[:half]]
        + [{"mirna": name} for name in mirnas[:half]],
    }
    return {
        query: [f"/api/v1/{query}?{urlencode(each)}" for each in draw.sample(some, len(some))]
        for query, some in asked.items()
    }


def load(bench: Bench, paths: Sequence[str], seconds: int) -> Load:
    listing = bench.scratch() / "paths"
    listing.write_text("\n".join(paths))
    options = ["-t1", f"-c{CLIENTS}", f"-d{bench.scaled(seconds)}s", "--timeout", "30s"]
    script = ["-s", str(Path(__file__).with_name("load.lua"))]
    command = [program("wrk"), *options, *script, bench.stack.client.url, "--", str(listing)]
    return msgspec.json.decode(subprocess.check_output(command).splitlines()[-1], type=Load)


def mixed_addresses(model: Model) -> list[str]:
    return [path for paths in zip(*addresses(model).values(), strict=True) for path in paths]


def http(bench: Bench) -> Iterator[Figure]:
    def throughput(paths: Sequence[str]) -> float:
        loads = [load(bench, paths, 2) for _ in range(RUNS)]
        agree(not any(each.failures for each in loads), "status: some requests failed")
        return statistics.median(each.per_second for each in loads)

    bench.stack.rest()
    empty = throughput(["/healthz"])
    for query, paths in addresses(bench.model).items():
        rate = throughput(paths)
        work, share = f"`{query}` over HTTP, {CLIENTS} clients", rate / empty
        rates = f"{rate:,.0f}/s", f"{empty:,.0f}/s"
        yield Figure(work, *rates, f"{share:.2f} of it", "0.33", share >= 1 / 3)


def http_during_refreshes(bench: Bench) -> Iterator[Figure]:
    paths, stack = mixed_addresses(bench.model), bench.stack
    stack.rest()
    load(bench, paths, 2)
    idle, refreshes = load(bench, paths, 5), 0
    with ThreadPoolExecutor(1) as thread:
        loading = thread.submit(load, bench, paths, 20)
        while not loading.done():
            upload(stack, bench.new_papers())
            refreshes += 1
    busy = loading.result()
    note = f"{busy.failures} failures through {refreshes} refreshes, back to back."
    figure = slowdown("p95 of those during refreshes", busy.p95_seconds, idle.p95_seconds, 5, note)
    yield figure._replace(met=figure.met and not busy.failures)
