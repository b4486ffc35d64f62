"""Eight times the input takes about eight times the processor time, however it is made up."""

import random
import time
from contextlib import suppress

import pytest

from mirwatch.errors import MirwatchError
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.names.vocabularies import Vocabularies
from tests.ingest.samples import entries
from tests.support.library import paper
from tests.support.tagging import tag_paper

PROSE = [
    *("miR-21", "miR-", "let-7", "hsa-", "-5p", "a", "/", "1", "22", ", ", " and ", "-", "~", " "),
    *("(", ")", "cluster", " family", "breast", " cancer", "(BC)", "not ", "upregulated ", ". "),
]
FILES = {
    "xml": (
        "<PubmedArticleSet>",
        "<PubmedArticle>|</PubmedArticle>|<PMID>1</PMID>|<|>|<!--|-->|<![CDATA[|&| |miR-1|<a b='",
    ),
    "medline": ("PMID- 1\n", "PMID- 1\n|AB  - |TI  - |MH  - |AU  - |      |\n|\r| |*|/|miR-1|-"),
    "ris": ("TY  - JOUR\n", "TY  - JOUR\n|ER  - \n|AB  - |PM  - |KW  - |UR  - |\n| |1|/|miR-1"),
    "table": ("PMID,Title\n", '1|,|"|""|\n|\r| |\t|;|a'),
    "list": ("1\n", "1|PMID|:| |\n|,|.|0|pubmed/"),
}
SIZE, GROWTH = 5000, 8
NOISE_SECONDS = 0.03


def seconds(read, text):
    started = time.thread_time()
    with suppress(MirwatchError):
        read(text)
    return time.thread_time() - started


def assert_linear(read, start, pieces, seed):
    """Quadratic time would make it 64 times. A pause of the collector is ruled out by a rerun."""
    rng = random.Random(seed)
    for _ in range(25):
        unit = "".join(rng.choices(pieces, k=rng.randint(1, 4)))
        short, long = (start + unit * (n // len(unit)) for n in (SIZE, SIZE * GROWTH))
        allowed = (3 * GROWTH * seconds(read, short) + NOISE_SECONDS for _ in range(3))
        assert any(seconds(read, long) < each for each in allowed), unit


def test_tagging_takes_linear_time():
    vocabularies = Vocabularies(MirnaVocabulary.bundled(), DiseaseVocabulary.bundled())

    def tag(text):
        tag_paper(paper(1, "A title.", text), vocabularies, "mammals", {})

    tag("miR-21 in glioma")
    assert_linear(tag, "miR-21", PROSE, seed=1)


@pytest.mark.parametrize("kind", FILES)
def test_reading_a_file_takes_linear_time(kind):
    start, pieces = FILES[kind]
    assert_linear(lambda text: entries(text.encode()), start, pieces.split("|"), seed=kind)
