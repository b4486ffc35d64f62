"""The building blocks of a model: sorted names, coded columns and additive tallies.

Each has one form for a given content (names sorted, unused ones dropped), so a model comes out the
same, to the bit, whatever history of changes led to it.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any, Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

BLOCK = 32  # names that a search decodes at once


@dataclass(frozen=True, eq=False)
class Names:
    """Distinct strings in order, as UTF-8 lines. A name's code is its position."""

    text: Array
    starts: Array

    @classmethod
    def of(cls, ordered: Sequence[str]) -> Self:
        return cls.of_lines(np.frombuffer("\n".join([*ordered, ""]).encode(), np.uint8))

    @classmethod
    def of_lines(cls, text: Array) -> Self:
        return cls(text, np.concatenate([[0], np.flatnonzero(text == ord("\n")) + 1]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, code: int) -> str:
        return str(self.text.data[self.starts.item(code) : self.starts.item(code + 1) - 1], "utf-8")

    def find(self, name: str) -> int | None:
        """A name's code, found without decoding the others."""
        (code,) = self.places([name])
        return code if code < len(self) and self[code] == name else None

    def starting_with(self, prefix: str) -> range:
        return range(*self.places([prefix, prefix + "\U0010ffff"]))

    def places(self, names: Iterable[str]) -> list[int]:
        """How many names sort before each of these. It is quickest if they come in order."""
        (leaders, offsets), text = self._blocks, self.text.data
        places, block, first = [], [""], 0  # nothing sorts before the empty name
        for name in names:
            if not block[0] <= name <= block[-1]:
                at = bisect_left(leaders, name, 1) - 1
                block = str(text[offsets[at] : offsets[at + 1]][:-1], "utf-8").split("\n")
                first = at * BLOCK
            places.append(first + bisect_left(block, name))
        return places if len(self) else [0] * len(places)

    @cached_property
    def _blocks(self) -> tuple[list[str], list[int]]:
        """The first name of each block, and where the blocks start and end in the text."""
        leaders = self.decode(np.arange(0, len(self), BLOCK))
        return leaders, [*self.starts[::BLOCK].tolist(), len(self.text)]

    @cached_property
    def all(self) -> list[str]:
        return str(self.text.data, "utf-8").split("\n")[:-1]

    @cached_property
    def codes(self) -> dict[str, int]:
        return dict(zip(self.all, range(len(self)), strict=True))

    def encode(self, names: Iterable[str]) -> Array:
        return np.fromiter(map(self.codes.__getitem__, names), np.int32)

    def decode(self, codes: Array) -> list[str]:
        lines = self.text[spans(self.starts[codes], self.starts[codes + 1])]
        return str(lines.data, "utf-8").split("\n")[:-1]

    def where(self, wanted: Array) -> "Names":
        if wanted.all():
            return self
        lengths = np.diff(self.starts)
        starts = np.concatenate([[0], np.cumsum(lengths[wanted])])
        return Names(self.text[np.repeat(wanted, lengths)], starts)


def unite(parts: Sequence[Names]) -> tuple[Names, list[Array]]:
    """Every name of the parts, and for each part the new codes of its names."""
    largest = max(parts, key=len)  # its names are only searched, which keeps a refresh cheap
    others = (name for part in parts if part is not largest for name in part.all)
    names = Names.of(sorted(dict.fromkeys(others)))  # sorting ordered runs only merges them
    united, own_codes, codes = _merge(largest, names)
    return united, [own_codes if p is largest else codes[names.encode(p.all)] for p in parts]


def _merge(many: Names, few: Names) -> tuple[Names, Array, Array]:
    bounds = many.places(each for name in few.all for each in (name, name + "\0"))
    at, ends = np.array(bounds, int).reshape(-1, 2).T
    new = at == ends  # only a name itself sorts between it and it with a NUL added
    if not new.any():
        return many, np.arange(len(many), dtype=np.int32), at.astype(np.int32)
    added = few.where(new)
    text = np.insert(many.text, np.repeat(many.starts[at[new]], np.diff(added.starts)), added.text)
    steps = np.arange(len(added) + 1, dtype=np.int32)
    moved = np.arange(len(many), dtype=np.int32)
    moved += steps.repeat(np.diff(at[new], prepend=0, append=len(many)))
    return Names.of_lines(text), moved, (at + np.cumsum(new) - new).astype(np.int32)


@dataclass(frozen=True, eq=False)
class Coded:
    """A column of strings, held as codes into its names."""

    names: Names
    codes: Array

    @classmethod
    def of(cls, values: Sequence[str]) -> Self:
        names = Names.of(sorted(set(values)))
        return cls(names, names.encode(values))

    @classmethod
    def used(cls, names: Names, codes: Array) -> Self:
        """The column, without the names that it does not use."""
        used = np.zeros(len(names), bool)
        used[codes] = True
        if used.all():
            return cls(names, codes)
        return cls(names.where(used), (np.cumsum(used, dtype=np.int32) - 1)[codes])

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        names, recoded = unite([part.names for part in parts])
        return cls(names, np.concatenate([r[p.codes] for r, p in zip(recoded, parts, strict=True)]))

    def __getitem__(self, rows: Array) -> Self:
        return self.used(self.names, self.codes[rows])

    def rows_of(self, names: Iterable[str]) -> Array:
        """The rows that hold any of the names, in order."""
        codes = [code for name in names if (code := self.names.codes.get(name)) is not None]
        order, starts = self._rows_by_code
        return np.sort(order[spans(starts[codes], starts[1:][codes])])

    @cached_property
    def _rows_by_code(self) -> tuple[Array, Array]:
        narrow = self.codes.astype(np.min_scalar_type(len(self.names)))  # 16 bits sort by radix
        order = np.argsort(narrow, kind="stable").astype(np.int32)
        return order, starts_of(self.codes, len(self.names))


@dataclass(frozen=True, eq=False)
class Tally:
    """Counts by named row and column, in compressed rows. A cell may hold several counts."""

    rows: Names
    starts: Array
    columns: Coded  # one per cell
    counts: Array  # cells x kinds of count

    @classmethod
    def of(cls, rows: Names, starts: Array, columns: Coded, counts: Array) -> Self:
        """From cells in order of row and column. Empty cells, rows and columns are dropped."""
        filled = reduce(np.bitwise_or, counts.T) != 0  # `any` is slow along so short an axis
        if not filled.all():
            starts = starts - np.searchsorted(np.flatnonzero(~filled), starts)
            columns = Coded(columns.names, columns.codes[filled])
            counts = counts.compress(filled, axis=0)
        occupied = np.diff(starts) > 0
        starts = starts[np.concatenate([[True], occupied])].astype(np.int64)
        columns = Coded.used(columns.names, columns.codes.astype(np.int32, copy=False))
        return cls(rows.where(occupied), starts, columns, counts.astype(np.int32, copy=False))

    def cells_of(self, row: str) -> slice:
        code = self.rows.codes.get(row)
        return slice(0, 0) if code is None else slice(*self.starts[code : code + 2].tolist())

    def counts_at(self, rows: Coded, columns: Coded) -> Array:
        """The counts in each given row and column; zeros where there is no such cell."""

        def codes(mine: Names, given: Coded) -> Array:
            known = [mine.codes.get(name, -1) for name in given.names.all]
            return np.array(known, np.int64)[given.codes]

        wanted = codes(self.rows, rows) << 32 | codes(self.columns.names, columns)
        keys = (np.arange(len(self.rows)) << 32).repeat(np.diff(self.starts)) | self.columns.codes
        order, at = np.argsort(wanted), np.empty(len(wanted), int)
        at[order] = np.searchsorted(keys, wanted[order])  # several times quicker in order
        found = np.append(keys, -(2**62))[at] == wanted
        counts = np.zeros((len(at), self.counts.shape[1]), np.int64)
        counts[found] = self.counts[at[found]]
        return counts

    def row_codes(self, cells: Array) -> Array:
        return np.searchsorted(self.starts, cells, side="right") - 1


def starts_of(codes: Array, size: int) -> Array:
    """Where each code's run would start once sorted, and where the last would end."""
    return np.concatenate([[0], np.cumsum(np.bincount(codes, minlength=size))])


def spans(starts: Array, ends: Array) -> Array:
    """The numbers of every range [start, end), one range after another."""
    lengths = ends - starts
    numbers: Array = (ends - lengths.cumsum()).repeat(lengths)
    numbers += np.arange(len(numbers))
    return numbers


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values starts."""
    differs = np.empty(len(ordered), bool)
    differs[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=differs[1:])
    return differs.nonzero()[0]
