"""Drives the page as a user would. The benchmarks use it too."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urljoin

from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

PATIENCE_MS = 90_000
QUIET_MS = 250  # longer than Streamlit's widgets wait before they report a change
VIEWPORT = {"width": 1440, "height": 900}
expect.set_options(timeout=PATIENCE_MS)


def launch_browser(playwright):
    """Chromium from $CHROMIUM or the PATH, or else Playwright's own."""
    names = (os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome")
    return playwright.chromium.launch(
        executable_path=next(filter(None, map(shutil.which, names)), None),
        args=["--disable-gpu", "--disable-background-networking", "--disable-component-update"],
    )


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def command():
    """$SMOTECLS names another installation to test, such as that of a built wheel."""
    installed = os.environ.get("SMOTECLS")
    return [installed] if installed else [sys.executable, "-m", "smotecls_app"]


@contextmanager
def serving(folder, port=None, options=(), program=None):
    """Yields the address and the process of `smotecls app`."""
    program, port = program or command(), port or free_port()
    line = [*program, "app", "--no-browser", "--port", str(port), *options]
    with subprocess.Popen(line, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stdout.readline())[0], process
        finally:
            process.terminate()


class Runs:
    """Follows the runs that the page asks for, on its WebSocket. Progress polls do not count."""

    def __init__(self, page):
        self.stage = "finished"
        page.on("websocket", self._listen)

    def _listen(self, websocket):
        websocket.on("framesent", lambda data: self._sent(BackMsg.FromString(data)))
        websocket.on("framereceived", lambda data: self._received(ForwardMsg.FromString(data)))

    def _sent(self, message):
        if message.HasField("rerun_script") and not message.rerun_script.is_auto_rerun:
            self.stage = "asked"

    def _received(self, message):
        kind = message.WhichOneof("type")
        if (self.stage, kind) == ("asked", "new_session"):  # which opens every run
            self.stage = "running"
        elif (self.stage, kind) == ("running", "script_finished"):
            early = message.script_finished == ForwardMsg.FINISHED_EARLY_FOR_RERUN
            self.stage = "running" if early else "finished"


class Workbench:
    def __init__(self, browser, url, **options):
        options.setdefault("viewport", VIEWPORT)
        self.page = browser.new_page(**options)
        self.page.set_default_timeout(PATIENCE_MS)
        self.requests, self.faults = [], []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.runs = Runs(self.page)
        self.open(url)

    def open(self, url):
        self.page.goto(url)
        self.uploader.wait_for(state="attached")

    def leave(self):
        """Ends the visit and forgets it. The tab keeps its compiled scripts for the next one."""
        self.page.goto(urljoin(self.page.url, "/smotecls/icon.svg"))
        self.page.evaluate("() => [sessionStorage, localStorage].forEach((one) => one.clear())")
        self.page.set_viewport_size(VIEWPORT)

    @property
    def uploader(self):
        return self.page.locator(".st-key-upload input[type=file]")

    def button(self, name):
        return self.page.get_by_role("button", name=re.compile(f"^{name}")).filter(visible=True)

    def text(self, text):
        return self.page.get_by_text(text).filter(visible=True)

    def settle(self):
        """Returns once all that was done so far has been sent, run and drawn."""
        deadline = time.monotonic() + PATIENCE_MS / 1000
        # Timed in the page, so that a busy browser cannot run it before a widget's own timer.
        self.page.evaluate("(ms) => new Promise((done) => setTimeout(done, ms))", QUIET_MS)
        while self.runs.stage != "finished":
            assert time.monotonic() < deadline, "The page's run did not finish."
            self.page.wait_for_timeout(20)
        self.page.locator("[data-test-script-state=notRunning]").wait_for()

    def reload(self):
        self.page.reload()
        self.uploader.wait_for(state="attached")
        self.settle()

    def upload(self, path):
        self.drop(self.uploader, path)
        self.text(f"{Path(path).name}: ").wait_for()

    def drop(self, uploader, path):
        """Gives an uploader a file, and waits until it has made way for an empty one."""
        field = uploader.element_handle()
        field.set_input_files(path)
        self.page.wait_for_function("(field) => !field.isConnected", arg=field)
        self.settle()

    def load_recipe(self, path):
        self.settle()
        if not self.button("Load a recipe").count():
            self.unfold("Data and settings")
        self.unfold("Load a recipe")
        self.drop(self.page.locator(".st-key-recipe-file input"), path)

    def train(self):
        self.button("Train").click()
        self.wait_for_plot()

    def wait_for_plot(self):
        self.page.locator(".sc-panel").wait_for()
        self.page.locator("canvas.sc-rare[width], .st-key-latent-after").wait_for()
        self.settle()

    def tab(self, name):
        self.settle()  # a click during a run can be lost
        self.page.get_by_role("tab", name=name).click()
        self.settle()

    def unfold(self, title):
        self.text(title).click()
        self.settle()

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label)
        box.scroll_into_view_if_needed()
        self.settle()  # a scroll that is still under way would close the list
        box.click()
        self.page.get_by_role("option", name=option).click()
        self.settle()

    def edit(self, grid, row, column):
        """Opens a cell's editor by keyboard. Rows and columns count from 0."""
        grid.locator("canvas[tabindex]").focus()
        for key in ["Control+Home", *["ArrowDown"] * row, *["ArrowRight"] * column, "Enter"]:
            self.page.keyboard.press(key, delay=20)

    def slider(self, name):
        return self.page.get_by_role("slider", name=name)

    def hold(self, name, share):
        """Drags a slider there and keeps the button down."""
        slider = self.slider(name)
        slider.scroll_into_view_if_needed()
        box, thumb = slider.bounding_box(), 18
        start, end = (
            box["x"] + thumb / 2 + at * (box["width"] - thumb)
            for at in (float(slider.input_value()) / 100, share)
        )
        self.page.mouse.move(start, box["y"] + box["height"] / 2)
        self.page.mouse.down()
        self.page.mouse.move(end, box["y"] + box["height"] / 2, steps=4)

    def drag(self, name, share):
        self.hold(name, share)
        self.page.mouse.up()

    def lasso(self, left, top, right, bottom):
        """Around a box given as shares of the plot area."""
        self.page.get_by_role("button", name="Lasso Select").click()
        area = self.page.locator("canvas.sc-rare").bounding_box()
        corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top + 0.02)]
        for index, (x, y) in enumerate(corners):
            self.page.mouse.move(
                area["x"] + x * area["width"], area["y"] + y * area["height"], steps=3
            )
            if index == 0:
                self.page.mouse.down()
        self.page.mouse.up()

    def counts(self):
        shown = {
            name: self.page.locator(f"[data-count={name}]").text_content()
            for name in ("kept", "removed", "new", "total")
        }
        return {
            name: int(re.findall(r"\d[\d,]*", text)[-1].replace(",", ""))
            for name, text in shown.items()
        }

    def picture(self):
        """The rare rows and thresholds, as they stand after the next frame."""
        return self.page.evaluate(
            """async () => {
                await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
                return document.querySelector("canvas.sc-rare").toDataURL();
            }"""
        )

    def zoom(self):
        return self.page.evaluate("document.querySelector('.sc-graph').layout.xaxis.range")

    def download(self, name="Download augmented"):
        with self.page.expect_download() as download:
            self.button(name).click()
        return Path(download.value.path()).read_bytes()
