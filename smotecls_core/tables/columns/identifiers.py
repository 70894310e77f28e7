"""Telling IDs and codes from measurements. A wrong "ID" loses a feature, so doubt means no."""

import re
from typing import Any

import numpy as np
import pandas as pd

_NUMBERED = (
    "account|acct|applicant|application|booking|card|case|claim|client|cust|customer|emp|employee"
    "|encounter|invoice|loan|member|order|participant|patient|person|phone|policy|record"
    "|respondent|row|serial|staff|student|subject|ticket|transaction|user"
)
_NUMBER = "number|num|nbr|no|nr|key|ref"
_ID = re.compile(
    rf"(.* )?(id|uuid|guid|identifier|mrn|ssn|({_NUMBERED}) ?(id|{_NUMBER}))|id .*|(tele)?phone"
)
# These may also name a count or a measure, so it takes distinct values to tell.
_MAYBE_ID = re.compile(rf".* ({_NUMBER})|.* id .*|.*nummer|({_NUMBERED})(\w*id)?")
_ROW_NUMBER = re.compile(r"|index|idx|row|no|nr|key|unnamed \d+|column 1")
_CODE = re.compile(r"(.* )?(zip\d?|zipcode|postcode|plz|code|category|type)")
_TELLING_PAIRS = 10  # the chance of none is then 1 in 20,000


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
    if isinstance(name, str) and _MAYBE_ID.fullmatch(words_of(name)):
        return len(pd.unique(numbers)) > max(20, 0.99 * pd.notna(numbers).sum())
    if isinstance(name, str) and _ROW_NUMBER.fullmatch(words_of(name)):
        return span < 100 * rows and len(pd.unique(numbers)) == rows
    return False


def is_running_number(numbers: np.ndarray, low: float, high: float) -> bool:
    """Numbers that were handed out: none repeats, where measurements this close together would."""
    rows = len(numbers)
    if rows < 10 or high - low < rows - 1 or not pd.Index(numbers[:1000]).is_unique:
        return False
    if low not in (0, 1) or high - low != rows - 1:
        # Were they drawn independently, the middle half alone would hold this many equal pairs.
        first, third = np.quantile(numbers, [0.25, 0.75])
        crowded = (rows / 2) ** 2 / 2 >= _TELLING_PAIRS * (third - first)
        # A table sorted by a measurement rises too, but thins out towards its ends.
        evenly = rows >= 50 and third - first > 0.35 * (high - low)
        if not (crowded or (evenly and (np.diff(numbers) > 0).all())):
            return False
    return len(pd.unique(numbers)) == rows
