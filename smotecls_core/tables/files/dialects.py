"""How a CSV file is laid out, judged from its first rows."""

import codecs
import re
from dataclasses import dataclass
from itertools import islice

import chardet
import pyarrow as pa
from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from smotecls_core.errors import InputError
from smotecls_core.tables.files.header import HEAD_ROWS
from smotecls_core.tables.limits import MAX_COLUMNS, check_input_size
from smotecls_core.tables.table import Dialect
from smotecls_core.tables.text import GAP_WORDS, matches

SEPARATORS = ",;\t|"
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"),
    *("cp932", "cp949", "gb18030"),
)
_MARKED_ENCODINGS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
# A lone £ or ñ fits several code pages about equally, and the Western one is the most common.
_ODDS: dict[str | None, float] = {"Windows-1252": 1.6}
_SNIFFED_CHARACTERS = 10_000


@dataclass(frozen=True)
class Record:
    """One of the file's first rows, with the quoting that a CSV parser would hide."""

    cells: list[str]
    quoted: list[bool]
    end: int  # the offset after its line end
    line_end: str


def as_utf8(data: bytes, name: str) -> tuple[bytes, Dialect]:
    """The file's text, and the plainest dialect that writes it back in the same encoding."""
    guesses = chardet.detect_all(
        data, True, max_bytes=len(data), include_encodings=ENCODINGS, no_match_encoding=None
    )
    found = max(guesses, key=lambda g: g["confidence"] * _ODDS.get(g["encoding"], 1))["encoding"]
    encoding = codecs.lookup(found).name.replace("ascii", "utf-8") if found else ""
    try:
        content = data if encoding == "utf-8" else data.decode(encoding).encode()
    except (LookupError, UnicodeError):
        content = None
    if content is None or b"\0" in content:
        raise InputError(
            f"{name!r} is binary, or text with zero bytes in it. Save it as CSV (UTF-8), TSV, "
            "xlsx or Parquet."
        )
    # Python's own "utf-16" would write this machine's byte order, not the file's.
    marked = [codec for bom, codec in _MARKED_ENCODINGS.items() if data.startswith(bom)]
    return content, Dialect(encoding=marked[0] if marked else encoding, bom=bool(marked))


def find_separator(content: bytes) -> str:
    head = content[:1_000_000].decode(errors="ignore")
    lines = [line for line in head.splitlines() if line.strip()][:HEAD_ROWS]
    # Enough lines to get past any titles; the scorer is too slow for many long ones.
    count = 5 + _SNIFFED_CHARACTERS * len(lines) // max(1, sum(map(len, lines)))
    sniffed = "\n".join(lines[:count])
    dialects = [SimpleDialect(mark, '"', "") for mark in SEPARATORS if mark in sniffed]
    if len(dialects) < 2:
        return str(dialects[0].delimiter) if dialects else ","
    scores = ConsistencyDetector().compute_consistency_scores(sniffed, dialects)
    return str(max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter)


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
