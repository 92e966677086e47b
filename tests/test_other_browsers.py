"""The book, its exercises and the marking page, briefly, in Firefox and in Safari's engine."""

import contextlib
import json
import os
import shutil
import subprocess

import psutil
import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

from .extent import need
from .marking_support import CANCEL, release_with_a_rubric, work
from .record_support import Course, use_the_reading_runner

# A download is a link to a blob that is clicked. This notes the blob, and saves no file.
CATCH_DOWNLOADS = """
const addressOf = URL.createObjectURL;
URL.createObjectURL = (blob) => {
  blob.text().then((text) => (window.saved = text));
  return addressOf(blob);
};
HTMLAnchorElement.prototype.click = () => {};
"""


@contextlib.contextmanager
def firefox():
    program, driver = (
        shutil.which("firefox-esr") or shutil.which("firefox"),
        shutil.which("geckodriver"),
    )
    need("Firefox or geckodriver", program and driver)
    options = webdriver.FirefoxOptions()
    options.binary_location = program
    options.add_argument("-headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(driver)) as opened:
        yield opened


@contextlib.contextmanager
def webkit():
    driver = shutil.which("WebKitWebDriver")
    need("WebKitWebDriver or Xvfb", driver and shutil.which("Xvfb"))
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x1024x24", "-nolisten", "tcp"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            environment = os.environ | {"DISPLAY": f":{screen.stdout.readline().strip()}"}
            service = webdriver.WebKitGTKService(driver, env=environment)
            with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as opened:
                yield opened
        finally:
            screen.terminate()


def webkit_workers():
    """WebKit lets a worker that has been ended run on, for as long as it stays in WebAssembly."""
    listing = [
        "ps",
        "-L",
        "-o",
        "comm=",
        *(str(each.pid) for each in psutil.Process().children(True)),
    ]
    return subprocess.run(listing, capture_output=True, text=True).stdout.count("WebCore: Worker")


class Visitor:
    def __init__(self, driver):
        self.driver = driver

    def until(self, condition):
        return WebDriverWait(self.driver, 90, 0.05).until(lambda _: condition())

    def find(self, selector):
        element = self.until(lambda: self.driver.find_element(By.CSS_SELECTOR, selector))
        self.bring_into_view(element)
        return element

    def bring_into_view(self, element):
        script = "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})"
        self.driver.execute_script(script, element)

    def sees(self, selector, text):
        script = "return document.querySelector(arguments[0])?.textContent ?? ''"
        self.until(lambda: text in self.driver.execute_script(script, selector))

    def in_figure(self, figure, selector):
        script = "return arguments[0].shadowRoot?.querySelector(arguments[1])"
        return self.until(lambda: self.driver.execute_script(script, figure, selector))

    def types(self, *keys):
        ActionChains(self.driver).send_keys(*keys).perform()

    def retypes(self, selector, *keys):
        self.find(selector).click()
        ActionChains(self.driver).key_down(Keys.CONTROL).send_keys("a").key_up(
            Keys.CONTROL
        ).perform()
        self.types(*keys)

    def saves(self, action):
        self.driver.execute_script(CATCH_DOWNLOADS)
        action()
        return self.until(lambda: self.driver.execute_script("return window.saved"))


@pytest.fixture(scope="module", params=[firefox, webkit])
def visitor(request):
    with request.param() as driver:
        driver.set_window_size(1200, 950)
        yield Visitor(driver)


def test_a_chapter_shows_its_maths_and_moves(visitor, site):
    visitor.driver.get(f"{site[1]}/notebooks/02_mse_heat_map.html")
    fraction = visitor.find(".formula mfrac")
    top, bottom = (part.rect for part in fraction.find_elements(By.XPATH, "*"))
    assert top["y"] + top["height"] <= bottom["y"] + 1

    figure = visitor.find(".regfund-explorer")
    sentence, slider = (visitor.in_figure(figure, each) for each in (".sentence", "[type=range]"))
    visitor.in_figure(figure, "label:has([type=radio]:not(:checked))").click()
    visitor.until(lambda: "perpendicular" in sentence.get_property("textContent"))
    before = sentence.get_property("textContent")
    visitor.driver.execute_script("arguments[0].focus()", slider)
    visitor.types(Keys.LEFT, Keys.LEFT)
    assert visitor.until(lambda: sentence.get_property("textContent") != before)


def test_exercises_are_checked_kept_and_taken_away(visitor, site):
    visitor.driver.get(f"{site[1]}/exercises/02_mse_heat_map.html")
    choice, code = '[data-name="mse_in_grams"]', '[data-name="three_residuals"]'
    visitor.find(f"{choice} [value=c]").click()
    visitor.find(f"{choice} .check:enabled").click()
    visitor.sees(f"{choice} .verdict", "passed")

    visitor.retypes(f"{code} .cm-content", "print(7)", Keys.ENTER, "while 1: pass")
    visitor.find(f"{code} .run").click()
    visitor.sees(f"{code} .printed", "7")
    visitor.find(f"{code} .stop").click()
    visitor.retypes(f"{code} .cm-content", "three_residuals = -np.array([2, -3, 4]) / 1")
    visitor.find(f"{code} .check").click()
    visitor.sees(f"{code} .verdict", "signs are reversed")
    assert webkit_workers() == (visitor.driver.name != "firefox")

    visitor.driver.refresh()
    visitor.sees(f"{code} .cm-content", "-np.array([2, -3, 4])")
    notebook = json.loads(visitor.saves(visitor.find(".take").click))
    assert 'mse_in_grams = "c"' in [cell["source"] for cell in notebook["cells"]]


def test_a_marker_marks_by_keyboard(visitor, tmp_path, monkeypatch):
    use_the_reading_runner(monkeypatch)
    course = Course(release_with_a_rubric(tmp_path), tmp_path)
    course.hand_in({"ann.ipynb": work(course, "They cancel, but $e^2$ cannot.")})
    visitor.driver.get((course.out / "marking.html").as_uri())
    visitor.sees("#answer", "They cancel")
    visitor.types("1")
    visitor.sees("#score", "2 of 3")
    visitor.driver.refresh()
    visitor.sees("#saving", "not yet saved")

    (marks := tmp_path / "marks.json").write_text(
        visitor.saves(lambda: visitor.types("s")), "utf-8"
    )
    course.comes_back(marks)
    course.grade()
    (feedback,) = (course.out / "feedback").glob("*.html")
    assert CANCEL in feedback.read_text("utf-8") and "10 of 13" in feedback.read_text("utf-8")
