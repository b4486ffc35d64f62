from collections.abc import Iterator, Sequence
from typing import Literal

import numpy as np
from msgspec.structs import replace

from mirwatch import quoting, records
from mirwatch.api.queries.paper import Paper, PaperDisease, PaperMirna, PaperRow, Span
from mirwatch.errors import NotFoundError
from mirwatch.names.concepts import ConceptVocabulary
from mirwatch.store import papers
from mirwatch.tags import DiseaseLink, MirnaLink, Origin, Tags
from mirwatch_query import lookup, reading
from mirwatch_query.context import Context, Found, listing

Place = tuple[int, int, Literal["mirna", "disease", "term"], str | None]


def answer(context: Context, params: Paper) -> Found[PaperRow]:
    pmids = context.model.corpus.papers.pmid
    rows = np.flatnonzero(np.isin(pmids, params.pmid))
    row_of = dict(zip(pmids[rows].tolist(), rows.tolist(), strict=True))
    if missing := [str(pmid) for pmid in params.pmid if pmid not in row_of]:
        context.note(f"Not among the papers loaded: PMID {listing(missing)}.")
    if not (found := [pmid for pmid in dict.fromkeys(params.pmid) if pmid in row_of]):
        raise NotFoundError(context.notes[-1])
    shown = found[: params.limit or None]
    tagged, focus = context.tags(map(row_of.__getitem__, shown)), _focus(context, params.term)
    with context.runtime.db.read() as connection:
        stored = papers.load(connection, shown)
    return Found(
        [_row(context, tagged[row_of[x]], stored.get(x), focus) for x in shown], len(found)
    )


def _focus(context: Context, texts: Sequence[str]) -> quoting.Focus:
    parts = reading.within_limit(part for text in texts for part in reading.read(context, text))
    concepts = [id_ for part in parts if part.kind in {"gene", "process"} for id_ in part.ids]
    diseases = [id_ for part in parts if part.kind == "disease" for id_ in part.ids]
    mesh_ids = frozenset().union(*map(context.vocabularies.diseases.descendants, diseases))
    return quoting.Focus(mesh_ids, [part.words for part in parts if part.words], concepts)


def _row(
    context: Context, tags: Tags, record: records.Paper | None, focus: quoting.Focus
) -> PaperRow:
    """The record may be newer than the model, or deleted. A retraction in either is told."""
    record = record or records.Paper(pmid=tags.pmid, title="")
    title, _, abstract = tags.text.partition("\n")
    concepts = ConceptVocabulary.bundled().concepts
    return {
        "pmid": tags.pmid,
        "title": title,
        "abstract": abstract,
        "year": tags.year,
        "authors": list(record.authors),
        "journal": record.journal,
        "doi": record.doi,
        "standing": ("sound", "concern", "retracted", "notice")[
            max(tags.standing, record.standing)
        ],
        "review": tags.review,
        "spans": [_span(place, len(title) + 1) for place in _places(context, tags, focus)],
        "mirnas": [_mirna(link) for link in tags.mirnas],
        "diseases": [_disease(context, link) for link in tags.diseases],
        "concepts": [concepts[link.id].label for link in tags.concepts if link.id in concepts],
    }


def _places(context: Context, tags: Tags, focus: quoting.Focus) -> Iterator[Place]:
    counted = {link.mirna for link in tags.mirnas}
    for each in tags.mirna_mentions:
        name = context.vocabularies.mirnas.levels(each.id).mirna
        yield each.start, each.end, "mirna", name if name in counted else None
    yield from ((each.start, each.end, "disease", each.id) for each in tags.disease_mentions)
    asked = [each for each in tags.disease_mentions if each.id in focus.mesh_ids]
    only_asked = replace(tags, mirna_mentions=[], disease_mentions=asked)
    marks = quoting.highlights(only_asked, 0, len(tags.text), (), focus)
    yield from ((mark["start"], mark["end"], "term", None) for mark in marks)


def _span(place: Place, abstract_start: int) -> Span:
    start, end, kind, name = place
    shift = abstract_start if start >= abstract_start else 0
    part: Literal["title", "abstract"] = "abstract" if shift else "title"
    return Span(kind=kind, part=part, start=start - shift, end=end - shift, id=name)


def _mirna(link: MirnaLink) -> PaperMirna:
    return {
        "mirna": link.mirna,
        "arm": link.arm,
        "named": Origin.NAMED in link.origin,
        "direction": (None, "up", "down")[link.direction],
        "negated": link.negated,
    }


def _disease(context: Context, link: DiseaseLink) -> PaperDisease:
    return {
        "mesh_id": link.mesh_id,
        "disease": lookup.disease_of(context, link.mesh_id).name,
        "source": [str(each.name).lower() for each in link.source],
        "negated": link.negated,
    }
