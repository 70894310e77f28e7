"""The samplers' X and y, in whatever container they come, and back into it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import narwhals as nw
import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from smotecls_core.errors import InputError
from smotecls_core.tables.columns.features import Features, read_features, read_like, take_cells
from smotecls_core.tables.columns.labels import ContinuousTarget, Labels, read_labels
from smotecls_core.tables.limits import check_input_size
from smotecls_core.tables.text import as_series


@dataclass(frozen=True, eq=False)
class Container:
    features: Features
    labels: Labels
    _X: Any
    _y: Any

    @classmethod
    def of(cls, X: Any, y: Any, roles: Mapping[Any, str] | None = None) -> "Container":
        """In `roles`, an array's columns go by their positions."""
        cells, column = _as_frame(X), _label_column(y)
        if len(cells) != len(column):
            raise InputError(
                f"X and y have inconsistent numbers of samples: {len(cells):,} rows and "
                f"{len(column):,} labels. Give one label for each row."
            )
        try:
            labels = read_labels(column, exact=True)
        except ContinuousTarget as error:
            raise InputError(f"Unknown label type: continuous. {error}") from None
        return cls(read_features(cells, roles), labels, X, y)

    def restore(self, kept: np.ndarray, new: Features, new_codes: np.ndarray) -> tuple[Any, Any]:
        """The `kept` input rows followed by the new ones."""
        kept, new_codes = np.asarray(kept, dtype=np.intp), np.asarray(new_codes, dtype=np.intp)
        return self._restore_features(kept, new), self.restore_labels(kept, new_codes)

    def _restore_features(self, kept: np.ndarray, new: Features) -> Any:
        X, cells = self._X, self.features.source
        if isinstance(X, pd.DataFrame):
            return pd.concat([X.take(kept), new.cells], ignore_index=True)
        if (frame := _other_frame(X)) is not None:
            schema = frame.head(0).to_arrow().schema
            added = pa.Table.from_pandas(new.cells, preserve_index=False).cast(schema)
            return nw.concat(
                [frame[kept], nw.from_arrow(added, backend=frame.implementation)]
            ).to_native()
        real = cells.to_numpy()
        rows = np.empty((len(kept) + len(new), real.shape[1]), dtype=real.dtype)
        # With any other mode, NumPy fills a buffer first.
        real.take(kept, axis=0, out=rows[: len(kept)], mode="clip")
        if all(column.literal for column in new.schema.columns):
            rows[len(kept) :] = new.matrix
        elif len(new):
            take_cells(real, np.asarray(new.source_rows), out=rows[len(kept) :])
        if sparse.issparse(X):
            kind = sparse.csr_array if isinstance(X, sparse.sparray) else sparse.csr_matrix
            return kind(rows).asformat(X.format)
        if isinstance(X, list | tuple):
            return rows.tolist()
        dtype = np.asarray(X).dtype
        if dtype.kind in "US":  # widened if need be, since NumPy would cut a longer cell short
            rows = rows.astype(dtype.kind)
            dtype = np.result_type(dtype, rows.dtype)
        return rows.astype(dtype, copy=False)

    def restore_labels(self, kept: np.ndarray, new_codes: np.ndarray) -> Any:
        # A new row takes its label from a real one, which suits every container.
        y, rows = self._y, np.concatenate([kept, self.labels.rows[new_codes]])
        if isinstance(y, pd.Series | pd.DataFrame):
            return y.take(rows).reset_index(drop=True)
        if isinstance(y, list | tuple):
            return [y[row] for row in rows.tolist()]
        if isinstance(y, pd.Index | pd.api.extensions.ExtensionArray):
            return y.take(rows)
        if (other := _other_frame(y)) is not None:
            return other[rows].to_native()
        return y.tocsr()[rows].asformat(y.format) if sparse.issparse(y) else np.asarray(y)[rows]


def features_like(X: Any, fitted: Features) -> Features:
    """Parse other rows with the roles and levels of `fitted`. Unseen levels count as gaps."""
    cells, expected = _as_frame(X), len(fitted.schema.columns)
    if cells.shape[1] != expected:
        raise InputError(
            f"X has {cells.shape[1]} features, but the model is expecting {expected} features as "
            "input. Give the columns that it was fitted on."
        )
    return read_like(cells, fitted)


def _other_frame(values: Any) -> Any:
    """A frame or series of Polars, Arrow or the like, as narwhals has it. Otherwise None."""
    wrapped = nw.from_native(values, pass_through=True, allow_series=True)
    if isinstance(wrapped, nw.LazyFrame):
        raise InputError("The frame is lazy. Collect it first.")
    return wrapped if isinstance(wrapped, nw.DataFrame | nw.Series) else None


def _as_array(values: Any) -> np.ndarray:
    if sparse.issparse(values):
        check_input_size(values.shape[0], values.shape[-1])
        return values.toarray()
    if not isinstance(values, list | tuple):
        return np.asarray(values)
    # NumPy would make text of numbers beside text, and floats of integers beside floats.
    array = np.array(values, dtype=object)
    kind = pd.api.types.infer_dtype(array.ravel(), skipna=False)
    if kind in ("floating", "integer", "boolean"):
        typed = np.array(values)
        return array if kind == "integer" and typed.dtype.kind == "f" else typed
    return array


def _as_frame(X: Any) -> pd.DataFrame:
    if isinstance(X, pd.DataFrame):
        cells = X
    elif isinstance(frame := _other_frame(X), nw.DataFrame):
        table = frame.to_arrow()
        cells = pd.DataFrame(dict(zip(frame.columns, map(as_series, table.columns), strict=True)))
    else:
        array = _as_array(X)
        if array.ndim != 2:
            raise InputError(
                f"X must be a 2D table with rows of equal length, not {array.ndim}D. Reshape your "
                "data, with X.reshape(-1, 1) for a single feature."
            )
        if array.dtype.kind in "UST":
            array = (array.astype("U") if array.dtype.kind == "S" else array).astype(object)
        cells = pd.DataFrame(array, dtype=object if array.dtype == object else None, copy=False)
    if any(dtype.kind == "c" for dtype in set(cells.dtypes)):
        raise InputError("Complex data not supported. Split it into real and imaginary columns.")
    if 0 in cells.shape:
        raise InputError(
            f"X has {len(cells)} sample(s) and {cells.shape[1]} feature(s) (shape={cells.shape}) "
            "while a minimum of 1 is required. Give a table with rows and columns."
        )
    return cells


def _label_column(y: Any) -> pd.Series:
    if y is None:
        raise InputError("This requires y to be passed, but the target y is None. Give labels.")
    if isinstance(y, pd.DataFrame) and y.shape[1] == 1:
        return y.iloc[:, 0]
    if isinstance(y, pd.Series | pd.Index | pd.api.extensions.ExtensionArray):
        return pd.Series(y)
    other = _other_frame(y)
    if isinstance(other, nw.Series) or (other is not None and other.shape[1] == 1):
        column = other if isinstance(other, nw.Series) else other[:, 0]
        return as_series(column.to_frame().to_arrow().column(0)).rename(column.name or None)
    array = _as_array(y)
    if array.ndim == 1 or (array.ndim == 2 and array.shape[1] == 1):
        return pd.Series(array.ravel(), dtype=object if array.dtype.kind in "OUS" else None)
    if array.ndim != 2 or not np.isin(array, (0, 1)).all() or (array.sum(axis=1) > 1).any():
        raise InputError(
            "Multilabel and multioutput targets are not supported. Give one class for each row."
        )
    one_set = array.astype(bool)
    classes = pd.Series(one_set.argmax(axis=1))
    return classes if one_set.any(axis=1).all() else classes.where(one_set.any(axis=1))
