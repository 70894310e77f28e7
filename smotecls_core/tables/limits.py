"""How large a table may be."""

from smotecls_core.errors import InputError

MAX_BYTES = 1024**3  # after decompression
MAX_ROWS = 5_000_000
MAX_COLUMNS = 20_000
MAX_CELLS = 200_000_000
MAX_CLASSES = 1_000
MAX_OUTPUT_ROWS = 20_000_000
MAX_OUTPUT_CELLS = 400_000_000


def check_bytes(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name!r} is over the limit of {MAX_BYTES // 1024**2:,} MB, uncompressed. "
            "Use fewer rows or columns."
        )


def check_input_size(rows: int, columns: int) -> None:
    for size, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, "cells"),
    ):
        if size > limit:
            raise InputError(f"The table is over the limit of {limit:,} {unit}. Use a part of it.")


def check_output_size(rows: int, columns: int) -> None:
    if rows > MAX_OUTPUT_ROWS or rows * columns > MAX_OUTPUT_CELLS:
        raise InputError(
            f"The result would have {rows:,} rows of {columns:,} columns, and the limit is "
            f"{MAX_OUTPUT_ROWS:,} rows or {MAX_OUTPUT_CELLS:,} cells. Lower the ratio."
        )
