import hashlib
import json
import signal
import subprocess
import sys
from functools import partial

import numpy as np
import openpyxl
import pandas as pd
import pytest

from smotecls_app.cli import main
from smotecls_core import load_table, resample_file
from smotecls_core.pipeline.output import Output
from tests.data import four_classes, patients
from tests.review.loans import loans


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in a folder that holds in.csv. Returns its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    patients().to_csv("in.csv", index=False)
    handler = signal.getsignal(signal.SIGTERM)

    def command(line):
        monkeypatch.setattr(sys, "argv", ["smotecls", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capsys.readouterr()

    yield command
    signal.signal(signal.SIGTERM, handler)


def lines(path):
    return path.read_text().splitlines()


def test_kept_and_removed_rows_add_up_to_the_input(run, tmp_path):
    status, out, _ = run(
        "resample in.csv -o out.csv --removed gone.csv --keep-hard 0.5 --ratio 0.5"
    )
    source, result, gone = (lines(tmp_path / name) for name in ("in.csv", "out.csv", "gone.csv"))
    kept = [line for line in source if line not in gone[1:]]
    assert status == 0 and len(gone) > 5 and result[: len(kept)] == kept
    sizes = pd.read_csv("out.csv")["outcome"].value_counts()
    assert sizes["relapse"] == sizes["well"] // 2
    summary = next(line for line in out.splitlines() if line.startswith("relapse")).split()
    assert summary[2:4] == [str(len(gone) - 1), str(len(result) - len(kept))]
    assert "parents: 'patient_id'" in out


def test_resample_file_writes_the_commands_bytes(run, tmp_path):
    pd.DataFrame({"row": range(1, 9), "decision": "drop"}).to_csv("sheet.csv", index=False)
    options = "--keep-hard 0.4 --provenance --decisions sheet.csv --test-share 0.2"
    assert run(f"resample in.csv -o a.csv {options} --save-recipe r.json")[0] == 0
    summary = resample_file("in.csv", "b.csv", recipe="r.json")
    assert "8 of 8 decisions matched a row." in summary.notes
    assert [lines(path) for path in map(tmp_path.joinpath, ("a.csv", "a-test.csv"))] == [
        lines(tmp_path / path) for path in summary.written
    ]


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_a_recipe_replays_to_the_same_bytes(run, tmp_path, suffix):
    options = "--keep-easy 0.9 --role age=continuous --oversampler adasyn --keep-filtered --seed 2"
    run(f"resample in.csv -o a.{suffix} {options} --save-recipe r.json")
    run(f"resample in.csv -o b.{suffix} --recipe r.json")
    run(f"resample in.csv -o c.{suffix} --recipe r.json --seed 3")
    first, replayed, other = ((tmp_path / f"{name}.{suffix}").read_bytes() for name in "abc")
    assert first == replayed != other
    assert load_table(f"b.{suffix}", "OUTCOME")[1].value_counts().nunique() == 1


def test_version_1_pins_hold_for_their_own_file_and_follow_once_saved_again(run, tmp_path):
    number = int(np.flatnonzero(patients()["outcome"] == "relapse")[0]) + 1
    digest = hashlib.sha256((tmp_path / "in.csv").read_bytes()).hexdigest()
    recipe = {"version": 1, "target": "outcome", "keep_easy": 1, "keep_hard": 1}
    pins = {"file_sha256": digest, "drop": [number]}
    (tmp_path / "r.json").write_text(json.dumps({**recipe, "pins": pins}))
    run("resample in.csv -o out.csv --recipe r.json --removed gone.csv --save-recipe new.json")
    assert lines(tmp_path / "gone.csv")[1:] == [lines(tmp_path / "in.csv")[number]]

    patients()[::-1].to_csv("sorted.csv", index=False)
    run("resample sorted.csv -o out.csv --recipe new.json --removed again.csv")
    assert lines(tmp_path / "again.csv") == lines(tmp_path / "gone.csv")

    patients(seed=1).to_csv("other.csv", index=False)
    _, out, _ = run("resample other.csv -o out.csv --recipe r.json --removed gone.csv")
    assert len(lines(tmp_path / "gone.csv")) == 1 and "another file" in out


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "parquet"])
def test_the_sheet_keeps_text_as_text_and_comes_back_without_an_id(run, tmp_path, suffix):
    table = loans()[0].drop(columns="loan_id").replace({"casual": "=1+1", "default": "@late"})
    table = table.rename(columns={"noise 1": "decision", "noise 2": "label"})
    table["opened"] = pd.date_range("2020-01-01", periods=600)[::-1].strftime("%d/%m/%Y")
    table.to_csv("in.csv", index=False, sep=";", decimal=",")
    assert run(f"suspects in.csv --target status -o s.{suffix} --top 4")[0] == 0
    if suffix == "xlsx":
        page = openpyxl.load_workbook("s.xlsx").active
        assert page.freeze_panes == "A2" and page.data_validations.count == 1
        assert not [cell for row in page.rows for cell in row if cell.data_type == "f"]
    read = {
        "csv": partial(pd.read_csv, sep=";", dtype=str),
        "xlsx": partial(pd.read_excel, engine="calamine"),
    }
    sheet = read.get(suffix, pd.read_parquet)(f"s.{suffix}")
    assert suffix != "csv" or not sheet.stack().str.match("[=@]").any()
    sheet.assign(decision=sheet["likelier_label"]).to_excel("answers.xlsx", index=False)

    table[::-1].to_csv("in.csv", index=False, sep=";", decimal=",")
    options = "--decisions answers.xlsx --ratio 0 --keep-easy 1 --keep-hard 1"
    _, out, errors = run(f"resample in.csv --target status -o out.csv {options}")
    assert "4 to relabel" in out, errors
    rows = sheet["row"].astype(int) - 1
    table.loc[rows, "status"] = table["status"][rows].map({"@late": "repaid", "repaid": "@late"})
    assert lines(tmp_path / "out.csv") == (
        table[::-1].to_csv(index=False, sep=";", decimal=",").splitlines()
    )
    assert "would be lost" in run("suspects in.csv -o answers.xlsx")[2]


def test_test_rows_and_decided_rows_are_never_asked_about(run):
    patients()[:9].assign(decision="keep")[["patient_id", "decision"]].to_csv("s.csv", index=False)
    run("resample in.csv -o a.csv --test-output test.csv --decisions s.csv --save-recipe r.json")
    run("suspects in.csv -o sheet.csv --recipe r.json --top 1000")
    asked, decided, test = (
        set(pd.read_csv(f"{n}.csv")["patient_id"]) for n in ("sheet", "s", "test")
    )
    assert asked == set(patients()["patient_id"]) - decided - test


@pytest.mark.parametrize("method", ["guided", "spvl"])
def test_decisions_reach_the_largest_class_and_may_end_a_class(run, tmp_path, method):
    table = four_classes()
    table.loc[429, "label"] = "typo"
    table.to_csv("in.csv", index=False)
    answers = {1: "drop", 2: "mid", 430: "drop"} | dict.fromkeys(range(431, 435), "small")
    pd.Series(answers, name="decision").rename_axis("row").to_csv("s.csv")
    shares = {"tiny": 1, "small": 1, "mid": 1}
    summary = resample_file(
        "in.csv", "out.csv", decisions="s.csv", removed="gone.csv", method=method,
        model={"steps": 5}, keep_easy=1, keep_hard=shares,
    )  # fmt: skip
    sizes = pd.read_csv("out.csv")["label"].value_counts().to_dict()
    assert sizes == {"big": 298, "mid": 298, "small": 298}
    assert summary.counts["after"].to_dict() == sizes | {"tiny": 0, "typo": 0}
    assert pd.read_csv("gone.csv").equals(table.loc[[0, 429]].reset_index(drop=True))


def test_roles_lists_every_column(run):
    _, out, _ = run("roles in.csv --role age=category")
    assert [line.split()[-1] for line in out.splitlines()[1:5]] == [
        *("carried", "category", "target", "category")
    ]


def test_test_rows_are_untouched_and_have_no_influence(run, tmp_path):
    run("resample in.csv -o train.csv --test-output test.csv")
    source, test = lines(tmp_path / "in.csv"), lines(tmp_path / "test.csv")
    assert set(test) < set(source) and len(test) - 1 == pytest.approx(120, abs=1)
    held = pd.read_csv("test.csv")["patient_id"]
    assert not pd.read_csv("train.csv")["patient_id"].isin(held).any()

    changed = patients()
    changed.loc[changed["patient_id"].isin(held), "marker 2"] += 100
    changed.round(3).to_csv("changed.csv", index=False)
    run("resample changed.csv -o again.csv --test-share 0.2")
    assert lines(tmp_path / "again.csv") == lines(tmp_path / "train.csv")
    assert len(lines(tmp_path / "again-test.csv")) == len(test)


def test_a_group_stays_on_one_side_of_the_test_split(run):
    patients().assign(family=lambda table: table.index // 3).to_csv("in.csv", index=False)
    run("resample in.csv -o train.csv --test-output test.csv --group family")
    train, test = (set(pd.read_csv(f"{name}.csv")["family"]) for name in ("train", "test"))
    assert test and not train & test


def test_a_title_and_totals_change_no_row_and_are_mentioned(run, tmp_path):
    run("resample in.csv -o clean.csv")
    (tmp_path / "titled.csv").write_text(
        f"Ward report\n\n{(tmp_path / 'in.csv').read_text()}Total,30000,,,,,,\n"
    )
    _, out, _ = run("resample titled.csv -o out.csv")
    assert lines(tmp_path / "out.csv") == lines(tmp_path / "clean.csv")
    assert "Ward report" in out and "Total" in out


def test_each_class_takes_its_own_share(run):
    four_classes().to_csv("in.csv", index=False)
    shares = "--keep-easy mid=0.5 --keep-easy small=1 --keep-hard 1"
    run(f"resample in.csv -o out.csv {shares} --removed r.csv")
    assert set(pd.read_csv("r.csv")["label"]) == {"mid"}


def test_spvl_is_a_method(run, tmp_path):
    (tmp_path / "r.json").write_text('{"version": 1, "target": "outcome", "model": {"steps": 20}}')
    assert run("resample in.csv -o out.csv --recipe r.json --method spvl")[0] == 0
    assert lines(tmp_path / "out.csv")[:601] == lines(tmp_path / "in.csv")
    assert pd.read_csv("out.csv")["outcome"].value_counts().nunique() == 1


def test_compare_writes_each_folds_scores(run):
    status, out, _ = run("compare in.csv --target outcome -o s.csv --classifier logistic --folds 3")
    scores = pd.read_csv("s.csv")
    assert status == 0 and "against no resampling" in out
    assert scores.columns[:5].tolist() == ["method", "classifier", "fold", "auprc", "auc"]
    assert len(scores) == 18 and (scores["auc"] > 0.6).all()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("resample missing.csv -o out.csv", "missing.csv"),
        ("resample in.csv -o ./in.csv", "also the input"),
        ("resample in.csv -o link.csv", "also the input"),
        ("resample in.csv -o out.csv --save-recipe in.csv", "also the input"),
        ("resample in.csv -o out.csv --removed out.csv", "another output"),
        ("resample in.csv -o nowhere/out.csv", "nowhere"),
        ("resample in.csv -o out.doc", "out.doc"),
        ("resample in.csv -o out.csv --target outcom", "Did you mean 'outcome'"),
        ("resample in.csv -o out.csv --keep-hard 60", "keep_hard"),
        ("resample in.csv -o out.csv --keep-hard well=0.5", "'well'"),
        ("resample in.csv -o out.csv --keep-easy 0 --keep-hard 0", "'relapse'"),
        ("resample in.csv -o out.csv --ratio 2", "ratio"),
        ("resample in.csv -o b.csv --removed b-test.csv --test-share 0.2", "another output"),
        ("resample in.csv -o out.csv --decisions in.csv", "'decision'"),
        ("resample in.csv -o out.csv --link age,nothing", "'nothing'"),
        ("suspects in.csv -o in.csv", "also the input"),
        ("suspects in.csv -o out.csv --top 0", "top"),
        ("suspects in.csv -o out.csv --id outcome", "is the target"),
        ("resample in.csv -o out.csv --role age=colour", "roles.age"),
        ("resample in.csv -o out.csv --method spvl --keep-hard 0.5", "no thresholds"),
        ("resample in.csv -o out.csv --recipe in.csv", "not a recipe"),
        ("resample in.csv", "--output"),
        ("compare in.csv --classifier svm", "'svm'"),
    ],
)
def test_bad_input_gets_one_line_and_writes_nothing(run, tmp_path, line, message):
    (tmp_path / "link.csv").hardlink_to(tmp_path / "in.csv")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    status, _, errors = run(line)
    assert status != 0 and len(errors.splitlines()) == 1 and message in errors
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_an_interrupted_write_leaves_the_old_file_and_no_other(run, tmp_path, monkeypatch):
    def interrupted(self, suffix, out, provenance):
        out.write(b"half")
        signal.raise_signal(signal.SIGTERM)

    monkeypatch.setattr(Output, "write", interrupted)
    (tmp_path / "out.csv").write_text("old")
    assert run("resample in.csv -o out.csv")[0] != 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.csv", "out.csv"]
    assert lines(tmp_path / "out.csv") == ["old"]


def test_control_codes_in_labels_do_not_reach_the_terminal(run):
    patients().replace("relapse", "\x1b[2J[bold]x").to_csv("in.csv", index=False)
    _, out, _ = run("resample in.csv -o out.csv")
    assert "\x1b" not in out and "[bold]x" in out


def test_help_imports_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "smotecls_app", "resample", "--help"],
        capture_output=True, text=True, check=True,
    )  # fmt: skip
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "--keep-hard" in done.stdout and "typer" in imported
    assert not imported & {"torch", "sklearn", "pandas", "streamlit"}
