"""Numbers as statistics packages, spreadsheets and people write them."""

import math
import re
import unicodedata
from collections.abc import Sequence

_MISSING = re.compile(r"(?i)|na|n/a|nan|null|none|n\.?[ds]\.?|[-–—.]+|#[\w/]+[!?]?")
_POWER = re.compile(r"(?i)[x×*]10\^?")
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?")
_NEGATIVE = re.compile(r"^(?:\(([\d.,]+)\)|([\d.,]+)-)$")  # as accounting formats show it
_PLAIN = str.maketrans("−–‐‑", "----", " '’")


def is_missing(cell: str) -> bool:
    return _MISSING.fullmatch(cell) is not None


def read_numbers(cells: Sequence[str]) -> list[float | None]:
    """A column's numbers. A comma marks thousands only if the column has decimal points."""
    has_points = any("." in cell and "," not in cell.rpartition(".")[2] for cell in cells)
    return [read_number(cell, has_points=has_points) for cell in cells]


def read_number(cell: str, *, has_points: bool = True) -> float | None:
    """A bound such as "<0.001" is taken at its value, and stars for significance are dropped."""
    text = unicodedata.normalize("NFKC", cell).translate(_PLAIN).lstrip("<≤=").rstrip("*")
    text = _NEGATIVE.sub(r"-\1\2", text)
    if has_points and _THOUSANDS.fullmatch(text):
        text = text.replace(",", "")
    elif "," in text:
        text = text.replace(".", "").replace(",", ".")
    try:
        value = float(_POWER.sub("e", text).removesuffix("%")) / (100 if text[-1] == "%" else 1)
    except ValueError:
        return None
    return None if math.isnan(value) else value
