"""Every Python snippet in the README and the docs runs, and every link leads somewhere."""

import re
from pathlib import Path

import pandas as pd
import pytest
from joblib import parallel_config

from smotecls_core import resample_file
from tests.data import patients

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


def snippets(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


@pytest.mark.parametrize("page", [p for p in PAGES if snippets(p)], ids=lambda page: page.name)
def test_snippets_run_on_a_shuffled_frame(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = patients(300).dropna().sample(frac=0.9, random_state=0)
    table.to_csv("stroke.csv", index=False)
    resample_file("stroke.csv", "first.csv", save_recipe="stroke-recipe.json")
    X, y = table.filter(regex="age|marker"), (table["outcome"] == "relapse").astype(int)
    names = {"X": X, "y": y, "weights": pd.Series(1.0, X.index)}
    with parallel_config("sequential"):
        for snippet in snippets(page):
            exec(snippet, names)
    if "rare_rows" in names:
        assert names["rare_rows"]["group"].str.endswith("minority").all()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_a_file_and_its_heading(page):
    for path, anchor in re.findall(r"\]\(([^):#]*)#?([^):]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            slugs = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
            assert anchor in slugs, f"{path}#{anchor}"
