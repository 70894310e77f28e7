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
FEW_VALUES = 32


def words_of(name: Any) -> str:
    """ "customerID" as "customer id"."""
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


def is_number_id(name: Any, numbers: np.ndarray, span: float) -> bool:
    """For a column of whole numbers whose highest lies `span` above its lowest."""
    rows = len(numbers)
    if is_named_id(name):
        return len(pd.unique(numbers)) > max(2, pd.notna(numbers).sum() / 2)
    if isinstance(name, str) and _ROW_NUMBER.fullmatch(words_of(name)):
        return span < 100 * rows and len(pd.unique(numbers)) == rows
    if span != rows - 1 or rows < 10 or numbers.dtype == object:
        return False
    if numbers.min() in (0, 1):
        return len(pd.unique(numbers)) == rows
    return rows >= 200 and bool((np.diff(numbers) == 1).all())


def few_values(numbers: np.ndarray) -> np.ndarray | None:
    """The sorted values of a column that repeats a few of them, as codes and scales do."""
    values = pd.unique(numbers)
    values = np.sort(values[~np.isnan(values)])
    return values if len(values) <= min(FEW_VALUES, len(numbers) / 3) else None


def are_codes(values: np.ndarray, numbers: np.ndarray) -> bool:
    """Whether a few values such as 101, 205 and 930 are too scattered to be counts or a scale."""
    if not 3 <= len(values) <= 12 or values[0] <= 0 or values[-1] - values[0] < 3 * len(values):
        return False
    common = np.unique(numbers[~np.isnan(numbers)], return_counts=True)[1].min() >= 3
    return bool(common) and len(set(np.diff(values))) > 1
