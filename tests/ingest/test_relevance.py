import io

import pytest

from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.records import Heading, Paper
from mirwatch_ingest.files import pubmed_xml, read_papers, streams
from mirwatch_ingest.relevance import is_about_mirnas, may_be_about_mirnas
from tests.ingest.samples import abstract, article, article_set, mesh


def passing_the_quick_look(stream):
    found = pubmed_xml.read_blocks(
        streams.read_blocks(stream), lambda _, prose, terms: may_be_about_mirnas(prose, terms)
    )
    return [entry for entry in found if isinstance(entry, Paper)]


@pytest.mark.parametrize(
    "words",
    [
        "MicroRNAs",
        "MICRO-RNA",
        "micro&#xa0;RNA",
        "micro ribonucleic acids",
        "mi‐RNA",
        "mi<i>RNA</i>s",
        "the miRNome",
        "several miRs",
        "oncomirs",
        "MIR21",
        "hsa-mir-21",
        "<i>let</i>-<i>7</i>",
        "Let&#x2011;7a",
        "lin-4",
        "ebv-mir-BART7",
    ],
)
def test_any_spelling_in_a_title_or_an_abstract_is_kept(words):
    content = article_set(article(1, f"On {words}."), article(2, "A.", inner=abstract(words)))

    found = passing_the_quick_look(io.BytesIO(content))

    assert [paper.pmid for paper in found if is_about_mirnas(paper)] == [1, 2]


@pytest.mark.parametrize(
    "title",
    [
        "Aboard the Mir station in 1997",
        "After a dose of COMIRNATY",
        "Mirror neurons and mirtazapine",
        "MIR spectroscopy",
        "Outlet 7 was closed; insulin-4 weeks",
        "A semi RNA-based microreactor",
    ],
)
def test_lookalikes_are_not_kept(title):
    assert not is_about_mirnas(Paper(pmid=1, title=title))


def test_a_heading_or_a_supplementary_concept_is_enough():
    content = article_set(article(1, "A.", after=mesh("D035683", "MicroRNAs")), article(2, "B."))
    concept = Heading("C1", "MIRN21 microRNA, human")

    [indexed] = passing_the_quick_look(io.BytesIO(content))

    assert is_about_mirnas(indexed)
    assert is_about_mirnas(Paper(pmid=1, title="A.", supplements=(concept,)))


@pytest.mark.parametrize("name", ["mirna-to-2013.xml.gz", "mirna-after-2013.xml.gz"])
def test_the_mirna_corpus_is_kept_but_for_papers_that_name_none(data, name):
    papers = list(read_papers(data / "corpus" / name))
    kept = {paper.pmid for paper in papers if is_about_mirnas(paper)}
    with (data / "corpus" / name).open("rb") as stream:
        assert kept <= {paper.pmid for paper in passing_the_quick_look(stream)}

    assert len(kept) > 0.99 * len(papers)
    others = [paper for paper in papers if paper.pmid not in kept]
    assert not any(find_mirnas(paper.text, MirnaVocabulary.bundled()) for paper in others)
