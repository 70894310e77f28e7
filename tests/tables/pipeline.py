"""Short ways through the table steps, for the tests."""

import io

import numpy as np

from smotecls_core.tables.columns.features import asked_roles, read_features
from smotecls_core.tables.columns.inference import Inference
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.files.reading import read_table
from smotecls_core.tables.files.writing import Writer


def csv_column(cells, name="x", separator=","):
    """A file with one column of interest, a plain feature and a label."""
    rows = [separator.join([f'"{c}"', str(i % 2), "ab"[i % 2]]) for i, c in enumerate(cells)]
    return "\n".join([separator.join([name, "other", "label"]), *rows, ""]).encode()


def features_of(data, roles=None):
    table = read_table(data, "table.csv")
    return read_features(table.cells.iloc[:, :-1], roles, table)


def rng(seed=0):
    return np.random.default_rng(seed)


def crossed(features, count):
    """New rows, and the two parents of each."""
    a, b = rng().integers(len(features), size=(2, count, 1))
    donors = np.where(rng(1).random((count, features.matrix.shape[1])) < 0.5, a, b)
    return features.recombine(donors), a[:, 0], b[:, 0]


def oversample(X, count=300, roles=None):
    """X with `count` new rows after it, and the new rows' parents."""
    rows = X.shape[0] if hasattr(X, "shape") else len(X)
    container = Container.of(X, np.arange(rows) % 2, roles)
    new, a, b = crossed(container.features, count)
    out, _ = container.restore(np.arange(rows), new, container.labels.codes[a])
    return out, a, b


def writer_of(table, roles=None):
    """The last column is the target."""
    cells = table.cells.iloc[:, :-1]
    return Writer(table, Inference(cells, asked_roles(cells, roles or {}), table).schema)


def written(table, suffix, *more_parts, roles=None):
    out = io.BytesIO()
    writer_of(table, roles).write([table.cells, *more_parts], suffix, out)
    return out.getvalue()
