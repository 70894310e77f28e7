"""Reading Weka's ARFF, and KEEL's variant of it. Cells stay text, as in a CSV file."""

import re

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.files.header import unique_names
from smotecls_core.tables.limits import check_input_size
from smotecls_core.tables.table import FileFormat

_QUOTED = r"""'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)\s*((?:\d+\s+)?(?:{_QUOTED})|[^,]*)\s*")
_WORD = re.compile(rf"{_QUOTED}|\S+")
_COMMENT = re.compile(rf"({_QUOTED})|(^|\s)%.*")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}


def read_arff(content: bytes) -> tuple[pd.DataFrame, FileFormat]:
    lines = enumerate(map(_without_comment, content.splitlines()), 1)
    names, kinds = [], []
    for _, line in lines:
        if line.lower().startswith("@data"):
            break
        if match := _ATTRIBUTE.match(line):
            names.append(_unquoted(match[1]))
            kinds.append(match[2])
    # What a sparse row leaves out is zero, or the first level.
    defaults = [_cells(k.strip("{}"))[0] if k.startswith("{") else "0" for k in kinds]
    body = {number: line for number, line in lines if line}
    check_input_size(len(body), len(names))
    rows = [_row(line, defaults, number) for number, line in body.items()]
    cells = pd.DataFrame(rows, columns=unique_names(names), dtype="str")
    nominal = [name for name, kind in zip(cells, kinds, strict=True) if kind.startswith("{")]
    cells = cells.astype(dict.fromkeys(nominal, "category"))
    return cells, FileFormat("ARFF", tuple(names), records=np.array(list(body)))


def _without_comment(line: bytes) -> str:
    return (_COMMENT.sub(r"\1", line.decode()) if b"%" in line else line.decode()).strip()


def _row(line: str, defaults: list[str], number: int) -> list[str]:
    try:
        row = defaults.copy() if line.startswith("{") else _cells(line)
        if line.startswith("{") and line.strip("{} "):
            for entry in _CELL.findall(line.strip("{}")):
                at, value = entry.split(maxsplit=1)
                row[int(at)] = _unquoted(value)
    except (ValueError, IndexError):
        row = []
    if len(row) == 1:  # Weka also takes spaces between cells, and a comma after them
        row = list(map(_unquoted, _WORD.findall(line)))
    elif row[len(defaults) :] == [""]:
        row.pop()
    if len(row) != len(defaults):
        raise InputError(f"Line {number} does not fit the {len(defaults)} attributes. Mend it.")
    return row


def _cells(line: str) -> list[str]:
    return [_unquoted(cell) for cell in _CELL.findall(line)]


def _unquoted(cell: str) -> str:
    cell = cell.strip()
    if len(cell) > 1 and cell[0] == cell[-1] and cell[0] in "'\"":
        return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), cell[1:-1])
    return "" if cell in ("?", "<null>") else cell
