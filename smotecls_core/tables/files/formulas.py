"""Keeping text from becoming a formula when a spreadsheet opens a CSV file."""

import pyarrow as pa
import pyarrow.compute as pc

_FORMULA = r"\s*(=[\s\S]|[-+@][\s\S]*[^-+\d\s.,%])"  # a sign before nothing but figures is harmless
_NUMBER = r"^\s*[-+][$€£]?[\d.,]+([eE][-+]?\d+| ?[$€£])\s*$|^\s*[-+][$€£][\d.,]+\s*$"
_SUM = r"^\s*[-+][\d\s.,%]*[\d%]\s*[-+]"


def are_formulas(text: pa.Array) -> pa.Array:
    starts = pc.match_substring_regex(text, f"^{_FORMULA}|{_SUM}")
    return pc.and_not(starts, pc.match_substring_regex(text, _NUMBER))


def escaped(text: pa.Array) -> pa.Array:
    return pc.if_else(are_formulas(text), pc.utf8_replace_slice(text, 0, 0, "'"), text)
