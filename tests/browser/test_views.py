import io
import json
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
        removed[label] = bench.counts()["removed"] - sum(removed.values())
    gone = pd.read_csv(io.BytesIO(bench.download("Download removed")))
    assert gone["label"].value_counts().to_dict() == removed
    assert len(pd.read_csv(io.BytesIO(bench.download()))) == bench.counts()["total"] == 1200
    assert bench.counts()["new"] == 1200 - len(four_classes()) + len(gone)


def test_users_text_stays_text_in_every_view(visit, tmp_path):
    markup = "![x](/smotecls/x.png) <img src=/smotecls/x.png> <b>**b**</b> %{x}"
    table = patients().replace({"relapse": markup, "north": markup})
    table.rename(columns={"age": markup}).to_csv(tmp_path / "**bold**.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "**bold**.csv")
    bench.train()
    expect(bench.page.locator("[data-count=total]")).to_contain_text(markup)
    bench.tab("Data space")
    bench.choose("Distribution of", markup)
    expect(bench.page.locator(".st-key-distribution .xtitle")).to_have_text(markup)
    bench.choose("Distribution of", "ward")
    expect(bench.page.locator(".st-key-distribution .xtick", has_text=markup)).to_have_count(1)
    bench.tab("Export")
    assert not [request for request in bench.requests if "x.png" in request]


def test_test_rows_stay_out_and_a_failed_download_says_why(visit, tmp_path):
    table = patients().assign(note=lambda table: "Seen on day " + table["patient_id"])
    table.loc[table["outcome"] == "well", "note"] += [
        "x" * 40_000 * (at < 9) for at in range((table["outcome"] == "well").sum())
    ]
    table.to_csv(tmp_path / "notes.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "notes.csv")
    bench.unfold("Set aside test rows first")
    expect(bench.text("120 of 600 rows (20%) are set aside")).to_be_visible()
    bench.train()
    test, train = (
        pd.read_csv(io.BytesIO(bench.download(name)))
        for name in ("Download test", "Download augmented")
    )
    assert len(test) == 120 and not train["patient_id"].isin(test["patient_id"]).any()
    assert len(train) == bench.counts()["total"]
    bench.tab("Export")
    bench.choose("File format", "Excel")
    bench.button("Download as Excel").click()
    expect(bench.page.get_by_role("alert")).to_contain_text("32,767")


def test_a_slow_projection_is_drawn_on_demand(visit, tmp_path):
    patients(100).to_csv(tmp_path / "small.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "small.csv")
    bench.train()
    bench.slider("Fill up to").press("Home")
    bench.tab("Data space")
    expect(bench.text("has no synthetic rows")).to_be_visible()
    bench.choose("View", "t-SNE")
    bench.button("Draw it").click()
    expect(bench.page.locator(".st-key-data-space .xtitle")).to_have_text("t-SNE 1")


def test_the_header_a_leak_and_links_are_set_before_training(visit, tmp_path):
    table = patients(300).assign(total=lambda table: (table["marker 2"] + table["age"]).round(3))
    table["treated"] = table["outcome"].map({"relapse": "yes", "well": "no"})
    table.to_csv(tmp_path / "t.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "t.csv")
    for rows in (301, 300):
        bench.unfold("First row is a header")
        expect(bench.text(f"t.csv: {rows} rows")).to_be_visible()
    bench.button("Carry it instead").click()
    expect(bench.text("gives the label away")).to_have_count(0)
    bench.page.locator(".st-key-rules label").first.click()
    for column in ("ward", "marker 3"):
        bench.choose("Columns to link", column)
        bench.page.keyboard.press("Escape")
    bench.button("Link").click()
    bench.settle()
    bench.train()
    pairs = pd.read_csv(io.BytesIO(bench.download()))[["ward", "marker 3"]].drop_duplicates()
    assert len(pairs.merge(table[["ward", "marker 3"]].drop_duplicates())) == len(pairs)
    bench.tab("Export")
    recipe = json.loads(bench.download("Save recipe"))
    assert recipe["roles"] == {"treated": "carried"} and recipe["links"] == [["ward", "marker 3"]]
    assert [set(names) for names in recipe["unlinks"]] == [{"total", "marker 2", "age"}]


def test_four_latent_axes_are_shown_as_a_projection(visit, source):
    bench = visit()
    bench.upload(source)
    bench.text("As in the paper").click()
    bench.unfold("Model settings")
    for label, value in (("Latent size", "4"), ("Training steps", "50")):
        bench.page.get_by_role("spinbutton", name=label).fill(value)
        bench.page.get_by_role("spinbutton", name=label).press("Enter")
        bench.settle()
    bench.page.keyboard.press("Escape")
    bench.train()
    expect(bench.text("projection")).to_be_visible()
    bench.choose("Latent axes", "z3 and z4")
    expect(bench.page.locator(".sc-graph .xtitle")).to_have_text("z3")
    expect(bench.slider("τ2")).to_have_value("60")


def test_methods_that_decode_rows_count_them_truly_and_name_their_images(visit, tmp_path):
    digits = load_digits(as_frame=True).frame.query("target < 3").astype(int)
    digits[(digits["target"] == 0) | (digits.index < 300)].to_csv(tmp_path / "d.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "d.csv")
    for method, shape in (("ddhs", None), ("spvl", [8, 8])):
        recipe = {"version": 1, "target": "target", "method": method, "image_shape": shape}
        (tmp_path / "r.json").write_text(json.dumps(recipe | {"model": {"steps": 20}}))
        bench.load_recipe(tmp_path / "r.json")
        bench.wait_for_plot()
        bench.drag("Fill up to", 0.5)
        assert len(pd.read_csv(io.BytesIO(bench.download()))) == bench.counts()["total"] < 3 * 178
    for label in ("Class 1", "Class 2"):
        expect(bench.text(label)).to_be_visible()
    expect(bench.page.locator("img[src*=media]")).to_have_count(2)
