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
        return str(self.text.data[self.starts[code] : self.starts[code + 1] - 1], "utf-8")

    def find(self, name: str) -> int | None:
        """A name's code, found without decoding the others."""
        code = self.place(name)
        return code if code < len(self) and self[code] == name else None

    def starting_with(self, prefix: str) -> range:
        return range(self.place(prefix), self.place(prefix + "\U0010ffff"))

    def place(self, name: str) -> int:
        """How many names sort before this one."""
        leaders, offsets = self._blocks
        block = max(bisect_left(leaders, name) - 1, 0)
        names = str(self.text.data[offsets[block] : offsets[block + 1]], "utf-8").split("\n")
        return block * BLOCK + bisect_left(names, name, 0, len(names) - 1)

    @cached_property
    def _blocks(self) -> tuple[list[str], list[int]]:
        """The first name of each block, and where the blocks start and end in the text."""
        firsts = np.arange(0, len(self), BLOCK)
        leaders = Names.of_lines(self.text[spans(self.starts[firsts], self.starts[firsts + 1])])
        return leaders.all, [*self.starts[::BLOCK].tolist(), len(self.text)]

    @cached_property
    def all(self) -> list[str]:
        return str(self.text.data, "utf-8").split("\n")[:-1]

    @cached_property
    def codes(self) -> dict[str, int]:
        return dict(zip(self.all, range(len(self)), strict=True))

    def encode(self, names: Iterable[str]) -> Array:
        return np.fromiter(map(self.codes.__getitem__, names), np.int32)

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
    known = many.all
    places = [bisect_left(known, name) for name in few.all]
    found = [known[at : at + 1] == [name] for at, name in zip(places, few.all, strict=True)]
    at, new = np.array(places, int), ~np.array(found, bool)
    added = few.where(new)
    text = np.insert(many.text, np.repeat(many.starts[at[new]], np.diff(added.starts)), added.text)
    moved = np.arange(len(many)) + np.bincount(at[new], minlength=len(many)).cumsum()[: len(many)]
    return (
        Names.of_lines(text),
        moved.astype(np.int32),
        (at + np.cumsum(new) - new).astype(np.int32),
    )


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

    def plus(self, other: Self, sign: int = 1) -> Self:
        if not len(other.counts):
            return self
        rows, (my_rows, their_rows) = unite([self.rows, other.rows])
        names, (my_columns, their_columns) = unite([self.columns.names, other.columns.names])
        mine, theirs = my_columns[self.columns.codes], their_columns[other.columns.codes]
        my_keys = self._keys(my_rows, mine)
        their_keys = other._keys(their_rows, theirs)
        at = np.searchsorted(my_keys, their_keys)
        new = np.ones(len(at), bool)
        inside = at < len(my_keys)
        new[inside] = my_keys[at[inside]] != their_keys[inside]

        kinds = self.counts.shape[1]
        counts = np.insert(self.counts, np.repeat(at[new] * kinds, kinds), 0).reshape(-1, kinds)
        counts[at + np.cumsum(new) - new] += sign * other.counts
        lengths = np.bincount(their_keys[new] >> 32, minlength=len(rows))
        lengths[my_rows] += np.diff(self.starts)
        columns = Coded(names, np.insert(mine, at[new], theirs[new]))
        return self.of(rows, np.concatenate([[0], np.cumsum(lengths)]), columns, counts)

    def _keys(self, row_codes: Array, column_codes: Array) -> Array:
        keys: Array = np.repeat(row_codes.astype(np.int64) << 32, np.diff(self.starts))
        keys |= column_codes
        return keys

    def cells_of(self, row: str) -> slice:
        code = self.rows.find(row)
        return slice(0, 0) if code is None else slice(*self.starts[code : code + 2])

    def counts_at(self, rows: Coded, columns: Coded) -> Array:
        """The counts in each given row and column; zeros where there is no such cell."""

        def codes(mine: Names, given: Coded) -> Array:
            known = [mine.codes.get(name, -1) for name in given.names.all]
            return np.array(known, np.int64)[given.codes]

        wanted = codes(self.rows, rows) << 32 | codes(self.columns.names, columns)
        keys = self._keys(np.arange(len(self.rows)), self.columns.codes)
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
    numbers: Array = np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths)
    return numbers


def run_starts(ordered: Array) -> Array:
    """Where each run of equal values starts."""
    differs = np.ones(len(ordered), bool)
    differs[1:] = ordered[1:] != ordered[:-1]
    return np.flatnonzero(differs)
