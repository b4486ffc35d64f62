"""The invented papers that the pages are tested on."""

import random

from mirwatch.records import Standing
from tests.support.invented import invent
from tests.support.library import paper
from tests.support.themes import themed_papers

HOSTILE = '<img src=x onerror="alert(1)">'
RETRACTED, CONCERN, MARKUP = 2001, 2002, 2003

PAGES = [
    *("/", "/search", "/search?q=glioma", "/search?q=zyzzyva", "/status", "/reference", "/signin"),
    *("/mirna/miR-21", "/mirna/miR-1246", "/disease/glioma", "/disease/scurvy", f"/paper/{MARKUP}"),
    *("/evidence?mirna=miR-21&disease=glioma", "/evidence?disease=Neoplasms&page=2", "/explorer"),
    "/explorer?mirna=miR-122&mirna=miR-370&term=liver&select=miR-122&select=liver",
    *("/maps", "/maps/clusters", "/maps/clusters/1", "/maps/space", "/maps/space?kind=term"),
]


def papers():
    rng = random.Random(5)
    return [
        *themed_papers(),
        *(invent(rng, pmid) for pmid in range(1001, 1161)),
        paper(RETRACTED, "miR-21 cures glioma.", standing=Standing.RETRACTED),
        paper(CONCERN, "miR-21 may cure glioma.", standing=Standing.CONCERN),
        paper(
            MARKUP,
            f"miR-21 {HOSTILE} in glioma.",
            f"miR-21-5p {HOSTILE} was upregulated in breast and ovarian cancer.",
            year=2024,
            journal=HOSTILE,
            authors=(HOSTILE,),
            doi=f"10.1/{HOSTILE}",
            publication_types=("Review",),
        ),
    ]
