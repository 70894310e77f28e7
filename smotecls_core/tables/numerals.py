"""Numbers written as text: 1234.5, 1.234,50, $1,234, 12 %, (3.50)."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.tables.codec import LARGEST_EXACT, BadCell, Quantity, are_whole, decimals_of
from smotecls_core.tables.roles import Role
from smotecls_core.tables.text import (
    NO_TEXT,
    as_cells,
    as_text,
    literal,
    mask,
    matches,
    sample,
    spread,
    without_gaps,
)

_SPACES = " \u00a0\u202f"
_UNIT = "(?:[A-Z]{0,2}[$€£¥₹₩]|%|EUR|USD|GBP|CHF)"
_PREFIX, _SUFFIX = f"{_UNIT}[{_SPACES}]?", f"[{_SPACES}]?{_UNIT}"
_DRESSED = re.compile(
    rf"[-+−(]?({_PREFIX})?[-+−(]?([.,]?\d(?:[\d.,'’{_SPACES}]*[\d.,])?)(?:[eE][-+]?\d+)?"
    rf"\)?({_SUFFIX})?[-)]?"
)
_EITHER_MARK = r"^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*$"  # 1.234 is about one, or a thousand
NOT_A_NUMBER = "which is not a number. Correct or empty the cell, or make the column a category"


@dataclass(frozen=True)
class Notation:
    decimal: str = "."
    group: str = ""
    prefix: str = ""
    suffix: str = ""

    def read(self, cells: pd.Series) -> np.ndarray:
        numbers, stray = self.parse(as_text(cells))
        if stray.any():
            raise BadCell(int(stray.argmax()), NOT_A_NUMBER, Role.CONTINUOUS)
        return numbers

    def parse(self, text: pa.Array) -> tuple[np.ndarray, np.ndarray]:
        """The numbers, and which cells are neither numbers nor gaps."""
        none = np.zeros(len(text), dtype=bool)
        if self == Notation():
            with suppress(pa.ArrowInvalid):
                return _cast(text), none
        text = without_gaps(text)
        if self == Notation(self.decimal):
            with suppress(pa.ArrowInvalid):
                if self.decimal == ".":
                    return _cast(text), none
                if not mask(pc.match_substring(text, ".")).any():
                    return _cast(pc.replace_substring(text, ",", ".")), none
        bare = pc.replace_substring_regex(text, f"{_PREFIX}|{_SUFFIX}", "")
        bare = pc.replace_substring_regex(bare, r"^(?:\((.*)\)|−(.*)|(.*\d)-)$", r"-\1\2\3")
        groups = f"[{',' if self.decimal == '.' else '.'}'’{_SPACES}]"
        point = re.escape(self.decimal)
        whole = rf"(\d+|[1-9]\d{{0,2}}({groups}\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})"
        valid = matches(bare, rf"(?i)^[-+]?(({whole}({point}\d*)?|{point}\d+)(e[-+]?\d+)?|inf\w*)$")
        plain = pc.replace_substring_regex(pc.if_else(valid, bare, NO_TEXT), groups, "")
        plain = pc.replace_substring_regex(pc.replace_substring(plain, ",", "."), "(?i)f.*", "f")
        return _cast(plain), mask(text.is_valid()) & ~valid

    def write(self, numbers: np.ndarray, like: pd.Series) -> pd.Series:
        real = as_text(like)
        examples = sample(real, 500)
        if numbers.dtype == object:
            digits = pa.array([str(abs(number)) for number in numbers], real.type)
        else:
            digits = self._digits(np.abs(numbers), self.parse(real)[0], examples)
        if self.group:
            for _ in range(int(np.log10(float(np.abs(numbers).max(initial=1)))) // 3 + 1):
                digits = pc.replace_substring_regex(
                    digits, r"^(\d+)(\d{3})(\D|$)", rf"\1{self.group}\2\3"
                )
        negative = numbers < 0
        if negative.any():
            negative &= matches(digits, "[1-9]")  # no "-0.0"
        opening, closing = ("(", ")") if matches(examples, r"\(").any() else ("-", "")
        before = pc.if_else(negative, literal(opening + self.prefix), literal(self.prefix))
        after = pc.if_else(negative, literal(self.suffix + closing), literal(self.suffix))
        return as_cells(pc.binary_join_element_wise(before, digits, after, literal("")), like.dtype)

    def _digits(self, sizes: np.ndarray, real: np.ndarray, examples: pa.Array) -> pa.Array:
        decimals = decimals_of(real)
        if decimals is None:
            return pc.replace_substring(pa.array(sizes).cast(examples.type), ".", self.decimal)
        if decimals == 0 and not are_whole(sizes):  # whole numbers that the user made continuous
            decimals = 2
        # Some columns pad with zeros, as in 2.50 or 3.0, and some do not.
        padding = min(
            (
                len(match[1]) if (match := re.search(rf"[{self.decimal}](\d*)", example)) else 0
                for example in examples.to_pylist()
                if "e" not in example.lower()
            ),
            default=0,
        )
        whole, part = np.divmod(np.rint(sizes * 10**decimals).astype(np.int64), 10**decimals)
        fraction = pc.utf8_lpad(pa.array(part).cast(examples.type), decimals, "0")
        fraction = pc.utf8_rpad(pc.utf8_rtrim(fraction, "0"), padding, "0")
        joined = pc.binary_join_element_wise(
            pa.array(whole).cast(examples.type), fraction, literal(self.decimal)
        )
        return pc.utf8_rtrim(joined, self.decimal)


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
    notation = _notation(sample(text, 100), mark)
    if notation is None:
        return None
    numbers, stray = notation.parse(text)
    if stray.any() or mark != "." or notation != Notation():
        notation, numbers, stray = _settle_marks(text, notation, numbers, stray, mark, role)
    if stray.any():
        # A few words among many different numbers are slips. Otherwise the numbers are codes.
        if role is None and (stray.mean() > 0.05 or len(pd.unique(numbers)) <= 20):
            return None
        whole = are_whole(numbers)
        raise BadCell(int(stray.argmax()), NOT_A_NUMBER, Role.INTEGER if whole else Role.CONTINUOUS)
    if role is None and are_whole(numbers) and _has_leading_zeros(text):
        return None
    return Quantity(notation, numbers)


def _notation(examples: pa.Array, mark: str | None) -> Notation | None:
    with suppress(pa.ArrowInvalid):
        examples.cast(pa.float64())
        return Notation() if len(examples) else None
    found = [match for cell in examples.to_pylist() if (match := _DRESSED.fullmatch(cell))]
    if len(found) <= len(examples) / 2:
        return None
    bodies = [match[2] for match in found]
    decimal = _clear_mark(pa.array(bodies)) or mark or "."
    groups = Counter(sign for body in bodies for sign in re.findall(rf"[^\d{decimal}]", body))
    prefix, suffix = (Counter(m[part] or "" for m in found).most_common(1)[0][0] for part in (1, 3))
    return Notation(decimal, max(groups, key=groups.__getitem__, default=""), prefix, suffix)


def _settle_marks(
    text: pa.Array,
    notation: Notation,
    numbers: np.ndarray,
    stray: np.ndarray,
    mark: str | None,
    role: Role | None,
) -> tuple[Notation, np.ndarray, np.ndarray]:
    """Decide between point and comma on all of the column's cells, not just a sample."""
    if not stray.any() and _clear_mark(sample(text, 100)):
        return notation, numbers, stray
    text = without_gaps(text)
    marked = text.filter(matches(text, "[.,]"))
    if not len(marked):
        return notation, numbers, stray
    decimal = _clear_mark(marked)
    if decimal is None and not stray.any():
        sign = "." if "." in marked[0].as_py() else ","
        if mark:
            decimal = mark
        elif role is Role.INTEGER:
            decimal = _other(sign)
        elif role or len(marked) == len(text) - text.null_count:
            decimal = sign  # with a mark in every cell, the two readings differ only in unit
        else:
            raise BadCell(
                int(matches(text, "[.,]").argmax()),
                f"where {sign!r} may mark decimals or thousands. Make the column continuous for "
                "decimals, or integer for thousands",
                Role.CONTINUOUS,
            )
    decimal = decimal or notation.decimal
    group = notation.group.strip(".,")
    if mask(pc.match_substring(marked, _other(decimal))).any():
        group = _other(decimal)
    settled = replace(notation, decimal=decimal, group=group)
    return settled, *settled.parse(text)


def _other(mark: str) -> str:
    return "," if mark == "." else "."


def _clear_mark(text: pa.Array) -> str | None:
    """The decimal mark that most cells prove, leaving out those that can be read both ways."""
    text = text.filter(~matches(text, _EITHER_MARK))
    votes = {
        mark: matches(text, rf"^[^{mark}]*[{mark}]\d+([eE][-+]?\d+)?[^\d.,]*$").sum()
        + matches(text, rf"^\D*\d{{1,3}}([{_other(mark)}]\d{{3}}){{2,}}\D*$").sum()
        for mark in ".,"
    }
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def decimal_mark_of(cells: pd.DataFrame) -> str | None:
    """The decimal mark of a table of text, if its cells show one."""
    part = cells.iloc[spread(len(cells), 200), spread(cells.shape[1], 100)]
    text = pc.utf8_trim_whitespace(pa.concat_arrays([as_text(c) for _, c in part.items()]))
    return _clear_mark(text.filter(matches(text, f"^-?({_PREFIX})?[-\\d.,]+({_SUFFIX})?$")))


def _has_leading_zeros(text: pa.Array) -> bool:
    """00501 is a code, not five hundred and one."""
    trimmed = pc.ascii_ltrim_whitespace(text)
    suspects = pc.and_(pc.starts_with(trimmed, "0"), pc.greater(pc.binary_length(trimmed), 1))
    return bool(matches(trimmed.filter(suspects), r"^0\d").any())
