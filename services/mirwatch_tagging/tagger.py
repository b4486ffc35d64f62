"""From a paper to its tags."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from types import MappingProxyType

from mirwatch.names.concept_mentions import find_concepts
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.names.disease_mentions import find_diseases
from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.records import Paper
from mirwatch.tags import (
    SENTENCE_BREAK,
    ConceptLink,
    DiseaseLink,
    Mention,
    MirnaLink,
    Origin,
    Source,
    Tags,
    place,
)
from mirwatch.text import sentence_starts, terms
from mirwatch_tagging.species import of_species

# Raise this with any change to the rules or to the table of concepts: stored papers are retagged.
VERSION = 1

REVIEW_TYPES = frozenset({"Review", "Systematic Review", "Scoping Review", "Meta-Analysis"})


def tag_paper(
    paper: Paper,
    vocabularies: Vocabularies,
    species: str = "mammals",
    curated: Mapping[str, Origin] = MappingProxyType({}),
) -> Tags:
    """Tag a paper. `curated` gives the miRNAs that curators link to it, each with its origins."""
    text = paper.text
    starts = sentence_starts(text)
    found = of_species(find_mirnas(text, vocabularies.mirnas), paper, vocabularies.mirnas, species)
    named = [Mention(m.start, m.end, m.name) for m in found]
    members = [Mention(m.start, m.end, name) for m in found for name in m.members]
    diseases = find_diseases(text, vocabularies.diseases)
    concepts = find_concepts(text, ConceptVocabulary.bundled())
    origins = defaultdict(lambda: Origin(0), curated)
    for m in named:
        origins[m.id] |= Origin.NAMED
    for m in members:
        origins[m.id] |= Origin.MEMBER
    places = _places(named + members, starts)
    disease_places = _places(diseases, starts)
    sources = defaultdict(lambda: Source(0), dict.fromkeys(disease_places, Source.TEXT))
    for heading in paper.headings + paper.supplements:
        if mesh_id := vocabularies.diseases.of_heading(heading):
            sources[mesh_id] |= Source.MESH | Source.MAJOR if heading.major else Source.MESH
    return Tags(
        pmid=paper.pmid,
        year=paper.year,
        standing=paper.standing,
        review=not REVIEW_TYPES.isdisjoint(paper.publication_types),
        text=text,
        sentences=starts,
        mirna_mentions=named,
        disease_mentions=diseases,
        mirnas=[
            MirnaLink(*vocabularies.mirnas.levels(name), origin, places.get(name, 0))
            for name, origin in origins.items()
        ],
        diseases=[DiseaseLink(d, source, disease_places.get(d, 0)) for d, source in sources.items()],
        concepts=[ConceptLink(*link) for link in _places(concepts, starts).items()],
        terms=_terms(text, starts),
    )


def _places(mentions: Iterable[Mention], starts: Sequence[int]) -> dict[str, int]:
    places: dict[str, int] = {}
    for mention in mentions:
        sentence = bisect_right(starts, mention.start) - 1
        places[mention.id] = places.get(mention.id, 0) | place(sentence)
    return places


def _terms(text: str, starts: list[int]) -> str:
    spans = zip(starts, [*starts[1:], len(text)], strict=True)
    sentences = (" ".join(terms(text[start:end])) for start, end in spans)
    return f" {SENTENCE_BREAK} ".join(sentences)
