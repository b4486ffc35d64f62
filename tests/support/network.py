"""An invented literature with enough miRNAs and nested diseases for the network's tests."""

import random

import networkx as nx

from mirwatch.api import catalog
from mirwatch_modeling.dating import build_next
from mirwatch_query.answering import answer
from mirwatch_query.dated import Waiting
from tests.support.library import paper

MIRNAS = [
    f"miR-{number}"
    for number in (
        *(1, 7, 9, 21, 22, 24, 25, 31, 32, 93, 96, 100, 107, 122, 124, 126, 127, 132, 137, 138),
        *(139, 140, 143, 144, 145, 150, 155, 182, 183, 184, 185, 186, 191, 192, 205, 210, 214, 223),
    )
]
DISEASES = [
    *("glioma", "glioblastoma", "astrocytoma", "breast cancer", "hepatocellular carcinoma"),
    *("melanoma", "chronic lymphocytic leukemia", "acute myeloid leukemia", "asthma"),
]
WORDS = ["apoptosis", "invasion", "serum", "hypoxia", "cisplatin", "exosome"]


def literature(papers=130):
    rng = random.Random(0)
    weights = [1 / (rank + 3) for rank in range(len(MIRNAS))]

    def title():
        mirnas = " and ".join(dict.fromkeys(rng.choices(MIRNAS, weights, k=rng.randint(1, 2))))
        return f"{mirnas} in {rng.choice(DISEASES)}: {rng.choice(WORDS)}"

    return [paper(1000 + n, title(), year=2005 + n * 10 // papers) for n in range(papers)]


def graph_of(library, **params):
    """The network that `associations` lists, with each disease under the key of its table."""
    key = "disease" if params.get("panel") == "nci20" else "mesh_id"
    rows = library.rows("associations", limit=0, **params)
    return nx.Graph((row[key], row["mirna"]) for row in rows)


def pagerank(graph, seeds, restart):
    start = dict.fromkeys(seeds, 1)
    return nx.pagerank(graph, 1 - restart, start, nstart=start, tol=1e-14, max_iter=1000)


def ask_as_of(library, query, **params):
    """Ask as the command line does, building a dated model if one is needed."""
    waiting = Waiting(patient=True, builder=build_next)
    return answer(library.runtime, catalog.find(query).parse(params), waiting=waiting)
