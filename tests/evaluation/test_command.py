import json
import shlex
from html import unescape
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from smotecls_app.cli import main
from smotecls_core.evaluation.classifiers import Fitted
from tests.data import patients

NASTY = "</script><img src=x onerror=alert(1)>{{7*7}}"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys, one_process):
    monkeypatch.chdir(tmp_path)
    patients(300).to_csv("in.csv", index=False)

    def run(line):
        monkeypatch.setattr("sys.argv", ["smotecls", *shlex.split(line)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return run


def test_the_recommended_recipe_runs(run):
    line = "compare in.csv --classifier logistic --folds 3 --recommend r.json --aim recall"
    status, out, _ = run(line)
    assert status == 0 and "Recommended: " in out
    ratio = json.loads(Path("r.json").read_text())["ratio"]
    assert run("resample in.csv -o out.csv --recipe r.json")[0] == 0
    sizes = pd.read_csv("out.csv")["outcome"].value_counts()
    assert sizes["relapse"] == int(ratio * sizes["well"]) > 100


def test_the_report_has_the_commands_numbers_and_keeps_users_text_as_text(run):
    table = patients(300).rename(columns={"ward": NASTY}).replace("relapse", NASTY)
    table.assign(day=np.arange(300) // 2).to_csv("in.csv", index=False)
    line = "compare in.csv --classifier logistic --folds 3 --keep-hard 0.5 --time day"
    status, out, _ = run(f"{line} --target outcome --report r.html")
    body = Path("r.html").read_text().partition("<body>")[2]
    assert status == 0 and "<img" not in body and NASTY in unescape(body)
    verdict = next(line for line in out.splitlines() if line.startswith("Logistic"))
    assert verdict.partition(": ")[2] in unescape(body)
    assert "earlier rows by 'day'" in unescape(body) and "Removed rows" in body


def test_a_run_without_scores_fails_and_writes_nothing(run, monkeypatch):
    def refuse(*arguments, **options):
        raise ValueError("No room.")

    monkeypatch.setattr(Fitted, "of", refuse)
    status, _, error = run("compare in.csv --classifier logistic --folds 2 -o s.csv")
    assert status == 1 and "Nothing could be scored. No room." in error
    assert not Path("s.csv").exists()
