"""Reading JSON Lines. Arrow's reader would turn text into dates, and long integers into floats."""

import json
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.files.column_types import prints_as
from smotecls_core.tables.files.header import unique_names
from smotecls_core.tables.files.values import as_column
from smotecls_core.tables.limits import check_input_size
from smotecls_core.tables.table import FileFormat

# A number with more digits than a float holds stays text.
_DECODER = json.JSONDecoder(
    parse_float=lambda cell: float(cell) if len(cell) < 17 or prints_as(float(cell), cell) else cell
)


def read_json_lines(content: bytes) -> tuple[pd.DataFrame, FileFormat]:
    rows: dict[int, dict[str, Any]] = {}
    names: dict[str, Any] = {}
    count = content.count(b"\n{")  # about, so that too large a table is refused at once
    for number, line in enumerate(content.splitlines(), 1):
        if not line.strip():
            continue
        try:
            rows[number] = {**_DECODER.decode(line.decode())}
        except (ValueError, TypeError, RecursionError):
            advice = "JSON Lines has one on each line, and no comments or commas between them"
            raise InputError(f"Line {number} is not a JSON object. {advice}.") from None
        names |= rows[number]
        check_input_size(max(count, len(rows)), len(names))
    columns = [as_column([_flat(row.get(name)) for row in rows.values()]) for name in names]
    cells = pd.DataFrame(dict(zip(unique_names(list(names)), columns, strict=True)))
    return cells, FileFormat("JSON Lines", tuple(names), records=np.array(list(rows)))


def _flat(value: Any) -> Any:
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False)
    # JSON can spell half a character, as in a cut emoji, and UTF-8 cannot.
    return value.encode(errors="backslashreplace").decode() if isinstance(value, str) else value
