"""Telling a table's header from titles, units and data, and naming its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from smotecls_core.tables.text import GAP_WORDS, shown

HEAD_ROWS = 60  # how many rows with content the header is looked for in
FIGURE = re.compile(r"([<>≤≥~]=? ?)?[-+(]?[$€£]?\.?\d[\d.,:/ -]*([eE][-+]?\d+)?[%)]?")

Row = Sequence[str]


@dataclass(frozen=True)
class Top:
    """The rows above a table's data."""

    titles: int
    header: bool
    in_doubt: bool
    cannot_be_data: bool  # nor can the header's twins, then
    units: bool

    @property
    def size(self) -> int:
        return self.titles + self.header + self.units

    def left_out(self, rows: Sequence[Row]) -> list[str]:
        titles = [f"{self.titles} line(s) above the table, from {quoted(rows[0])}"]
        units = [f"a row of units, {quoted(rows[self.size - 1])}"]
        return titles * bool(self.titles) + units * self.units


def quoted(row: Row) -> str:
    return shown(", ".join(cell.strip() for cell in row if cell.strip()))


def find_top(rows: Sequence[Row], header: bool | None) -> Top:
    """From a table's first rows, none of them empty. `header` is the user's word, if any."""
    rows = [[cell.strip() for cell in row] for row in rows]
    at = _count_titles(rows)
    guess, in_doubt = _is_header(rows[at], rows[at + 1 :])
    # Right above data, a row with many gaps is more data or a header, and no title.
    while (header is False or not guess) and at and len(rows[at - 1]) == len(rows[at]):
        if not (any(rows[at - 1][1:]) or FIGURE.fullmatch(rows[at - 1][0])):
            break
        at -= 1
        guess, in_doubt = _is_header(rows[at], rows[at + 1 :])
    chosen, is_sure = guess if header is None else header, guess and not in_doubt
    units = chosen and _is_units_row(rows[at + 1 :])
    return Top(at, chosen, in_doubt and header is None, chosen and is_sure, units)


def _count_titles(rows: Sequence[Row]) -> int:
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) // 2]
    titles = next(at for at, count in enumerate(filled) if count >= min(usual, max(2, usual / 2)))
    # A note such as "Exported by, Ann" can fill half the width of a narrow table.
    for at in range(titles + 1, min(titles + 6, len(rows) - 2)):
        if filled[titles] >= usual:
            break
        if filled[at] > filled[titles] and not _has_data(rows[at], rows[at + 1 :]):
            titles = at
    # So can a comment, or a row that groups the columns. Unlike units, names are all different.
    names, below = rows[titles], rows[titles + 1 :]
    is_title = names[0].startswith("#") or len(set(names)) < len(names)
    return titles + (is_title and _is_units_row(below) and len(set(below[0]) - GAP_WORDS) >= usual)


def _filled(row: Row, below: Sequence[Row]) -> list[tuple[str, list[str]]]:
    """Each cell that is no gap, with the cells under it that are none."""
    return [
        (cell, [r[at] for r in below if at < len(r) and r[at].lower() not in GAP_WORDS])
        for at, cell in enumerate(row)
        if cell.lower() not in GAP_WORDS
    ]


def _has_data(row: Row, below: Sequence[Row]) -> bool:
    return any(FIGURE.fullmatch(cell) or cell in under for cell, under in _filled(row, below))


def are_figures(cells: Sequence[str]) -> bool:
    """But for a unit or a total."""
    words = sum(not FIGURE.fullmatch(cell) for cell in cells)
    return words <= 2 and words < len(cells) / 2


def _is_header(row: Row, below: Sequence[Row]) -> tuple[bool, bool]:
    """The guess, and whether it is in doubt. Each cell votes by how like its column it is."""
    # One twin may be the header of a second file, joined to the first.
    cells = _filled(row, [r for r in below if r != row] if below.count(row) < 2 else below)
    words = [(cell, under) for cell, under in cells if not FIGURE.fullmatch(cell)]
    figures = [(cell, under) for cell, under in cells if FIGURE.fullmatch(cell)]
    like = sum(cell in under for cell, under in words)
    new = [under for cell, under in words if cell not in under]
    telling = sum(map(are_figures, new))
    unlike = 1.5 * telling + sum(len(set(u)) <= len(u) / 2 for u in new if not are_figures(u))
    fitting = sum(_fits(cell, under) for cell, under in figures)
    # A series may be names, but quantiles and running sums rise in every row.
    top_rows = zip(*([cell, *under[:3]] for cell, under in figures), strict=False)
    first, *others = list(map(_is_series, top_rows)) or [False]
    if like or not first or (all(others) and fitting == len(figures) > 4):
        like, unlike = like + fitting, unlike + len(figures) - fitting
    return like <= unlike, 2 * like > telling or (not telling and (bool(figures) or unlike < 2))


def _is_series(figures: Row) -> bool:
    """Column numbers, years and wavelengths make good names."""
    if len(set(figures)) < max(2, len(figures)):
        return False
    if all(re.fullmatch(r"(19|20)\d\d", cell) for cell in figures):
        return True
    steps = np.diff(pd.to_numeric(figures, errors="coerce"))
    if len(steps) > 4:
        return bool((steps > 0).all() or (steps < 0).all())
    return len(steps) > 1 and steps.min() > 0 and np.ptp(steps) == 0


def _fits(figure: str, under: Row) -> bool:
    numbers = pd.to_numeric([figure, *under], errors="coerce").astype(float)
    others = numbers[1:][np.isfinite(numbers[1:])]
    if len(set(others)) < 5:
        return figure in under or are_figures(under)
    return bool(abs(numbers[0] - others.mean()) <= 5 * np.ptp(others))


def _is_units_row(rows: Sequence[Row]) -> bool:
    """Whether the first row below the header gives units, with words over the figures."""
    if len(rows) < 4 or _has_data(rows[0], rows[1:]):
        return False
    figures = [all(map(FIGURE.fullmatch, cells)) for cells in zip(*rows[1:4], strict=False)]
    units = [cell.lower() for cell, over in zip(rows[0], figures, strict=False) if over]
    return set(rows[0]) <= {"", "-"} or (len(units) > 1 and not GAP_WORDS.issuperset(units))


def unique_names(header: Sequence[str]) -> list[str]:
    """Trimmed names, with "column 3" for an empty one and "age (2)" for a repeat."""
    names = [" ".join(name.split()) or f"column {at + 1}" for at, name in enumerate(header)]
    taken, seen = set(names), Counter[str]()
    for at, name in enumerate(names):
        seen[name] += 1
        if seen[name] > 1:
            while f"{name} ({seen[name]})" in taken:
                seen[name] += 1
            names[at] = f"{name} ({seen[name]})"
            taken.add(names[at])
    return names
