import numpy as np

from mirwatch.api.queries.arms import ArmRow, Arms
from mirwatch.snapshot.model import ANY, DOWN, PAPERS, RETRACTED, UP
from mirwatch.tags import Level
from mirwatch_query import lookup, pairs
from mirwatch_query.context import Context, Found


def answer(context: Context, params: Arms) -> Found[ArmRow]:
    name, links = lookup.mirna(context, params.mirna), context.model.corpus.mirnas
    codes = np.unique(links.arm.codes[links.mirna.rows_of([name])])
    rows = [_row(context, links.arm.names[code], "arm") for code in codes.tolist()]
    whole = _row(context, name, "mirna")
    details = {
        "mirna": name,
        "family": context.vocabularies.mirnas.levels(name).family,
        "papers": whole["papers"],
        "retracted": whole["retracted"],
    }
    rows = [row for row in rows if row["papers"] or row["retracted"]]
    return Found(sorted(rows, key=lambda row: -row["papers"]), details=details)


def _row(context: Context, name: str, level: Level) -> ArmRow:
    tally = pairs.table(context, level).tally
    margin = tally.cells_of(ANY)
    own = tally.columns.codes[margin] == tally.columns.names.codes.get(name, -1)
    counts = tally.counts[margin][own].sum(axis=0).tolist()
    return ArmRow(
        arm=name,
        papers=counts[PAPERS],
        up=counts[UP],
        down=counts[DOWN],
        retracted=counts[RETRACTED],
    )
