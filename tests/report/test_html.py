import re
import shutil
from xml.etree import ElementTree

import pytest
from playwright.sync_api import sync_playwright

import riskbench
from tests.report.cohorts import AWKWARD, cohort, study
from tests.report.reading import files

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
FAULTS = """() => {
  const faults = [], page = document.documentElement.clientWidth;
  const apart = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) < 1
    || Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) < 3;
  for (const svg of document.querySelectorAll("svg")) {
    const frame = svg.getBoundingClientRect();
    if (frame.right > page || !frame.height) faults.push("a figure is off the page");
    const texts = [...svg.querySelectorAll("text")].map(el => [el.textContent, el.getBoundingClientRect()]);
    texts.forEach(([words, box], index) => {
      if (box.left < frame.left || box.right > frame.right) faults.push(`clipped at the side: ${words}`);
      if (box.top < frame.top || box.bottom > frame.bottom) faults.push(`clipped at an end: ${words}`);
      for (const [others, other] of texts.slice(0, index))
        if (!apart(box, other)) faults.push(`${words} overlaps ${others}`);
    });
  }
  for (const table of document.querySelectorAll(".table"))
    if (table.scrollWidth > table.clientWidth + 1) faults.push(`too wide: ${table.innerText.slice(0, 60)}`);
  return faults;
}"""


@pytest.mark.skipif(CHROMIUM is None, reason="there is no chromium on PATH")
def test_a_crowded_report_opens_offline_with_nothing_clipped(tmp_path):
    names = (*AWKWARD, "The Breast Cancer Surveillance Consortium's model, recalibrated")
    settings = study(names, subgroups=["site"], include={"a long rule " * 12: "age > 41"}, title="W" * 90)
    results = riskbench.evaluate(settings, cohort(sites=AWKWARD[2:], shares=None))
    report = riskbench.write_report(results, tmp_path).as_uri()
    requests, errors = [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=FLAGS)
        page = browser.new_page(viewport={"width": 1024, "height": 800})
        page.on("request", lambda request: requests.append(request.url))
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda message: errors.append(str(message)))
        page.goto(report)
        figures, on_screen = page.locator("figure svg").count(), page.evaluate(FAULTS)
        # The text of an A4 page is 180 mm wide.
        page.set_viewport_size({"width": 680, "height": 800})
        page.emulate_media(media="print")
        in_print = page.evaluate(FAULTS)
        browser.close()
    assert requests == [report]
    assert errors == []
    assert figures == len(list((tmp_path / "figures").iterdir())) > 5
    assert on_screen == []
    assert in_print == []


def test_the_sections_come_in_order(folder):
    html = (folder / "report.html").read_text()
    first = ["Summary", "Calibration", "Subgroups", "Discrimination", "Reclassification", "Clinical use"]
    assert re.findall("<h2>(.*)</h2>", html)[:6] == first
    assert html.index("Simulated data") < html.index("Absolute risk is compared") < html.index("<h2>")


def test_users_text_stays_text_and_no_id_is_written(folder):
    for name, content in files(folder).items():
        assert b"woman-" not in content
        if not name.endswith(".csv"):
            assert b"<script" not in content
            assert b"<i>" not in content
    assert "'=HYPERLINK" in (folder / "tables/characteristics.csv").read_text()
    for path in (folder / "figures").iterdir():
        ElementTree.parse(path)
    assert f"{AWKWARD[0]}: AUC" in "".join(
        ElementTree.parse(folder / "figures/roc-5y.svg").getroot().itertext()
    )
