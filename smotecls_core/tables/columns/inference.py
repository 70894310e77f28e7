"""Deciding each column's role, and parsing the cells to match."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from smotecls_core.tables.chunks import column_ranges, row_chunks, selector
from smotecls_core.tables.columns import identifiers
from smotecls_core.tables.columns.blocks import find_blocks
from smotecls_core.tables.columns.codec import LARGEST_EXACT, BadCell, Codec, Quantity
from smotecls_core.tables.columns.dates import NOT_A_DATE, Calendar
from smotecls_core.tables.columns.levels import Levels, Spellings
from smotecls_core.tables.columns.numerals import NOT_A_NUMBER, Notation
from smotecls_core.tables.columns.quantities import (
    NUMBER_KINDS,
    TypedNumbers,
    is_categorical,
    read_quantity,
)
from smotecls_core.tables.columns.roles import FLAGS, MEASURED, Role
from smotecls_core.tables.columns.schema import Column, Schema, as_floats
from smotecls_core.tables.table import Table
from smotecls_core.tables.text import GAP_WORDS, as_text, mask, shown, without_gaps


def describe(problem: BadCell, cells: pd.DataFrame, at: int, table: Table | None) -> str:
    label = cells.index[problem.row]
    place = table.place(label) if table else f"row {label}"
    value = str(cells.iloc[problem.row, at]).strip()
    return f"Column {shown(cells.columns[at])} has {shown(value)} in {place}, {problem.advice}."


class Inference:
    """Parses `cells` into `schema` and `matrix`, and lists in `problems` what is in the way.

    Numbers are parsed first and summarised together, which keeps wide arrays quick.
    """

    def __init__(self, cells: pd.DataFrame, asked: Mapping[int, Role], table: Table | None) -> None:
        self.cells, self.asked, self.table = cells, asked, table
        self.names, self.dtypes = list(cells.columns), list(cells.dtypes)
        self.problems: list[str] = []
        self.codecs: dict[int, Codec] = {}
        self.exact: dict[int, np.ndarray] = {}
        self.origins: dict[int, int] = {}
        self.failed: dict[int, Role] = {}
        self._parse_numbers()
        columns = [self._column(at) for at in range(len(self.names))]
        if all(column.role is Role.CARRIED for column in columns):
            # As the only feature, 1, 2, 3 is more likely meant than a row number.
            columns = [self._column(at, running=False) for at in range(len(columns))]

        flags = [
            at for at, c in enumerate(columns) if c.role in FLAGS and asked.get(at) != Role.BOOLEAN
        ]
        blocks = find_blocks(self.matrix, self.names, flags, asked)
        for at in (at for block in blocks for at in block.columns):
            columns[at] = replace(columns[at], role=Role.ONE_HOT)
        self.schema = Schema(tuple(columns), tuple(blocks))

    def _parse_numbers(self) -> None:
        unread = range(len(self.names))
        self.borrowed = all(map(self._is_numpy, unread)) and len(set(self.dtypes)) == 1
        if self.borrowed:
            dtype, array = self.dtypes[0], self.cells.to_numpy()
            self.matrix = np.ascontiguousarray(array, dtype if dtype == np.float32 else np.float64)
            codec = TypedNumbers(NUMBER_KINDS[dtype.kind])
            self.codecs = dict.fromkeys(unread, codec)
            self.low, self.high = column_ranges(self.matrix)
            huge = (np.maximum(-self.low, self.high) >= LARGEST_EXACT) & (dtype.kind != "f")
            again = [at for at in unread if huge[at] or self.asked.get(at) is Role.DATE]
        else:
            self.matrix, again = np.full(self.cells.shape, np.nan), list(unread)
        for at in again:
            self._parse(at)
        if again or not self.borrowed:
            self.low, self.high = column_ranges(self.matrix)

    def _is_numpy(self, at: int) -> bool:
        return isinstance(self.dtypes[at], np.dtype) and self.dtypes[at].kind in NUMBER_KINDS

    def _parse(self, at: int) -> None:
        role = self.asked.get(at)
        self.codecs.pop(at, None)
        mark = self.table.file_format.decimal_mark if self.table else "."
        try:
            quantity = read_quantity(
                self.cells.iloc[:, at], role if role in MEASURED else None, mark
            )
            if quantity:
                self._store(at, quantity)
        except OverflowError:  # integers beyond any float can only be levels
            self.codecs.pop(at, None)
        except BadCell as problem:
            if role in MEASURED or (role is None and not identifiers.is_named_code(self.names[at])):
                self.failed[at] = role or problem.role
                self._report(at, problem)

    def _store(self, at: int, quantity: Quantity) -> None:
        self.codecs[at] = quantity.codec
        if quantity.numbers.dtype == object:
            self.exact[at] = quantity.numbers
            self.origins[at] = min(quantity.numbers[pd.notna(quantity.numbers)])
        self._set(at, as_floats(quantity.numbers, self.origins.get(at)))

    def _set(self, at: int, entries: np.ndarray) -> None:
        if self.borrowed:  # the matrix may be the caller's own array
            self.matrix, self.borrowed = self.matrix.astype(np.float64), False
        self.matrix[:, at] = entries

    def _report(self, at: int, problem: BadCell) -> None:
        self.problems.append(describe(problem, self.cells, at, self.table))

    def _refuse(self, at: int, rows: np.ndarray, advice: str, role: Role) -> Column:
        self._report(at, BadCell(int(rows.argmax()), advice, role))
        return Column(self.names[at], role)

    @cached_property
    def _whole(self) -> np.ndarray:
        whole = np.ones(len(self.names), dtype=bool)
        for chunk in row_chunks(*self.matrix.shape):
            if not whole.any():
                break
            left = selector(np.flatnonzero(whole))
            part = self.matrix[chunk, left]
            whole[left] = ~(np.floor(part) < part).any(axis=0)
        return whole

    def _column(self, at: int, running: bool = True) -> Column:
        name, role = self.names[at], self.asked.get(at)
        if role is Role.CARRIED or at in self.failed:
            return Column(name, self.failed.get(at, Role.CARRIED))
        if at not in self.codecs or role is Role.CATEGORY:
            return self._level_column(at, role)
        low, high = self.low[at], self.high[at]
        if np.isnan(low):
            return Column(name, Role.CARRIED)
        if low == -np.inf or high == np.inf:
            advice = "and infinite values cannot be used. Correct or empty the cell"
            return self._refuse(at, np.isinf(self.matrix[:, at]), advice, Role.CONTINUOUS)
        codec = self.codecs[at]
        if isinstance(codec, Calendar):
            if role in FLAGS:
                return self._level_column(at, role)
            return Column(name, Role.DATE, codec, origin=self.origins.get(at))
        return self._number_column(at, role, running)

    def _number_column(self, at: int, role: Role | None, running: bool) -> Column:
        name, codec, low, high = self.names[at], self.codecs[at], self.low[at], self.high[at]
        numbers, exact = self.matrix[:, at], at in self.exact
        literal = self._is_numpy(at) and not exact
        column = Column(name, Role.CONTINUOUS, codec, origin=self.origins.get(at), literal=literal)
        whole = bool(self._whole[at])
        if role is Role.CONTINUOUS:
            return column
        if whole and low >= 0 and high <= 1 and not exact and role is not Role.INTEGER:
            return replace(column, role=role or Role.BOOLEAN)
        if role in FLAGS:
            return self._level_column(at, role)
        if role is Role.INTEGER and not whole:
            advice = "which is not a whole number. Make the column continuous"
            return self._refuse(at, np.floor(numbers) < numbers, advice, role)
        # Every large float is whole.
        largest = 2**24 if self.dtypes[at] == np.float32 else LARGEST_EXACT
        if role is None and not (exact or (whole and max(-low, high) < largest)):
            is_code = isinstance(codec, Notation) and identifiers.is_named_code(name)
            return self._level_column(at, None) if is_code else column

        if role is None:
            if identifiers.is_number_id(name, self.exact.get(at, numbers), high - low):
                return Column(name, Role.CARRIED)
            if identifiers.is_named_code(name):
                return self._level_column(at, Role.CATEGORY)
            dated = 1900_01_01 <= low <= high <= 2100_12_31 or 1900_01 <= low <= high <= 2100_12
            if dated and (dates := self._compact_dates(at)):
                return dates
            if running and identifiers.is_running_number(numbers, low, high):
                return Column(name, Role.CARRIED)
        return replace(column, role=Role.INTEGER)

    def _compact_dates(self, at: int) -> Column | None:
        """Dates such as 20240131, and months such as 202401."""
        with suppress(BadCell):
            if quantity := read_quantity(self.cells.iloc[:, at], Role.DATE):
                self._store(at, quantity)
                return Column(self.names[at], Role.DATE, quantity.codec)
        return None

    def _level_column(self, at: int, role: Role | None) -> Column:
        name, cells = self.names[at], self.cells.iloc[:, at]
        if role in MEASURED:
            filled = mask(without_gaps(as_text(cells)).is_valid())
            if not filled.any():
                return Column(name, Role.CARRIED)
            if is_categorical(cells):
                advice = f"and is categorical. Convert its dtype before making it {role}"
                return self._refuse(at, filled, advice, role)
            return self._refuse(at, filled, NOT_A_DATE if role is Role.DATE else NOT_A_NUMBER, role)
        if role is None and identifiers.is_long_text_id(cells):
            return Column(name, Role.CARRIED)
        spellings = Spellings.of(cells, exact=self.table is None)
        if role is None:
            filled = ~spellings.among(frozenset({""}))
            rows = int(spellings.counts[filled].sum())
            if spellings.are_gaps.all() and spellings.keys.nunique() < 2:
                return Column(name, Role.CARRIED)
            if not is_categorical(cells) and identifiers.is_text_id(name, int(filled.sum()), rows):
                return Column(name, Role.CARRIED)
            role = Role.BOOLEAN if spellings.are_boolean else Role.CATEGORY
        levels = Levels.of(name, spellings, GAP_WORDS if at in self.codecs else frozenset({""}))
        codes = levels.codes(spellings)
        if role in FLAGS and len(levels.names) > 2:
            advice = f"one of {len(levels.names):,} values, where a {role} column has two. "
            return self._refuse(at, codes > 1, advice + "Make it a category", role)
        self._set(at, codes)
        return Column(name, role, levels=levels)
