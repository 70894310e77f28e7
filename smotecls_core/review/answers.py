"""A filled-in review sheet, read back. Either every decision is understood, or none counts."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.review.fingerprints import fingerprints, hash_cells
from smotecls_core.review.layout import OURS, choices, title_of
from smotecls_core.review.ledger import Fate, Ledger
from smotecls_core.review.matching import AMBIGUOUS, Sought
from smotecls_core.tables.columns.features import Features
from smotecls_core.tables.columns.inference import Inference
from smotecls_core.tables.columns.roles import MEASURED
from smotecls_core.tables.table import Table
from smotecls_core.tables.text import legible, shown

KnownAs = tuple[Any, tuple[Any, ...]]  # an ID column or None, and other columns

_NAMED_PROBLEMS = 5
_ROUNDED_ID = r"\d[.,]\d+E\+\d+"  # what Excel leaves of a long number in a CSV file


def read_answers(sheet: Table | pd.DataFrame, ledger: Ledger) -> dict[int, Fate]:
    """The fate of each decided row, by its position in the ledger's table."""
    table = sheet if isinstance(sheet, Table) else None
    name, (cells, words, lines) = _name(sheet), _answered(sheet)
    sought, known_as = _sought(cells, lines, ledger, table)
    index = ledger.index(*known_as)
    if known_as == (None, ()) and "row" not in cells:
        raise InputError(f"{name} does not say which rows it is about. Keep its other columns.")

    def place(line: int) -> str:
        where = table.place(line) if table else f"line {line + 1}"
        return f"{where} of the sheet"

    fates: dict[int, Fate] = {}
    first: dict[int, int] = {}
    problems = []
    meanings = _meanings(words.iloc[lines].unique().tolist(), ledger)
    for line, position in zip(lines.tolist(), index.find(sought).tolist(), strict=True):
        fate = meanings[words.iloc[line]]
        if fate is None:
            options = ", ".join(list(choices(ledger.labels.names))[:10])
            problem = f"has the decision {shown(words.iloc[line])}, which is none of: {options}"
        elif position < 0:
            found = "fits several rows of" if position == AMBIGUOUS else "is not in"
            problem = f"is about {_subject(cells, line, known_as[0])}, which {found} the table"
        elif ledger.labels.codes[position] < 0:
            problem = "is about a row that has no label in the table"
        else:
            if fate[1] == ledger.labels.names[ledger.labels.codes[position]]:
                fate = ("keep", None)
            earlier = first.setdefault(position, line)
            if fates.setdefault(position, fate) == fate:
                continue
            subject = _subject(cells, line, known_as[0])
            problem = f"conflicts with {place(earlier)} about {subject}"
        problems.append((line, problem))
    if problems:
        named = [f"{place(line).capitalize()} {text}." for line, text in problems[:_NAMED_PROBLEMS]]
        more = len(problems) - len(named)
        rest = f" {more:,} more lines have problems." if more else ""
        raise InputError(f"{' '.join(named)}{rest} No decision was applied: correct the sheet.")
    return fates


def rows_sought(sheet: Table | pd.DataFrame, ledger: Ledger) -> tuple[np.ndarray, Sought, KnownAs]:
    """The decided rows' numbers, the rest that is known of them, and the columns behind that."""
    cells, _, lines = _answered(sheet)
    table = sheet if isinstance(sheet, Table) else None
    return _numbers(cells, lines), *_sought(cells, lines, ledger, table)


def _name(sheet: Table | pd.DataFrame) -> str:
    return repr(sheet.name) if isinstance(sheet, Table) else "The sheet"


def _answered(sheet: Table | pd.DataFrame) -> tuple[pd.DataFrame, pd.Series, np.ndarray]:
    """The cells, the words under 'decision', and the lines that have one."""
    cells = sheet.cells if isinstance(sheet, Table) else sheet.reset_index(drop=True)
    cells = cells.rename(columns=_spelled_as_ours)
    if list(cells.columns).count("decision") != 1:
        raise InputError(
            f"{_name(sheet)} needs one column called 'decision'. Start from a review sheet."
        )
    words = _text(cells["decision"])
    return cells, words, np.flatnonzero(words != "")


def _numbers(sheet: pd.DataFrame, lines: np.ndarray) -> np.ndarray:
    text = _text(sheet.get("row", pd.Series("", index=sheet.index))).iloc[lines]
    return pd.to_numeric(text, errors="coerce").to_numpy(np.float64, na_value=np.nan)


def _spelled_as_ours(name: Any) -> Any:
    folded = str(name).strip().casefold()
    return folded if folded in OURS else name


def _text(cells: pd.Series) -> pd.Series:
    return legible(cells).fillna("").str.strip()


def _meanings(words: list[str], ledger: Ledger) -> Mapping[str, Fate | None]:
    names, offered = ledger.labels.names, choices(ledger.labels.names)
    plain = {word.casefold(): fate for word, fate in offered.items() if word not in names}
    return {
        word: plain.get(word.casefold()) or (offered.get(names[code]) if code >= 0 else None)
        for word, code in zip(words, ledger.codes(words), strict=True)
    }


def _sought(
    sheet: pd.DataFrame, lines: np.ndarray, ledger: Ledger, table: Table | None
) -> tuple[Sought, KnownAs]:
    """The rows that these lines are about, and the ID and other columns that describe them."""

    def text(title: Any) -> pd.Series:
        cells = sheet[title] if title in sheet else pd.Series("", index=sheet.index)
        return _text(cells).iloc[lines]

    known = {title_of(name): name for name in ledger.features.roles if title_of(name) in sheet}
    titles = list(sheet.columns)
    # A sheet names its own ID column, which may not be the one guessed here, by its place.
    placed = titles[1] if titles[:3:2] == ["row", "label"] else None
    id = known.get(placed, known.get(title_of(ledger.id)))
    columns = tuple(name for name in known.values() if name != id)
    ids = text(title_of(id))
    values = (_values(sheet[title_of(name)], name, ledger, table).iloc[lines] for name in columns)
    sought = Sought(
        ledger.positions(_numbers(sheet, lines)),
        hash_cells(ids.mask(ids.str.fullmatch(_ROUNDED_ID))),
        fingerprints(values, len(lines)),
        ledger.codes(text("label").tolist()),
        np.ones(len(lines), dtype=bool),
    )
    return sought, (id, columns)


def _values(cells: pd.Series, name: Any, ledger: Ledger, table: Table | None) -> pd.Series:
    """A sheet's column, as `Ledger.values` gives the table's."""
    role = ledger.features.roles[name]
    if role not in MEASURED:
        return cells
    frame = cells.to_frame(name)
    parsed = Inference(frame, {0: role}, table)
    values = None if parsed.problems else Features(parsed.schema, parsed.matrix, frame).values(name)
    if ledger.cells[name].dtype != "str":
        return cells if values is None else values
    # A few rows may not tell 2/3 from 3/2, so a cell still spelled as in the table is read from it.
    rows = np.flatnonzero(ledger.cells[name].isin(legible(cells)))
    known = ledger.values(name).iloc[rows].set_axis(ledger.cells[name].iloc[rows])
    copied = known[~known.index.duplicated()].reindex(legible(cells)).set_axis(cells.index)
    return (
        copied
        if values is None or values.dtype.kind != copied.dtype.kind
        else copied.fillna(values)
    )


def _subject(sheet: pd.DataFrame, line: int, id: Any) -> str:
    for name, title in ((id, title_of(id)), ("row", "row")):
        if title in sheet and (cell := _text(sheet[title]).iloc[line]):
            return f"{name} {cell:.60}"
    return "a row"
