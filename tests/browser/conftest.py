import os

import pytest
from playwright.sync_api import Error, sync_playwright

from driver.workbench import Workbench, launch_browser, serving
from tests.data import patients


# No wider: while Playwright runs, so does an event loop, which other tests cannot have.
@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = launch_browser(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("No Chromium. Install it, or run: python -m playwright install chromium")
        yield browser


@pytest.fixture(scope="package")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as (address, _):
        yield address


@pytest.fixture(scope="package")
def spare_tabs(browser):
    """A new tab spends longer on compiling Streamlit and Plotly than most tests take."""
    return []


@pytest.fixture
def visit(browser, url, spare_tabs):
    """Opens the page. Afterwards, no visit may have had a fault or reached another host."""
    visits = []

    def open_page():
        if spare_tabs:
            visits.append(spare_tabs.pop())
            visits[-1].open(url)
        else:
            visits.append(Workbench(browser, url))
        return visits[-1]

    yield open_page
    for bench in visits:
        assert bench.text("Something went wrong").count() == 0
        assert not bench.faults
        assert all(request.startswith((url, "blob:", "data:")) for request in bench.requests)
        bench.leave()
        bench.requests.clear()
        bench.faults.clear()
        spare_tabs.append(bench)


@pytest.fixture
def source(tmp_path):
    patients().to_csv(tmp_path / "patients.csv", index=False)
    return tmp_path / "patients.csv"


@pytest.fixture
def trained(visit, source):
    bench = visit()
    bench.upload(source)
    bench.train()
    return bench
