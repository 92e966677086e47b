"""The book's explorers, in a real browser."""

import re

import pytest

from regfund_classroom import notebooks
from regfund_classroom.book import recordings
from regfund_classroom.files import CHAPTERS
from regfund_helpers.explorers.engine import Explorer

from .lecture_support import assert_fills_the_screen

# Moves each control through its positions, and returns those that never changed the picture.
MOVE_EVERY_CONTROL = """(host) => {
  const root = host.shadowRoot;
  const parts = [...root.querySelectorAll("#moving, .sentence")];
  const shown = () => parts.map((part) => part.innerHTML).join();
  return [...root.querySelector(".controls").children].filter((control) => {
    const seen = new Set([shown()]);
    const inputs = control.querySelectorAll("input, button");
    for (const input of control.matches("button") ? [control] : inputs) {
      for (let k = 0; k <= (input.type === "range" ? input.max : control === input ? 12 : 0); k++) {
        if (input.type !== "range") input.click();
        else input.dispatchEvent(new Event("input", (input.value = k, {})));
        seen.add(shown());
      }
    }
    return seen.size < 2;
  }).map((control) => control.textContent);
}"""


@pytest.mark.parametrize("chapter", sorted(path.stem for path in CHAPTERS.glob("*.ipynb")))
def test_every_control_moves_its_figure(browser, site, chapter):
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        page.goto(f"{site[1]}/notebooks/{chapter}.html")
        for figure in page.locator(".regfund-explorer").all():
            figure.scroll_into_view_if_needed()
            figure.locator(".sentence").wait_for()
            assert figure.evaluate(MOVE_EVERY_CONTROL) == []


def test_a_figure_fills_the_screen_under_its_question(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site[1]}/notebooks/08_cross_validation.html")
        figure = page.locator(".regfund-explorer").first
        figure.scroll_into_view_if_needed()
        assert_fills_the_screen(figure, "Predict first")


def test_frames_load_only_when_their_figure_comes_into_view(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site[1]}/notebooks/02_mse_heat_map.html", wait_until="networkidle")
        assert page.locator(".regfund-explorer").count() == 3
        assert page.locator(".regfund-explorer .sentence").count() == 0


def test_every_explorer_in_a_chapter_is_found():
    chapter = notebooks.read(CHAPTERS / "01_lines_through_points.ipynb")
    calls = [
        k for k, cell in enumerate(chapter.cells) if re.search(r"^explorers\.", cell.source, re.M)
    ]
    values = recordings.last_values(chapter)
    assert [number for number, value in values if isinstance(value, Explorer)] == calls
