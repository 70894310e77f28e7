import pandas as pd

from driver.workbench import Workbench, free_port, serving
from smotecls_core import resample_folder
from tests.partitions.folders import claims, write_folder


def test_a_folders_sample_gives_the_counts_and_the_recipe_of_the_full_run(browser, tmp_path):
    source = write_folder(claims(230_000)[0], tmp_path / "claims")
    port = free_port()
    with serving(tmp_path, port, ["claims"]) as (url, _):
        bench = Workbench(browser, url)
        bench.text("claims: a sample of 206,900 rows").wait_for()
        bench.page.wait_for_url(lambda address: "work=" in address)
    with serving(tmp_path, port, ["claims"]):
        bench.wait_for_plot()  # the tab hands in its recipe, which starts the training
        bench.drag("τ1", 0.9)
        bench.drag("Fill up to", 0.2)
        bench.settle()
        shown = bench.counts()
        (tmp_path / "recipe.json").write_bytes(bench.download("Save recipe for the full run"))
        bench.page.close()
    counts = resample_folder(source, tmp_path / "out", tmp_path / "recipe.json").counts.sum()
    assert shown["total"] == len(pd.read_parquet(tmp_path / "out")) > 250_000
    assert shown["removed"] == counts["removed"] > 500
    assert shown["new"] == counts["new"]
