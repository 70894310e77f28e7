import io
import re

import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

from smotecls_core import resample_file
from tests.review.loans import loans

ROW_PIXELS = 35  # of Streamlit's grid, which is a canvas


@pytest.fixture
def table():
    return loans()[0]


@pytest.fixture
def bench(visit, table, tmp_path):
    table.to_csv(tmp_path / "loans.csv", index=False)
    bench = visit()
    bench.upload(tmp_path / "loans.csv")
    bench.train()
    return bench


def titles(bench):
    return bench.page.locator(".sc-account h4")


def explained(bench):
    """The number of the row that the card explains."""
    return int(re.match(r"Row (\d+)", titles(bench).last.text_content())[1])


def press(bench, *keys):
    for key in keys:
        bench.page.keyboard.press(key)
        bench.settle()


def click(bench, name):
    bench.button(name).click()
    bench.settle()


def click_in_list(bench, line, tick=False):
    grid = bench.page.locator(".st-key-review-list [data-testid=stDataFrame]")
    grid.click(position={"x": 16 if tick else 150, "y": (line + 1.5) * ROW_PIXELS})
    bench.settle()


def decisions(bench, table):
    """By row number, as the downloads show them with the sliders at 100%."""
    for slider in ("τ1", "τ2"):
        bench.slider(slider).press("End")
    result = pd.read_csv(io.BytesIO(bench.download())).drop_duplicates("loan_id")
    labels = table["loan_id"].map(result.set_index("loan_id")["status"]).fillna("dropped")
    return {row + 1: label for row, label in labels[labels != table["status"]].items()}


def test_an_expert_corrects_both_classes_through_the_sheet_on_a_reshuffled_table(bench, tmp_path):
    table, truth = loans()
    right = dict(zip(table["loan_id"], truth, strict=True))
    book = openpyxl.load_workbook(io.BytesIO(bench.download("Download review sheet")))
    header, *lines = book.active.rows
    at = {cell.value: cell.column - 1 for cell in header}
    for line in lines:
        if line[at["label"]].value != (label := right[line[at["loan_id"]].value]):
            line[at["decision"]].value = label
    book.save(tmp_path / "answered.xlsx")
    lines[0][at["decision"]].value = "perhaps"
    book.save(tmp_path / "mistaken.xlsx")

    shuffled = table.sample(frac=1, random_state=1)
    shuffled.to_csv(tmp_path / "next.csv", index=False)
    bench.reload()
    bench.upload(tmp_path / "next.csv")
    bench.train()
    uploader = bench.page.locator(".st-key-sheet-file input")
    bench.drop(uploader, tmp_path / "mistaken.xlsx")
    expect(bench.page.get_by_role("alert")).to_contain_text("Row 2 of the sheet has the decision")
    expect(bench.text("0 are decided")).to_be_visible()
    bench.drop(uploader, tmp_path / "answered.xlsx")
    bench.wait_for_plot()
    expect(bench.text("All 12 of the sheet's decisions matched").first).to_be_in_viewport()

    written = bench.download()
    real = pd.read_csv(io.BytesIO(written))[: len(table)]
    assert real.equals(shuffled.assign(status=truth).reset_index(drop=True))
    resample_file(tmp_path / "next.csv", tmp_path / "a.csv", decisions=tmp_path / "answered.xlsx")
    bench.tab("Export")
    (tmp_path / "recipe.json").write_bytes(bench.download("Save recipe"))
    resample_file(tmp_path / "next.csv", tmp_path / "b.csv", recipe=tmp_path / "recipe.json")
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "b.csv").read_bytes() == written

    table[::-1].to_csv(tmp_path / "later.csv", index=False)
    bench.upload(tmp_path / "later.csv")
    bench.load_recipe(tmp_path / "recipe.json")
    bench.wait_for_plot()
    expect(bench.text("12 of 12 decisions matched").first).to_be_in_viewport()


def test_a_decision_falls_on_the_rows_in_hand_and_on_no_earlier_ones(bench, table):
    box = bench.page.get_by_role("textbox", name="Row number")
    for number in ("9999", "144", "163"):
        box.fill(number)
        press(bench, "Enter")
        expect(bench.text("No row has the number '9999'")).to_have_count(int(number == "9999"))
    click(bench, "Drop")
    click(bench, "Back to the top")

    click_in_list(bench, 0, tick=True)
    click(bench, "Keep")
    click_in_list(bench, 1, tick=True)
    second = explained(bench)
    click_in_list(bench, 2, tick=True)
    third = explained(bench)
    assert third != second and titles(bench).first.text_content() == "2 rows selected"
    click_in_list(bench, 1)
    assert explained(bench) == second and titles(bench).count() == 1
    press(bench, "d", "n")
    assert explained(bench) == third
    press(bench, "d", "u", "n")
    fourth = explained(bench)
    press(bench, "l")
    wanted = {163: "dropped", second: "dropped", fourth: "repaid"}
    assert decisions(bench, table) == wanted

    doubted = int(re.match(r"\d+", bench.text("rare rows look common,").text_content())[0])
    click(bench, "Train again")
    bench.wait_for_plot()
    expect(bench.text(f"{doubted - 1} rare rows look common,")).to_be_visible()
    assert decisions(bench, table) == wanted


def test_under_an_ablation_the_legend_counts_what_the_slider_filters(visit, table, tmp_path):
    table.to_csv(tmp_path / "loans.csv", index=False)
    recipe = '{"version": 2, "target": "status", "model": {"ablation": "no_group_filter"}}'
    (tmp_path / "recipe.json").write_text(recipe)
    bench = visit()
    bench.upload(tmp_path / "loans.csv")
    bench.load_recipe(tmp_path / "recipe.json")
    rare = (table["status"] == "default").sum()
    expect(bench.page.locator(".legendtext", has_text=re.compile("^Rare"))).to_have_text(
        [f"Rare, all ({rare})"]
    )
    expect(bench.slider("τ2")).to_have_attribute("aria-valuetext", re.compile(f"of {rare} rows"))


def test_the_plot_colours_describes_and_picks_rows_of_every_class(bench, table):
    page, plain = bench.page, bench.picture()
    bench.tab("Data space")
    bench.choose("Colour by", "job")
    expect(page.locator(".legend2text")).to_have_text(["casual", "steady"])
    coloured = bench.picture()
    bench.hold("τ1", 0.5)
    assert len({plain, coloured, bench.picture()}) == 3
    page.mouse.up()

    bench.lasso(0.5, 0.02, 0.98, 0.48)
    expect(titles(bench)).to_be_in_viewport()
    expect(page.locator(".sc-account")).to_contain_text(re.compile(r"looks rare: \d.*debt is"))
    picked = int(titles(bench).text_content().split()[0])

    page.locator(".sc-plot").get_by_role("button", name="Pan").click()
    area = page.locator("canvas.sc-rare").bounding_box()
    press(bench, "Escape")
    x, y = area["x"] + 0.25 * area["width"], area["y"] + 0.25 * area["height"]
    page.mouse.move(x, y)
    tip = page.locator(".sc-tip").text_content()
    page.mouse.click(x, y)
    bench.settle()
    row = table.iloc[explained(bench) - 1]
    assert f"loan_id: {row['loan_id']}\nstatus: repaid\ndebt: {row['debt']}" in tip
    page.mouse.click(area["x"] + 4, area["y"] + area["height"] - 4)
    expect(titles(bench)).to_have_count(0)
    expect(page.get_by_role("tab", name="Data space")).to_have_attribute("aria-selected", "true")

    bench.lasso(0.5, 0.02, 0.98, 0.48)
    bench.tab("Suspects")
    expect(bench.text(f"The {picked} rows that you picked")).to_be_visible()
    click(bench, "Relabel")
    assert list(decisions(bench, table).values()) == ["default"] * picked
