"""From the hand to the picture, in JupyterLab and Chromium, beside the peers. Prints Markdown.

python -m benchmarks.sliders [SITE] [--only PART ...]     (SITE is a built book)
"""

import argparse
import contextlib
import statistics
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Browser, Locator, Page

from benchmarks import gestures
from benchmarks.browser import Lab, chromium, jupyterlab, serving
from benchmarks.catalogue import EXPLORERS
from benchmarks.distance import far_away
from benchmarks.gestures import Drag, approach, place_in, press

HERE = Path(__file__).parent
SETUP = f"import sys\nsys.path.insert(0, {str(HERE.parent)!r})\nfrom benchmarks.peers import *"
STAGE = 'number, call = open("next.txt").read().split(" ", 1)\nprint(f"take {number}")\neval(call)'
PARTS = ["peers", "controls", "drags", "heavy"]
PRESSES = 20  # Each waits up to 17 ms for the screen, so a few would give a noisy median.
HANDLES, TRACKS = "[type=range], .noUi-handle", "[type=range], .noUi-base"
OURS, BQPLOT, BOOK = "Ours", "bqplot", "The web book"
WAYS = {
    OURS: "explorers.loss_landscape()",
    BQPLOT: "with_bqplot()",
    "ipympl": "with_ipympl()",
    "`interact`": "with_interact(explorers.loss_landscape, 'b')",
}
# The largest frames behind a slider and behind a dragged point, and the longest in Python.
HEAVY = {"loss_landscape": "b", "leverage_and_influence": "point", "normal_equation": "data"}


class Result(NamedTuple):
    new: float
    seen: float
    drag: Drag


class Stage:
    """An open notebook that shows one fresh figure at a time."""

    def __init__(self, lab: Lab, page: Page) -> None:
        self.lab, self.page, self.takes = lab, page, 0
        self.cell = page.locator(".jp-CodeCell").nth(1)
        (lab.folder / "next.txt").write_text("0 None")
        lab.run(page, lab.write(f"stage{lab.origin.split(':')[-1]}.ipynb", SETUP, STAGE))
        self.cell.get_by_text("take 0").wait_for()

    def show(self, call: str, settle_ms: int = 0) -> Locator:
        self.takes += 1
        (self.lab.folder / "next.txt").write_text(f"{self.takes} {call}")
        self.page.mouse.move(0, 0)
        self.cell.focus()
        self.page.keyboard.press("Control+Enter")
        output = self.cell.locator(".jp-OutputArea").first
        output.get_by_text(f"take {self.takes}").wait_for()
        output.locator(".sentence, path.line, canvas, .widget-output img").first.wait_for(
            state="attached"
        )
        self.page.wait_for_timeout(settle_ms)
        return output


def row(*cells: object) -> None:
    texts = [f"{cell:.0f} ms" if isinstance(cell, float) else str(cell) for cell in cells]
    print(f"| {' | '.join(texts)} |", flush=True)


def heading(*names: str) -> None:
    print()
    row(*names)
    print("|---" * len(names) + "|")


def there_and_back(root: Locator, presses: int = PRESSES) -> tuple[float, float]:
    """The time to a new position of the last slider, and to one that was seen before."""
    handle = root.locator(HANDLES).last
    approach(root.page, place_in(handle))
    return press(handle, ["ArrowRight"] * presses), press(handle, ["ArrowLeft"] * (presses // 2))


def compare(stage: Stage, server: str, ways: list[str]) -> dict[str, Result]:
    results = {}
    for way in ways:
        times = there_and_back(stage.show(WAYS[way], 700), PRESSES if way in (OURS, BQPLOT) else 8)
        drag = gestures.drag_across(stage.show(WAYS[way], 700).locator(TRACKS).last)
        results[way] = Result(*map(float, times), drag)
        row(server, way, results[way].new, results[way].seen, drag.frames, float(drag.backlog))
    return results


def ratios(results: dict[str, dict[str, Result]]) -> None:
    columns = "A new position, sooner than bqplot", "Frames in a first drag, to bqplot's"
    heading("bqplot's server", "Way", *columns)
    for server, by_way in results.items():
        theirs = by_way[BQPLOT]
        for way in (way for way in (OURS, BOOK) if way in by_way):
            ours = by_way[way]
            sooner, more = theirs.new / ours.new, ours.drag.frames / theirs.drag.frames
            row(server, way, f"{sooner:.1f}x", f"{more:.1f}x")


def first_moves(control: Locator) -> tuple[str, float]:
    """A control's label, and the time to the pictures of up to three new positions of it."""
    label, kind, room_above, room_below = control.evaluate("(at) => stopwatch.describe(at)")
    inputs = control.locator("[type=range], :checked, button")
    handle = control if kind in ("button", "dragged point") else inputs.first
    approach(control.page, place_in(handle))
    key = "ArrowRight" if room_above >= room_below else "ArrowLeft"
    keys = [key if kind not in ("button", "preset") else "Enter"] * min(
        3, max(room_above, room_below)
    )
    return f"{label} ({kind})", float(press(handle, keys))


def every_control(stage: Stage) -> None:
    times = []
    for name, make in EXPLORERS.items():
        call = f"explorers.{name}()"
        controls = stage.show(call).locator(".controls > *, .grip")
        redrawing = [k for k, control in enumerate(make().controls) if control.redraws]
        # Those that redraw go first, before a hand nearby has had their backgrounds drawn.
        for k in sorted(range(controls.count()), key=lambda k: k not in redrawing):
            label, time = first_moves(controls.nth(k))
            times.append((time, f"`{name}`", label + ", redraws the background" * (k in redrawing)))
    times.sort(reverse=True)
    heading("Explorer", "Control", "New position")
    for rank, (time, name, label) in enumerate(times):
        if rank < 3 or "redraws" in label:
            row(name, label, time)
    row("All", f"the median of {len(times)} controls", statistics.median(t for t, *_ in times))


def every_drag(stage: Stage) -> None:
    heading("Dragged point of", "Frames in a first drag", "Backlog")
    for name, make in EXPLORERS.items():
        explorer = make()
        if explorer.handles or any(control.kind == "points" for control in explorer.controls):
            drag = gestures.drag_around(stage.show(f"explorers.{name}()").locator(".grip").first)
            row(f"`{name}`", drag.frames, float(drag.backlog))


def heaviest(stage: Stage) -> None:
    heading("Explorer, with 1,000 points", "Ours", "`interact`", "Ratio")
    for name, control in HEAVY.items():
        call = f"explorers.{name}(*datasets.parabola(1000, seed=7))"
        times = []
        for way, presses in [(call, 9), (f"with_interact(lambda: {call}, {control!r})", 3)]:
            handle = stage.show(way, 300).locator(f"{HANDLES}, .grip").first
            approach(stage.page, place_in(handle))
            times.append(float(press(handle, ["ArrowRight"] * presses)))
        row(f"`{name}`", *times, f"{times[1] / times[0]:.1f}x")


@contextlib.contextmanager
def book_figure(browser: Browser, port: int) -> Iterator[Locator]:
    """The heat map in the book, for a visitor with an empty cache."""
    with timed_page(browser) as page:
        page.goto(f"http://127.0.0.1:{port}/notebooks/02_mse_heat_map.html")
        figure = page.locator(".regfund-explorer", has=page.locator(".grip"))
        figure.evaluate("(host) => host.scrollIntoView({block: 'center', behavior: 'instant'})")
        figure.locator("#moving *").first.wait_for(state="attached")
        page.wait_for_timeout(700)
        yield figure


def book(browser: Browser, port: int, server: str) -> Result:
    with book_figure(browser, port) as figure:
        new, seen = map(float, there_and_back(figure))
    with book_figure(browser, port) as figure:
        drag = gestures.drag_across(figure.locator(TRACKS).last)
    row(server, BOOK, new, seen, drag.frames, float(drag.backlog))
    return Result(new, seen, drag)


@contextlib.contextmanager
def timed_page(browser: Browser) -> Iterator[Page]:
    with browser.new_page(viewport={"width": 1400, "height": 1100}) as page:
        page.set_default_timeout(90_000)
        page.add_init_script(path=HERE / "stopwatch.js")
        yield page


def beside_the_peers(browser: Browser, stock: Stage, site: Path | None) -> None:
    heading("Server", "Way", "New position", "Seen before", "Frames in a first drag", "Backlog")
    results = {"Stock": compare(stock, "Stock", list(WAYS))}
    stock.show(WAYS[OURS])  # Leaves nothing of the peers running.
    lab, far = stock.lab, "Stock, 100 ms away"
    with far_away(int(lab.origin.split(":")[-1]), 0.1) as port, timed_page(browser) as page:
        distant = Lab(lab.folder, port, lab.token)
        distant.opened = lab.opened
        results[far] = compare(Stage(distant, page), far, [OURS, BQPLOT])
    ours = "`regfund start`"
    with (
        tempfile.TemporaryDirectory() as home,
        jupyterlab(Path(home)) as lab,
        timed_page(browser) as page,
    ):
        results[ours] = compare(Stage(lab, page), ours, [OURS, BQPLOT])
    if site:
        with serving(site) as address:
            port = int(address.split(":")[-1])
            results["Stock"][BOOK] = book(browser, port, "Static")
            with far_away(port, 0.1) as relay:
                results[far][BOOK] = book(browser, relay, "Static, 100 ms away")
    ratios(results)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("site", nargs="?", type=Path)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    with (
        chromium() as browser,
        tempfile.TemporaryDirectory() as home,
        jupyterlab(Path(home), stock="jupyterlab") as lab,
        timed_page(browser) as page,
    ):
        stage = Stage(lab, page)
        if "peers" in options.only:
            beside_the_peers(browser, stage, options.site)
        for part, measure in zip(PARTS[1:], [every_control, every_drag, heaviest], strict=True):
            if part in options.only:
                measure(stage)


if __name__ == "__main__":
    main()
