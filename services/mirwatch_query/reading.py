"""What a typed text is about: its diseases, genes, processes, miRNAs and plain phrases."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import Literal, NamedTuple

from mirwatch.errors import BadInputError
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.names.memo import Memo
from mirwatch.names.mirna_mentions import find_mirnas
from mirwatch.text import STOP_WORDS
from mirwatch.word_forms import words_of
from mirwatch_query.context import Context, listing

MOST_WORDS = 30  # a name counts as one, however long
MOST_MIRNAS = 60  # with the members of families and clusters
LONGEST_NAME = 8  # words, within a longer text

_QUOTED = re.compile(r'["“”]([^"“”]*)["“”]')
_BREAK = re.compile(r"[,;:?!()+&\n]|\.(?!\S)|\b(?:AND|OR)\b")
_ACCESSION = re.compile(r"\bMI(?:MAT)?\d{7}\b")
_GROUP_WORD = re.compile(r"\A[\s-]*(?:famil(?:y|ies)|clusters?)\b", re.IGNORECASE)


class Part(NamedTuple):
    """One thing that a paper must have: any of `ids`, or else all of `words` in one sentence."""

    kind: Literal["disease", "gene", "process", "mirna", "phrase"]
    label: str
    ids: tuple[str, ...] = ()
    words: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        """A text that `read` turns back into this part."""
        if self.kind == "phrase":
            return f'"{self.label}"'
        return self.label if self.words else "; ".join(self.ids)  # an id means its tags alone


def phrase(words: Sequence[str]) -> Part:
    return Part("phrase", " ".join(words), words=tuple(words))


def read(context: Context, text: str) -> list[Part]:
    """The longest names win, and words in double quotes are never taken for a name."""
    pieces, named = _QUOTED.split(text), Memo(partial(_named, context))
    if len(pieces) == 1 and (whole := named[text.strip()]):
        return [whole]
    rest, mirnas = without_mirnas(context, ";".join(pieces[::2]))
    parts = [part for clause in _BREAK.split(rest) for part in _clause(named, clause.split())]
    parts += [phrase(words) for words in map(words_of, pieces[1::2]) if words]
    if len(mirnas) > MOST_MIRNAS:
        raise BadInputError(f"A query may name at most {MOST_MIRNAS} miRNAs.")
    if mirnas:
        parts.append(Part("mirna", listing(mirnas, 3), tuple(mirnas)))
    return within_limit(parts)


def within_limit(parts: Iterable[Part]) -> list[Part]:
    distinct: dict[Part, None] = {}
    words = 0
    for part in parts:
        words += 0 if part in distinct else len(part.words) or 1
        distinct[part] = None
        if words > MOST_WORDS:
            raise BadInputError(f"A query may have at most {MOST_WORDS} words and names.")
    return list(distinct)


def without_mirnas(context: Context, text: str) -> tuple[str, list[str]]:
    """A number that is no miRNA by itself, as in "let-7", stands for its family too."""
    vocabulary = context.vocabularies.mirnas

    def name_of(accession: re.Match[str]) -> str:
        levels = vocabulary.resolve(accession[0]).levels
        return levels.mirna if levels else accession[0]

    text = _ACCESSION.sub(name_of, text)
    rest, names, end = [], set(), 0
    for mention in find_mirnas(text, vocabulary):
        rest.append(text[end : mention.start])
        name = vocabulary.levels(mention.name).mirna
        family = () if vocabulary.is_human(name) else vocabulary.members(name)
        names |= {name, *(vocabulary.levels(each).mirna for each in mention.members + family)}
        end = mention.end
    first, *after = [*rest, text[end:]]
    return ";".join([first, *(_GROUP_WORD.sub("", piece) for piece in after)]), sorted(names)


def _clause(named: Memo[str, Part | None], tokens: list[str]) -> Iterator[Part]:
    for is_name, run in groupby(_names(named, tokens), lambda each: isinstance(each, Part)):
        if is_name:
            yield from (each for each in run if isinstance(each, Part))
        elif words := words_of(" ".join(map(str, run))):
            yield phrase(words)


def _names(named: Memo[str, Part | None], tokens: list[str]) -> Iterator[Part | str]:
    """The tokens, with each run of them that is a name replaced by its part."""
    start = 0
    while start < len(tokens):
        for end in range(min(start + LONGEST_NAME, len(tokens)), start, -1):
            if part := named[" ".join(tokens[start:end])]:
                break
        yield part or tokens[start]
        start = end


def _named(context: Context, text: str) -> Part | None:
    if text in STOP_WORDS or (text.istitle() and text.lower() in STOP_WORDS):  # "all" is not ALL
        return None
    if ":" in text and text in (concepts := ConceptVocabulary.bundled()).concepts:
        return Part(concepts.kind(text), concepts.label(text), (text,))
    diseases = context.vocabularies.diseases
    mesh_id = diseases.find(text)
    if mesh_id is None or not _has_papers(context, mesh_id):
        concepts = ConceptVocabulary.bundled()
        if concept_id := concepts.find(text):
            return _concept(concepts, concept_id)
    return None if mesh_id is None else Part("disease", diseases.names[mesh_id], (mesh_id,))


def _has_papers(context: Context, mesh_id: str) -> bool:
    """A watch's text may be read before there is a model."""
    model = context.served
    return model is not None and mesh_id in model.corpus.diseases.mesh_id.names.codes


def _concept(concepts: ConceptVocabulary, concept_id: str) -> Part:
    """The tagger passes over a label that may be a plain word, but whoever types it means it."""
    concept, kind = concepts.concepts[concept_id], concepts.kind(concept_id)
    is_tagged = concept.label in concept.symbols + concept.names
    return Part(kind, concept.label, (concept_id,), () if is_tagged else words_of(concept.label))
