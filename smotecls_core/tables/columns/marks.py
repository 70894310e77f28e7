"""Whether a point or a comma marks decimals, in a column and in a table."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.tables.columns.codec import BadCell
from smotecls_core.tables.columns.roles import Role
from smotecls_core.tables.text import TEXT, as_text, matches, spread

_EITHER_MARK = r"^[^\d.,]*[1-9]\d{0,2}[.,]\d{3}[^\d.,]*$"  # 1.234 is about one, or a thousand
_OTHER = {".": ",", ",": "."}


def proven_mark(text: pa.Array) -> str | None:
    """The decimal mark that most cells prove, leaving out those that can be read both ways."""
    text = text.filter(~matches(text, _EITHER_MARK))
    votes = {
        mark: matches(text, rf"^[^{mark}]*[{mark}]\d+([eE][-+]?\d+)?[^\d.,]*$").sum()
        + matches(text, rf"^\D*\d{{1,3}}([{_OTHER[mark]}]\d{{3}}){{2,}}\D*$").sum()
        for mark in ".,"
    }
    return max(votes, key=votes.__getitem__) if any(votes.values()) else None


def decimal_mark_of(cells: pd.DataFrame, usual: str | None) -> str | None:
    """The decimal mark that a table's text cells show, or else the `usual` one of such files."""
    part = cells.iloc[:2_000, spread(cells.shape[1], 100)]
    columns = [as_text(column) for _, column in part.items()]
    text = pa.concat_arrays(
        [pa.array([], TEXT), *(c for c in columns if not (usual and is_few(c)))]
    )
    text = pc.utf8_trim_whitespace(text.take(spread(len(text), 10_000)))
    return proven_mark(text.filter(matches(text, r"^[-$€£ ]*[\d.,]+[%$€£ ]*$"))) or usual


def is_few(text: pa.Array) -> bool:
    """A few values, each of them often, are weak evidence: "1,2" may be two ticked boxes."""
    return pc.count_distinct(text).as_py() <= min(20, len(text) / 4)


def decimal_mark(text: pa.Array, table_mark: str | None, role: Role | None) -> str:
    """The decimal mark of a column of trimmed numerals."""
    is_marked = matches(text, r"\d[.,]|[.,]\d")
    marked = text.filter(is_marked)
    if mark := proven_mark(marked) or table_mark:
        return mark
    if not len(marked):
        return "."
    sign = "." if "." in marked[0].as_py() else ","
    plain = pc.count_distinct(text.filter(~is_marked)).as_py()
    if role is Role.CONTINUOUS or not (plain or role):
        return sign  # with a mark in every cell, the two readings differ only in their unit
    # Numbers with three decimals would seldom be whole, and then often have one or two.
    if role is Role.INTEGER or plain >= 5:
        return _OTHER[sign]
    raise BadCell(
        int(is_marked.argmax()),
        f"where {sign!r} may mark decimals or thousands. Make the column continuous for "
        "decimals, or integer for thousands",
        Role.CONTINUOUS,
    )
