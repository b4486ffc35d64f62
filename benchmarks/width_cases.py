"""What the row `width` asks: seeded inputs, and the heavy ends."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Self, TypeAlias
from urllib.parse import urlencode

import numpy as np

from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.snapshot.columns import Coded
from mirwatch.snapshot.model import Model
from mirwatch_query import words

Question: TypeAlias = tuple[str, dict[str, Any]]

LONG_LIST = 2000
SHORT_LIST = 40


@dataclass(frozen=True)
class Inputs:
    mirnas: list[str]
    diseases: list[str]
    texts: list[str]
    lists: list[list[str]]  # a short one, and a long one
    pmid: int
    year: int

    @classmethod
    def drawn(cls, model: Model, seed: int) -> Self:
        """Names come as often as papers use them. The last of each kind is the heavy end."""
        draw, corpus, lsi = random.Random(seed), model.corpus, model.lsi

        def linked(column: Coded, heavy: str) -> str:
            return column.names[
                int(draw.choice(column.codes[column.codes != column.names.find(heavy)]))
            ]

        readable = words.readable(model)
        common = readable[np.argsort(-np.diff(lsi.tally.starts)[readable])[:3000]].tolist()
        disease = DiseaseVocabulary.bundled().names[linked(corpus.diseases.mesh_id, "D009369")]
        phrase = " ".join(lsi.terms[code] for code in draw.sample(common, 2))
        names = draw.sample(lsi.mirnas.all, len(lsi.mirnas))
        return cls(
            mirnas=[linked(corpus.mirnas.mirna, "miR-21"), "miR-21"],
            diseases=[disease, "Neoplasms"],
            texts=[phrase, f"apoptosis in {disease}", "cancer cells expression"],
            lists=[names[:SHORT_LIST], (names * LONG_LIST)[:LONG_LIST]],
            pmid=int(draw.choice(corpus.papers.pmid)),
            year=int(np.median(corpus.papers.year)),
        )


def questions(inputs: Inputs) -> Iterator[Question]:
    """Every query that is not heavy, with each option that changes its work."""
    for mirna in inputs.mirnas:
        for query in ("arms", "associations", "evidence", "similar", "terms", "trends"):
            yield query, {"mirna": mirna}
        yield "terms", {"mirna": mirna, "method": "lsi"}
        yield "evidence", {"mirna": mirna, "disease": inputs.diseases[-1], "per": "paper"}
        yield "associations", {"mirna": mirna, "strength": "title"}
    for disease in inputs.diseases:
        yield from _on_disease(disease)
    for text in inputs.texts + inputs.diseases:
        yield from ((query, {"q": text}) for query in ("search", "terms"))
        yield "search", {"q": text, "method": "lsi"}
        yield "evidence", {"term": text}
        yield "complete", {"q": text[:3]}
    for names in inputs.lists:
        for query in ("clusters", "enrich", "evidence", "network", "resolve", "similar", "space"):
            yield query, {"mirna": names}
        yield from ((query, {"mirna": names}) for query in ("terms", "trends"))
    yield from ((x, {}) for x in ("associations", "bipartite", "cancers", "clusters", "trends"))
    yield from ((x, {"source": "mesh"}) for x in ("bipartite", "cancers"))
    yield from (("space", {"kind": kind}) for kind in ("mirna", "term"))
    yield from (("rising", {"of": of}) for of in ("mirna", "disease", "pair"))
    yield from (("news", {"kind": kind}) for kind in ("paper", "first_link", "retraction"))
    yield "news", {"kind": "first_link", "days": 1826}
    yield "network", {"mirna": inputs.mirnas, "term": inputs.texts}
    yield "paper", {"pmid": [inputs.pmid], "term": inputs.texts[0]}
    yield "tag", {"texts": [f"{inputs.mirnas[0]} is raised in {inputs.diseases[0]}."]}


def _on_disease(disease: str) -> Iterator[Question]:
    for query in ("associations", "bipartite", "candidates", "evidence", "hierarchy", "trends"):
        yield query, {"disease": disease}
    yield "associations", {"disease": disease, "strength": "sentence"}
    yield "associations", {"disease": disease, "source": "mesh", "level": "arm"}
    yield "candidates", {"disease": disease, "method": "walk"}
    yield "evidence", {"disease": disease, "per": "paper", "offset": 1000}


def pages(inputs: Inputs) -> Iterator[str]:
    yield from ("/", "/status", "/reference", "/signin", "/report?example", "/new", "/explorer")
    yield from ("/maps", "/maps/clusters", "/maps/clusters/1", "/maps/space", "/new?days=1826")
    yield from ("/maps/space?kind=term", "/watches", "/watches/new", "/inbox", "/metrics")
    yield from ("/api/v1/status", "/api/v1/openapi.json", f"/paper/{inputs.pmid}")
    for kind, names in (("mirna", inputs.mirnas), ("disease", inputs.diseases)):
        for name in names:
            yield from (f"/{kind}/{name}", f"/{kind}/{name}?strength=sentence")
            yield from (
                f"/{page}?{urlencode({kind: name})}" for page in ("evidence", "watches/new")
            )
    yield from (f"/search?{urlencode({'q': text})}" for text in inputs.texts + inputs.diseases)
    yield f"/maps?{urlencode({'disease': inputs.diseases}, True)}"
    ticked = {"mirna": inputs.lists[0] + inputs.mirnas, "term": inputs.texts, "select": "miR-21"}
    yield f"/explorer?{urlencode(ticked, True)}"


def exports(inputs: Inputs) -> Iterator[Question]:
    """Each is saved, with all its rows, in every format that its query has."""
    yield "associations", {"disease": inputs.diseases[-1]}
    yield "evidence", {"mirna": inputs.mirnas[-1], "disease": inputs.diseases[0]}
    yield "bipartite", {}
    yield "network", {"mirna": inputs.lists[0]}
    yield "report", {"mirna": inputs.lists[0], "disease": inputs.diseases[0]}


def jobs(inputs: Inputs) -> Iterator[Question]:
    yield from (("report", {"mirna": x, "disease": inputs.diseases[-1]}) for x in inputs.lists)
    yield "validation", {}
    yield "evidence", {"mirna": inputs.mirnas[-1], "limit": 0}
    yield "search", {"q": inputs.diseases[0], "as_of": inputs.year}


def worded(query: str, params: dict[str, Any]) -> str:
    def short(value: Any) -> Any:
        return f"[{len(value):,}]" if isinstance(value, list) else value

    return " ".join([query, *(f"{name}={short(value)}" for name, value in params.items())])
