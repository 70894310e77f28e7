"""How a CSV file is laid out, judged from its first rows."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice

import pyarrow as pa
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from smotecls_core.errors import InputError
from smotecls_core.tables.files.header import HEAD_ROWS
from smotecls_core.tables.limits import MAX_COLUMNS, check_input_size
from smotecls_core.tables.text import GAP_WORDS, matches

SEPARATORS = ",;\t|"
_SNIFFED_CHARACTERS = 10_000


@dataclass(frozen=True)
class Record:
    """One of the file's first rows, with the quoting that a CSV parser would hide."""

    cells: list[str]
    quoted: list[bool]
    end: int  # the offset after its line end
    line_end: str


def find_separator(content: bytes) -> str:
    head = content[:1_000_000].decode(errors="ignore")
    lines = [line for line in head.splitlines() if line.strip()][:HEAD_ROWS]
    # Enough lines to get past any titles; the scorer is too slow for many long ones.
    count = 5 + _SNIFFED_CHARACTERS * len(lines) // max(1, sum(map(len, lines)))
    sniffed = "\n".join(lines[:count])
    bare = re.sub('"[^"]*"', "", "\n".join(lines)).splitlines()
    # Spaces separate only where nothing else does, but for tabs that help to line figures up.
    lined_up = all(re.search(r"\d {2,}[-.\d]", line) for line in bare[1:])
    marks = SEPARATORS.replace("\t", "") if lined_up else SEPARATORS
    if " " in sniffed and not any(
        sum(mark in line for line in bare) >= len(bare) / 3 for mark in marks
    ):
        return " "
    dialects = [SimpleDialect(mark, '"', "") for mark in SEPARATORS if mark in sniffed]
    if len(dialects) < 2:
        return str(dialects[0].delimiter) if dialects else ","
    scores = ConsistencyDetector().compute_consistency_scores(sniffed, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


def without_padding(content: bytes, separator: str) -> tuple[bytes, str]:
    """Arrow reads neither columns lined up with spaces nor `a, "b, c"`. Python's reader does."""
    if separator == " ":
        lines = [line.decode().replace("\t", " ").strip() + "\n" for line in content.splitlines()]
        lines[0] = lines[0].removeprefix("# ")  # as NumPy starts a header
        for number, line in enumerate(lines, 1):
            if line.count('"') % 2 and ' "' in f" {line}":  # it would swallow the rows below
                raise open_quote(number)
    elif b' "' in content and _pads_quotes(first_records(content, separator)):
        lines = [line.decode() for line in content.splitlines(keepends=True)]
    else:
        return content, separator
    rows, out = csv.reader(lines, delimiter=separator, skipinitialspace=True), io.StringIO()
    separator = separator.replace(" ", ",")
    try:
        csv.writer(out, delimiter=separator, lineterminator="\n").writerows(rows)
    except csv.Error:
        raise InputError(f"A quote above line {rows.line_num} is not closed. Close it.") from None
    return out.getvalue().encode(), separator


def open_quote(line: int) -> InputError:
    return InputError(f"Line {line} opens a quote that is not closed. Close or remove it.")


def _pads_quotes(records: list[Record]) -> bool:
    """Whether a quote follows a space, in a file that has one after every separator."""
    cells = [pair for r in records for pair in zip(r.cells[1:], r.quoted[1:], strict=True)]
    is_padded = all(cell[:1] in " " and not quoted for cell, quoted in cells)
    return is_padded and any(cell.lstrip().startswith('"') for cell, _ in cells)


def may_be_unquoted(content: bytes, separator: str) -> bool:
    """Whether quoted cells are the exception, and some quote does not wrap a cell on one line."""
    if b'"' not in content:
        return False
    records = first_records(content, separator)
    if sum(any(record.quoted) for record in records) > len(records) / 2:
        return False
    cell = rf'( *"([^"\r\n]|"")*" *|[^"{separator}\r\n]*)'
    whole = pa.array([content], pa.large_binary())
    return not matches(whole, rf"^({cell}[{separator}\r\n])*{cell}$")[0]


def first_records(content: bytes, separator: str, quotes: bool = True) -> list[Record]:
    """The first rows that are not empty."""
    mark, quote = re.escape(separator), '"' if quotes else "(?!)"
    field = re.compile(
        rf'(?:{quote}((?:[^"]++|"")*+)")?([^{mark}\r\n]*)({mark}|\r*\n|\r|\Z)'.encode()
    )
    records: list[Record] = []
    cells: list[str] = []
    quoted: list[bool] = []
    for match in islice(field.finditer(content), 5 * MAX_COLUMNS):
        cells.append(((match[1] or b"").replace(b'""', b'"') + match[2]).decode())
        quoted.append(match[1] is not None)
        if (end := match[3].decode()) != separator:
            if any(map(str.strip, cells)):
                records.append(Record(cells, quoted, match.end(), end))
            cells, quoted = [], []
            if len(records) == HEAD_ROWS:
                break
    check_input_size(0, max([len(cells), *(len(record.cells) for record in records)]))
    return records


def always_quoted(cells: list[str], quoted: list[bool], separator: str) -> bool:
    """Whether cells are quoted even where nothing in them calls for it."""
    special = set(f'{separator}"\r\n')
    needless = [
        is_quoted
        for cell, is_quoted in zip(cells, quoted, strict=True)
        if special.isdisjoint(cell) and (is_quoted or cell.lower() not in GAP_WORDS)
    ]
    return bool(needless) and all(needless)


def column_quoting(
    rows: list[Record], separator: str, width: int
) -> tuple[frozenset[int], frozenset[str]]:
    """The columns that are always quoted, and the gap words that are bare even there."""
    rows = [row for row in rows if len(row.cells) >= width]
    columns = frozenset(
        at
        for at in range(width)
        if any(quoted := [row.quoted[at] for row in rows])
        and always_quoted([row.cells[at] for row in rows], quoted, separator)
    )
    bare = (row.cells[at] for row in rows for at in columns if not row.quoted[at])
    return columns, frozenset(bare)
