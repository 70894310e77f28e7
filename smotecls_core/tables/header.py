"""Telling a table's header and rows from titles, units and totals, and naming its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from smotecls_core.errors import InputError
from smotecls_core.tables.text import GAP_WORDS

HEAD_ROWS = 60  # how many rows with content the header is looked for in

_FIGURE = re.compile(r"[-+(]?[$€£]?\.?\d[\d.,:/ -]*([eE][-+]?\d+)?[%)]?")

_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totale?|somme):?", re.IGNORECASE)

Row = Sequence[str]


def find_header(rows: Sequence[Row]) -> int:
    """The header's position among a table's first rows, none of which is empty."""
    rows = [[cell.strip() for cell in row] for row in rows]
    filled = [sum(map(bool, row)) for row in rows]
    usual = sorted(filled)[len(filled) // 2]
    header = next(at for at, count in enumerate(filled) if count >= min(usual, max(2, usual / 2)))
    # A note such as "Exported by, Ann" can fill half the width of a narrow table.
    for at in range(header + 1, min(header + 6, len(rows) - 2)):
        if filled[header] >= usual:
            break
        if filled[at] > filled[header] and not any(_like_data(rows[at], rows[at + 1 :])):
            header = at
    # A header may leave most names out, but unlike a title it stands right above the data.
    if _is_data(rows[header], rows[header + 1 :]):
        if header and any(rows[header - 1][1:]):
            return header - 1
        raise InputError(
            "The first row holds data, not column names. Add a header row that names the columns."
        )
    return header


def _like_data(row: Row, below: Sequence[Row]) -> list[bool]:
    """For each filled cell, whether it is a figure or comes again further down its column."""
    return [
        bool(_FIGURE.fullmatch(cell)) or any(other[at : at + 1] == [cell] for other in below)
        for at, cell in enumerate(row)
        if cell.lower() not in GAP_WORDS
    ]


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    figures = [cell for cell in row if _FIGURE.fullmatch(cell)]
    if len(below) < 2 or not figures:
        return False
    # Column numbers, years and wavelengths make good names, and they rise.
    if len(figures) > 2 and all(cell.replace(".", "", 1).isdigit() for cell in figures):
        steps = [float(b) - float(a) for a, b in pairwise(figures)]
        if min(steps) > 0 and (len(figures) > 5 or len(set(steps)) == 1):
            return False
    over_figures = [
        bool(_FIGURE.fullmatch(row[at]))
        for at in _figure_columns(below)
        if at < len(row) and row[at].lower() not in GAP_WORDS
    ]
    if not over_figures or not all(over_figures):
        return False
    like_data = _like_data(row, below)
    return sum(like_data) >= 0.7 * len(like_data)


def _figure_columns(rows: Sequence[Row]) -> list[int]:
    return [
        at
        for at, cells in enumerate(zip(*rows[:3], strict=False))
        if all(_FIGURE.fullmatch(cell.strip()) for cell in cells)
    ]


def is_units_row(rows: Sequence[Row]) -> bool:
    """Whether the first row below the header gives units, with words over the figures."""
    if len(rows) < 4 or any(_FIGURE.fullmatch(cell.strip()) for cell in rows[0]):
        return False
    units = [rows[0][at] for at in _figure_columns(rows[1:]) if at < len(rows[0])]
    has_words = any(unit.strip().lower() not in GAP_WORDS for unit in units)
    return len(units) > 1 and has_words and not any(_like_data(rows[0], rows[1:]))


def is_totals_row(last_two: Sequence[Row]) -> bool:
    """Whether the last row sums up the others."""
    if len(last_two) < 2:
        return False
    above, row = ([cell.strip() for cell in cells] for cells in last_two)
    at = next(at for at, cell in enumerate(row) if cell)
    unlike = bool(_FIGURE.fullmatch(above[at])) or row.count("") > above.count("")
    return unlike and bool(_TOTAL.fullmatch(row[at]))


def describe_left_out(titles: int, units: bool, totals: bool) -> tuple[str, ...]:
    found = {
        "the lines above the header": titles,
        "a row of units": units,
        "a row of totals": totals,
    }
    return tuple(words for words, present in found.items() if present)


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
