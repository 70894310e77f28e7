"""Telling a table's header and rows from titles, units and totals, and naming its columns."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from itertools import pairwise

from smotecls_core.errors import InputError
from smotecls_core.tables.text import GAP_WORDS

HEAD_ROWS = 60  # how many rows with content the header is looked for in
FOOT_ROWS = 8

_FIGURE = re.compile(r"[-+(]?[$€£]?\.?\d[\d.,:/ -]*([eE][-+]?\d+)?[%)]?")

_BOUND = re.compile(r"[<>≤≥~]=? ?\.?\d.*")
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
    # So can a comment, or a row that groups the columns. Unlike units, names are all different.
    names, below = rows[header], rows[header + 1 :]
    is_title = names[0].startswith("#") or len(set(names)) < len(names)
    if is_title and is_units_row(below) and len(set(below[0]) - GAP_WORDS) >= usual:
        header += 1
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
    if {cell.strip() for cell in rows[0]} <= {"", "-"}:
        return True
    units = [rows[0][at] for at in _figure_columns(rows[1:]) if at < len(rows[0])]
    if any(_BOUND.fullmatch(unit.strip()) for unit in units):
        return False
    has_words = any(unit.strip().lower() not in GAP_WORDS for unit in units)
    return len(units) > 1 and has_words and not any(_like_data(rows[0], rows[1:]))


def count_footer(last_rows: Sequence[Row], column: Callable[[int], Sequence[str]]) -> int:
    """How many of the table's last rows are totals or notes. `column` gives all of one column."""
    rows = [[cell.strip() for cell in cells] for cells in last_rows]
    count = 0
    while count < len(rows) - 1:
        above, row = rows[-count - 2], rows[-count - 1]
        words = {at: cell for at, cell in enumerate(row) if cell and not _FIGURE.fullmatch(cell)}
        at = next(at for at, cell in enumerate(row) if cell)
        unlike = bool(_FIGURE.fullmatch(above[at])) or row.count("") > above.count("")
        is_total = unlike and _TOTAL.fullmatch(row[at])
        is_note = len(row) > 2 and not any(row[1:]) and words and " " in row[0]
        # A word that other rows hold too is a level or a label.
        if not (is_total or is_note) or any(
            cell.lower() not in GAP_WORDS and sum(other.strip() == cell for other in column(at)) > 1
            for at, cell in words.items()
        ):
            break
        count += 1
    return count


def describe_left_out(titles: int, units: bool, footer: int) -> tuple[str, ...]:
    found = {
        "the lines above the header": titles,
        "a row of units under the header": units,
        f"{footer} last row(s) of totals or notes": footer,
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
