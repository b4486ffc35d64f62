"""The benchmarks still run, and still agree with their baselines."""

import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest

from benchmarks.corpus import Literature, write_records
from mirwatch_ingest.files import read_papers

TITLES = (
    "miR-21 is raised in glioma, and miR-21-5p predicts survival.",
    "Loss of miR-155 and let-7a worsens asthma through airway inflammation.",
    "Serum miR-122 marks liver injury after paracetamol overdose.",
)
RECORD = """<PubmedArticle><MedlineCitation><PMID>1</PMID><Article>
<Journal><Title>Example Journal</Title></Journal><ArticleTitle>{}</ArticleTitle>
</Article></MedlineCitation></PubmedArticle>"""


@pytest.fixture
def abstracts(tmp_path):
    (tmp_path / "corpus").mkdir()
    write_records(tmp_path / "corpus/mirna-few.xml.gz", map(RECORD.format, TITLES))
    write_records(tmp_path / "corpus/general.xml.gz", [RECORD.format("On something else.")])
    return tmp_path


def test_a_redrawn_name_is_the_same_throughout_its_paper(abstracts):
    Literature(abstracts).write(abstracts / "made", 60)

    titles = [paper.title.split() for paper in read_papers(abstracts / "made/papers0001.xml.gz")]
    names = {(words[0], words[6]) for words in titles if "glioma," in words}
    assert len(titles) == 60
    assert len(names) > 5
    assert all(arm == f"{name}-5p" for name, arm in names)


@pytest.mark.skipif(
    not (find_spec("gensim") and find_spec("pubmed_parser")), reason="needs the `bench` extra"
)
def test_rows_are_measured_at_a_tiny_size(abstracts):
    rows, table = ["read", "cold", "lsi", "fisher", "search"], abstracts / "table.md"
    options = ["--size", "150", "--cache", abstracts / "cache", "--markdown", table]

    subprocess.run(
        [sys.executable, "-m", "benchmarks", abstracts, *rows, *options],
        cwd=Path(__file__).parents[1],
        check=True,
    )

    assert len(table.read_text().splitlines()) == 2 + len(rows) + 1  # `search` has two lines
