"""Exercises in the built book, in a real browser."""

import json
import re
import shutil
import string

import nbformat
import pytest
from playwright.sync_api import expect

from regfund_classroom import notebooks
from regfund_classroom.book.practice.script import PracticeSet
from regfund_classroom.files import COURSE, DOCS, PRACTICE

from .extent import need

SET = "02_mse_heat_map"
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True}
FACTS = re.compile(r'(?<=<script type="application/json" id="practice">).*?(?=</script>)')
RIGHT = "def safe_mse(y, y_hat):\n    return np.mean((y.ravel() - y_hat.ravel()) ** 2)"
NASTY = '</textarea><img src=x onerror="window.ran = true"> $a_1$ é 😀'
expect.set_options(timeout=60_000)


class Student:
    def __init__(self, page, address):
        self.page, self.address = page, address

    def open(self, name=SET):
        self.page.goto(f"{self.address}/exercises/{name}.html")
        expect(self.page.locator(".cm-editor").last).to_be_visible()
        return self

    def part(self, name, selector):
        return self.page.locator(f'[data-name="{name}"] {selector}')

    def type(self, name, code):
        self.part(name, ".cm-content").click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(code)

    def press(self, name, button):
        self.part(name, f"button.{button}").click()

    def check(self, name, code):
        self.type(name, code)
        self.press(name, "check")
        return self.part(name, ".verdict")

    def pick(self, name, letters):
        for letter in letters:
            self.part(name, f"input[value={letter}]").check()
        self.press(name, "check")
        return self.part(name, ".verdict")

    def take_away(self, folder, by="button.take"):
        with self.page.expect_download() as download:
            self.page.locator(by).click()
        download.value.save_as(folder / download.value.suggested_filename)
        return folder / f"{SET}.ipynb"


@pytest.fixture
def student(browser, site):
    need("npm", shutil.which("npm"))
    faults = []
    with browser.new_context(**PHONE) as context:
        context.on("weberror", lambda error: faults.append(error.error))
        yield Student(context.new_page(), site[1])
    assert faults == []


def test_most_questions_are_solved_in_the_page_and_the_rest_offer_the_notebook(site):
    need("npm", shutil.which("npm"))
    in_the_page = []
    for path in PRACTICE.glob("*.ipynb"):
        html = (site[0] / f"exercises/{path.stem}.html").read_text(encoding="utf-8")
        boxes = dict(re.findall(r'data-name="(\w+)">(.*?)<div class="verdict"', html, re.S))
        for question in PracticeSet(path).autograded:
            in_the_page.append(f"exercises/{path.name}" not in boxes[question.name])
    solved, asked = sum(in_the_page), len(in_the_page)
    assert 0.88 <= solved / asked < 1
    assert f"{solved} of the {asked}" in (DOCS / "instructors.md").read_text(encoding="utf-8")
    assert f"{solved} exercises" in (COURSE / "README.md").read_text(encoding="utf-8")


def test_choices_words_and_hints_need_no_download(student):
    student.open()
    requested = []
    student.page.context.on("request", lambda request: requested.append(request.url))
    expect(student.pick("mse_in_grams", "b")).to_contain_text("Not (b).")
    expect(student.pick("mse_in_grams", "c")).to_contain_text("passed")
    student.part("slope_derivation", "textarea").fill("By substitution.")
    student.part("safe_mse", ".cm-content").focus()
    summaries = student.part("safe_mse", "summary:visible")
    expect(summaries).to_have_text(["Hint 1", "Solution"])
    summaries.first.click()
    expect(summaries).to_have_text(["Hint 1", "Hint 2", "Solution"])
    assert [url for url in requested if not url.endswith(".woff")] == []
    assert student.page.workers == []


def test_a_student_runs_checks_stops_a_loop_and_comes_back(student):
    page = student.open().page
    student.type("three_residuals", f"three_residuals = [-2, 3, -4]\nprint({NASTY!r})")
    expect(student.part("three_residuals", ".activity progress")).to_be_visible()
    page.keyboard.press("Shift+Enter")
    expect(student.part("three_residuals", ".verdict")).to_contain_text("signs are reversed")
    expect(student.part("three_residuals", ".printed")).to_have_text(NASTY)
    expect(student.check("three_residuals", f"three_residuals = {NASTY!r}")).to_contain_text("✗")
    expect(student.check("safe_mse", RIGHT)).to_contain_text("passed")

    student.check(
        "weighted_mse", "print('begun')\ndef weighted_mse(y, y_hat, c):\n    while True: pass"
    )
    expect(student.part("weighted_mse", ".printed")).to_have_text("begun")
    student.type("best_on_map", "safe_mse(np.ones(2), np.zeros(2)) + 41")
    student.press("best_on_map", "run")
    expect(student.part("best_on_map", ".activity")).to_contain_text("Waiting for weighted_mse")
    student.press("weighted_mse", "stop")
    expect(student.part("weighted_mse", ".activity")).to_contain_text("Stopped")
    expect(student.part("best_on_map", ".printed")).to_contain_text("42.0")

    student.part("slope_derivation", "textarea").fill(NASTY)
    student.open()
    expect(student.part("weighted_mse", ".cm-content")).to_contain_text("while True")
    expect(student.part("slope_derivation", "textarea")).to_have_value(NASTY)
    expect(student.part("safe_mse", ".verdict")).to_contain_text("passed")
    expect(page.locator(".tally")).to_contain_text("1 of 12 checks pass")
    assert page.evaluate("window.ran") is None
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    expect(student.check("floor_intercept", "floor_intercept = -2")).to_contain_text("passed")
    part_b = student.check("floor_residual", "floor_residual = 30 - 24 - floor_intercept")
    expect(part_b).to_contain_text("passed")
    student.type("floor_intercept", "floor_intercept = 100")
    expect(part_b).to_contain_text("Before your last change to floor_intercept")

    front = page.context.new_page()
    front.goto(f"{student.address}/index.html")
    expect(front.locator(f'[data-name="{SET}"]')).to_contain_text("1 of 12")
    page.on("dialog", lambda dialog: dialog.accept())
    student.press("safe_mse", "reset")
    expect(student.part("safe_mse", ".cm-content")).not_to_contain_text("ravel")
    expect(front.locator(f'[data-name="{SET}"]')).to_contain_text("0 of 12")


def test_a_result_from_elsewhere_is_checked_after_a_failed_load_is_tried_again(student):
    (question,) = (
        q
        for q in PracticeSet(PRACTICE / "14_correlation.ipynb").autograded
        if q.name == "usable_rows"
    )
    student.page.context.route("**/*.wasm", lambda route: route.fulfill(status=503))
    student.open("14_correlation")
    expect(student.part("usable_rows", ".elsewhere")).to_contain_text(
        re.compile("needs pandas.*can be typed in")
    )
    verdict = student.check("usable_rows", f"usable_rows = {question.key()[0]}")
    expect(student.part("usable_rows", ".activity")).to_contain_text("could not be loaded")
    student.page.context.unroute("**/*.wasm")
    student.press("usable_rows", "check")
    expect(verdict).to_contain_text("passed")


def test_work_survives_a_new_edition(student, site, tmp_path):
    student.open().type("safe_mse", RIGHT)
    student.type("best_line", "# my only copy")
    student.pick("mse_in_grams", "c")

    html = (site[0] / f"exercises/{SET}.html").read_text(encoding="utf-8")
    facts = json.loads(FACTS.search(html)[0])
    questions = {each["name"]: each for each in facts["questions"]}
    facts["questions"].remove(questions["best_line"])
    questions["weighted_mse"]["starter"] = "# a new starter"
    choice = questions["mse_in_grams"]
    choice["edition"] = "another"
    choice["options"] |= {"a": choice["options"]["c"], "c": choice["options"]["a"]}
    newer = FACTS.sub(lambda _: json.dumps(facts).replace("<", "\\u003c"), html)
    student.page.route(
        f"**/{SET}.html", lambda route: route.fulfill(body=newer, content_type="text/html")
    )

    student.open()
    expect(student.part("safe_mse", ".cm-content")).to_contain_text("ravel")
    expect(student.part("weighted_mse", ".cm-content")).to_have_text("# a new starter")
    expect(student.part("mse_in_grams", "input[value=a]")).to_be_checked()
    expect(student.part("mse_in_grams", ".verdict")).to_contain_text("has changed")
    expect(student.page.locator(".tally")).to_contain_text(re.compile("^0 of 11.*# my only copy"))
    assert (
        "# my only copy"
        in notebooks.read(student.take_away(tmp_path, ".download [download]")).cells[-1].source
    )


def test_work_is_taken_away_as_a_notebook_that_runs_even_if_nothing_can_be_stored(
    student, tmp_path
):
    student.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    student.open().type("safe_mse", RIGHT)
    expect(student.pick("mse_in_grams", "c")).to_contain_text("not keeping your work")
    student.part("slope_derivation", "textarea").fill(NASTY)

    path = student.take_away(tmp_path)
    nbformat.validate(notebook := notebooks.read(path))
    by_id = {cell.id: cell for cell in notebooks.execute(notebook, path).cells}
    assert by_id["slope_derivation-answer"].source.endswith(f"\n\n{NASTY}")
    assert by_id["progress"].outputs[0].data["text/plain"].startswith("2 of 12 checks pass")


def test_every_key_reaches_the_editor_and_the_keyboard_can_leave_it(student):
    keyboard, content = student.open().page.keyboard, student.part("three_residuals", ".cm-content")
    student.page.context.route("**/worker.js", lambda route: route.abort())
    keys = "# " + " ".join(each for each in string.punctuation if each not in "([{'\"")
    student.type("three_residuals", "")
    keyboard.type(keys)
    expect(content).to_have_text(keys)

    student.page.on("dialog", lambda dialog: dialog.accept())
    student.press("three_residuals", "reset")
    content.press("Control+z")
    expect(content).to_have_text(keys)
    for key in ("Control+a", "Escape", "Tab"):
        keyboard.press(key)
    expect(student.part("three_residuals", ".check")).to_be_focused()


def test_two_tabs_keep_each_others_work(student):
    other = Student(student.open().page.context.new_page(), student.address).open()
    student.part("slope_derivation", "textarea").fill("first tab")
    other.pick("mse_in_grams", "c")
    expect(other.part("slope_derivation", "textarea")).to_have_value("first tab")
    expect(student.part("mse_in_grams", "input[value=c]")).to_be_checked()
