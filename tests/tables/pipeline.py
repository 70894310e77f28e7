"""Short ways through the table steps, for the tests."""

import io

import numpy as np

from smotecls_core.synthesis.blending import blend
from smotecls_core.tables.columns.features import read_features
from smotecls_core.tables.datasets.containers import Container
from smotecls_core.tables.files.reading import read_table
from smotecls_core.tables.files.writing import write_table


def csv_column(cells, name="x", separator=","):
    """A file with one column of interest, a plain feature and a label."""
    rows = [separator.join([f'"{c}"', str(i % 2), "ab"[i % 2]]) for i, c in enumerate(cells)]
    return "\n".join([separator.join([name, "other", "label"]), *rows, ""]).encode()


def features_of(data, roles=None):
    table = read_table(data, "table.csv")
    return read_features(table.cells.iloc[:, :-1], roles, table)


def between(features, a, b, weight):
    return blend(features, np.array([a]), np.array([b]), np.array([weight]))


def rng(seed=0):
    return np.random.default_rng(seed)


def random_pairs(rows, count, seed=0):
    generator = rng(seed)
    return *generator.integers(rows, size=(2, count)), generator.random(count)


def oversample(X, count=300, roles=None):
    """X with `count` new rows after it, and the new rows' parents and weights."""
    rows = X.shape[0] if hasattr(X, "shape") else len(X)
    container = Container.of(X, np.arange(rows) % 2, roles)
    a, b, weight = random_pairs(rows, count)
    new = blend(container.features, a, b, weight)
    out, _ = container.restore(np.arange(rows), new, container.labels.codes[a])
    return out, a, b, weight


def written(table, suffix, *more_parts):
    out = io.BytesIO()
    write_table(table, [table.cells, *more_parts], suffix, out)
    return out.getvalue()
