"""Telling the rows of data from empty rows, repeats of the header, totals and notes."""

import re

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from smotecls_core.tables.columns.marks import decimal_mark_of
from smotecls_core.tables.columns.numerals import Notation
from smotecls_core.tables.files.header import FIGURE, HEAD_ROWS, Row, are_figures, quoted
from smotecls_core.tables.text import GAP_WORDS, as_chunks, as_text, mask, sample

FOOT_ROWS = 20
_TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|totale?|somme):?", re.IGNORECASE)


def rows_of_data(cells: pd.DataFrame, header: Row | None) -> tuple[np.ndarray, list[str]]:
    """Which rows to keep, and the others in words. `header` is given if it is surely no data."""
    empty = _rows_equal_to(cells, [""] * cells.shape[1])
    repeats = _rows_equal_to(cells, header) if header else np.zeros_like(empty)
    rows, footer = np.flatnonzero(~(empty | repeats)), list[str]()
    while len(rows) > 1 and len(footer) < FOOT_ROWS:
        row = [str(cell).strip() for cell in cells.iloc[rows[-1]]]
        if not (is_note(row, cells) or _is_total(row, cells, rows)):
            break
        rows, footer = rows[:-1], [quoted(row), *footer]
    counts = {
        "empty row(s)": empty[: rows.max(initial=0)].sum(),
        "repeat(s) of the header": repeats.sum(),
    }
    left_out = [f"{count:,} {what}" for what, count in counts.items() if count]
    return rows, left_out + [f"a closing line, {line}" for line in footer]


def _rows_equal_to(cells: pd.DataFrame, row: Row) -> np.ndarray:
    equal = np.ones(len(cells), dtype=bool)
    for at, cell in enumerate(row):
        if not equal.any():
            break
        column = cells.iloc[:, at] if equal.all() else cells.iloc[:, at][equal]
        text = pc.utf8_trim_whitespace(as_chunks(column))
        equal[equal.copy()] = mask(pc.equal(text, cell.strip()))
    return equal


def is_note(row: Row, cells: pd.DataFrame) -> bool:
    """Words that fill too few cells for a row, and that the first column would not hold."""
    first, is_short = row[0].strip(), len(row) < cells.shape[1]
    if not re.search(r"[^\W\d]{2}|^(#|\(\d+)$", first) or (any(row[1:]) and not is_short):
        return False
    if first.lower() in GAP_WORDS or _repeats(first, cells.iloc[:, 0]):
        return False
    if _holds_figures(cells.iloc[:, 0]) or re.search(r"^[#*(]|: ", first):
        return True
    # A name with nothing beside it may be a row of gaps, but only among other names.
    spaces = [cell.count(" ") for cell in sample(as_chunks(cells.iloc[:-1, 0]), 100).to_pylist()]
    return not any(row[1:]) and first.count(" ") > np.median(spaces or [0])


def _is_total(row: Row, cells: pd.DataFrame, rows: np.ndarray) -> bool:
    """A row that says so, and whose figures are sums. The Somme is also a river."""
    first = next(at for at, cell in enumerate(row) if cell)
    if not _TOTAL.fullmatch(row[first]):
        return False
    cells = cells.iloc[rows]
    words = [at for at, cell in enumerate(row) if cell.lower() not in GAP_WORDS]
    figures = [at for at in words if FIGURE.fullmatch(row[at])]
    if any(_repeats(row[at], cells.iloc[:, at]) for at in set(words) - set(figures)):
        return False
    notation, sums = Notation(decimal_mark_of(cells, None) or "."), 0
    for at in figures:
        bare = pc.replace_substring_regex(as_text(cells.iloc[:, at]), "[$€£%]", "")
        numbers = np.nan_to_num(notation.parse(bare)[0].astype(float))
        sums += abs(numbers[-1] - numbers[:-1].sum()) <= np.abs(numbers[-1] - numbers[:-1]).min()
    return sums > len(figures) / 2 or len(words) == 1 or _holds_figures(cells.iloc[:-1, first])


def _repeats(word: str, column: pd.Series) -> bool:
    """A word that other rows hold too is a level or a label."""
    return bool(mask(pc.equal(pc.utf8_trim_whitespace(as_chunks(column)), word)).sum() > 1)


def _holds_figures(column: pd.Series) -> bool:
    return are_figures(sample(as_chunks(column[:HEAD_ROWS]), HEAD_ROWS).to_pylist())
