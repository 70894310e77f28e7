"""What follows from a click is in view, on a laptop."""

import re

import pandas as pd
from playwright.sync_api import expect

from smotecls_app.routes import STATIC
from tests.data import patients

LAPTOP = {"width": 1366, "height": 650}


def test_a_small_window_shows_errors_sliders_and_downloads(visit, source, tmp_path):
    table = patients().astype({"marker 2": object})
    table.loc[7, "marker 2"] = "high"
    table.to_csv(tmp_path / "word.csv", index=False)
    bench = visit()
    bench.page.set_viewport_size(LAPTOP)
    bench.upload(tmp_path / "word.csv")
    for size in (LAPTOP, {"width": 700, "height": 650}):
        bench.page.set_viewport_size(size)
        expect(bench.button("Train")).to_be_in_viewport(ratio=1)
        expect(bench.page.get_by_role("alert").filter(has_text="high")).to_be_in_viewport(ratio=1)

    bench.upload(source)
    bench.train()
    for size in ({"width": 700, "height": 650}, LAPTOP):
        bench.page.set_viewport_size(size)
        parts = bench.page.locator(".sc-panel"), bench.page.locator("canvas.sc-rare")
        for part in (*parts, bench.button("Download augmented"), bench.button("Download removed")):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert parts[0].evaluate("(panel) => panel.scrollWidth <= panel.clientWidth")
        bench.page.wait_for_function(
            """() => {
              const [plot, rows] = document.querySelectorAll(".sc-plot, canvas.sc-rare");
              return rows.offsetWidth < plot.offsetWidth && 5 * rows.offsetTop < plot.offsetHeight;
            }"""
        )

    bench.drag("τ2", 0.9)
    bench.page.keyboard.press("n")  # with the focus still on the slider
    for part in (bench.page.locator(".sc-account"), bench.button("Drop")):
        expect(part).to_be_in_viewport(ratio=0.99)
    bench.tab("Export")
    expect(bench.button("Download as CSV")).to_be_in_viewport(ratio=1)


def test_the_roles_table_keeps_its_place_after_an_edit(visit, tmp_path):
    wide = pd.concat([patients()["age"].add(k).rename(f"c{k}") for k in range(30)], axis=1)
    wide.assign(outcome=patients()["outcome"]).to_csv(tmp_path / "wide.csv", index=False)
    bench = visit()
    bench.page.set_viewport_size(LAPTOP)
    bench.upload(tmp_path / "wide.csv")
    grid = bench.page.locator("[class*=st-key-roles]")
    bench.edit(grid, row=25, column=1)
    scroller = grid.locator(".dvn-scroller")
    place = scroller.evaluate("(grid) => grid.scrollTop")
    bench.page.get_by_role("option", name="carried").click()
    bench.settle()
    assert scroller.evaluate("(grid) => grid.scrollTop") == place > 0
    bench.train()
    bench.tab("Export")
    expect(bench.text(re.compile("^Not learned from.*'c25'"))).to_be_visible()


def test_the_private_names_that_we_use_exist(trained):
    for name in set(re.findall(r'data-testid="(\w+)"', (STATIC / "streamlit.css").read_text())):
        assert trained.page.get_by_test_id(name).count(), name
    ranges, area, target = trained.page.evaluate(
        """async () => {
            const { rangesOf, areaOf, inArea } = await import("/smotecls/plotly.js");
            const graph = document.querySelector(".sc-graph");
            const [{ l, t, w, h }, { left, top }] = [areaOf(graph), graph.getBoundingClientRect()];
            const y = top + t + h / 2;
            const at = (x) => inArea({ target: document.elementFromPoint(left + x, y) });
            return [rangesOf(graph), [l, t, w, h], [at(l - 5), at(l + w / 2)]];
        }"""
    )
    assert ranges[0] == trained.zoom() and min(area) > 0 and target == [False, True]
