"""Writing CSV and TSV. Arrow's own writer would quote every cell, or none."""

import codecs
import gzip
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.tables.table import Dialect, FileFormat
from smotecls_core.tables.text import TEXT, literal, matches


def write_lines(
    header: pa.Array,
    chunks: Iterable[Sequence[pa.Array]],
    layout: FileFormat,
    packed: bool,
    out: BinaryIO,
) -> None:
    """Each of the `chunks` is some rows, as columns of text. An empty `header` is left out."""
    dialect, encoding = layout.dialect, layout.encoding or "utf-8"
    encode = codecs.getincrementalencoder(encoding)().encode
    names = dialect.separator.join(_quoted(header, dialect, dialect.quoted_header).to_pylist())
    with gzip.GzipFile("", "wb", 1, out, mtime=0) if packed else nullcontext(out) as file:
        file.write(encode("\ufeff" * layout.bom + (names + dialect.line_end) * bool(len(header))))
        for columns in chunks:
            *fields, last = (
                _quoted(text, dialect, at in dialect.quoted_columns)
                for at, text in enumerate(columns)
            )
            last = pc.binary_join_element_wise(last, literal(""), literal(dialect.line_end))
            lines = _bytes(pc.binary_join_element_wise(*fields, last, literal(dialect.separator)))
            file.write(lines if encoding == "utf-8" else encode(lines.decode()))


def _bytes(text: pa.Array) -> bytes:
    """All cells end to end, as Arrow stores them."""
    _, offsets, data = text.buffers()
    ends = np.frombuffer(offsets, np.int64)[text.offset :]
    return data[ends[0] : ends[len(text)]].to_pybytes() if data else b""


def _quoted(text: pa.Array, dialect: Dialect, always: bool) -> pa.Array:
    special, stored = f'{dialect.separator}"\r\n', _bytes(text)
    if not dialect.quotes or not (always or any(mark in stored for mark in special.encode())):
        return text
    if always:
        needed = pc.invert(pc.is_in(text, pa.array(dialect.bare_gaps, TEXT)))
    else:
        needed = pa.array(matches(text, f"[{special}]"))
    quote, inner = literal('"'), pc.replace_substring(text, '"', '""') if b'"' in stored else text
    return pc.if_else(needed, pc.binary_join_element_wise(quote, inner, quote, literal("")), text)
