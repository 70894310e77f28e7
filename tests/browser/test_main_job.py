import io
import json
import shlex
import subprocess

import pandas as pd
from playwright.sync_api import expect

from driver.workbench import command


def check_download(bench, source):
    """The download is the input without the removed rows, then as many new rows as are shown."""
    counts = bench.counts()
    result = bench.download().decode().splitlines()
    removed = bench.download("Download removed").decode().splitlines()[1:]
    kept = [line for line in source.read_text().splitlines() if line not in removed]
    assert result[: len(kept)] == kept
    assert counts == {
        "kept": sum(",relapse," in line for line in kept),
        "removed": len(removed),
        "new": len(result) - len(kept),
        "total": len(result) - 1,
    }
    return removed


def test_upload_drag_and_download(trained, source):
    bench = trained
    for name in ("Download augmented", "Download removed"):
        expect(bench.button(name)).to_be_in_viewport(ratio=1)
    whole = bench.zoom()
    bench.page.get_by_role("button", name="Zoom in").click()
    bench.page.get_by_role("button", name="Zoom out").click()
    bench.page.get_by_role("button", name="Zoom out").click()
    zoomed = bench.zoom()

    for name, share in (("τ1", 0.7), ("τ2", 0.5), ("τ2", 0.9)):
        picture, counts = bench.picture(), bench.counts()
        bench.hold(name, share)
        assert bench.picture() != picture and bench.counts() != counts
        bench.page.mouse.up()
        check_download(bench, source)

    bench.slider("Fill up to").press("ArrowLeft")
    check_download(bench, source)
    bench.tab("Export")
    assert bench.zoom() == zoomed != whole
    assert abs(float(bench.slider("τ2").input_value()) - 90) < 1


def test_a_download_in_the_same_instant_as_a_move_matches_the_screen(trained):
    with trained.page.expect_download() as download:
        trained.slider("τ1").evaluate(
            """(slider) => {
                slider.value = 40;
                slider.dispatchEvent(new Event("input"));
                document.querySelector(".st-key-download-removed button").click();
            }"""
        )
    assert len(pd.read_csv(download.value.path())) == trained.counts()["removed"] > 10


def test_the_command_on_the_page_and_a_loaded_recipe_give_the_same_bytes(trained, source, visit):
    bench = trained
    bench.drag("τ2", 0.3)
    plain = bench.download()
    bench.slider("New rows look like").press("Home")
    bench.page.get_by_role("combobox", name="Oversampler").select_option("smote")
    downloaded = bench.download()
    assert downloaded != plain
    bench.tab("Export")
    recipe = source.with_name("patients-recipe.json")
    recipe.write_bytes(bench.download("Save recipe"))
    assert {"focus": 0, "oversampler": "smote"}.items() <= json.loads(recipe.read_bytes()).items()

    line = shlex.split(bench.page.locator("code", has_text="smotecls resample").text_content())
    subprocess.run([*command(), *line[1:]], cwd=source.parent, check=True)
    assert source.with_name("patients-augmented.csv").read_bytes() == downloaded

    again = visit()
    again.upload(source)
    again.load_recipe(recipe)
    again.wait_for_plot()
    assert again.download() == downloaded


def test_too_low_thresholds_block_the_download_with_a_reason(trained):
    for name in ("τ1", "τ2"):
        trained.slider(name).press("Home")
    expect(trained.page.get_by_role("alert")).to_contain_text("“relapse” keeps 0")
    expect(trained.text("The download has")).to_have_count(0)
    expect(trained.button("Download augmented")).to_be_disabled()
    trained.button("▲ suggested").first.click()
    assert len(pd.read_csv(io.BytesIO(trained.download()))) == trained.counts()["total"]
