import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.records import Heading, Paper, Standing
from mirwatch.tags import LAST_PLACE, Origin, Source, Tags
from mirwatch_tagging.tagger import tag_papers
from tests.support.tagging import tag_paper
from tests.tagging.tagged import tagged

GLIOMA, ASTHMA, MELANOMA = "D005910", "D001249", "D008545"


def origins(tags):
    return {link.arm: link.origin for link in tags.mirnas}


def test_a_paper_is_tagged_sentence_by_sentence():
    tags = tagged("PTEN fell. Then miR-146a-5p caused apoptosis.", title="miR-146a-5p in glioma")

    (mirna,) = tags.mirnas
    assert (mirna.arm, mirna.mirna, mirna.family) == ("miR-146a-5p", "miR-146a", "miR-146")
    assert mirna.places == 0b101
    assert [(d.mesh_id, d.source, d.places) for d in tags.diseases] == [(GLIOMA, Source.TEXT, 1)]
    label = ConceptVocabulary.bundled().label
    assert {label(c.id): c.places for c in tags.concepts} == {"PTEN": 0b10, "apoptosis": 0b100}
    assert tags.terms == "mir-146a-5p glioma . pten fell . mir-146a-5p caused apoptosis"


def test_a_renamed_mirna_counts_under_its_current_name():
    tags = tagged("miR-203 is now miR-203a.")
    assert origins(tags) == {"miR-203a": Origin.NAMED}
    assert [mention.id for mention in tags.mirna_mentions] == ["miR-203a"] * 2


def test_a_family_links_its_members_at_its_own_places():
    links = {link.arm: link for link in tagged("The miR-200 family. Also miR-200c.").mirnas}
    assert (links["miR-141"].origin, links["miR-141"].places) == (Origin.MEMBER, 0b10)
    assert links["miR-200c"].origin == Origin.NAMED | Origin.MEMBER


def test_the_end_of_a_clusters_name_is_not_a_mirna_of_its_own():
    linked = origins(tagged("The miR-17-92 cluster."))
    assert {"miR-17", "miR-19a", "miR-20a"} <= linked.keys()
    assert "miR-92" not in linked


def test_curated_links_are_merged_with_those_of_the_text():
    curated = {"miR-21": Origin.MIRBASE, "miR-203": Origin.GENE2PUBMED}
    assert [(m.arm, m.origin, m.places) for m in tagged("miR-21.", curated=curated).mirnas] == [
        ("miR-21", Origin.NAMED | Origin.MIRBASE, 0b10),
        ("miR-203a", Origin.GENE2PUBMED, 0),
    ]


def test_mirnas_of_other_species_are_left_out():
    assert origins(tagged("ath-miR156a and hsa-miR-21")).keys() == {"miR-21"}


def test_each_disease_keeps_its_sources():
    headings = (
        Heading(GLIOMA, "Glioma", True),
        Heading("", "Asthma"),
        Heading("D006801", "Humans"),
    )
    tags = tagged("Glioma, not melanoma.", headings=headings)
    assert {link.mesh_id: link.source for link in tags.diseases} == {
        GLIOMA: Source.TEXT | Source.MESH | Source.MAJOR,
        MELANOMA: Source.TEXT,
        ASTHMA: Source.MESH,
    }


@pytest.mark.parametrize(("kind", "review"), [("Review", True), ("Journal Article", False)])
def test_reviews_are_known_by_their_publication_type(kind, review):
    assert tagged(publication_types=(kind,)).review is review


def test_a_retracted_paper_is_tagged_and_keeps_its_standing():
    tags = tagged("miR-21", standing=Standing.RETRACTED)
    assert (tags.standing, len(tags.mirnas)) == (Standing.RETRACTED, 1)


def test_a_paper_with_no_text_has_empty_tags():
    tags = tagged(title="")
    assert (tags.sentences, tags.mirnas, tags.terms, tags.title) == ([0], [], "", "")


def test_late_sentences_share_the_last_place():
    assert tagged("It rose. " * 40 + "So did miR-21.").mirnas[0].places == 1 << LAST_PLACE


PIECES = "miR-21|miR-17-92|/b|glioma|was|higher|in|no association with|PTEN|@|(|)|. |\n|İ|😀|-|, "


@given(st.lists(st.sampled_from(PIECES.split("|")), max_size=40), st.sampled_from(["", " "]))
def test_any_text_gives_tags_that_agree_with_it_and_can_be_stored(pieces, space):
    tags = tagged(space.join(pieces), title="Glioma")
    for mention in tags.mirna_mentions + tags.disease_mentions:
        assert 0 <= mention.start < mention.end <= len(tags.text)
    assert tags.terms.split().count(".") == len(tags.sentences) - 1
    assert len(origins(tags)) == len(tags.mirnas)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(tags), type=Tags) == tags


def test_papers_tagged_together_get_the_tags_that_each_gets_alone():
    papers = [Paper(pmid=n, title=f"miR-{n} is raised in glioma.") for n in range(1, 151)]
    curated = {100: {"miR-7": Origin.MIRBASE}}
    together = tag_papers(papers, Vocabularies.bundled(), "mammals", curated)
    assert list(together) == [
        tag_paper(paper, Vocabularies.bundled(), "mammals", curated.get(paper.pmid, {}))
        for paper in papers
    ]


def test_a_no_break_space_reads_as_a_space():
    abstract = "There was no association between miR-34a and breast and ovarian cancer."
    plain, typeset = (
        tag_paper(Paper(pmid=1, title="A", abstract=text), Vocabularies.bundled())
        for text in (abstract, abstract.replace(" ", "\xa0"))
    )

    assert plain.mirnas[0].negated
    assert (typeset.mirnas, typeset.diseases) == (plain.mirnas, plain.diseases)
    assert "\xa0" in typeset.text
