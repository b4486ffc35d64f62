"""The diseases that mirwatch counts: their names, their tree, and what a user may call them."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property, lru_cache

from mirwatch.errors import UnknownNameError
from mirwatch.names import disease_table as table
from mirwatch.names import disease_words as words
from mirwatch.names.disease_lexicon import Lexicon
from mirwatch.names.memo import Memo
from mirwatch.records import Heading

LONGEST_NAME = 300  # characters
_MESH_ID = re.compile(r"(?:MESH:\s*)?([CD]\d{6,9})")
_WITH_ABBREVIATION = re.compile(r"([^()]+)\([\w -]{2,10}\)")
# What narrows a supplementary concept: "Thyroid cancer, Hurthle cell", "Moyamoya disease 1".
_SUBTYPE = re.compile(r",.*| (?:type )?\d+[a-z]?$", re.IGNORECASE)


class DiseaseVocabulary:
    """A table of MeSH descriptors, with mirwatch's synonyms, parents and exclusions on top."""

    def __init__(self, packed: bytes) -> None:
        self._packed = packed
        self.descriptors = table.unpack(packed)
        excluded = table.additions("exclude")
        self.names = {id_: row.name for id_, row in self.descriptors.items() if id_ not in excluded}
        self.lexicon = Lexicon(self.descriptors, self.names)
        self._above = Memo[str, frozenset[str]](lambda mesh_id: _reach(mesh_id, self.parents))
        self._below = Memo[str, frozenset[str]](lambda mesh_id: _reach(mesh_id, self.children))
        self._heading_named = lru_cache(maxsize=1 << 15)(self._find_heading)

    @staticmethod
    @cache
    def bundled() -> "DiseaseVocabulary":
        return DiseaseVocabulary(table.BUNDLED.read_bytes())

    @classmethod
    def from_bytes(cls, packed: bytes) -> "DiseaseVocabulary":
        return cls(packed)

    def to_bytes(self) -> bytes:
        return self._packed

    @cached_property
    def version(self) -> str:
        rows = map("\t".join, self.descriptors.values())
        own = [
            table.ADDITIONS.read_text(encoding="utf-8"),
            words.SITES,
            words.ALIKE,
            words.HISTOLOGIES,
        ]
        return hashlib.sha256("\n".join([*rows, *own]).encode()).hexdigest()[:12]

    def parents(self, mesh_id: str) -> tuple[str, ...]:
        return self._parents.get(mesh_id, ())

    def children(self, mesh_id: str) -> tuple[str, ...]:
        return self._children.get(mesh_id, ())

    def ancestors(self, mesh_id: str) -> frozenset[str]:
        """The disease itself and all that it is a kind of."""
        return self._above[mesh_id]

    def descendants(self, mesh_id: str) -> frozenset[str]:
        """The disease itself and all its kinds."""
        return self._below[mesh_id]

    def find(self, text: str) -> str | None:
        """The disease that the whole text names, by id, name or usual abbreviation."""
        text = " ".join(text.split())
        if len(text) > LONGEST_NAME:
            return None
        if as_id := _MESH_ID.fullmatch(text.upper()):
            return as_id[1] if as_id[1] in self.names else None
        found = self.lexicon.typed(text)
        if not found and (both := _WITH_ABBREVIATION.fullmatch(text)):
            return self.lexicon.typed(both[1])
        return found

    def resolve(self, text: str) -> str:
        """As `find`, but an unknown name is an error that lists the nearest ones."""
        if found := self.find(text):
            return found
        text = text.strip()[:LONGEST_NAME]
        if other := self.descriptors.get(text.upper()):
            raise UnknownNameError(f'{other.id} is "{other.name}", which is not a disease.')
        nearest = "; ".join(f"{self.names[id_]} ({id_})" for id_ in self.lexicon.nearest(text))
        advice = f"Nearest: {nearest}." if nearest else "Give a disease's name or its MeSH id."
        raise UnknownNameError(f'No disease is called "{text}". {advice}')

    def complete(self, prefix: str, limit: int) -> list[tuple[str, str]]:
        """Terms for a search box with their ids, one per disease, the likeliest first."""
        return self.lexicon.complete(prefix[:LONGEST_NAME], limit)

    def of_heading(self, heading: Heading) -> str | None:
        """The disease that a MeSH heading or supplementary concept stands for, if any."""
        if heading.mesh_id in self.descriptors:
            return heading.mesh_id if heading.mesh_id in self.names else None
        return self._heading_named(heading.name)

    def _find_heading(self, name: str) -> str | None:
        if found := self.lexicon.named(name):
            return found
        broader = _SUBTYPE.sub("", name)
        # One word is too little to go by: "Depression, Chemical" is no disease.
        return self.lexicon.named(broader) if " " in broader else None

    @cached_property
    def _parents(self) -> dict[str, tuple[str, ...]]:
        return {id_: tuple(sorted(self._counted_parents(id_))) for id_ in self.names}

    def _counted_parents(self, mesh_id: str) -> set[str]:
        """The nearest diseases above, passing over the descriptors that are not diseases."""
        seen = {mesh_id}
        waiting = [mesh_id]
        while waiting:
            row = self.descriptors[waiting.pop()]
            for parent in table.split(row.parents) + table.additions("parent").get(row.id, []):
                if parent not in seen and parent in self.descriptors and parent not in self.names:
                    waiting.append(parent)
                seen.add(parent)
        return {id_ for id_ in seen if id_ in self.names and id_ != mesh_id}

    @cached_property
    def _children(self) -> dict[str, tuple[str, ...]]:
        children = defaultdict(list)
        for child, parents in self._parents.items():
            for parent in parents:
                children[parent].append(child)
        return {parent: tuple(own) for parent, own in children.items()}


def _reach(start: str, neighbours: Callable[[str], Iterable[str]]) -> frozenset[str]:
    seen = {start}
    waiting = [start]
    while waiting:
        new = set(neighbours(waiting.pop())) - seen
        seen |= new
        waiting += new
    return frozenset(seen)
