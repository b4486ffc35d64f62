"""Whether a paper is of interest to a watch, and what to say about it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

from mirwatch.api.queries.evidence import Highlight
from mirwatch.api.watches import Finding
from mirwatch.names.vocabularies import Vocabularies
from mirwatch.quoting import Focus, quote
from mirwatch.records import Standing
from mirwatch.store.watches import Term, Topic
from mirwatch.tags import LEVELS, SENTENCE_BREAK, TITLE, Level, MirnaLink, Origin, Tags, place
from mirwatch.word_forms import heads, spellings

Quote: TypeAlias = tuple[str, list[Highlight]]


class Mirna(NamedTuple):
    level: Level
    name: str


class Names:
    """The vocabularies, with the answers that matching needs over and over."""

    def __init__(self, vocabularies: Vocabularies) -> None:
        self.mirnas, self.diseases = vocabularies.mirnas, vocabularies.diseases
        self.mirna = lru_cache(1 << 15)(self._mirna)
        self.ancestors = lru_cache(None)(self.diseases.ancestors)
        self.descendants = lru_cache(None)(self.diseases.descendants)

    def _mirna(self, saved: str) -> Mirna:
        """What a name has become."""
        found = self.mirnas.resolve(saved)
        if found.levels is None or found.level is None:
            return Mirna("mirna", saved)
        return Mirna(found.level, getattr(found.levels, found.level))

    def disease(self, mesh_id: str, name: str) -> str:
        """MeSH keeps the name of a descriptor that it retires as a term of its successor."""
        return mesh_id if mesh_id in self.diseases.names else self.diseases.find(name) or mesh_id

    def narrowest(self, mesh_ids: Collection[str]) -> list[str]:
        broader = {above for each in mesh_ids for above in self.ancestors(each) if above != each}
        return sorted(each for each in mesh_ids if each not in broader)


names_of = lru_cache(maxsize=1)(Names)


class Profile:
    """A tagged paper, arranged for matching."""

    def __init__(self, tags: Tags, names: Names) -> None:
        self.tags, self.names = tags, names
        self.links: dict[Mirna, list[MirnaLink]] = {}  # the most prominent first
        for link in sorted(tags.mirnas, key=_prominence, reverse=True):
            for level in LEVELS:
                self.links.setdefault(Mirna(level, getattr(link, level)), []).append(link)
        self.mirnas = [mirna for mirna in self.links if mirna.level == "mirna"]
        self.affirmed = {m for m, links in self.links.items() if any(not x.negated for x in links)}
        named = [each.mesh_id for each in tags.diseases if not each.negated]
        self.own_diseases = [each for each in named if each in names.diseases.names]
        self.diseases = frozenset[str]().union(*map(names.ancestors, self.own_diseases))
        self._quotes: dict[object, Quote] = {}

    def direction(self, mirna: Mirna) -> int:
        total = sum(link.direction for link in self.links[mirna])
        return (total > 0) - (total < 0)

    @cached_property
    def narrowest(self) -> tuple[str, ...]:
        return tuple(self.names.narrowest(self.own_diseases))

    @cached_property
    def ids(self) -> frozenset[str]:
        """Of all that a text can name."""
        tags = self.tags
        return self.diseases.union((x.id for x in tags.concepts), (x.mirna for x in tags.mirnas))

    @cached_property
    def places(self) -> dict[str, int]:
        """The sentences that hold each spelling."""
        places: dict[str, int] = defaultdict(int)
        for index, sentence in enumerate(self.tags.terms.split(SENTENCE_BREAK)):
            bit = place(index)
            for term in sentence.split():
                places[term] |= bit
        for term in [term for term in places if "-" in term]:
            for head in heads(term):
                places[head] |= places[term]
        return dict(places)

    def says(self, phrase: Iterable[Iterable[str]]) -> bool:
        """Whether one sentence has a spelling of each word."""
        shared, places = -1, self.places
        for spelled in phrase:
            found = 0
            for spelling in spelled:
                found |= places.get(spelling, 0)
            if not (shared := shared & found):
                break
        return shared > 0

    def quote(self, mirna: Mirna | None, diseases: Sequence[str], terms: tuple[Term, ...]) -> Quote:
        """Many watches come down to the same few quotes."""
        wanted, above = {*diseases, *_ids(terms, "disease")}, self.names.ancestors
        own = tuple(each for each in self.own_diseases if not wanted.isdisjoint(above(each)))
        key = (tuple(self.links[mirna]) if mirna else (), own, terms)
        if key not in self._quotes:
            phrases = [term.words for term in terms if term.words]
            focus = Focus(own, phrases, _ids(terms, "gene", "process"), _ids(terms, "mirna"))
            self._quotes[key] = quote(self.tags, key[0], focus)
        return self._quotes[key]


def _ids(terms: Iterable[Term], *kinds: str) -> list[str]:
    return [each for term in terms if term.kind in kinds for each in term.ids]


def _prominence(link: MirnaLink) -> tuple[bool, bool, bool, int]:
    in_title = bool(link.places & TITLE)
    return link.origin != Origin.MEMBER, in_title, bool(link.direction), link.places.bit_count()


class Match(NamedTuple):
    """What a paper has of a watch's topic. If it lists no miRNA, these are all of the paper's."""

    mirnas: tuple[Mirna, ...]
    diseases: tuple[str, ...]  # of those listed
    terms: tuple[Term, ...]


class Interest:
    """A topic under today's names."""

    def __init__(self, topic: Topic, names: Names) -> None:
        self.mirnas = frozenset(map(names.mirna, topic.mirnas))
        self.diseases = frozenset(names.disease(*each) for each in topic.diseases.items())
        self.terms = tuple(_renamed(term, names) for term in topic.terms)
        self.phrases = [list(spellings(term.words).values()) for term in self.terms]
        self.of_disease = bool(self.diseases) or any(x.kind == "disease" for x in self.terms)

    def match(self, paper: Profile) -> Match | None:
        diseases = self.diseases & paper.diseases
        if (self.diseases and not diseases) or (self.terms and not self._has_terms(paper)):
            return None
        found = filter(self.mirnas.__contains__, paper.links) if self.mirnas else paper.mirnas
        mirnas = tuple(filter(paper.affirmed.__contains__, found) if self.of_disease else found)
        if self.mirnas and not mirnas:
            return None
        return Match(mirnas, tuple(sorted(diseases)), self.terms)

    def _has_terms(self, paper: Profile) -> bool:
        return all(
            not paper.ids.isdisjoint(term.ids) or paper.says(phrase)
            for term, phrase in zip(self.terms, self.phrases, strict=True)
        )


def _renamed(term: Term, names: Names) -> Term:
    if term.kind != "mirna":
        return term
    return Term(term.kind, tuple(names.mirnas.levels(each).mirna for each in term.ids), term.words)


def finding(paper: Profile, match: Match) -> Finding:
    """The paper as a new one, quoted for the first of the match's miRNAs and diseases."""
    tags, names = paper.tags, paper.names
    mirna = match.mirnas[0] if match.mirnas else None
    mesh_id = match.diseases[0] if match.diseases else None
    disease = names.diseases.names[mesh_id] if mesh_id else None
    sentence, highlights = paper.quote(mirna, match.diseases, match.terms)
    subject = " and ".join(filter(None, [mirna and mirna.name, disease]))
    return {
        "kind": "paper",
        "summary": f"New paper on {subject}." if subject else "New paper.",
        "pmid": tags.pmid,
        "year": tags.year,
        "title": tags.title,
        "mirna": mirna.name if mirna else None,
        "mirnas": [each.name for each in match.mirnas],
        "mesh_id": mesh_id,
        "disease": disease,
        "sentence": sentence,
        "highlights": highlights,
        "direction": (None, "up", "down")[paper.direction(mirna) if mirna else 0],
        "concern": tags.standing is Standing.CONCERN,
        "retracted": tags.standing is Standing.RETRACTED,
        "support": [],
    }
