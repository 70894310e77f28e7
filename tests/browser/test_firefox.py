import os
import re

import pandas as pd
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from driver.firefox import launch_firefox
from driver.workbench import PATIENCE_MS


@pytest.fixture
def firefox(tmp_path):
    if (firefox := launch_firefox(tmp_path)) is None:
        assert not os.environ.get("CI"), "CI must install Firefox and geckodriver."
        pytest.skip("No Firefox, or no geckodriver.")
    with firefox:
        firefox.set_window_size(1366, 740)
        firefox.implicitly_wait(PATIENCE_MS / 1000)
        yield firefox


def test_upload_drag_download_and_reload(firefox, url, source):
    def find(selector):
        return firefox.find_element(By.CSS_SELECTOR, selector)

    def press(name):
        firefox.find_element(
            By.XPATH, f"//button[starts-with(normalize-space(), '{name}')]"
        ).click()

    def count(name):
        return int(re.findall(r"\d[\d,]*", find(f"[data-count={name}]").text)[-1].replace(",", ""))

    def picture():
        return firefox.execute_script(
            "return arguments[0].toDataURL()", find("canvas.sc-rare[width]")
        )

    def wait_until(condition):
        WebDriverWait(firefox, PATIENCE_MS / 1000, 0.1).until(lambda _: condition())

    firefox.get(url)
    find(".st-key-upload input[type=file]").send_keys(str(source))
    press("Train")
    before, slider = picture(), find("input[aria-label*=τ1]")
    ActionChains(firefox).click_and_hold(slider).move_by_offset(-20, 0).perform()
    wait_until(lambda: picture() != before)
    ActionChains(firefox).release().perform()
    press("Download augmented")

    saved = source.with_name("patients-augmented.csv")
    wait_until(
        lambda: saved.exists() and saved.stat().st_size and not [*saved.parent.glob("*.part")]
    )
    rows, removed = pd.read_csv(saved), count("removed")
    assert len(rows) == count("total")
    assert len(rows) - count("new") == len(pd.read_csv(source)) - removed < 595
    firefox.refresh()
    wait_until(lambda: count("removed") == removed)
