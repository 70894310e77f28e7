import io
import re

import pandas as pd
from playwright.sync_api import expect
from sklearn.datasets import load_digits

from tests.data import four_classes, patients


def test_the_simulation_counts_caught_noise_live_and_saves_its_picture(visit):
    bench = visit()
    bench.button("Simulation").click()
    bench.train()
    bench.hold("τ2", 1)
    expect(bench.text(re.compile("Noise caught: [0-3] of 50"))).to_be_visible()
    bench.page.mouse.up()
    with bench.page.expect_download() as download:
        bench.page.get_by_role("button", name="Save as a picture").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_the_table_the_legend_and_hover_reach_the_plot(trained):
    bench, page = trained, trained.page
    plain = bench.picture()
    page.locator("[role=tabpanel] .dvn-scroller").first.click(position={"x": 16, "y": 52})
    title = bench.text("nearest rows have another label").text_content()
    bench.settle()
    selected = bench.picture()
    assert selected != plain

    # The selected row's amber halo shows where it is.
    x, y = page.evaluate(
        """() => {
            const canvas = document.querySelector("canvas.sc-rare");
            canvas.scrollIntoView();
            const { width, height } = canvas;
            const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
            const found = [];
            for (let at = 0; at < data.length; at += 4)
                if (data[at] > 220 && Math.abs(data[at + 1] - 159) < 8 && data[at + 2] < 9)
                    found.push(at / 4);
            const mean = (of) => found.reduce((sum, at) => sum + of(at), 0) / found.length;
            const { left, top } = canvas.getBoundingClientRect();
            return [left + mean((at) => at % canvas.width), top + mean((at) => at / canvas.width)];
        }"""
    )
    page.mouse.move(x, y)
    expect(page.locator(".sc-tip")).to_contain_text(title.split(":")[0])
    page.locator(".sc-graph .legend .traces", has_text="Rare, typical").click()
    page.wait_for_function("document.querySelector('.sc-graph').data.some((t) => t.visible)")
    assert bench.picture() != selected


def test_each_class_keeps_its_own_thresholds(visit, tmp_path):
    four_classes().to_csv(tmp_path / "classes.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "classes.csv")
    bench.train()
    expect(bench.slider("τ2")).to_be_disabled()
    removed = {}
    for label, share in (("mid", 0.5), ("small", 0.8)):
        bench.choose("Rare class", label)
        bench.text(f"“{label}”").wait_for()
        bench.drag("τ1", share)
        removed[label] = bench.counts()["removed"]
    gone = pd.read_csv(io.BytesIO(bench.download("Download removed")))
    assert gone["label"].value_counts().to_dict() == removed
    assert len(pd.read_csv(io.BytesIO(bench.download()))) == bench.counts()["total"] == 1200


def test_users_text_stays_text_in_every_view(visit, tmp_path):
    markup = "![x](/smotecls/x.png) <img src=/smotecls/x.png> <b>**b**</b> %{x}"
    table = patients().replace({"relapse": markup, "north": markup})
    table.rename(columns={"age": markup}).to_csv(tmp_path / "**bold**.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "**bold**.csv")
    bench.train()
    expect(bench.page.locator("[data-count=total]")).to_contain_text(markup)
    bench.tab("Data space")
    expect(bench.page.locator(".st-key-distribution .xtitle")).to_have_text(markup)
    bench.choose("Distribution of", "ward")
    expect(bench.page.locator(".st-key-distribution .xtick", has_text=markup)).to_have_count(1)
    bench.tab("Export")
    assert not [request for request in bench.requests if "x.png" in request]


def test_a_bad_file_gets_a_sentence_and_takes_the_old_plot_away(trained, tmp_path):
    (tmp_path / "ragged.csv").write_text("a,b,y\n1,2,x\n3,4,y\n5,6,7,8,9\n1,1,x\n")
    trained.uploader.set_input_files(tmp_path / "ragged.csv")
    expect(trained.page.get_by_role("alert")).to_contain_text("Line 4")
    expect(trained.page.locator(".sc-plot")).to_have_count(0)


def test_training_stops_on_cancel_on_another_upload_and_on_closing(visit, source, tmp_path):
    """One training runs at a time, so each later plot proves that the endless ones have ended."""
    endless = tmp_path / "endless.json"
    endless.write_text(
        '{"version": 1, "target": "outcome", "model": {"steps": 100000, "latent_size": 16}}'
    )
    patients(300, seed=4).rename(columns={"outcome": "label"}).to_csv(
        tmp_path / "other.csv", index=False
    )

    bench = visit()
    bench.upload(source)
    bench.unfold("Load a recipe")
    bench.page.locator(".st-key-recipe-file input").set_input_files(endless)
    bench.text("Training the network").wait_for()
    bench.button("Cancel").click()
    bench.button("Train").click()
    bench.text("Training the network").wait_for()
    bench.upload(tmp_path / "other.csv")
    bench.train()
    assert bench.counts()["total"] < 600

    endless.write_text(endless.read_text().replace("outcome", "label"))
    bench.unfold("Data and settings")
    bench.unfold("Load a recipe")
    bench.page.locator(".st-key-recipe-file input").set_input_files(endless)
    bench.text("Training the network").wait_for()
    bench.page.close()
    later = visit()
    later.button("Breast cancer").click()
    later.train()
    assert later.counts()["total"] == 2 * 357


def test_setting_test_rows_aside_later_asks_and_clears_pins(trained, source):
    bench = trained
    bench.lasso(0.02, 0.3, 0.45, 0.9)
    bench.button("Always drop").click()
    bench.text(re.compile(r"[1-9]\d* always dropped")).wait_for()
    bench.unfold("Data and settings")
    bench.text("Set aside test rows first").click()
    bench.button("Clear pins and train again").click()
    bench.button("Download test rows").wait_for()
    expect(bench.text(" 0 always dropped")).to_be_visible()
    test, train = (
        pd.read_csv(io.BytesIO(bench.download(name)))
        for name in ("Download test", "Download augmented")
    )
    assert len(test) == 120 and not train["patient_id"].isin(test["patient_id"]).any()
    assert len(train) == bench.counts()["total"]


def test_the_comparison_gives_a_verdict_and_a_map_cell_moves_the_sliders(visit, tmp_path):
    patients(200).to_csv(tmp_path / "small.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "small.csv")
    bench.train()
    bench.tab("Compare")
    bench.button("Run the comparison").click()
    expect(bench.text("against no resampling")).to_have_count(3)
    expect(bench.page.locator(".st-key-calibration .scatterlayer .trace")).to_have_count(4)
    bench.button("Map the thresholds").click()
    bench.page.locator(".st-key-cell-80-40 button").click()
    expect(bench.slider("τ1")).to_have_value("80")
    expect(bench.slider("τ2")).to_have_value("40")
    expect(bench.text("Your settings have changed")).to_have_count(1)

    bench.tab("Data space")
    bench.choose("View", "t-SNE")
    bench.button("Draw it").click()
    expect(bench.page.locator(".st-key-data-space .xtitle")).to_have_text("t-SNE 1")


def test_four_latent_axes_are_shown_as_a_projection(visit, source):
    bench = visit()
    bench.upload(source)
    bench.text("As in the paper").click()
    bench.unfold("Model settings")
    for label, value in (("Latent size", "4"), ("Training steps", "50")):
        bench.page.get_by_role("spinbutton", name=label).fill(value)
        bench.page.get_by_role("spinbutton", name=label).press("Enter")
        bench.settle()
    bench.train()
    expect(bench.text("This is a projection")).to_be_visible()
    bench.choose("Latent axes", "z3 and z4")
    expect(bench.page.locator(".sc-graph .xtitle")).to_have_text("z3")
    expect(bench.slider("τ2")).to_have_value("60")


def test_spvl_shows_before_and_after_and_its_images(visit, tmp_path):
    digits = load_digits(as_frame=True).frame.query("target < 3").astype(int)
    digits[(digits["target"] == 0) | (digits.index < 300)].to_csv(tmp_path / "d.csv", index=False)
    (tmp_path / "r.json").write_text(
        '{"version": 1, "target": "target", "method": "spvl", '
        '"image_shape": [8, 8], "model": {"steps": 20}}'
    )
    bench = visit()
    bench.upload(tmp_path / "d.csv")
    bench.unfold("Load a recipe")
    bench.page.locator(".st-key-recipe-file input").set_input_files(tmp_path / "r.json")
    bench.wait_for_plot()
    expect(bench.text("imbalance factor 0.00")).to_be_visible()
    expect(bench.page.locator("[data-testid=stImage] img")).to_be_visible()
    bench.drag("Fill up to", 0.5)
    assert len(pd.read_csv(io.BytesIO(bench.download()))) == bench.counts()["total"] < 3 * 178
