import os

import pytest
from playwright.sync_api import Error, sync_playwright

from driver.workbench import Workbench, launch_browser, serving
from tests.data import patients


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            browser = launch_browser(playwright)
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("No Chromium. Install it, or run: python -m playwright install chromium")
        yield browser


@pytest.fixture(scope="session")
def url(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("server")) as (address, _):
        yield address


@pytest.fixture
def visit(browser, url):
    """Opens the page. Afterwards, no visit may have had a fault or reached another host."""
    visits = []

    def open_page(**options):
        visits.append(Workbench(browser, url, **options))
        return visits[-1]

    yield open_page
    for bench in visits:
        if not bench.page.is_closed():
            assert bench.text("Something went wrong").count() == 0
            bench.page.close()
        assert not bench.faults
        assert all(request.startswith((url, "blob:", "data:")) for request in bench.requests)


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
