"""The target column as classes."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.identifiers import words_of
from smotecls_core.tables.columns.levels import Spellings
from smotecls_core.tables.limits import MAX_CLASSES
from smotecls_core.tables.text import BOOLEAN_WORDS, GAP_WORDS, shown, spread

_FEW_CLASSES = 20
_TARGET = re.compile(r"y|target|label|class|outcome|(target|class) (label|class|variable|name)")
_LIKELY_TARGET = re.compile(
    r"\b(target|label|class|outcome|churn(ed)?|fraud(ulent)?|default(ed)?|survived|diagnosis"
    r"|attrition|exited|anomaly|outlier|fail(ure|ed)|response|bankrupt|spam|stroke|died|death"
    r"|converted|result|species)\b"
)


class ContinuousTarget(InputError):
    """The target holds measurements, not classes."""


@dataclass(frozen=True, eq=False)
class Labels:
    codes: np.ndarray  # each row's class, or -1 for a row without a label
    names: tuple[str, ...]
    values: np.ndarray  # each class as the column itself most often has it
    rows: np.ndarray  # for each class, a row that has it so
    _examples: pd.Series = field(repr=False)
    notes: tuple[str, ...] = ()  # on spellings that were merged

    def cells(self, codes: np.ndarray) -> pd.Series:
        """Label cells for new rows, in the column's own dtype."""
        return self._examples.take(codes).reset_index(drop=True)


def read_labels(column: pd.Series, exact: bool = False) -> Labels:
    """Unless `exact`, stray spellings join their class, and words like NA may mean no label."""
    subject = "The target" if column.name is None else f"The target {shown(column.name)}"
    spellings = Spellings.of(column, exact)
    labelled = (spellings.words != "").to_numpy() if exact else ~_are_gaps(spellings.words)
    keys, counts = spellings.keys[labelled], spellings.counts
    numbers = pd.to_numeric(keys.str.replace(",", "."), errors="coerce")
    numeric = len(keys) > 0 and bool(numbers.notna().all())
    classes, rows = keys.nunique(), int(counts[labelled].sum())
    if numeric and _is_continuous(numbers.to_numpy(np.float64), classes, rows):
        raise ContinuousTarget(
            f"{subject} is continuous, with {classes:,} different numbers. Choose a column of "
            "classes, or group the numbers into classes first."
        )
    if classes > MAX_CLASSES or (classes > _FEW_CLASSES and classes > 0.9 * rows):
        raise InputError(
            f"{subject} has {classes:,} classes in {rows:,} rows. Choose a column whose labels "
            f"repeat, with at most {MAX_CLASSES:,} classes."
        )
    if classes < 2:
        found = f"only one class, {shown(spellings.text[keys.index[0]])}" if classes else "no class"
        raise InputError(f"{subject} has {found}. Choose a column with two classes or more.")

    usual = pd.unique(spellings.usual[labelled][np.argsort(-counts[labelled], kind="stable")])
    order = (numbers if numeric else spellings.text)[usual].sort_values(kind="stable")
    codes = pd.Index(keys[order.index]).get_indexer(spellings.keys)[spellings.codes]
    example_rows = np.array([(spellings.codes == at).argmax() for at in order.index])
    examples = column.iloc[example_rows]
    names = spellings.text[order.index].tolist()
    if pd.api.types.infer_dtype(examples) == "boolean":
        names = [name.title() for name in names]
    notes = spellings.merges(column.name, labelled)
    return Labels(codes, tuple(names), np.asarray(examples), example_rows, examples, notes)


def class_cells(column: pd.Series) -> tuple[pd.Series, tuple[str, ...]]:
    """Each label as its class is usually spelled, or missing, and a note on any merges."""
    spellings = Spellings.of(column, exact=False)
    labelled = ~_are_gaps(spellings.words)
    cells = spellings.usual_cells(column).where(labelled[spellings.codes])
    return cells.infer_objects(), spellings.merges(column.name, labelled)


def _are_gaps(keys: pd.Series) -> np.ndarray:
    """Beside numbers or yes and no, NA is a gap; beside EU it is a class."""
    marked = keys.isin(GAP_WORDS - {"unknown", "none"})
    rest = keys[~keys.isin(GAP_WORDS)]
    if rest.nunique() > 1:
        if rest.isin(("0", "1", "true", "false")).all():
            return (marked | (keys == "none")).to_numpy()
        if (rest.isin(BOOLEAN_WORDS) | rest.str.fullmatch(r"[-+]?[\d.,]+")).all():
            return marked.to_numpy()
    return keys.isin(("", "#n/a")).to_numpy()


def _is_continuous(numbers: np.ndarray, classes: int, rows: int) -> bool:
    if np.isfinite(numbers).all() and (numbers == numbers.round()).all():
        return classes > _FEW_CLASSES and classes > rows / 2
    # Half-star ratings are classes all the same.
    return not np.isfinite(numbers).all() or classes > min(_FEW_CLASSES, rows / 5)


def guess_target(cells: pd.DataFrame) -> str:
    """The column most like a label, by its name, its place and its few, uneven classes."""
    last = cells.shape[1] - 1
    rows = spread(len(cells), 2_000)
    best, best_score = last, 0.0
    for at, name in enumerate(cells.columns):
        words = words_of(name)
        score = 6.0 if _TARGET.fullmatch(words) else 3.0 * bool(_LIKELY_TARGET.search(words))
        if not score and 50 < at < last - 50:
            continue
        spellings = Spellings.of(cells.iloc[:, at].take(rows), exact=False)
        sizes = pd.Series(spellings.counts).groupby(spellings.keys).sum().drop("", errors="ignore")
        if not len(sizes) or len(sizes) > max(2, min(100, len(rows) / 3)):
            continue
        if len(sizes) == 1 and len(rows) == len(cells) and not _TARGET.fullmatch(words):
            continue
        score += 1 + 2 * (at == last) + 0.6 * (at == 0) + 0.001 * at / (last + 1)
        score += 0.5 * (len(sizes) == 2) - 2 * (len(sizes) > _FEW_CLASSES)
        score += 0.5 * (1 - sizes.min() / sizes.max()) - 3 * (words in ("split", "fold"))
        if score > best_score:
            best, best_score = at, score
    return cells.columns[best]
