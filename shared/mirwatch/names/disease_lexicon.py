"""Every name of every disease, indexed for look-up. Each index is built on first use."""

from collections.abc import Iterator, Mapping
from functools import cached_property

from mirwatch.names.disease_table import Descriptor, additions, split
from mirwatch.names.disease_words import HISTOLOGIES, SITE_WORDS, key_of
from mirwatch.names.folding import fold

NOT_A_DISEASE = ""  # the id of a phrase that only looks like a disease, or holds one's name


class Lexicon:
    """Where names collide, MeSH's headings win, then our synonyms, then MeSH's entry terms."""

    def __init__(self, descriptors: Mapping[str, Descriptor], names: Mapping[str, str]) -> None:
        self._descriptors = descriptors
        self._names = names

    def named(self, name: str) -> str | None:
        if mesh_id := self._headings.get(name.lower()):
            return self._counted(mesh_id) or None
        key = key_of(name)
        return (self._usual_keys[key] if key in self._usual_keys else self.keys.get(key)) or None

    def typed(self, text: str) -> str | None:
        """As `named`, but also by abbreviation and with the words in any order."""
        return (
            self.abbreviated.get(fold(text).strip())
            or self.named(text)
            or self._unordered_keys.get(_unordered(key_of(text)))
            or None
        )

    def nearest(self, text: str, limit: int = 5) -> list[str]:
        from rapidfuzz import fuzz, process

        spellings = [folded for folded, _, _ in self._listed]
        hits = process.extract(fold(text), spellings, scorer=fuzz.ratio, limit=50, score_cutoff=65)
        ids = [self._listed[index][2] for _, _, index in hits]
        return list(dict.fromkeys(ids + [id_ for _, id_ in self.complete(text, limit)]))[:limit]

    def complete(self, prefix: str, limit: int) -> list[tuple[str, str]]:
        start = " ".join(fold(prefix).split())
        hits = [entry for entry in self._listed if start in entry[0]] if start else []
        first = [entry for entry in hits if entry[0].startswith(start)]
        terms: dict[str, str] = {}
        for _, term, id_ in first + [entry for entry in hits if f" {start}" in entry[0]]:
            terms.setdefault(id_, term)
        return [
            (name if fold(name := self._names[id_]).startswith(start) else term, id_)
            for id_, term in list(terms.items())[:limit]
        ]

    @cached_property
    def abbreviations(self) -> dict[str, str]:
        """Those that need no definition, in their usual case."""
        return dict(self._added("abbreviation"))

    @cached_property
    def keys(self) -> dict[str, str]:
        """Every name's key, with its descriptor."""
        by_site = {key: site for key, (site, _) in self.sited_tumours.items()}
        return by_site | self._named_keys

    @cached_property
    def sited_tumours(self) -> dict[str, tuple[str, str]]:
        """Keys such as "stomach adenocarcinoma", with the organ's descriptor and the kind's."""
        keys = self._named_keys
        sites = {site: keys.get(f"{site} cancer") for site in sorted(SITE_WORDS)}
        kinds = {kind: keys.get(kind) for kind in map(key_of, HISTOLOGIES.split(";"))}
        return {
            key: (site_id, kind_id or site_id)
            for site, site_id in sites.items()
            for kind, kind_id in kinds.items()
            for key in (f"{site} {kind}", f"{kind} of {site}")
            if site_id
        }

    @cached_property
    def acronym_keys(self) -> set[str]:
        """Short entry terms, whose case is lost: "aids", "sting" and "coad" are not safe to tag."""
        return {key for key in self.keys if len(key) <= 5 and key not in self._usual_keys}

    @cached_property
    def _named_keys(self) -> dict[str, str]:
        keys = {key: id_ for key, _, id_ in self._entry_terms} | self._usual_keys
        for reword in (_with_other_head, _in_other_order):
            keys = {other: id_ for key, id_ in keys.items() for other in reword(key)} | keys
        return keys

    @cached_property
    def _headings(self) -> dict[str, str]:
        return {row.name.lower(): id_ for id_, row in self._descriptors.items()}

    @cached_property
    def _usual_keys(self) -> dict[str, str]:
        headings = {key_of(row.name): self._counted(id_) for id_, row in self._descriptors.items()}
        return {key_of(term): id_ for term, id_ in self._added("synonym")} | headings

    @cached_property
    def _unordered_keys(self) -> dict[str, str]:
        return {_unordered(key): id_ for key, id_ in self.keys.items()}

    @cached_property
    def abbreviated(self) -> dict[str, str]:
        """The usual meaning of each abbreviation, folded, the ambiguous ones too."""
        known = [*self._added("typed"), *self.abbreviations.items()]
        return {fold(short): id_ for short, id_ in known}

    @cached_property
    def _listed(self) -> list[tuple[str, str, str]]:
        """(folded term, term, id): the diseases that we have more names for, then the shortest."""
        usual = [*self._added("synonym"), *self._added("abbreviation"), *self._added("typed")]
        familiar = {id_ for _, id_ in usual}
        terms = usual + [(name, id_) for id_, name in self._names.items()]
        terms += [(term, id_) for _, term, id_ in self._entry_terms if id_]
        terms.sort(key=lambda entry: (entry[1] not in familiar, len(entry[0])))
        return [(" ".join(fold(term).split()), term, id_) for term, id_ in terms]

    def _counted(self, mesh_id: str) -> str:
        return mesh_id if mesh_id in self._names else NOT_A_DISEASE

    @cached_property
    def _entry_terms(self) -> list[tuple[str, str, str]]:
        """(key, term, id)"""
        dropped = set(map(key_of, additions("drop")[""]))
        return [
            (key, term, self._counted(row.id))
            for row in self._descriptors.values()
            for term in split(row.terms)
            if (key := key_of(term)) not in dropped
        ]

    def _added(self, kind: str) -> list[tuple[str, str]]:
        rows = additions(kind).items()
        return [(term, id_) for id_, terms in rows if id_ in self._names for term in terms]


def _unordered(key: str) -> str:
    return " ".join(sorted(word for word in key.split() if word != "of"))


def _with_other_head(key: str) -> Iterator[str]:
    """Authors swap "cancer" and "carcinoma" freely, and study an organ's "carcinogenesis"."""
    kind, _, head = key.rpartition(" ")
    if kind and head == "carcinoma":
        yield f"{kind} cancer"
    elif kind and head == "cancer":
        yield f"{kind} carcinoma"
        if kind in SITE_WORDS:
            yield from (
                f"{kind} {word}" for word in ("carcinogenesis", "tumorigenesis", "neoplasia")
            )


def _in_other_order(key: str) -> Iterator[str]:
    """Turn "lung fibrosis" into "fibrosis of lung", and the reverse."""
    site, _, rest = key.partition(" ")
    if rest and site in SITE_WORDS:
        yield f"{rest} of {site}"
    rest, _, site = key.rpartition(" of ")
    if rest and site in SITE_WORDS:
        yield f"{site} {rest}"
