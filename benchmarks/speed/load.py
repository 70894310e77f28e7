"""One server on loopback: five visitors at once, then fifty uploads in a row."""

import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import psutil
from playwright.sync_api import Browser, sync_playwright

from benchmarks.report import show
from benchmarks.speed.timing import generated_table
from driver.workbench import Workbench, command, launch_browser, serving

VISITORS, UPLOADS, ROWS = 5, 50, 10_000


def run() -> None:
    with (
        TemporaryDirectory() as folder,
        sync_playwright() as playwright,
        serving(folder) as (url, server),
    ):
        paths = [Path(folder, f"table-{seed}.csv") for seed in range(VISITORS + UPLOADS)]
        for seed, path in enumerate(paths):
            generated_table(ROWS, seed).to_csv(path, index=False)
        browser = launch_browser(playwright)
        _at_once(browser, url, paths[:VISITORS])

        bench, memory = Workbench(browser, url), {}
        for done, path in enumerate(paths[VISITORS:], 1):
            bench.upload(path)
            bench.train()
            bench.download()
            if done % 10 == 0:
                memory[done] = psutil.Process(server.pid).memory_info().rss / 1e6
        show("Server memory, by uploads", pd.DataFrame({"MB": memory}).T, digits=0)


def _at_once(browser: Browser, url: str, paths: list[Path]) -> None:
    benches = {path: Workbench(browser, url) for path in paths}
    for path, bench in benches.items():
        bench.upload(path)
    started = time.perf_counter()
    for bench in benches.values():
        bench.button("Train").dispatch_event("click")
    for bench in benches.values():
        bench.wait_for_plot()
    waited = time.perf_counter() - started
    for index, bench in enumerate(benches.values()):
        bench.hold("τ2", 0.3 + index / 10)
    for bench in benches.values():
        bench.page.mouse.up()

    equal = 0
    for path, bench in benches.items():
        share, solo = float(bench.slider("τ2").input_value()) / 100, path.with_name("solo.csv")
        line = [*command(), "resample", path, "--keep-hard", f"{share:.3f}", "-o", solo]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
        equal += bench.download() == solo.read_bytes()
        bench.page.close()
    result = {"last plot, s": f"{waited:.1f}", "downloads equal to a solo run": equal}
    show("Visitors at once", pd.DataFrame({len(paths): result}).T)
