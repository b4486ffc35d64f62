from collections.abc import Iterable

from mirwatch.api.queries.hierarchy import Hierarchy, Relation, RelativeRow
from mirwatch_query import lookup, pairs
from mirwatch_query.context import Context, Found


def answer(context: Context, params: Hierarchy) -> Found[RelativeRow]:
    mesh_id = lookup.disease(context, params.disease).mesh_id
    diseases = context.vocabularies.diseases
    return Found(
        _rows(context, "itself", [mesh_id])
        + _rows(context, "broader", diseases.parents(mesh_id))
        + _rows(context, "narrower", diseases.children(mesh_id))
    )


def _rows(context: Context, relation: Relation, ids: Iterable[str]) -> list[RelativeRow]:
    names = context.vocabularies.diseases.names
    rows = (
        RelativeRow(relation=relation, mesh_id=x, disease=names[x], papers=papers_on(context, x))
        for x in ids
    )
    return sorted(rows, key=lambda row: (-row["papers"], row["disease"]))


def papers_on(context: Context, mesh_id: str) -> int:
    table = pairs.table(context)
    code = table.tally.rows.find(mesh_id)
    return 0 if code is None else int(table.disease_papers[code])
