"""From a paper to its tags."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from operator import attrgetter
from types import MappingProxyType

from mirwatch.names.concept_mentions import ConceptDictionary
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.names.dictionaries import Finder
from mirwatch.names.disease_mentions import DiseaseDictionary
from mirwatch.names.diseases import DiseaseVocabulary
from mirwatch.names.mirna_mentions import MirnaMention, find_mirnas
from mirwatch.names.mirnas import MirnaVocabulary
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.records import Paper, Standing
from mirwatch.tags import (
    SENTENCE_BREAK,
    ConceptLink,
    DiseaseLink,
    Mention,
    MirnaLink,
    Origin,
    Source,
    Tags,
)
from mirwatch_tagging.direction import Report, directions
from mirwatch_tagging.negation import negated
from mirwatch_tagging.sentences import Sentences, places
from mirwatch_tagging.species import of_species

# Raise this with any change to the rules or to the table of concepts: stored papers are retagged.
VERSION = 7

FLAGGED = (Standing.CONCERN, Standing.RETRACTED)
REVIEW_TYPES = frozenset({"Review", "Systematic Review", "Scoping Review", "Meta-Analysis"})
_STRIDE = 64  # papers that go through one step before any goes through the next
_MAJOR_TOPIC = Source.MESH | Source.MAJOR
_TYPOGRAPHIC_SPACE = re.compile(r"[\u00a0\u2000-\u200a\u202f]")
_CLUSTER_GAP = 3  # characters between the two ends of a cluster's name, as in "17 ~ 92"


def tag_papers(
    papers: Sequence[Paper],
    vocabularies: Vocabularies,
    species: str = "mammals",
    curated: Mapping[int, Mapping[str, Origin]] = MappingProxyType({}),
) -> Iterator[Tags]:
    """Each paper's tags. `curated` gives, by PMID, the miRNAs that curators link to a paper.

    Papers go through each step in groups, so that its tables stay in the processor's caches.
    """
    names, finder = vocabularies.mirnas, _finder(vocabularies.diseases)
    for first in range(0, len(papers), _STRIDE):
        some = papers[first : first + _STRIDE]
        texts = [_with_plain_spaces(paper.text) for paper in some]
        found = [find_mirnas(text, names) for text in texts]
        written = [of_species(*each, names, species) for each in zip(found, some, strict=True)]
        looked_up = [finder.find(text) for text in texts]
        sentences = [Sentences.of(text) for text in texts]
        for each in zip(some, sentences, written, looked_up, strict=True):
            yield _tags(*each, vocabularies, curated.get(each[0].pmid, {}))


def _with_plain_spaces(text: str) -> str:
    return text if text.isascii() else _TYPOGRAPHIC_SPACE.sub(" ", text)


@lru_cache(maxsize=2)
def _finder(diseases: DiseaseVocabulary) -> Finder:
    return Finder(DiseaseDictionary(diseases), ConceptDictionary(ConceptVocabulary.bundled()))


def _tags(
    paper: Paper,
    sentences: Sentences,
    written: list[MirnaMention],
    looked_up: list[list[Mention]],
    vocabularies: Vocabularies,
    curated: Mapping[str, Origin],
) -> Tags:
    names = vocabularies.mirnas
    named, members = _named(written, names), _members(written, names)
    mirnas = sentences.sort(sorted(named + members, key=attrgetter("start")) if members else named)
    disease_mentions, concept_mentions = looked_up
    diseases, concepts = sentences.sort(disease_mentions), sentences.sort(concept_mentions)

    disease_places, mirna_places = places(diseases), places(mirnas)
    sources = _sources(paper, disease_places, vocabularies.diseases)
    denied = negated(sentences, mirnas, diseases)
    reports = directions(sentences, mirnas, diseases) if sources.keys() - denied else {}
    reports = _of_members(reports, written, names) | reports if members else reports

    def mirna_link(arm: str, origin: Origin) -> MirnaLink:
        levels, where = names.levels(arm), mirna_places.get(arm, 0)
        if report := reports.get(arm):
            return MirnaLink(*levels, origin, where, report.direction, report.sentence)
        return MirnaLink(*levels, origin, where, negated=arm in denied)

    return Tags(
        pmid=paper.pmid,
        year=paper.year,
        entered=paper.created,
        flagged=paper.revised if paper.standing in FLAGGED else "",
        standing=paper.standing,
        indexed=bool(paper.headings),
        review=not REVIEW_TYPES.isdisjoint(paper.publication_types),
        text=paper.text,
        sentences=sentences.starts,
        mirna_mentions=named,
        disease_mentions=disease_mentions,
        mirnas=[mirna_link(*item) for item in _origins(named, members, curated, names).items()],
        diseases=[
            DiseaseLink(mesh_id, source, disease_places.get(mesh_id, 0), mesh_id in denied)
            for mesh_id, source in sources.items()
        ],
        concepts=[ConceptLink(*item) for item in places(concepts).items()],
        terms=f" {SENTENCE_BREAK} ".join(map(" ".join, sentences.terms)),
    )


def _named(written: list[MirnaMention], vocabulary: MirnaVocabulary) -> list[Mention]:
    """Each mention under its current name at level `arm`."""
    named = [Mention(m.start, m.end, vocabulary.levels(m.name).arm) for m in written]
    for index, head in enumerate(written[:-1]):
        if head.members and (tail := named[index + 1]).start - head.end <= _CLUSTER_GAP:
            # The "92" of miR-17-92 is that cluster's miR-92a, not a miRNA of its own.
            meant = [name for name in head.members if vocabulary.levels(name).family == tail.id]
            if len(meant) == 1:
                named[index + 1] = Mention(tail.start, tail.end, meant[0])
    return named


def _members(written: list[MirnaMention], vocabulary: MirnaVocabulary) -> list[Mention]:
    return [
        Mention(mention.start, mention.end, vocabulary.levels(member).arm)
        for mention in written
        for member in mention.members
    ]


def _of_members(
    reports: dict[str, Report], written: list[MirnaMention], vocabulary: MirnaVocabulary
) -> dict[str, Report]:
    """In a paper on "the miR-200 family", what is said of "miR-200" holds for each member."""
    return {
        member: reports[family.name]
        for family in written
        if family.name in reports and not vocabulary.is_human(family.name)
        for member in family.members
    }


def _origins(
    named: list[Mention],
    members: list[Mention],
    curated: Mapping[str, Origin],
    vocabulary: MirnaVocabulary,
) -> dict[str, Origin]:
    origins = dict.fromkeys([mention.id for mention in named], Origin.NAMED)
    others = [(mention.id, Origin.MEMBER) for mention in members]
    others += [(vocabulary.levels(name).arm, curated[name]) for name in sorted(curated)]
    for arm, origin in others:
        origins[arm] = origins.get(arm, origin) | origin
    return origins


def _sources(
    paper: Paper, in_text: Mapping[str, int], vocabulary: DiseaseVocabulary
) -> dict[str, Source]:
    sources = dict.fromkeys(in_text, Source.TEXT)
    for heading in paper.headings + paper.supplements:
        if mesh_id := vocabulary.of_heading(heading):
            source = _MAJOR_TOPIC if heading.major else Source.MESH
            sources[mesh_id] = sources.get(mesh_id, source) | source
    return sources
