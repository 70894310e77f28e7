"""Telling IDs and codes from measurements. A wrong "ID" loses a feature, so doubt means no."""

import re
from typing import Any

import numpy as np
import pandas as pd

_NUMBERED = (
    "account|acct|card|case|claim|customer|invoice|order|phone|policy|record|row|serial|ticket"
)
_ID = re.compile(
    rf"(.* )?(id|uuid|guid|identifier|({_NUMBERED}) ?(number|num|no|nr))|id .*"
    r"|(customer|client|user|patient|member|order|record|row)id|(tele)?phone|ssn"
)
_ROW_NUMBER = re.compile(r"|index|idx|row|no|nr|key|unnamed \d+|column 1")
_CODE = re.compile(r"(.* )?(zip|zipcode|postcode|plz|code|category|type)")


def words_of(name: Any) -> str:
    """A name's words in lower case, such as "customer id" for customerID."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def is_named_id(name: Any) -> bool:
    return isinstance(name, str) and bool(_ID.fullmatch(words_of(name)))


def is_named_code(name: Any) -> bool:
    return isinstance(name, str) and (is_named_id(name) or bool(_CODE.fullmatch(words_of(name))))


def is_text_id(name: Any, distinct: int, rows: int) -> bool:
    """IDs and free text hardly repeat, so there is nothing to learn from them."""
    if distinct == rows:
        return rows > 2
    return distinct > rows / 2 and (distinct > 20 or is_named_id(name))


def is_long_text_id(cells: pd.Series) -> bool:
    """A shortcut for long columns: were half the cells repeats, a large sample would show some."""
    if len(cells) < 100_000 or cells.dtype != "str" or not cells.iloc[:100].is_unique:
        return False
    return bool(cells.sample(20_000, random_state=np.random.default_rng(0)).is_unique)


def is_number_id(name: Any, numbers: np.ndarray, span: float) -> bool:
    """For a column of whole numbers whose highest lies `span` above its lowest."""
    rows = len(numbers)
    if is_named_id(name):
        return len(pd.unique(numbers)) > max(2, pd.notna(numbers).sum() / 2)
    if isinstance(name, str) and _ROW_NUMBER.fullmatch(words_of(name)):
        return span < 100 * rows and len(pd.unique(numbers)) == rows
    return False


def is_running_number(numbers: np.ndarray, low: float, high: float) -> bool:
    """0 or 1 up to the number of rows in any order, or a long count from any start."""
    rows = len(numbers)
    if high - low != rows - 1 or rows < 10:
        return False
    if low in (0, 1):
        return len(pd.unique(numbers)) == rows
    return rows >= 200 and bool((np.diff(numbers) == 1).all())
