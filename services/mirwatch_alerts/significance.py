"""Pairs that become significant.

One becomes so below ENTRY and stays so up to EXIT, so a q-value that hovers crosses only once.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeAlias

import numpy as np
from sqlalchemy import Connection

from mirwatch.interests import Mirna
from mirwatch.snapshot.model import Model
from mirwatch.store import state
from mirwatch.tags import LEVELS, Level

ENTRY, EXIT = 0.05, 0.2

Pairs: TypeAlias = dict[Level, dict[str, set[str]]]  # miRNAs by level and disease


def load(connection: Connection) -> Pairs:
    return state.get(connection, "significant", Pairs) or {}


def save(connection: Connection, pairs: Pairs) -> None:
    state.put(connection, "significant", pairs)


def advance(model: Model, before: Pairs) -> tuple[Pairs, dict[Mirna, list[str]]]:
    """The pairs that are significant now, and the diseases with which each miRNA has become so."""
    now: Pairs = {level: defaultdict(set) for level in LEVELS}
    crossed = defaultdict(list)
    for level in LEVELS:
        known = before.get(level, {})
        for mesh_id, name, q in _below_exit(model, level):
            was = name in known.get(mesh_id, ())
            if was or q < ENTRY:
                now[level][mesh_id].add(name)
                if not was:
                    crossed[Mirna(level, name)].append(mesh_id)
    return now, crossed


def _below_exit(model: Model, level: Level) -> Iterator[tuple[str, str, float]]:
    table = model.contents.associations[level]["all"]
    tally, cells = table.tally, np.flatnonzero(table.q < EXIT)
    return zip(
        map(tally.rows.all.__getitem__, tally.row_codes(cells).tolist()),
        map(tally.columns.names.all.__getitem__, tally.columns.codes[cells].tolist()),
        table.q[cells].tolist(),
        strict=True,
    )
