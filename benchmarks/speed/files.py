"""Reading and writing, beside pandas. Our read includes finding the roles and parsing the cells."""

from functools import partial
from io import BytesIO

import pandas as pd

from benchmarks.report import Record, show
from benchmarks.speed.timing import generated_table, side_by_side

# Rows, and pandas' reader and writer. The CSV is 100 MB.
FORMATS = {
    ".csv": (390_000, pd.read_csv, pd.DataFrame.to_csv),
    ".parquet": (390_000, pd.read_parquet, pd.DataFrame.to_parquet),
    ".xlsx": (20_000, partial(pd.read_excel, engine="calamine"), pd.DataFrame.to_excel),
}


def run() -> None:
    rows = {}
    for suffix in FORMATS:
        rows |= _time_format(suffix)
    show("Files", pd.DataFrame(rows).T, digits=2)


def _time_format(suffix: str) -> dict[str, Record]:
    from smotecls_core.pipeline.learning import learn
    from smotecls_core.pipeline.output import Output
    from smotecls_core.pipeline.prepared import Prepared
    from smotecls_core.pipeline.recipe import Recipe
    from smotecls_core.tables.files.reading import read_table

    rows, read, write = FORMATS[suffix]
    frame, file, recipe = generated_table(rows), BytesIO(), Recipe(target="label")
    write(frame, file, index=False)
    data = file.getvalue()

    def prepare() -> Prepared:
        return Prepared.of(read_table(data, f"table{suffix}"), recipe)

    prepared = prepare()
    output = Output(prepared, learn(prepared.dataset, recipe).resample(recipe))
    as_long = frame.sample(output.counts()["after"].sum(), replace=True, random_state=0)
    name = f"{len(data) / 1e6:.0f} MB {suffix}"
    return {
        f"Read {name}": side_by_side(prepare, lambda: read(BytesIO(data))),
        f"Write {name}, augmented": side_by_side(
            lambda: output.write(suffix, BytesIO()),
            lambda: write(as_long, BytesIO(), index=False),
            repeats=1,
        ),
    }
