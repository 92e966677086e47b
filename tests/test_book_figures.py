"""The book's explorers, in a real browser."""

import json
import re

import numpy as np
import pytest
from playwright.sync_api import expect

from benchmarks.catalogue import EXPLORERS
from regfund_classroom import notebooks
from regfund_classroom.files import CHAPTERS
from regfund_helpers import datasets, linear

from .extent import sample
from .lecture_support import assert_fills_the_screen

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
SMALLEST_LABEL = 9  # In points.
TO_THE_TOP = """(host) => {
  const header = document.querySelector(".mobile-header").offsetHeight;
  scrollBy({ top: host.getBoundingClientRect().top - header, behavior: "instant" });
}"""
# Moves each control to both ends, and returns those that never changed the picture.
MOVE_EVERY_CONTROL = """async (host) => {
  const parts = [...host.shadowRoot.querySelectorAll("#moving, .sentence")];
  const shown = () => parts.map((part) => part.innerHTML).join();
  const idle = [];
  for (const control of host.shadowRoot.querySelector(".controls").children) {
    const seen = new Set([shown()]);
    async function act(action) {
      const drawn = new Promise((done, fail) => {
        host.addEventListener("regfund-frame", done);
        setTimeout(fail, 30000, new Error(`No frame came for ${control.textContent}`));
      });
      action();
      await drawn;
      seen.add(shown());
    }
    const inputs = control.querySelectorAll("input, button");
    for (const input of inputs.length ? inputs : [control]) {
      if (input.type !== "range" && !input.checked) await act(() => input.click());
      for (const end of input.type === "range" ? ["0", input.max] : []) {
        if (input.value !== end) await act(() => ((input.value = end), input.oninput()));
      }
    }
    if (seen.size < 2) idle.push(control.textContent);
  }
  return idle;
}"""
PIXELS_PER_POINT = "(svg) => svg.getBoundingClientRect().width / svg.viewBox.baseVal.width"


@pytest.fixture
def desk(browser):
    with browser.new_page(viewport={"width": 1300, "height": 900}) as page:
        yield page


@pytest.fixture
def phone(browser):
    with browser.new_page(**PHONE) as page:
        yield page


def open_chapter(page, site, number, anchor=""):
    (chapter,) = CHAPTERS.glob(f"{number:02}_*.ipynb")
    page.goto(f"{site[1]}/notebooks/{chapter.stem}.html{anchor}")
    return page.locator(".regfund-explorer")


def reach(figure):
    """Scroll to the figure, and wait until its frames have taken the still's place."""
    figure.evaluate(TO_THE_TOP)
    figure.locator("#moving *").first.wait_for(state="attached")
    return figure


def description_of(figure):
    return json.loads(figure.get_attribute("data-description"))


def on_screen(figure, area, point):
    """Where a point of the first panel's data lies in the window."""
    box = figure.locator(".panel").first.bounding_box()
    scale = box["height"] / description_of(figure)["height"]
    across = np.interp(point[0], area["x"], area["across"])
    down = np.interp(point[1], area["y"], area["down"])
    return np.array([box["x"] + scale * across, box["y"] + scale * down])


def mouse_drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def finger_drag(page, start, end):
    session = page.context.new_cdp_session(page)

    def touch(kind, *places):
        points = [{"x": x, "y": y} for x, y in places]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    touch("touchStart", start)
    for place in np.linspace(start, end, 9)[1:]:
        touch("touchMove", place)
    touch("touchEnd")


@pytest.mark.parametrize("number", sample(range(len(list(CHAPTERS.glob("*.ipynb")))), 3, 1))
def test_on_a_phone_every_explorer_fits_holds_still_and_follows_its_controls(phone, site, number):
    faults = []
    phone.on("pageerror", lambda error: faults.append(str(error)))
    figures = open_chapter(phone, site, number)
    cells = notebooks.read(next(CHAPTERS.glob(f"{number:02}_*.ipynb"))).cells
    calls = [cell for cell in cells if re.search(r"^explorers\.", cell.source, re.M)]
    assert figures.count() == len(calls)
    heights = figures.evaluate_all("all => all.map((host) => host.offsetHeight)")
    for figure, height in zip(figures.all(), heights, strict=True):
        reach(figure)
        assert figure.evaluate(MOVE_EVERY_CONTROL) == []
        assert figure.evaluate("host => host.offsetHeight") == height
        parts = [figure.locator(part).bounding_box() for part in (".panels", ".said", ".controls")]
        tops = [part["y"] for part in parts[1:]] + [PHONE["viewport"]["height"]]
        for part, next_top in zip(parts, tops, strict=True):
            assert part["y"] + part["height"] <= next_top + 1
        assert SMALLEST_LABEL * figure.locator("svg").first.evaluate(PIXELS_PER_POINT) >= 8
    assert phone.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    assert faults == []


def test_on_a_short_screen_the_controls_stay_beside_either_panel(phone, site):
    phone.set_viewport_size({"width": 360, "height": 560})
    figure = reach(open_chapter(phone, site, 9).first)
    for panel in figure.locator(".panel").all():
        panel.evaluate(TO_THE_TOP)
        for part in (panel, figure.locator(".controls")):
            expect(part).to_be_in_viewport(ratio=0.99)


@pytest.mark.parametrize(
    ("number", "nth", "name"),
    [
        (1, 2, "two_points"),
        (3, 0, "normal_equation"),
        (6, 0, "ball_and_diamond"),
        (7, 0, "outlier_metrics"),
        (11, 0, "leverage_and_influence"),
        (11, 1, "influence_by_loss"),
        (16, 0, "sigmoid_by_hand"),
    ],
)
def test_each_point_follows_finger_mouse_and_keys_and_python_agrees(phone, site, number, nth, name):
    figure, explorer = reach(open_chapter(phone, site, number).nth(nth)), EXPLORERS[name]()
    (control,) = (each for each in description_of(figure)["controls"] if "lines" in each)
    points, scrolled = list(control["start"]), phone.evaluate("scrollY")

    def expect_at(i, place):
        if control["oneAtATime"]:
            points[:] = control["start"]
        points[i] = place
        said = explorer.read({control["name"]: points}).sentence
        expect(figure.locator(".sentence")).to_have_text(said)

    for i, (xs, ys) in enumerate(control["lines"]):
        for drag, place in [(finger_drag, [xs[1], ys[-2]]), (mouse_drag, [xs[-2 - i], ys[1]])]:
            drag(phone, *(on_screen(figure, control["area"], at) for at in (points[i], place)))
            expect_at(i, place)
        phone.keyboard.press("ArrowUp")
        expect_at(i, [xs[-2 - i], ys[2]])
    assert phone.evaluate("scrollY") == scrolled
    for text, preset in control["presets"]:
        figure.get_by_role("button", name=text, exact=True).click()
        said = explorer.read({control["name"]: preset}).sentence
        expect(figure.locator(".sentence")).to_have_text(said)


def test_the_grid_holds_lines_that_miss_less_than_any_buttons_and_nearly_least(desk, site):
    (control,) = description_of(open_chapter(desk, site, 1).nth(3))["controls"]
    x, y = datasets.hobbits()
    explorer = EXPLORERS["two_points"](x, y)

    def miss(points):
        return explorer.read({"points": points}).values.get("mae", np.inf)

    (left, lows), (right, highs) = control["lines"]
    misses = [miss([[left[2], low], [right[-3], high]]) for low in lows for high in highs]
    assert min(misses) < min(miss(points) for _, points in control["presets"])
    slope, intercept = linear.fit_line(x, y)
    assert min(misses) < 1.03 * linear.mae(y, slope * x + intercept)


def test_a_point_that_leaves_a_stack_leaves_the_others_stacked(desk, site):
    figure, explorer = reach(open_chapter(desk, site, 3).first), EXPLORERS["normal_equation"]()
    figure.get_by_role("button", name="Stack them up").click()
    figure.locator(".grip").press("ArrowRight")
    across, _ = description_of(figure)["controls"][0]["lines"][0]
    moved = [across[across.index(3) + 1], 2]
    said = explorer.read({"data": [moved, [3, 1], [3, 5], [3, 4], [3, 7]]}).sentence
    expect(figure.locator(".sentence")).to_have_text(said)


def test_the_sliders_reach_the_answers(desk, site):
    figure = reach(open_chapter(desk, site, 9).first)
    figure.get_by_role("slider", name="Degree").fill("5")
    expect(figure.locator(".sentence")).to_contain_text("Degree 5 on")

    figure = reach(open_chapter(desk, site, 2).nth(1))
    area = description_of(figure)["handles"][0]["area"]
    mouse_drag(desk, on_screen(figure, area, (20, 32)), on_screen(figure, area, (53, 17)))
    at_the_star = EXPLORERS["loss_landscape"]().read({"a": 53, "b": 57})
    assert at_the_star.mse < 1.01 * at_the_star.lowest_mse
    expect(figure.locator(".sentence")).to_have_text(at_the_star.sentence)


def test_a_finger_scrolls_over_a_map_and_a_slider_and_a_tap_moves_the_point(phone, site):
    figure = reach(open_chapter(phone, site, 2).nth(1))
    area, sentence = description_of(figure)["handles"][0]["area"], figure.locator(".sentence")
    opening = sentence.inner_text()
    phone.touchscreen.tap(*on_screen(figure, area, (80, 60)))
    expect(sentence).not_to_have_text(opening)
    tapped, track = sentence.inner_text(), figure.get_by_role("slider").first.bounding_box()
    on_track = np.array([track["x"] + 30, track["y"] + track["height"] / 2])
    for start in (on_screen(figure, area, (30, -20)), on_track):
        before = reach(figure).bounding_box()["y"]
        finger_drag(phone, start, start + (8, -120))
        phone.wait_for_timeout(300)
        assert figure.bounding_box()["y"] < before - 50
        assert sentence.inner_text() == tapped


def test_no_button_floats_over_the_controls(phone, site):
    reach(open_chapter(phone, site, 2).last)
    phone.evaluate("scrollBy({ top: -200, behavior: 'instant' })")
    phone.wait_for_selector("html.show-back-to-top")
    expect(phone.get_by_text("Back to top")).to_be_hidden()


def test_a_link_lands_on_its_section_below_the_explorers(phone, site):
    open_chapter(phone, site, 12)
    anchor = phone.locator("section:has(> h2)").last.get_attribute("id")
    phone.goto("about:blank")
    # Safari does not hold a page in place while things above it grow.
    phone.add_init_script(
        "addEventListener('DOMContentLoaded', () => (document.body.style.overflowAnchor = 'none'))"
    )
    open_chapter(phone, site, 12, f"#{anchor}")
    phone.wait_for_function("document.querySelector(':target').getBoundingClientRect().top < 120")
    phone.wait_for_load_state("networkidle")
    assert 0 <= phone.locator(f"#{anchor}").bounding_box()["y"] < 120


def test_frames_load_only_for_a_figure_in_view_and_ahead_of_the_hand(desk, site):
    tiles = []
    desk.on("request", lambda sent: re.search(r"figures/.*\.js", sent.url) and tiles.append(sent))
    figures = open_chapter(desk, site, 2)
    desk.wait_for_load_state("networkidle")
    assert tiles == []
    figure = reach(figures.nth(1))
    folder = figure.get_attribute("data-frames").removeprefix("..")
    assert sum(folder in tile.url for tile in tiles) == 1
    slider, (across, up) = figure.get_by_role("slider").last, description_of(figure)["tileSides"]
    with desk.expect_response(re.compile(rf"at{20 // across}-{120 // up}\.js")) as last:
        slider.hover()
    last.value.finished()
    desk.context.set_offline(True)
    slider.press("End")
    expect(figure.locator(".sentence")).to_contain_text("20.0x + 80.0")


@pytest.mark.parametrize("files", ["*.js*", "*.png*"])
@pytest.mark.parametrize("reply", [{"status": 404}, {"body": "<!-- The host's own page. -->"}])
def test_a_failed_load_says_so_and_can_be_tried_again(desk, site, files, reply):
    desk.route(f"**/figures/*/{files}", lambda route: route.fulfill(**reply))
    figure = open_chapter(desk, site, 9).first
    figure.evaluate(TO_THE_TOP)
    figure.get_by_role("slider", name="Degree").fill("5")
    expect(figure.get_by_role("status")).to_contain_text("could not be loaded")
    expect(figure.locator(".sentence")).to_contain_text("Degree 1 on")
    desk.unroute_all()
    figure.get_by_role("button", name="Try again").click()
    expect(figure.locator(".sentence")).to_contain_text("Degree 5 on")
    expect(figure.get_by_role("status")).not_to_contain_text("could not be loaded")


def test_a_frame_waits_for_its_own_background(desk, site):
    held = []
    desk.clock.install()
    desk.route("**/figures/*/1.png", lambda route: held.append(route))
    figure = reach(open_chapter(desk, site, 4).nth(1))
    path = figure.locator("#moving").inner_html()
    figure.get_by_role("radio", name="on").check()
    expect(figure.get_by_role("status")).to_contain_text("Loading")
    assert figure.locator("#moving").inner_html() == path
    desk.clock.fast_forward(11_000)
    expect(figure.get_by_role("button", name="Try again")).to_be_visible()
    held[0].continue_()
    expect(figure.locator(".sentence")).to_contain_text("scaling on")
    expect(figure.locator("image:not([display])").first).to_have_attribute(
        "href", re.compile("1.png")
    )
    expect(figure.get_by_role("button", name="Try again")).to_be_hidden()


def test_the_figures_move_in_a_book_that_is_opened_from_a_disk(desk, site):
    figure = reach(open_chapter(desk, (site[0], site[0].resolve().as_uri()), 4).nth(1))
    assert figure.evaluate(MOVE_EVERY_CONTROL) == []


def test_a_figure_fills_the_screen_under_its_question(desk, site):
    assert_fills_the_screen(reach(open_chapter(desk, site, 8).first), "Predict first")


def test_the_site_is_small_enough_for_any_static_host(site):
    sizes = [file.stat().st_size for file in (site[0] / "figures").rglob("*") if file.is_file()]
    assert len(sizes) < 2500
    assert sum(sizes) < 80e6
    assert max(sizes) < 300e3
