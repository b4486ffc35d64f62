"""The formats in which answers can be saved, and which queries have which."""

from os import PathLike
from pathlib import PurePath

from mirwatch.errors import BadInputError

MEDIA_TYPES = {
    "csv": "text/csv",
    "tsv": "text/tab-separated-values",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "ris": "application/x-research-info-systems",
    "nbib": "application/nbib",
    "graphml": "application/graphml+xml",
    "cyjs": "application/json",
    "net": "text/plain",
    "html": "text/html",
}
TABLES = ("csv", "tsv", "xlsx")
_NETWORKS = ("graphml", "cyjs", "net")
_FURTHER = {
    "evidence": ("ris", "nbib"),
    "network": _NETWORKS,
    "bipartite": _NETWORKS,
    "report": ("html",),
}


def of(query: str) -> tuple[str, ...]:
    return TABLES + _FURTHER.get(query, ())


def checked(query: str, format_: str) -> str:
    if format_ not in of(query):
        raise BadInputError(
            f'`{query}` cannot be saved as "{format_[:20]}". It has: {", ".join(of(query))}.'
        )
    return format_


def of_path(query: str, path: str | PathLike[str]) -> str:
    return checked(query, PurePath(path).suffix.removeprefix(".").lower())
