"""Reading JSON Lines. Arrow's reader would turn text into dates, and long integers into floats."""

import io
import json
from typing import Any

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.files.header import unique_names
from smotecls_core.tables.files.values import as_column
from smotecls_core.tables.limits import check_input_size
from smotecls_core.tables.table import FileFormat


def read_json_lines(content: bytes) -> tuple[pd.DataFrame, FileFormat]:
    rows: dict[int, dict[str, Any]] = {}
    names: dict[str, Any] = {}
    count = content.count(b"\n{")  # about, so that too large a table is refused at once
    for number, line in enumerate(io.BytesIO(content), 1):
        if not line.strip():
            continue
        try:
            rows[number] = {**json.loads(line)}
        except (ValueError, TypeError, RecursionError):
            raise InputError(f"Line {number} is not a JSON object. Mend or remove it.") from None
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
