"""Derive the bundled table of MeSH diseases: `python infra/vocab/build_diseases.py FOLDER`.

FOLDER holds mesh-descriptors.tsv.gz (id, name, entry terms, tree numbers) and
mesh-disease-terms.tsv.gz (term, name, id). The same files always give the same table.
"""

import argparse
import gzip
from collections import defaultdict
from pathlib import Path

from mirwatch.names import disease_table as table


def read_rows(path: Path) -> list[list[str]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def derive(folder: Path) -> list[table.Descriptor]:
    more_terms = defaultdict(list)
    for term, _name, mesh_id in read_rows(folder / "mesh-disease-terms.tsv.gz"):
        more_terms[mesh_id].append(term)
    rows = read_rows(folder / "mesh-descriptors.tsv.gz")
    numbers = {row[0]: table.disease_numbers(table.split(row[3])) for row in rows}
    parents = table.parents_by_number(numbers)
    return [
        table.describe(
            mesh_id, name, filter(None, parents[mesh_id]), table.split(terms) + more_terms[mesh_id]
        )
        for mesh_id, name, terms, *_ in rows
        if numbers[mesh_id]
    ]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    table.BUNDLED.write_bytes(table.pack(derive(parser.parse_args().folder)))
