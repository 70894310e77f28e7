import io
import json
import re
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
    counts = bench.counts()
    assert bench.zoom() == zoomed != whole
    bench.reload()
    assert bench.counts() == counts
    assert abs(float(bench.slider("τ2").input_value()) - 90) < 1


def test_a_download_in_the_same_instant_as_a_move_matches_the_screen(trained):
    with trained.page.expect_download() as download:
        trained.slider("τ1").evaluate(
            """(slider) => {
                slider.value = 40;
                for (const name of ["input", "change"]) slider.dispatchEvent(new Event(name));
                document.querySelector(".st-key-download-removed button").click();
            }"""
        )
    assert len(pd.read_csv(download.value.path())) == trained.counts()["removed"] > 10


def test_lasso_pin_drag_and_replay_from_the_recipe(trained, source, visit):
    bench, page = trained, trained.page
    bench.drag("τ2", 1)
    before = bench.counts()["removed"]
    bench.lasso(0.02, 0.3, 0.45, 0.6)
    chosen = int(bench.text(re.compile(r"^[1-9]\d* selected")).text_content().split()[0])
    expect(bench.text("nearest rows have another label")).to_be_visible()
    removed = page.locator("[data-count=removed]")
    bench.button("Always drop").click()
    expect(removed).to_have_text(str(before + chosen))
    bench.button("Undo").click()
    expect(removed).to_have_text(str(before))
    unpinned = bench.picture()
    bench.button("Always keep").click()
    expect(bench.text(f"{chosen} always kept")).to_be_visible()
    bench.settle()
    assert bench.picture() != unpinned

    bench.drag("τ2", 0)
    gone = check_download(bench, source)
    downloaded = bench.download()
    bench.tab("Export")
    recipe = source.with_name("recipe.json")
    recipe.write_bytes(bench.download("Save recipe"))
    pinned = json.loads(recipe.read_bytes())["pins"]["keep"]
    assert len(pinned) == chosen
    assert not {source.read_text().splitlines()[number] for number in pinned} & set(gone)

    replayed = source.with_name("replayed.csv")
    subprocess.run([*command(), "resample", source, "--recipe", recipe, "-o", replayed], check=True)
    assert replayed.read_bytes() == downloaded

    again = visit()
    again.upload(source)
    again.unfold("Load a recipe")
    again.page.locator(".st-key-recipe-file input").set_input_files(recipe)
    again.wait_for_plot()
    assert again.download() == downloaded


def test_too_low_thresholds_block_the_download_with_a_reason(trained):
    for name in ("τ1", "τ2"):
        trained.slider(name).press("Home")
    expect(trained.page.get_by_role("alert")).to_contain_text("'relapse'")
    expect(trained.button("Download augmented")).to_be_disabled()
    trained.button("▲ suggested").first.click()
    assert len(pd.read_csv(io.BytesIO(trained.download()))) == trained.counts()["total"]
