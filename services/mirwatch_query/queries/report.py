import math
from functools import cache

from mirwatch.api.queries.report import Agreement, Quote, Report, ReportRow, ReportStatus
from mirwatch.names.mirna_name import split_name
from mirwatch.names.mirnas import MirnaVocabulary, Resolution
from mirwatch_query import lookup
from mirwatch_query.context import Context, Found, listing
from mirwatch_query.lists import arms, support, whole
from mirwatch_query.lists.reading import Columns, Entry, Listed, read_list
from mirwatch_query.lists.support import Support

ESTABLISHED = 3  # papers
MAJORITY = 2  # a direction prevails with at least this many times the papers of the other


def answer(context: Context, params: Report) -> Found[ReportRow]:
    disease = lookup.disease(context, params.disease) if params.disease else None
    mesh_ids = lookup.descriptors(context, disease) if disease else frozenset()
    resolve = cache(context.vocabularies.mirnas.resolve)
    listed = read_list(params, resolve)
    rows = [_as_given(entry, resolve(entry.name), listed, params) for entry in listed.entries]
    context.progress(0.15)
    _add_literature(context, rows, mesh_ids, params.sentences)
    taken = listed.columns and _taken(listed.columns, params)
    _add_notes(context, [taken, *listed.notes] if taken else listed.notes, rows)
    details = {
        "disease": disease and {"mesh_id": disease.mesh_id, "name": disease.name},
        "columns": listed.columns,
        "taken": taken,
        "max_p": params.max_p,
        "min_log2_fold": params.min_log2_fold,
    }
    return Found(rows, details=details | whole.describe(context, params, rows))


def _as_given(entry: Entry, found: Resolution, listed: Listed, params: Report) -> ReportRow:
    levels, fold = found.levels, entry.log2_fold
    return {
        "input": entry.name,
        "line": entry.line,
        "mirna": levels.mirna if levels else None,
        "arm": levels.arm if levels and levels.arm != levels.mirna else None,
        "reason": found.reason,
        "options": list(found.options),
        "log2_fold_change": fold if fold is not None and math.isfinite(fold) else None,
        "change": ("up" if fold > 0 else "down") if fold else None,
        "adjusted_p": entry.adjusted_p,
        "selected": _passes(entry, listed, params),
        "status": "not understood",
        "papers": 0,
        "arm_papers": None,
        "mirna_papers": 0,
        "retracted": 0,
        "up": 0,
        "down": 0,
        "direction_from": [],
        "agreement": None,
        "evidence": [],
    }


def _passes(entry: Entry, listed: Listed, params: Report) -> bool:
    """A cut-off applies only if its column is there, and then a missing value fails it."""
    columns, p = listed.columns, entry.adjusted_p
    if columns and columns["p"] and (p is None or p > params.max_p):
        return False
    return not (columns and columns["fold"]) or abs(entry.log2_fold or 0) >= params.min_log2_fold


def _add_literature(
    context: Context, rows: list[ReportRow], mesh_ids: frozenset[str], sentences: int
) -> None:
    names = {row["mirna"] for row in rows if row["mirna"]}
    supports = support.find(context.model.corpus, names, mesh_ids)
    context.progress(0.3)
    best = {name: each.quotable(sentences) for name, each in supports.items()}
    quotes = support.quotes(context, [link for some in best.values() for link in some], mesh_ids)
    for row in rows:
        if name := row["mirna"]:
            _add_counts(row, supports[name], context.vocabularies.mirnas, name)
            row["agreement"] = _agreement(row) if mesh_ids else None
            row["evidence"] = _by_arm([quotes[link] for link in best[name]], row)


def _add_counts(row: ReportRow, found: Support, vocabulary: MirnaVocabulary, name: str) -> None:
    row["papers"], row["mirna_papers"] = found.papers(found.links), found.papers(found.anywhere)
    row["retracted"], row["status"] = found.retracted, _status(row)
    links = found.links
    if arm := row["arm"]:
        row["direction_from"] = names = arms.bearing_on(arm, name, vocabulary)
        row["arm_papers"] = found.papers(found.of_arms(set(names) - {name}))
        links = found.of_arms(names)
    row["up"], row["down"] = found.directions(links)


def _status(row: ReportRow) -> ReportStatus:
    if row["papers"]:
        return "established" if row["papers"] >= ESTABLISHED else "reported"
    return "elsewhere" if row["mirna_papers"] else "unstudied"


def _agreement(row: ReportRow) -> Agreement | None:
    if not (row["change"] and row["up"] + row["down"]):
        return None
    same, opposite = (row["up"], row["down"])[:: 1 if row["change"] == "up" else -1]
    if same >= MAJORITY * opposite:
        return "agrees"
    return "disagrees" if opposite >= MAJORITY * same else "mixed"


def _by_arm(quotes: list[Quote], row: ReportRow) -> list[Quote]:
    """The arms that may be the input's come first, and of those the one with the best quote."""
    order = [quote["arm"] for quote in quotes]

    def place(quote: Quote) -> tuple[bool, int]:
        return (quote["arm"] or row["mirna"]) not in row["direction_from"], order.index(
            quote["arm"]
        )

    return sorted(quotes, key=place)


def _taken(columns: Columns, params: Report) -> str:
    folds, p_values = "no fold changes", "no adjusted p-values, so none cuts the list off"
    if columns["fold"]:
        least = f", cut off at a log2 of ±{params.min_log2_fold:g}" if params.min_log2_fold else ""
        folds = f"fold changes from “{columns['fold']}” ({columns['scale']}){least}"
    if columns["p"]:
        p_values = f"adjusted p-values from “{columns['p']}”, cut off at {params.max_p:g}"
    return f"Names from “{columns['name']}”; {folds}; {p_values}."


def _add_notes(context: Context, of_reading: list[str], rows: list[ReportRow]) -> None:
    context.notes.extend(of_reading)
    unknown = [row["input"][:50] or "an empty name" for row in rows if not row["mirna"]]
    if unknown:
        context.note(f"Not understood: {listing(unknown, 5)}.")
    if unsure := [row["input"][:50] for row in rows if row["options"]]:
        context.note(f"Could mean several miRNAs, as each row's reason says: {listing(unsure, 5)}.")
    known = context.model.corpus.mirnas.mirna.names
    prefixes = sorted({split_name(row["mirna"]).species for row in rows if row["mirna"]} - {""})
    if absent := [prefix.rstrip("-") for prefix in prefixes if not known.starting_with(prefix)]:
        context.note(
            f"No paper counts for any miRNA of {listing(absent)}, so these only seem unstudied. "
            "MIRWATCH_SPECIES sets whose miRNAs count."
        )
    if not context.model.manifest.complete:
        context.note("Not all of PubMed is loaded: a miRNA may be better known than it seems here.")
