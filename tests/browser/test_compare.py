from playwright.sync_api import expect

from tests.data import four_classes, patients


def opened(visit, table, path):
    table.to_csv(path, index=False)
    bench = visit()
    bench.upload(path)
    bench.train()
    bench.tab("Compare")
    return bench


def test_recommend_sets_the_controls_and_the_report_opens_offline(visit, browser, tmp_path):
    bench = opened(visit, patients(200), tmp_path / "small.csv")
    bench.choose("Your classifier", "Logistic regression")
    bench.choose("Your aim", "Honest probabilities")
    assert bench.counts()["new"] > 100
    bench.button("Recommend").click()
    expect(bench.text("The controls are set to this plan")).to_have_count(1)
    bench.settle()
    assert bench.counts()["new"] < 30
    bench.button("Put them back").click()
    bench.settle()
    assert bench.counts()["new"] > 100

    bench.button("Run the comparison").click()
    expect(bench.page.locator(".st-key-calibration .scatterlayer .trace")).to_have_count(5)
    (tmp_path / "report.html").write_bytes(bench.download("Download report"))
    report, requests = browser.new_page(offline=True), []
    report.on("request", lambda request: requests.append(request.url))
    report.goto((tmp_path / "report.html").as_uri())
    expect(report.locator(".verdict")).to_have_count(4)
    expect(report.locator(".js-plotly-plot")).to_have_count(7)
    expect(report.get_by_text("τ2 keeps")).to_be_visible()
    assert len(requests) == 1
    report.close()


def test_a_map_belongs_to_its_class_and_its_classifier(visit, tmp_path):
    bench = opened(visit, four_classes(), tmp_path / "four.csv")
    expect(bench.text("Class tiny has too few rows to filter")).to_have_count(1)
    bench.choose("Rare class", "small")
    bench.choose("Classifier for the map", "Logistic regression")
    bench.button("Map the thresholds").click()
    bench.page.locator(".st-key-cell-80-40 button").click()
    expect(bench.slider("τ1")).to_have_value("80")
    expect(bench.slider("τ2")).to_have_value("40")
    expect(bench.text("Your settings have changed")).to_have_count(0)

    bench.tab("Export")
    bench.tab("Compare")
    expect(bench.text("Your settings have changed")).to_have_count(0)
    bench.choose("Classifier for the map", "Random forest")
    expect(bench.text("Your settings have changed")).to_have_count(1)
    expect(bench.text("'small' with Logistic regression")).to_have_count(1)
    bench.choose("Rare class", "mid")
    expect(bench.slider("τ1")).not_to_have_value("80")
