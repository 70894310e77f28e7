"""Finding one-hot blocks among adjacent 0/1 columns."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

# Unrelated columns that should meet in this many rows almost never miss each other by chance.
_TELLING_OVERLAP = 8


@dataclass(frozen=True)
class Block:
    columns: tuple[int, ...]  # a row may have none set, as with get_dummies(drop_first=True)


def find_blocks(
    matrix: np.ndarray, names: Sequence[Any], flags: Sequence[int], declared: Collection[int]
) -> list[Block]:
    """Blocks among the columns `flags`. Those `declared` one-hot need no further evidence."""
    if not flags:
        return []
    ones = np.ascontiguousarray((matrix == 1)[:, flags].T)
    counts = ones.sum(axis=1)
    blocks, start = [], 0
    while start < len(flags):
        is_declared = flags[start] in declared
        stem = _stem(names[flags[start]], names[flags[min(start + 1, len(flags) - 1)]])
        covered, end = ones[start].copy(), start + 1
        while end < len(flags) and (counts[start] or stem or is_declared):
            joins = is_declared or flags[end] == flags[end - 1] + 1
            if not joins or (flags[end] in declared) != is_declared or (covered & ones[end]).any():
                break
            covered |= ones[end]
            end += 1
        missing = np.isnan(matrix[:, flags[start]]) if end - start > 1 else False
        complete = bool((covered | missing).all())
        named = [at for at in range(start, end) if stem and str(names[flags[at]]).startswith(stem)]
        if not complete and len(named) > 1:
            end = named[-1] + 1
        sizes = counts[start:end].astype(float)
        overlap = (sizes.sum() ** 2 - (sizes**2).sum()) / 2 / len(matrix)
        telling = complete or len(named) > 1 or overlap >= _TELLING_OVERLAP
        if is_declared or (telling and np.count_nonzero(sizes) > 1):
            blocks.append(Block(tuple(flags[start:end])))
            start = end
        else:
            start += 1
    return blocks


def _stem(first: Any, second: Any) -> str:
    """What "city_Oslo" and "city_Rome" share. Separate questions share "is_" or "has_"."""
    match = re.match(r"(.+[_=: .-]).*\n\1", f"{first}\n{second}")
    return match[1] if match and match[1][:-1].lower() not in ("is", "has", "was", "flag") else ""
