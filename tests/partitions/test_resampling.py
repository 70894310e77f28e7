import datetime
import decimal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest

from smotecls_core import InputError, resample_file
from smotecls_core.errors import Cancelled
from smotecls_core.partitions import running, sample
from smotecls_core.partitions.running import open_folder, open_folder_for_review, resample_folder
from smotecls_core.pipeline import handover
from smotecls_core.pipeline.prepared import Prepared
from smotecls_core.pipeline.recipe import Recipe
from smotecls_core.pipeline.run import Run
from smotecls_core.progress import Progress
from tests.partitions.folders import claims, contents, write_folder

TABLE, ACCUSED, MISSED = claims()


@pytest.fixture
def source(tmp_path):
    return write_folder(TABLE, tmp_path / "in", row_group_size=400)


def test_a_folder_that_needs_no_sample_gives_the_rows_that_one_file_does(tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "COMMON_ROWS", 10_000)
    monkeypatch.setattr(running, "BROOD_CELLS", 1_000_000)
    table, options = TABLE.dropna(), {"ratio": 0.2, "seed": 3, "provenance": True}
    table.to_parquet(tmp_path / "in.parquet", index=False)
    one = resample_file(tmp_path / "in.parquet", tmp_path / "out.parquet", **options)
    many = resample_folder(write_folder(table, tmp_path / "in", 12), tmp_path / "out", **options)
    assert pq.read_table(tmp_path / "out").equals(pq.read_table(tmp_path / "out.parquet"))
    pd.testing.assert_frame_equal(many.counts, one.counts)


def test_classes_are_filled_by_the_whole_folders_counts(source, tmp_path):
    done = resample_folder(
        source, tmp_path / "out", ratio=0.5, provenance=True, removed=tmp_path / "gone.csv"
    )
    out, gone = pd.read_parquet(tmp_path / "out"), set(pd.read_csv(tmp_path / "gone.csv").claim_id)
    honest = (TABLE.label == "honest").sum()
    assert len(done.prepared.table.cells) == 1000 + (TABLE.label == "fraud").sum()
    assert out.label.value_counts().to_dict() == {"honest": honest, "fraud": honest // 2}
    assert done.counts["after"].to_dict() == out.label.value_counts().to_dict()
    assert done.counts["before"].to_dict() == TABLE.label.value_counts().to_dict()
    assert len(gone & ACCUSED) >= 9 and len(gone - ACCUSED) <= 2

    real, new = out[~out.synthetic], out[out.synthetic]
    kept = TABLE[~TABLE.claim_id.isin(gone)]
    pd.testing.assert_frame_equal(real[TABLE.columns], kept.reset_index(drop=True))
    assert (real.parent_a - 1).tolist() == kept.index.tolist()
    assert (kept.label[new.parent_a - 1] == "fraud").all()
    assert new.duplicated(list(TABLE.columns)).mean() < 0.3  # four equal broods would give 0.75


def test_how_files_divide_the_rows_does_not_matter(source, tmp_path):
    resample_folder(source, tmp_path / "out", ratio=0.1)
    resample_folder(write_folder(TABLE, tmp_path / "in2", 11), tmp_path / "out2", ratio=0.1)
    assert pq.read_table(tmp_path / "out").equals(pq.read_table(tmp_path / "out2"))


def test_types_that_pandas_would_change_pass_through(tmp_path):
    rows = np.arange(len(TABLE))
    table = pa.Table.from_pandas(TABLE.set_axis(rows * 7 % 6007).astype({"label": "category"}))
    for name, cells in {
        "big": pa.array(2**62 + rows, mask=rows % 9 == 0),
        "price": pa.array([decimal.Decimal(n % 50) / 4 for n in range(len(rows))]),
        "day": pa.array([datetime.date(1500 + n % 900, 1, 1) for n in range(len(rows))]),
        "seen": pa.array(rows * 10**9 + 1, pa.timestamp("ns", "Asia/Tokyo")),
        "note": pa.array([f"note {n % 3}" for n in rows], pa.string_view()),
        "tags": pa.array([[n, None] for n in range(len(rows))]),
        " odd  name": pa.array(np.where(rows % 5, np.nan, 1.5), mask=rows % 7 == 0),
    }.items():
        table = table.append_column(name, cells)
    source = write_folder(table, tmp_path / "in", compression="zstd")
    resample_folder(source, tmp_path / "out", target="label", ratio=0.1, keep_filtered=True)
    before, after = pq.read_table(source), pq.read_table(tmp_path / "out")
    assert after.schema.equals(before.schema, check_metadata=True) and len(after) > len(before)
    assert repr(after[: len(before)].to_pydict()) == repr(before.to_pydict())
    first = pq.read_metadata(tmp_path / "out/part-00000.parquet")
    assert first.row_group(0).column(0).compression == "ZSTD"


def test_old_timestamps_keep_far_years_and_never_lose_digits(tmp_path):
    def folder(name, times):
        table = TABLE.assign(seen=np.resize(times, len(TABLE)))
        return write_folder(table, tmp_path / name, use_deprecated_int96_timestamps=True)

    far = np.array(["2024-05-01T10:00:00.000001", "9999-12-31", "NaT"], "datetime64[us]")
    resample_folder(folder("far", far), tmp_path / "out", target="label", ratio=0)
    assert set(pd.read_parquet(tmp_path / "out").seen.dropna()) == set(map(pd.Timestamp, far[:2]))
    with pytest.raises(InputError, match="nanoseconds"):
        resample_folder(folder("fine", np.array([1, 2], "datetime64[ns]")), tmp_path / "out2")


def test_files_whose_columns_differ_get_one_schema(tmp_path):
    source = write_folder(TABLE[:3000].drop(columns="delay"), tmp_path / "in")
    later = TABLE[3000:].astype({"visits": "int64", "region": "category"}).iloc[:, ::-1]
    later.to_parquet(source / "z", index=False)  # as Hive names its files
    later[:0].to_parquet(source / "empty.parquet")
    for name in ("_SUCCESS", ".part.0.parquet.crc", "README.txt"):
        (source / name).write_text("no table")
    done = resample_folder(source, tmp_path / "out", target="label", ratio=0, keep_filtered=True)
    out = pd.read_parquet(tmp_path / "out")[TABLE.columns]
    expected = TABLE.astype({"visits": "int64"}).assign(delay=TABLE.delay[3000:])
    pd.testing.assert_frame_equal(out, expected)
    assert "'README.txt'" in " ".join(done.notes) and "there: 'delay'" in " ".join(done.notes)


def sheet_for(source, fates, keep=lambda name: True):
    """The folder's suspects, with these decisions filled in by claim."""
    table, recipe = open_folder_for_review(source, Recipe(target="label"))
    prepared = Prepared.of(table, recipe)
    found = handover.suspects_of(prepared.dataset, recipe)
    with (path := source.with_name("sheet.csv")).open("wb") as out:
        handover.write_sheet(prepared, found, found.listed(), ".csv", out)
    sheet = pd.read_csv(path, dtype="str")
    return sheet.assign(decision=sheet.claim_id.map(fates)).loc[:, lambda s: list(map(keep, s))]


def test_subfolders_are_columns_and_rows_land_in_their_own(tmp_path):
    keys = ["label", "region"]
    ds.write_dataset(
        pa.Table.from_pandas(TABLE, preserve_index=False), tmp_path / "in", format="parquet",
        partitioning=keys, partitioning_flavor="hive",
    )  # fmt: skip
    sheet = sheet_for(tmp_path / "in", dict.fromkeys(MISSED, "fraud"))
    resample_folder(
        tmp_path / "in", tmp_path / "out", decisions=sheet, ratio=0.1, keep_filtered=True,
        provenance=True,
    )  # fmt: skip
    folders = [
        {p.parent for p in map(type(tmp_path), contents(tmp_path / n))} for n in ("in", "out")
    ]
    assert folders[0] == folders[1]
    assert not set(keys) & set(pq.read_schema(next((tmp_path / "out").rglob("*.parquet"))).names)
    out = ds.dataset(tmp_path / "out", partitioning="hive").to_table().to_pandas()
    real = out[~out.synthetic].sort_values("claim_id", ignore_index=True)[TABLE.columns]
    expected = TABLE.assign(label=TABLE.label.mask(TABLE.claim_id.isin(MISSED), "fraud"))
    pd.testing.assert_frame_equal(real, expected)
    assert set(out.label[out.synthetic]) == {"fraud"}


def test_suspects_are_found_outside_the_sample_under_their_own_numbers(source):
    sheet = sheet_for(source, {})
    sampled = set(open_folder(source, Recipe(target="label"))[0].cells.claim_id)
    assert MISSED - sampled
    assert set(sheet[sheet.label == "honest"].claim_id[:12]) >= MISSED
    assert set(sheet.claim_id) >= ACCUSED
    assert TABLE.claim_id[sheet.row.astype(int) - 1].tolist() == sheet.claim_id.tolist()


@pytest.mark.parametrize("known_by", ["ID", "cells", "row number"])
def test_decisions_find_their_rows_outside_the_sample(source, tmp_path, known_by):
    dropped, *relabelled = sorted(MISSED)
    fates = {dropped: "drop"} | dict.fromkeys(relabelled, "fraud")
    keep = {
        "ID": lambda name: name in ("claim_id", "decision"),
        "cells": lambda name: name != "claim_id",
        "row number": lambda name: name in ("row", "decision"),
    }
    sheet, table = sheet_for(source, fates, keep[known_by]), TABLE
    if known_by != "row number":
        table = TABLE[::-1]
        write_folder(table, source)
    options = {"ratio": 0.1, "keep_filtered": True, "save_recipe": tmp_path / "recipe.json"}
    resample_folder(source, tmp_path / "out", decisions=sheet, **options)
    expected = table.assign(label=table.label.mask(table.claim_id.isin(relabelled), "fraud"))
    expected = expected[expected.claim_id != dropped].reset_index(drop=True)
    pd.testing.assert_frame_equal(pd.read_parquet(tmp_path / "out")[: len(expected)], expected)

    resample_folder(source, tmp_path / "again", tmp_path / "recipe.json")
    assert contents(tmp_path / "again") == contents(tmp_path / "out")
    if known_by == "cells":  # and so do a recipe's, once the rows have moved back
        done = resample_folder(
            write_folder(TABLE, source), tmp_path / "3", tmp_path / "recipe.json"
        )
        assert "10 of 10 decisions matched a row." in done.notes


def test_a_recipe_tuned_on_the_sample_removes_the_same_rows_in_full(source, tmp_path):
    table, recipe = open_folder(source, Recipe(target=""))
    prepared = Prepared.of(table, recipe)
    common = int(np.flatnonzero(table.cells.label == "honest")[500])
    decisions = prepared.ledger.decide((), {common: ("drop", None)})
    run = Run.train(prepared, recipe.replace(seed=5, keep_easy=0.8, decisions=decisions))
    shown = set(table.cells.claim_id[run.output().removed_positions])
    done = resample_folder(source, tmp_path / "out", run.saved_recipe())
    assert set(TABLE.claim_id) - set(pd.read_parquet(tmp_path / "out").claim_id) == shown
    assert len(shown) > 30 and done.counts["after"].tolist() == [run.largest] * 2
    with pytest.raises(InputError, match="drawn for the target 'label'"):
        Prepared.of(table, recipe.replace(target="region"))


def cut_short(source):
    (source / "part.2.parquet").write_bytes((source / "part.2.parquet").read_bytes()[:-20])


@pytest.mark.parametrize(
    ("spoil", "options", "message"),
    [
        (cut_short, {}, r"Cannot read .*part\.2\.parquet"),
        (lambda s: TABLE.astype("str").to_parquet(s / "z.parquet"), {}, "'amount' holds .*z.par"),
        (lambda s: (s / "_delta_log").mkdir(), {}, "Delta Lake"),
        (lambda s: write_folder(TABLE, s / "day=1"), {}, "name different columns"),
        (lambda s: (s / "loop").symlink_to(s), {}, "already in the folder"),
        (lambda s: [path.unlink() for path in s.iterdir()], {}, "no Parquet file"),
        (lambda s: write_folder(TABLE, s.with_name("out")), {}, "out exists"),
        (None, {"output": "in/out"}, "would lie inside"),
        (None, {"output": "out.csv"}, "folder of Parquet files"),
        (None, {"removed": "in/gone.parquet"}, "would lie inside"),
        (None, {"test_share": 0.2}, "Test rows cannot"),
        (None, {"method": "ddhs"}, "only a sample"),
        (None, {"target": "amount"}, "continuous"),
        (None, {"target": "lable"}, "Did you mean 'label'"),
    ],
)
def test_a_refusal_changes_nothing(source, tmp_path, monkeypatch, spoil, options, message):
    monkeypatch.chdir(tmp_path)
    if spoil:
        spoil(source)
    before = sorted(tmp_path.iterdir()), contents(tmp_path)
    with pytest.raises(InputError, match=message):
        resample_folder(source, **{"output": "out"} | options)
    assert (sorted(tmp_path.iterdir()), contents(tmp_path)) == before


def test_too_many_rare_rows_are_refused_before_they_are_gathered(source, tmp_path, monkeypatch):
    monkeypatch.setattr(sample, "MAX_ROWS", 5000)
    with pytest.raises(InputError, match="the limit is 5,000"):
        resample_folder(source, tmp_path / "out", target="year")


def test_a_folder_that_lacks_a_file_is_not_published(source, tmp_path):
    def listen(done, step):
        if step == "Writing" and done == 1:
            next(tmp_path.glob(".*/**/part-00001.parquet")).unlink()

    with pytest.raises(InputError, match=r"Only .* rows reached"):
        resample_folder(source, tmp_path / "out", ratio=0, progress=Progress(listen))
    assert list(tmp_path.iterdir()) == [source]


@pytest.mark.parametrize("mishap", [Cancelled, InputError])
def test_a_run_that_stops_while_writing_leaves_nothing(source, tmp_path, mishap):
    def listen(done, step):
        assert not (tmp_path / "out").exists()
        if mishap is Cancelled and step == "Writing" and done > 0.8:
            raise Cancelled
        if mishap is InputError and step == "Making new rows":
            TABLE[:7].to_parquet(source / "part.3.parquet")

    with pytest.raises(mishap, match="changed during" if mishap is InputError else None):
        resample_folder(source, tmp_path / "out", ratio=0.1, progress=Progress(listen))
    assert list(tmp_path.iterdir()) == [source]
