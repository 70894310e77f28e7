import sys

import pandas as pd

from driver.workbench import Workbench, free_port, serving
from smotecls_core import resample_folder
from smotecls_core.partitions import sample
from tests.partitions.folders import claims, write_folder

COMMON_ROWS = 2_000  # a small sample, so that a small folder needs one
LAUNCH = f"""
from smotecls_app.cli import main
from smotecls_core.partitions import sample
sample.COMMON_ROWS = {COMMON_ROWS}
main()
"""


def test_a_folders_sample_gives_the_counts_and_the_recipe_of_the_full_run(
    browser, tmp_path, monkeypatch
):
    monkeypatch.setattr(sample, "COMMON_ROWS", COMMON_ROWS)
    source = write_folder(claims(20_000)[0], tmp_path / "claims")
    server = tmp_path, free_port(), ["claims"], [sys.executable, "-c", LAUNCH]
    with serving(*server) as (url, _):
        bench = Workbench(browser, url)
        bench.text("claims: a sample of 2,600 rows").wait_for()
        bench.page.wait_for_url(lambda address: "work=" in address)
    with serving(*server):
        bench.wait_for_plot()  # the tab hands in its recipe, which starts the training
        bench.drag("τ1", 0.9)
        bench.drag("Fill up to", 0.2)
        bench.settle()
        shown = bench.counts()
        (tmp_path / "recipe.json").write_bytes(bench.download("Save recipe for the full run"))
        bench.page.close()
    counts = resample_folder(source, tmp_path / "out", tmp_path / "recipe.json").counts.sum()
    assert shown["total"] == len(pd.read_parquet(tmp_path / "out")) > 22_000
    assert shown["removed"] == counts["removed"] > 40
    assert shown["new"] == counts["new"]
