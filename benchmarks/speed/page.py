"""The page in headless Chromium: start, training, a slider step, and each view."""

import statistics
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from playwright.sync_api import Browser, sync_playwright

from benchmarks.report import Record, show
from benchmarks.speed.timing import generated_table, seconds
from driver.workbench import PATIENCE_MS, Workbench, free_port, launch_browser, serving

SIZES = (5_000, 200_000, 1_000_000)
CHOOSING_SECONDS = 8  # between the first screen and the upload, as if finding the file

_STEPS = """async (slider) => {
    const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const times = [];
    for (let value = 99; value > 39; value--) {
        const started = performance.now();
        slider.value = value;
        slider.dispatchEvent(new Event("input"));
        await painted();
        times.push(performance.now() - started);
    }
    slider.dispatchEvent(new Event("change"));
    return times;
}"""


def run() -> None:
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = launch_browser(playwright)
        paths = {rows: Path(folder, f"{rows}.csv") for rows in SIZES}
        for rows, path in paths.items():
            generated_table(rows).to_csv(path, index=False)
        columns = {f"{rows:,} rows": _visit(browser, path) for rows, path in paths.items()}
        show("The page, seconds", pd.DataFrame(columns))
        ours, peer = columns["200,000 rows"]["Slider step"], _plain_slider_step(browser)
        steps = {"ours, ms": 1000 * ours, "peer, ms": 1000 * peer, "times as fast": peer / ours}
        show("A slider step", pd.DataFrame({"200,000 rows": steps}).T, digits=0)


def _visit(browser: Browser, path: Path) -> Record:
    """On a server that has just started."""
    started = time.perf_counter()
    with serving(path.parent) as (url, _):
        bench = Workbench(browser, url)
        page, times = bench.page, {"Start to upload screen": time.perf_counter() - started}
        time.sleep(CHOOSING_SECONDS)

        def timed(name: str, act: object, shown: str) -> None:
            times[name] = seconds(lambda: (act(), page.locator(shown).first.wait_for()))
            bench.settle()

        def tab(name: str) -> object:
            return page.get_by_role("tab", name=name).click

        timed("Upload", partial(bench.uploader.set_input_files, path), "button:has-text('Train')")
        timed("Train to live plot", bench.button("Train").click, "canvas.sc-rare[width]")
        times["Slider step"] = statistics.median(bench.slider("τ2").evaluate(_STEPS)) / 1000
        bench.settle()
        times["Download"] = seconds(bench.download)
        timed("Why a row is doubted", bench.button("Next suspect").click, ".sc-account")
        page.get_by_role("combobox", name="Colour by").fill("x0")  # the list shows only a few
        page.get_by_role("option", name="x0").click()
        bench.settle()
        times["Slider step, coloured"] = (
            statistics.median(bench.slider("τ2").evaluate(_STEPS)) / 1000
        )
        bench.settle()
        timed("Data space", tab("Data space"), ".st-key-distribution .xtitle")
        timed("Export", tab("Export"), "button:has-text('Save recipe')")
        page.close()
    return times


def _plain_slider_step(browser: Browser) -> float:
    port = free_port()
    line = [
        sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("plain_slider.py"),
        "--server.address=127.0.0.1", f"--server.port={port}", "--server.headless=true",
        "--browser.gatherUsageStats=false",
    ]  # fmt: skip
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(text for text in server.stdout if "URL" in text)
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.set_default_timeout(PATIENCE_MS)
            page.goto(f"http://127.0.0.1:{port}")

            def step(share: int) -> None:
                page.get_by_role("slider").press("ArrowLeft")
                page.get_by_text(f"keep {share}%").wait_for()
                page.evaluate(
                    "new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
                )

            page.get_by_text("keep 100%").wait_for()
            return statistics.median(seconds(partial(step, share)) for share in range(99, 92, -1))
        finally:
            server.kill()
