"""A published run's report, as a browser and a printer show it."""

import re
import shutil
import subprocess
import sys
import xml.etree.ElementTree as ElementTree
from pathlib import Path

import pytest

PUBLISHED = Path(__file__).parents[2] / "results"
DESKTOP, PHONE = 1400, 360


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def output_of(*words, folder=None):
    return subprocess.run(words, cwd=folder, capture_output=True, check=True).stdout


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    require("gnuplot")
    out = tmp_path_factory.mktemp("report")
    runs = [PUBLISHED / "h100", PUBLISHED / "h100-tuning"]
    output_of(sys.executable, "-m", "triptych", "report", *runs, "--out", out)
    return out


@pytest.fixture(scope="module")
def browser():
    require("chromium", "chromedriver")
    webdriver = pytest.importorskip("selenium.webdriver")
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    # Chromium's sandbox does not start as root, which CI is.
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage"):
        options.add_argument(argument)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    service = webdriver.ChromeService(executable_path=shutil.which("chromedriver"))
    with webdriver.Chrome(options=options, service=service) as driver:
        yield driver


@pytest.fixture(params=[DESKTOP, PHONE])
def page(request, browser, report, scratch):
    """The page, alone in its folder. A screenshot of each test's end stays in that folder."""
    shutil.copy(report / "report.html", scratch)
    screen = {"width": request.param, "height": 900, "deviceScaleFactor": 1}
    screen["mobile"] = request.param == PHONE
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", screen)
    browser.get((scratch / "report.html").as_uri())
    yield browser
    browser.save_screenshot(scratch / "screenshot.png")
    assert browser.get_log("browser") == []


def table_titled(page, title):
    figure = page.find_element("xpath", f"//figure[figcaption/b[text()='{title}']][.//table]")
    page.execute_script("arguments[0].scrollIntoView()", figure)
    return figure


def shown_in_column(figure, number):
    cells = figure.find_elements("css selector", f"tbody td:nth-child({number})")
    return [cell.text for cell in cells if cell.is_displayed()]


def test_the_page_fits_the_screen_and_has_all_its_figures(page):
    width = page.execute_script("return document.documentElement.clientWidth")
    assert page.execute_script("return document.documentElement.scrollWidth") <= width
    sizes = page.execute_script("return [...document.images].map(i => [i.naturalWidth, i.width])")
    assert len(sizes) > 20
    assert all(0 < natural <= shown for natural, shown in sizes)
    assert page.find_element("tag name", "img").rect["y"] < 500


def test_the_contents_lead_to_the_sections(page):
    link = page.find_elements("css selector", "nav a")[3]
    page.execute_script("arguments[0].scrollIntoView({block: 'center'})", link)
    link.click()
    heading = page.find_element("css selector", ":target")
    assert heading.text == link.text
    assert (
        0
        <= page.execute_script("return arguments[0].getBoundingClientRect().top", heading) + 1
        < 60
    )


def test_a_click_sorts_times_whatever_their_units(page):
    def milliseconds(text):
        number, unit = re.match(r"([\d.]+) (m?s)", text).groups()
        return float(number) * {"ms": 1, "s": 1000}[unit]

    overview = table_titled(page, "Each algorithm on each backend")
    button = overview.find_elements("css selector", "th button")[3]
    original = shown_in_column(overview, 4)
    assert {text.split()[1] for text in original} >= {"ms", "s"}
    rising = sorted(original, key=milliseconds)
    for expected in (rising, rising[::-1], original):
        button.send_keys(" ")
        assert shown_in_column(overview, 4) == expected


def test_a_filter_keeps_the_rows_that_have_all_its_words(page):
    claims = table_titled(page, "Claims that hold")
    rows = list(zip(shown_in_column(claims, 1), shown_in_column(claims, 2), strict=True))
    expected = [claim for study, claim in rows if "morphon" in study and "GPU" in claim]
    claims.find_element("tag name", "input").send_keys("gpu MORPHON")
    assert 0 < len(expected) < len(rows)
    assert shown_in_column(claims, 2) == expected
    assert claims.find_element("tag name", "output").text == f"{len(expected)} of {len(rows)} rows"


def pages_of(pdf):
    """Poppler's lengths are whole numbers, here of thirds of a point."""
    xml = output_of("pdftohtml", "-xml", "-zoom", "3", "-i", "-stdout", pdf)
    return ElementTree.fromstring(xml).findall("page")


def assert_legible(pdf):
    for page in pages_of(pdf):
        assert all(int(font.get("size")) >= 3 * 7 for font in page.iter("fontspec")), pdf
        for text in page.iter("text"):
            left, top = int(text.get("left")), int(text.get("top"))
            assert 0 <= left <= left + int(text.get("width")) <= int(page.get("width")), text.text
            assert 0 <= top < int(page.get("height")), text.text


@pytest.mark.parametrize(("folder", "millimetres"), [("figures", 170), ("figures/column", 80)])
def test_figures_have_their_width_and_type_of_7_pt_or_more(report, folder, millimetres):
    require("pdftohtml")
    figures = list((report / folder).glob("*.pdf"))
    assert len(figures) > 20
    for figure in figures:
        (page,) = pages_of(figure)
        assert int(page.get("width")) / 3 / 72 * 25.4 == pytest.approx(millimetres, abs=1)
        assert_legible(figure)


def test_the_latex_report_shrinks_nothing_below_7_pt(report):
    require("pdflatex", "pdftohtml")
    log = output_of(
        "pdflatex", "-halt-on-error", "-interaction=nonstopmode", "report", folder=report
    )
    assert b"Overfull" not in log
    assert_legible(report / "report.pdf")
