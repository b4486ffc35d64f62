"""Papers are chosen from the model's own links, so that they agree with its counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import get_args

import numpy as np

from mirwatch import quoting
from mirwatch.api.base import StrengthName
from mirwatch.api.queries.evidence import Evidence, EvidenceRow
from mirwatch.errors import BadInputError
from mirwatch.records import Standing
from mirwatch.snapshot.columns import Array, Coded, run_starts
from mirwatch.snapshot.corpus import Corpus, Table
from mirwatch.tags import Direction, Origin, Tags
from mirwatch_query import lookup, matching, reading
from mirwatch_query.context import Context, Found, best_first
from mirwatch_query.reading import Part

NO_DISEASE = -1  # in place of a strength
STRENGTH_NAMES: tuple[StrengthName, ...] = get_args(StrengthName)


@dataclass(frozen=True, eq=False)
class Units(Table):
    """One row per miRNA in a paper, in order of paper."""

    paper: Array
    mirna: Array
    strength: Array
    direction: Array


def answer(context: Context, params: Evidence) -> Found[EvidenceRow]:
    if not (params.mirna or params.disease or params.term or params.pmid):
        raise BadInputError("Give a miRNA, a disease, a term or a PMID.")
    corpus = context.model.corpus
    column = lookup.mirna_column(context, params.level)
    names = set(lookup.mirnas(context, params.mirna, params.level))
    disease = params.disease and lookup.disease(context, params.disease, params.panel)
    mesh_ids = lookup.descriptors(context, disease) if disease else frozenset()
    parts = reading.within_limit(_parts(context, params.term))

    wanted = _wanted_papers(context, params) & matching.having(context, parts)
    if names:
        links = column.rows_of(names)
        links = links[wanted[corpus.mirnas.paper[links]]]
    else:
        links = np.flatnonzero(wanted[corpus.mirnas.paper])
    if matching.needs_affirming(parts) and not (params.negated or disease):
        links = links[~corpus.mirnas.negated[links]]
    units = _units(corpus, column, links, _strengths(corpus, links, mesh_ids, params))
    units = units.take(_passing(units, params, len(names), bool(disease)))
    firsts = run_starts(units.paper)
    chosen = _ranked(corpus, units, firsts, params)
    rows = _rows(context, column, units, chosen, _focus(context, mesh_ids, parts))
    if params.per == "paper":
        for row, unit in zip(rows, chosen, strict=True):
            row["others"] = _others(column, units, unit)
    return Found(rows, len(firsts if params.per == "paper" else units), {"papers": len(firsts)})


def _wanted_papers(context: Context, params: Evidence) -> Array:
    papers = context.model.corpus.papers
    wanted: Array = papers.counted | papers.retracted
    wanted &= lookup.link_filter(params.strength, params.source).papers(context.model.corpus)
    if params.pmid:
        wanted &= papers.pmid == params.pmid
    if params.year_from or params.year_to:
        wanted &= (papers.year >= (params.year_from or 1)) & (
            papers.year <= (params.year_to or 9999)
        )
    if params.since:
        wanted &= papers.entered >= np.datetime64(params.since, "D").astype(int)
    if params.kind != "any":
        wanted &= papers.review == (params.kind == "review")
    if params.retracted is not None:
        wanted &= papers.retracted == params.retracted
    return wanted


def _parts(context: Context, texts: Sequence[str]) -> Iterator[Part]:
    for text in dict.fromkeys(texts):
        if not (parts := reading.read(context, text)):
            raise BadInputError(f'"{text[:100]}" has only words too common to search for.')
        yield from parts


def _focus(context: Context, mesh_ids: frozenset[str], parts: Sequence[Part]) -> quoting.Focus:
    def ids(*kinds: str) -> list[str]:
        return [each for part in parts if part.kind in kinds for each in part.ids]

    return quoting.Focus(
        mesh_ids.union(*map(context.vocabularies.diseases.descendants, ids("disease"))),
        [part.words for part in parts if part.words],
        ids("gene", "process"),
        ids("mirna"),
    )


def _strengths(corpus: Corpus, links: Array, mesh_ids: frozenset[str], params: Evidence) -> Array:
    """Each link's strongest tie to any of the diseases."""
    strongest = np.full(len(corpus.mirnas), NO_DISEASE, np.int8)
    if mesh_ids:
        rows = corpus.diseases.mesh_id.rows_of(mesh_ids)
        rows = rows[np.isin(corpus.diseases.paper[rows], corpus.mirnas.paper[links], kind="table")]
        chosen = lookup.link_filter(params.strength, params.source, negated=params.negated)
        mirnas, diseases = chosen.pairs(corpus, rows)
        np.maximum.at(strongest, mirnas, corpus.strengths(mirnas, diseases).astype(np.int8))
    return strongest[links]


def _units(corpus: Corpus, column: Coded, links: Array, strengths: Array) -> Units:
    keys = corpus.mirnas.paper[links].astype(np.int64) << 32 | column.codes[links]
    order = np.argsort(keys, kind="stable")
    first = run_starts(keys[order])
    return Units(
        paper=corpus.mirnas.paper[links[order[first]]],
        mirna=column.codes[links[order[first]]],
        strength=np.maximum.reduceat(strengths[order], first),
        direction=np.sign(np.add.reduceat(corpus.mirnas.direction[links[order]], first)),
    )


def _passing(units: Units, params: Evidence, mirnas: int, needs_disease: bool) -> Array:
    passes = units.strength != NO_DISEASE if needs_disease else np.ones(len(units), bool)
    if params.direction:
        passes &= units.direction == Direction[params.direction.upper()].value
    if params.shared and mirnas:
        passes &= np.bincount(units.paper, passes)[units.paper] == mirnas
    return np.flatnonzero(passes)


def _ranked(corpus: Corpus, units: Units, firsts: Array, params: Evidence) -> Array:
    """The units to show. `firsts` is where each paper's start."""
    merits, shown = _merits(corpus, units, params.order), np.arange(len(units))
    if params.per == "paper":
        lengths = np.diff(firsts, append=len(units))
        of_paper = np.repeat(np.maximum.reduceat(merits, firsts), lengths)
        shown = shown[merits == of_paper]
        shown = shown[run_starts(units.paper[shown])]
    end = params.limit and params.offset + params.limit
    return shown[best_first(merits[shown], end)[params.offset :]]


def _merits(corpus: Corpus, units: Units, order: str) -> Array:
    """The keys of the order, the most telling first, as the digits of one number."""
    papers, paper = corpus.papers, units.paper
    best = (
        (units.strength - NO_DISEASE, 3),
        (units.direction != 0, 1),
        (3 - np.minimum(papers.named[paper], 3), 2),  # a paper on one miRNA says more about it
    )
    merits: Array = (~papers.retracted[paper]).astype(np.int64)
    for digit, bits in (*(best if order == "best" else ()), (papers.year[paper], 16), (paper, 32)):
        merits = merits << bits | digit
    return merits


def _others(column: Coded, units: Units, unit: int) -> list[str]:
    first, end = units.paper.searchsorted(units.paper[unit] + np.arange(2, dtype=units.paper.dtype))
    return [column.names.all[code] for code in units.mirna[first:end] if code != units.mirna[unit]]


def _rows(
    context: Context, column: Coded, units: Units, chosen: Array, focus: quoting.Focus
) -> list[EvidenceRow]:
    best, rows = units.take(chosen), []
    tagged = context.tags(best.paper.tolist())
    for paper, code, strength, direction in zip(
        *(getattr(best, each.name).tolist() for each in fields(best)), strict=True
    ):
        first, end = context.model.corpus.mirnas.bounds(np.array(paper))
        own = np.flatnonzero(column.codes[first:end] == code).tolist()
        rows.append(_row(tagged[paper], column.names.all[code], own, strength, direction, focus))
    return rows


def _row(
    tags: Tags, name: str, own: list[int], strength: int, direction: int, focus: quoting.Focus
) -> EvidenceRow:
    links = [tags.mirnas[index] for index in own]
    denials = [each.negated for each in tags.diseases if each.mesh_id in focus.mesh_ids]
    sentence, highlights = quoting.quote(tags, links, focus)
    return {
        "pmid": tags.pmid,
        "year": tags.year,
        "title": tags.title,
        "mirna": name,
        "arms": sorted(link.arm for link in links if link.arm != link.mirna),
        "others": [],
        "sentence": sentence,
        "highlights": highlights,
        "direction": (None, "up", "down")[direction],
        "strength": None if strength == NO_DISEASE else STRENGTH_NAMES[strength],
        "origin": [
            str(each.name).lower() for each in Origin if any(x.origin & each for x in links)
        ],
        "negated": all(link.negated for link in links) or (bool(denials) and all(denials)),
        "review": tags.review,
        "concern": tags.standing is Standing.CONCERN,
        "retracted": tags.standing is Standing.RETRACTED,
    }
