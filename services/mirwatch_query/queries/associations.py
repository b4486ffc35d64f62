from mirwatch.api.queries.associations import AssociationRow, Associations
from mirwatch_query import lookup, pairs
from mirwatch_query.context import Context, Found, best_first


def answer(context: Context, params: Associations) -> Found[AssociationRow]:
    disease = params.disease and lookup.disease(context, params.disease, params.panel).key
    mirna = params.mirna and lookup.mirna(context, params.mirna, params.level)
    links = lookup.link_filter(params.strength, params.source)
    table = pairs.table(context, params.level, params.panel, links)
    cells = pairs.cells(table, disease, mirna)
    if not len(cells):
        context.note("No counted paper among those loaded makes such a link.")
    best = cells[best_first(-table.log_p[cells], params.limit)]
    return Found(pairs.rows(context, table, best, params.panel), len(cells))
