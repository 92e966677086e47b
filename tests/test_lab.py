"""The explorers and checks in a real JupyterLab, in a real browser."""

import json
import re
import urllib.error
import urllib.request

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from benchmarks.browser import jupyterlab, menu
from regfund_classroom import notebooks
from regfund_classroom.files import write_atomically

from .lecture_support import assert_fills_the_screen

expect.set_options(timeout=60_000)
IMPORT = "from regfund_helpers import explorers, plots\n"
SWITCH = """async (path) => {
  for (const tab of [...jupyterapp.shell.widgets("main")]) tab.dispose();
  await jupyterapp.commands.execute("docmanager:open", { path });
  await jupyterapp.shell.currentWidget.revealed;
}"""


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("lab")
    config = {"LabApp": {"expose_app_in_browser": True}}
    write_atomically(home / "config/jupyter_lab_config.json", json.dumps(config))
    with jupyterlab(home) as running:
        yield running


@pytest.fixture(scope="module")
def page(browser, lab):
    """One for all tests, since loading JupyterLab costs more than any of them."""
    outside = []
    with browser.new_page(viewport={"width": 1300, "height": 1100}) as opened:
        opened.set_default_timeout(60_000)
        opened.on("request", lambda r: r.url.startswith("http") and outside.append(r.url))
        opened.goto(f"{lab.origin}/?token={lab.token}")
        opened.wait_for_selector(".jp-Notebook .jp-Cell")
        yield opened
    assert [url for url in outside if not url.startswith(lab.origin)] == []


def run(page, path):
    with page.expect_websocket(lambda socket: "/channels" in socket.url):
        page.evaluate(SWITCH, path)
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()
    menu(page, "Run", "Run All Cells")


def centre(locator):
    locator.scroll_into_view_if_needed()
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, locator, across, down):
    x, y = centre(locator)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across, y + down, steps=12)
    page.mouse.up()


def test_it_opens_at_chapter_0_behind_a_token(lab, page):
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(f"{lab.origin}/api/contents")
    expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here")
    expect(page.locator(".jp-OutputArea img")).to_be_visible()


def test_the_learning_rate_diverges_and_the_saved_chapter_keeps_its_pictures(lab, page):
    chapter = "notebooks/04_gradient_descent.ipynb"
    run(page, chapter)
    expect(page.locator(".regfund-explorer")).to_have_count(3)
    explorer = page.locator(".regfund-explorer").first
    expect(explorer.locator(".sentence")).not_to_contain_text("diverges")
    before = explorer.locator(".panels").screenshot()
    drag(page, explorer.get_by_role("slider", name="Learning rate"), 400, 0)
    expect(explorer.locator(".sentence")).to_contain_text("diverges")
    assert explorer.locator(".panels").screenshot() != before

    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        menu(page, "File", "Save Notebook")
    cells = json.loads((lab.folder / chapter).read_text(encoding="utf-8"))["cells"]
    shown = [set(output.get("data", ())) for cell in cells for output in cell.get("outputs", [])]
    assert {"image/png", "text/plain"} in shown
    assert not any("widget" in kind for kinds in shown for kind in kinds)


def test_points_follow_the_pointer_and_keys_and_leave_the_neighbour_alone(lab, page):
    twins = [
        IMPORT + "explorers.two_points()",
        "explorers.two_points()",
        "explorers.loss_landscape()",
    ]
    run(page, lab.write("twins.ipynb", *twins))
    first, second, landscape = (page.locator(".regfund-explorer").nth(k) for k in range(3))
    expect(landscape.locator(".sentence")).to_contain_text("MSE")
    opening, picture = (
        first.locator(".sentence").inner_text(),
        second.locator("#moving").inner_html(),
    )

    drag(page, first.locator(".grip"), -40, 60)
    expect(first.locator(".sentence")).not_to_have_text(opening)
    assert second.locator("#moving").inner_html() == picture
    first.get_by_role("button", name="Reset").click()
    expect(first.locator(".sentence")).to_have_text(opening)
    first.locator(".grip").press("Enter")
    expect(first.locator(".grip")).to_have_accessible_name(re.compile("2 of 2"))
    first.locator(".grip").press("Shift+ArrowUp")
    expect(first.locator(".sentence")).not_to_have_text(opening)
    expect(second.locator(".sentence")).to_have_text(opening)

    drag(page, landscape.locator(".grip"), 900, 0)
    expect(landscape.get_by_role("slider", name="Slope")).to_have_attribute("aria-valuetext", "100")
    expect(landscape.locator(".sentence")).to_contain_text("100x")


TOY = """from regfund_helpers.explorers.controls import Points, Slider
from regfund_helpers.explorers.engine import Explorer
import time
fig, ax = plots.figure("A toy.")
ax.set(xlim=(0, 10), ylim=(0, 10))
dot = plots.dots(ax)
def update(k, point):
    time.sleep(0.3)
    dot.set_data(*point)
    return f"{k} gives {12 // (3 - k)} at {point[0][0]:g}."
points = Points("point", "Point", ax, [5], [5], {"Left": ([1], [5])})
Explorer(fig, update, [Slider("k", "k", range(4), 0), points], [dot])"""


def test_no_stale_frame_and_no_hidden_error(lab, page):
    run(page, lab.write("toy.ipynb", IMPORT + TOY))
    sentence, slider = page.locator(".sentence"), page.get_by_role("slider", name="k", exact=True)
    expect(sentence).to_have_text("0 gives 4 at 5.")
    # Python's slow answer for 1 arrives after the stored frame for 0 is back on screen.
    slider.press("ArrowRight")
    slider.press("ArrowLeft")
    page.wait_for_timeout(1500)
    assert sentence.inner_text() == "0 gives 4 at 5."
    page.get_by_role("button", name="Left").click()
    slider.press("ArrowRight")
    expect(sentence).to_have_text("1 gives 6 at 1.")
    slider.press("End")
    expect(sentence).to_contain_text("ZeroDivisionError")
    slider.press("Home")
    expect(sentence).to_have_text("0 gives 4 at 1.")


IN_THE_HAND = """explorer = explorers.slope_and_intercept()
runs = globals().get("runs", 0) + 1
print(f"run {runs}")
explorer"""


def test_shortcuts_work_from_a_control_and_the_advice_after_a_restart_is_right(lab, page):
    name = lab.write("hand.ipynb", IMPORT, IN_THE_HAND, "print('below')")
    run(page, name)
    sentence, sliders = page.locator(".sentence"), page.locator(".regfund-explorer [type=range]")
    slider = sliders.first
    slider.click()
    # In a cell, these would add a cell, delete this one, and move to the next.
    for key in ["b", "d", "d", "ArrowDown"]:
        page.keyboard.press(key)
    expect(slider).to_be_focused()
    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")
    saved = json.loads((lab.folder / name).read_text(encoding="utf-8"))["cells"]
    assert [len(cell["outputs"]) for cell in saved] == [0, 2, 1]
    slider.press("Shift+Enter")
    expect(page.get_by_text("run 2")).to_be_visible()
    opening = sentence.inner_text()

    menu(page, "Kernel", "Restart Kernel…")
    with page.expect_response(lambda response: "/restart" in response.url):
        page.get_by_role("button", name="Confirm Kernel Restart").click()
    page.locator("#jp-main-statusbar").get_by_text("(ipykernel) | Idle").wait_for()
    slider.press("End")
    sliders.last.press("End")  # No guess goes so far along both.
    expect(sentence).to_contain_text("Waiting for Python")
    menu(page, *re.search(r"choose (.*)\.", sentence.inner_text())[1].split(" › "))
    expect(sentence).to_have_text(opening)
    slider.press("End")
    expect(sentence).not_to_have_text(re.compile(f"{re.escape(opening)}|Waiting"))


def test_the_kernel_knows_when_a_cell_is_running(lab, page):
    flag = "from regfund_helpers.explorers.widget import cell_is_running\n"
    toy = TOY.replace("time.sleep(0.3)", "k = k + 10 * cell_is_running.is_set()")
    run(page, lab.write("flag.ipynb", flag + IMPORT + "explorers.line_fan()", toy))
    sentence = page.locator(".sentence").nth(1)
    expect(sentence).to_have_text("10 gives -2 at 5.")
    expect(page.locator(".jp-InputPrompt").nth(1)).to_have_text("[2]:")
    page.get_by_role("slider", name="k", exact=True).press("ArrowRight")
    expect(sentence).to_have_text("1 gives 6 at 5.")


def test_an_explorer_fills_the_screen_under_its_own_question(lab, page):
    question = "> **Predict first.** Is $x^2$ steep?\n>\n> - **A.** Yes\n> - **B.** No"
    cells = [new_markdown_cell(question), new_code_cell(IMPORT + "explorers.two_points()")]
    cells += [new_markdown_cell("## Fans"), new_code_cell("explorers.line_fan()")]
    notebooks.write(new_notebook(cells=cells), lab.folder / "lecture.ipynb")
    run(page, "lecture.ipynb")
    first, second = (page.locator(".regfund-explorer").nth(k) for k in range(2))
    assert_fills_the_screen(first, "steep?")
    opening = first.locator(".sentence").inner_text()
    drag(page, first.locator(".grip"), -80, 90)
    expect(first.locator(".sentence")).not_to_have_text(re.compile(f"{re.escape(opening)}|Waiting"))
    page.keyboard.press("f")
    expect(first.get_by_text("steep?")).to_have_count(0)
    page.wait_for_function("!document.fullscreenElement")
    # As in an embedded page, which may not take the screen.
    page.evaluate("() => { Element.prototype.requestFullscreen = undefined; }")
    assert_fills_the_screen(second, "Fans")
    page.keyboard.press("Escape")
    expect(second.get_by_text("Fans")).to_have_count(0)


def test_checks_run_in_the_students_copy(page):
    run(page, "exercises/02_mse_heat_map.ipynb")
    expect(page.get_by_text("checks pass: 0 of")).to_be_visible()
    expect(page.get_by_text("For hint 1 of 2").first).to_be_visible()
