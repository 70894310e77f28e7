"""Cells as levels, which are the same whatever their case or padding."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from smotecls_core.tables.text import BOOLEAN_WORDS, GAP_WORDS, as_cells, as_chunks, mask


@dataclass(frozen=True, eq=False)
class Spellings:
    """A column's distinct cells."""

    codes: np.ndarray  # each row's spelling; a missing cell is spelled ""
    text: pd.Series  # trimmed
    keys: pd.Series  # equal for spellings of one level

    @classmethod
    def of(cls, cells: pd.Series) -> "Spellings":
        encoded = pc.dictionary_encode(as_chunks(cells), null_encoding="encode")
        if isinstance(encoded, pa.ChunkedArray):
            encoded = encoded.combine_chunks()
        text = keys = pc.utf8_trim_whitespace(encoded.dictionary.fill_null(""))
        if not mask(pc.string_is_ascii(text)).all():  # é and spaces have several encodings each
            keys = pc.utf8_normalize(text, "NFKD")
        keys = pc.replace_substring_regex(pc.utf8_lower(keys), r"^(-?\d+)[.,]0+$", r"\1")
        return cls(encoded.indices.to_numpy(), as_cells(text), as_cells(keys))

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes, minlength=len(self.text))

    @cached_property
    def are_boolean(self) -> bool:
        if len(self.keys) > 100:
            return False
        # Both must occur: "F" alone may be female, and "N" north.
        return {BOOLEAN_WORDS.get(key) for key in set(self.keys) - GAP_WORDS} == {0, 1}


@dataclass(frozen=True, eq=False)
class Levels:
    names: tuple[str, ...]  # each level's most common spelling
    code_of_key: pd.Series

    @classmethod
    def of(cls, spellings: Spellings, gaps: frozenset[str] = frozenset({""})) -> "Levels":
        keys = spellings.keys
        if spellings.are_boolean:
            code_of_key = pd.Series(BOOLEAN_WORDS)
        else:
            distinct = keys[~keys.isin(gaps)].drop_duplicates().sort_values()
            code_of_key = pd.Series(np.arange(len(distinct)), index=distinct)
        by_count = np.argsort(-spellings.counts, kind="stable")
        codes, first = np.unique(_look_up(code_of_key, keys)[by_count], return_index=True)
        return cls(tuple(spellings.text.iloc[by_count[first[~np.isnan(codes)]]]), code_of_key)

    def codes(self, spellings: Spellings) -> np.ndarray:
        """Each row's level, with NaN for gaps and for unseen levels."""
        return _look_up(self.code_of_key, spellings.keys)[spellings.codes]


def _look_up(code_of_key: pd.Series, keys: pd.Series) -> np.ndarray:
    return np.append(code_of_key.to_numpy(), np.nan)[code_of_key.index.get_indexer(keys)]
