import pandas as pd

from tests.app.test_cli import run  # noqa: F401
from tests.partitions.folders import claims, write_folder


def test_a_sheet_goes_out_from_a_folder_and_comes_back(run, tmp_path):  # noqa: F811
    table, _, missed = claims()
    write_folder(table, tmp_path / "claims")
    status, out, _ = run("suspects claims -o sheet.xlsx --top 30")
    assert status == 0 and f"honest {(table.label == 'honest').sum():,}" in out
    sheet = pd.read_excel("sheet.xlsx", engine="openpyxl")
    sheet = sheet.assign(decision=sheet.claim_id.map(dict.fromkeys(missed, "drop")))
    sheet.to_excel("sheet.xlsx", index=False)

    (tmp_path / "out").mkdir()
    assert run("resample claims -o out --ratio 0.1 --decisions sheet.xlsx")[0] == 0
    honest = set(table.claim_id[table.label == "honest"])
    assert honest - set(pd.read_parquet("out").claim_id) == missed
    assert "Test rows cannot" in run("resample claims -o more --test-output test.csv")[2]
    assert "would lie inside" in run("suspects claims -o claims/sheet.parquet")[2]
    assert "is for a folder" in run("resample in.csv -o out.csv --scheduler 127.0.0.1:1")[2]
