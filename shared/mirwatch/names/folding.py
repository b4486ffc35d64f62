"""The one plain spelling in which the names of diseases and concepts are looked for."""

import re
import unicodedata
from functools import lru_cache

_GREEK = dict(zip("αβγδκ", "abgdk", strict=True))  # as in "TGF-b" and "NF-kB"
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_LOWER_OR_SPACE = bytes(ord(c.lower() if c.isalnum() else " ") for c in map(chr, range(128))) * 2


def fold(text: str) -> str:
    """Lower-case letters and digits, with a space for all else; offsets stay as they were."""
    if not text.isascii():
        text = _NOT_ASCII.sub(lambda match: _plain_letter(match[0]), text)
    return text.encode().translate(_LOWER_OR_SPACE).decode()


@lru_cache(maxsize=4096)
def _plain_letter(character: str) -> str:
    base = unicodedata.normalize("NFD", character)[0]
    return base if base.isascii() else _GREEK.get(character, " ")
