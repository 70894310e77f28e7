"""Numbers written as text: 1234.5, 1.234,50, $1,234, 12 %, (3.50)."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.tables.columns.codec import LARGEST_EXACT, BadCell, Quantity, are_whole
from smotecls_core.tables.columns.marks import decimal_mark, is_few, proven_mark
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.text import (
    NO_TEXT,
    as_chunks,
    literal,
    mask,
    matches,
    sample,
    without_gaps,
)

_SPACES = " \u00a0\u202f"
_UNIT = "(?:[A-Z]{0,2}[$€£¥₹₩]|%|EUR|USD|GBP|CHF)"
_PREFIX, _SUFFIX = f"{_UNIT}[{_SPACES}]?", f"[{_SPACES}]?{_UNIT}|[{_SPACES}][A-Za-z°µ/²³]{{1,7}}"
_DRESSED = re.compile(
    rf"[-+−(]?({_PREFIX})?[-+−(]?([.,]?\d(?:[\d.,'’{_SPACES}]*[\d.,])?)(?:[eE][-+]?\d+)?"
    rf"\)?({_SUFFIX})?[-)]?"
)
NOT_A_NUMBER = "which is not a number like the others. Correct it, or make the column a category"


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    prefix: str = ""
    suffix: str = ""

    def read(self, cells: pd.Series) -> np.ndarray:
        numbers, stray = self.parse(as_chunks(cells))
        if stray.any():
            raise BadCell(int(stray.argmax()), NOT_A_NUMBER, Role.CONTINUOUS)
        return numbers

    def parse(self, text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """The numbers, and which cells are neither numbers nor gaps."""
        if self == Notation(self.decimal):
            plain = text
            if self.decimal == ",":  # a point must then fail the cast
                plain = pc.replace_substring(pc.replace_substring(text, ".", "'"), ",", ".")
            for tidy in (lambda cells: cells, without_gaps):
                with suppress(pa.ArrowInvalid):
                    return _cast(tidy(plain)), np.zeros(len(text), dtype=bool)
        bare = text = without_gaps(text)
        if unit := (self.prefix or self.suffix).strip():
            word = f"{re.escape(unit.removesuffix('s') or unit)}s?"  # 1 year, 2 years
            bare = pc.replace_substring_regex(bare, f"[{_SPACES}]*{word}[{_SPACES}]*", "")
            bare = pc.replace_substring_regex(bare, "^-$", "0")  # an accountant's zero, "$ -"
        bare = pc.replace_substring_regex(bare, r"^(?:\((.*)\)|−(.*)|(.*\d)-)$", r"-\1\2\3")
        groups = f"[{',' if self.decimal == '.' else '.'}'’{_SPACES}]"
        point = re.escape(self.decimal)
        whole = rf"(\d+|[1-9]\d{{0,2}}({groups}\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})"
        valid = matches(bare, rf"(?i)^[-+]?(({whole}({point}\d*)?|{point}\d+)(e[-+]?\d+)?|inf\w*)$")
        plain = pc.replace_substring_regex(pc.if_else(valid, bare, NO_TEXT), groups, "")
        plain = pc.replace_substring_regex(pc.replace_substring(plain, ",", "."), "(?i)f.*", "f")
        return _cast(plain), mask(text.is_valid()) & ~valid


def _cast(plain: pa.Array) -> np.ndarray:
    numbers = plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
    if (np.abs(numbers) >= LARGEST_EXACT).any() and (
        matches(plain, r"^[-+]?\d{1,100}$") | np.isnan(numbers)
    ).all():
        cells = zip(plain.to_pylist(), np.isnan(numbers), strict=True)
        return np.array([np.nan if gap else int(cell) for cell, gap in cells], dtype=object)
    return numbers


def read_numerals(text: pa.Array, mark: str | None, role: Role | None) -> Quantity | None:
    """None if the column is not one of numbers. `mark` is the rest of the table's decimal mark."""
    examples = sample(text, 100)
    notation = _notation(examples, mark)
    if notation is None:
        return None
    numbers, stray = notation.parse(text)
    usual = notation == Notation(mark or "")
    if stray.any() or not (usual or proven_mark(examples)):
        notation = replace(notation, decimal=decimal_mark(without_gaps(text), mark, role))
        numbers, stray = notation.parse(text)
    if stray.any():
        if role is None and not _are_slips(text, numbers, stray):
            return None
        whole = are_whole(numbers)
        raise BadCell(int(stray.argmax()), NOT_A_NUMBER, Role.INTEGER if whole else Role.CONTINUOUS)
    if role is None and are_whole(numbers) and are_codes(text):
        return None
    if role is None and (mark, notation.decimal) == (".", ",") and is_few(text):
        return None
    return Quantity(notation, numbers)


def _are_slips(text: pa.Array, numbers: np.ndarray, stray: np.ndarray) -> bool:
    """Whether the stray cells are mistakes in a column of numbers, and not its other codes."""
    if len(pd.unique(numbers)) <= 20 or stray.mean() > 0.6:
        return False
    others = sample(text.filter(stray), 100).to_pylist()
    return bool(stray.mean() <= 0.05) or all(map(_DRESSED.fullmatch, others))


def _notation(examples: pa.Array, mark: str | None) -> Notation | None:
    with suppress(pa.ArrowInvalid):
        examples.cast(pa.float64())
        return Notation() if len(examples) else None
    found = [match for cell in examples.to_pylist() if (match := _DRESSED.fullmatch(cell))]
    if len(found) <= len(examples) / 2:
        return None
    decimal = proven_mark(pa.array([match[2] for match in found])) or mark or "."
    prefix, suffix = (Counter(m[part] or "" for m in found).most_common(1)[0][0] for part in (1, 3))
    return Notation(decimal, prefix, suffix)


def are_codes(text: pa.Array) -> bool:
    """00501 is a code, not five hundred and one, and +4930123456 a telephone number."""
    # A space, a plus and a zero sort before every other digit, so few cells need a closer look.
    suspects = text.filter(pc.and_(pc.less(text, literal("1")), pc.not_equal(text, literal("0"))))
    return bool(matches(suspects, r"^\s*(0\d|\+\d{8})").any())
