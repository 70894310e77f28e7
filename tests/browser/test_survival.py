"""Work outlasts reloads and cuts, and its loss is said aloud."""

import json
import re
from contextlib import closing

from playwright.sync_api import expect

from driver.proxy import Proxy
from driver.workbench import Workbench, free_port, serving
from tests.data import patients


def test_work_returns_after_a_reload_and_after_back_but_to_nobody_else(trained, visit, url):
    bench = trained
    bench.drag("τ1", 0.6)
    bench.tab("Data space")
    bench.choose("Distribution of", "ward")
    bench.tab("Export")
    counts, file = bench.counts(), bench.download()

    bench.reload()
    expect(bench.button("Save recipe")).to_be_visible()
    bench.tab("Data space")
    expect(bench.page.locator(".st-key-distribution .xtitle")).to_have_text("ward")
    bench.page.goto(f"{url}/smotecls/icon.svg")
    bench.page.go_back()
    bench.wait_for_plot()
    assert (bench.counts(), bench.download()) == (counts, file)

    stranger = visit()
    stranger.page.goto(bench.page.url[:-1])
    expect(stranger.page.get_by_role("alert")).to_contain_text("Your table is gone")
    assert stranger.text("patients").count() == 0


def test_other_methods_and_tables_cost_no_thresholds(trained, tmp_path):
    bench = trained
    bench.drag("τ1", 0.6)
    counts = bench.counts()
    bench.unfold("Data and settings")
    for method in ("As in the paper", "Guided (recommended)"):
        bench.unfold(method)
    bench.train()
    assert bench.counts() == counts

    (tmp_path / "ragged.csv").write_text("a,b,y\n1,2,x\n3,4,y\n5,6,7,8,9\n1,1,x\n")
    bench.drop(bench.uploader, tmp_path / "ragged.csv")
    expect(bench.page.get_by_role("alert")).to_contain_text("Line 4")
    expect(bench.page.locator(".sc-plot")).to_have_count(0)
    bench.button("Simulation").click()
    expect(bench.text("simulation.csv: ")).to_be_visible()
    expect(bench.text("ragged.csv")).to_have_count(0)
    bench.button("Back to the last table").click()
    bench.wait_for_plot()
    assert bench.counts() == counts


def test_training_stops_on_cancel_and_on_another_upload(visit, source, tmp_path):
    """One training runs at a time, so the later plot proves that the endless ones have ended."""
    endless = tmp_path / "endless.json"
    model = {"steps": 100_000, "latent_size": 16}
    endless.write_text(json.dumps({"version": 1, "target": "outcome", "model": model}))
    patients(300, seed=4).to_csv(tmp_path / "other.csv", index=False)

    bench = visit()
    bench.load_recipe(endless)
    expect(bench.text("The recipe is loaded")).to_be_visible()
    bench.upload(source)
    bench.reload()
    bench.button("Cancel").click()
    expect(bench.text("Cancelled.")).to_be_in_viewport()
    bench.button("Train").click()
    bench.button("Cancel").wait_for()
    bench.upload(tmp_path / "other.csv")
    bench.train()
    assert bench.counts()["total"] < 600


def test_behind_a_proxy_through_a_cut_and_a_restart(browser, source, tmp_path, monkeypatch):
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "0")  # so every cut is long
    port, named = free_port(), ["--allow-host", "lab.localhost"]
    with closing(Proxy(port)) as proxy:
        with serving(tmp_path, port, named):
            bench = Workbench(browser, f"http://lab.localhost:{proxy.port}")
            bench.upload(source)
            bench.train()
            proxy.cut()
            expect(bench.text("No connection to smotecls")).to_be_visible()
            proxy.is_cut = False
            expect(bench.text("No connection to smotecls")).to_have_count(0)
            bench.drag("τ1", 0.5)
            file = bench.download()
            assert len(file.splitlines()) - 1 == bench.counts()["total"]
            bench.settle()
        with serving(tmp_path, port, named):
            gone = re.compile("Your table is gone.*Open patients.csv again")
            expect(bench.page.get_by_role("alert")).to_contain_text(gone)
            bench.upload(source)
            bench.wait_for_plot()
            assert bench.download() == file
        bench.page.close()
