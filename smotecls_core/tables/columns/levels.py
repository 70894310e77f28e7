"""Cells as levels: exactly as given in Python, and with stray spellings forgiven in files."""

from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.tables.text import BOOLEAN_WORDS, GAP_WORDS, as_cells, as_chunks, mask, shown

# A spelling with this many rows, and this share of the rows spelled alike, is no slip.
_COMMON_ROWS, _COMMON_SHARE = 5, 0.1


@dataclass(frozen=True, eq=False)
class Spellings:
    """A column's distinct cells."""

    codes: np.ndarray  # each row's spelling; a missing cell is spelled ""
    counts: np.ndarray
    given: pd.Series
    text: pd.Series  # as a name
    words: pd.Series  # without case and padding, to be looked up among the words for gaps
    cased: pd.Series | None  # without padding; None if cells are taken exactly
    keys: pd.Series  # equal for spellings of one level

    @classmethod
    def of(cls, cells: pd.Series, exact: bool) -> "Spellings":
        encoded = pc.dictionary_encode(as_chunks(cells), null_encoding="encode")
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        codes, given = encoded.indices.to_numpy(), encoded.dictionary.fill_null("")
        counts = np.bincount(codes, minlength=len(given))
        text = tidy = pc.utf8_trim_whitespace(given)
        is_ascii = mask(pc.string_is_ascii(text)).all()
        if not is_ascii:  # é and spaces have several encodings each
            tidy = pc.replace_substring_regex(pc.utf8_normalize(text, "NFD"), r"\p{Zs}", " ")
        # 1.0 is 1, but 1,000 and 1.000 may be a thousand.
        tidy = pc.replace_substring_regex(tidy, r"^(-?\d+)[.,]00?$", r"\1")
        folded = tidy if is_ascii else pc.utf8_normalize(tidy, "NFKD")  # wide letters
        given, words = as_cells(given), as_cells(pc.utf8_lower(folded))
        if exact:
            return cls(codes, counts, given, given, words, None, given)
        cased = as_cells(tidy)
        return cls(codes, counts, given, as_cells(text), words, cased, _keys(cased, words, counts))

    @cached_property
    def are_gaps(self) -> np.ndarray:
        return self.among(GAP_WORDS)

    def among(self, words: frozenset[str]) -> np.ndarray:
        return np.array([word in words for word in self.words.tolist()], dtype=bool)

    @cached_property
    def are_boolean(self) -> bool:
        filled = ~self.are_gaps
        # Both must occur: "F" alone may be female, and "N" north.
        meanings = {BOOLEAN_WORDS.get(word) for word in compress(self.words.tolist(), filled)}
        return meanings == {0, 1} and self.keys[filled].nunique() == 2

    @cached_property
    def usual(self) -> np.ndarray:
        """For each spelling, the most common one of its level."""
        if self.keys.is_unique:
            return np.arange(len(self.keys))
        return pd.Series(self.counts).groupby(self.keys, sort=False).transform("idxmax").to_numpy()

    def usual_cells(self, cells: pd.Series) -> pd.Series:
        """The column, with each level spelled as it most often is."""
        first_rows = np.unique(self.codes, return_index=True)[1]
        return cells.take(first_rows[self.usual][self.codes]).set_axis(cells.index)

    def merges(self, name: Any, used: np.ndarray) -> tuple[str, ...]:
        """A sentence on those of the `used` spellings that were read as another, if any."""
        strays = np.flatnonzero(used & (self.usual != np.arange(len(used))))
        parts = [
            f"{shown(self.given[at])} ({self.counts[at]:,}×) as {shown(self.given[self.usual[at]])}"
            for at in strays[np.argsort(-self.counts[strays], kind="stable")[:5]]
        ]
        more = f", and {len(strays) - 5:,} more like them" if len(strays) > 5 else ""
        return (f"Merged in {shown(name)}: {', '.join(parts)}{more}.",) if parts else ()


def _keys(cased: pd.Series, words: pd.Series, counts: np.ndarray) -> pd.Series:
    """Case is forgiven unless two spellings of a word are common, as AA and Aa are in a gene."""
    if words.is_unique:
        return words
    rows = pd.Series(counts).groupby([words, cased]).sum()
    common = (rows >= _COMMON_ROWS) & (
        rows >= _COMMON_SHARE * rows.groupby(level=0).transform("sum")
    )
    meant = common.groupby(level=0).sum()
    return cased.where(words.isin(meant.index[meant > 1]), words)


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]  # each level's most common spelling
    keys: pd.Index
    notes: tuple[str, ...]

    @classmethod
    def of(cls, name: Any, spellings: Spellings, gaps: frozenset[str]) -> "Levels":
        used = ~spellings.among(GAP_WORDS if spellings.are_boolean else gaps)
        usual = spellings.keys.take(np.unique(spellings.usual[used])).sort_values()
        if spellings.are_boolean:
            usual = usual[spellings.words[usual.index].map(BOOLEAN_WORDS).sort_values().index]
        names = tuple(spellings.text.array.take(usual.index).tolist())
        return cls(names, pd.Index(usual), spellings.merges(name, used))

    def codes(self, spellings: Spellings) -> np.ndarray:
        """Each row's level, with NaN for gaps and for unseen levels."""
        if spellings.cased is None:
            found = self.keys.get_indexer(spellings.keys)
        else:  # whether case counts was settled by the rows that gave these levels
            found = self.keys.get_indexer(spellings.cased)
            found = np.where(found < 0, self.keys.get_indexer(spellings.words), found)
        return np.where(found < 0, np.nan, found)[spellings.codes]
