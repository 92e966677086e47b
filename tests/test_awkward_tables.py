"""What every explorer promises on other people's tables.

Building an explorer is the cost here, so each is built once a table and put through every check.
"""

import itertools
import re
from numbers import Integral

import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.lines import Line2D
from pytest import approx

from benchmarks.catalogue import EXPLORERS
from regfund_helpers import explorers, linear, plots
from regfund_helpers.explorers.engine import Explorer

from .explorer_support import positions_of
from .extent import sample


def awkward_tables():
    random = np.random.default_rng(15)

    def noisy(x, y, noise, *labels):
        return x, y + random.normal(0, noise, len(x)), labels or None

    years, unit, steps = np.arange(1990, 2021), random.uniform(0, 1, 40), np.arange(30)
    doses, seconds = np.repeat([0, 5, 10, 20, 40], 6), 1.7e9 + 60 * steps
    towns = random.lognormal(10, 1.5, 40)
    wordy = "distance from the nearest railway station (km)", "median sale price of a house (euros)"
    return {
        "prices by year": noisy(years, 120_000 + 8000 * (years - 1990), 9000, "year", "price ($)"),
        "five doses": noisy(doses, 3 + 0.4 * doses, 1.5),
        "three doses": noisy(np.repeat([1, 2, 3], 4), np.repeat([7, 9, 14], 4), 1),
        "a perfect line": (unit, 0.7 * unit + 0.1, None),
        "nearly perfect": noisy(unit, 3.14159 * unit + 27.1828, 1e-4),
        "huge": noisy(4e9 * unit, 3e13 * unit, 4e12),
        "tiny": noisy(2e-7 * unit, 1e-9 - 5e-9 * unit, 6e-10),
        "both far from zero": noisy(seconds, 9.81 + 1e-4 * steps, 4e-4),
        "both negative": noisy(-250 + 20 * unit, -4000 - 900 * unit, 120),
        "skewed": (towns, towns * random.lognormal(3, 0.4, 40), None),
        "one wild y": noisy(steps, 2 * steps + 900 * (steps == 11), 3),
        "no trend, long names": noisy(unit, 2.5e6, 4e5, *wordy),
    }


TABLES = awkward_tables()
NUMBER = r"−?\d[\d,]*\.?\d*(?:e[+−]\d+)?"
EQUATION = re.compile(rf"ŷ = ({NUMBER})\(?x(?: ([+−] {NUMBER})\))? ([+−] {NUMBER})")


def parsed(text):
    return float(text.replace("−", "-").replace(",", "").replace(" ", ""))


def poses(explorer):
    yield {}
    for control in explorer.controls:
        places = control.positions() if control.kind == "points" else positions_of(control)
        yield from ({control.name: place} for place in places)


def lines_of(explorer, color):
    lines = (line for ax in explorer.fig.axes for line in ax.lines)
    return [line for line in lines if line.get_color() == color and line.get_visible()]


def on_panel(line: Line2D):
    """The line's points, as fractions of its panel."""
    points = (line.get_transform() - line.axes.transAxes).transform(line.get_xydata())
    return points[np.isfinite(points).all(axis=1)]


def inside(points):
    return (np.abs(points - 0.5) <= 0.501).all(axis=1)


def assert_samples_are_in_view(explorer, x):
    for dots in lines_of(explorer, plots.DATA):
        points = on_panel(dots)
        if dots.get_linestyle() == "None" and len(points) > 4:
            assert inside(points).mean() >= 0.95, "samples are out of view"
            if np.ptp(dots.get_xdata()) == approx(np.ptp(x), abs=0, rel=1e-6):
                assert np.ptp(points, axis=0).min() > 0.1, "the samples are a speck"


def fits_in_view(explorer):
    """For each curve of the model's that is drawn, whether it crosses its panel."""
    for curve in lines_of(explorer, plots.MODEL):
        points = on_panel(curve)
        if curve.get_linestyle() == "-" and len(points) > 1:
            yield inside(
                np.linspace(points[:-1], points[1:], 2 + 4000 // len(points)).reshape(-1, 2)
            ).any()


def assert_equation_is_of_the_drawn_line(explorer, sentence):
    for slope, origin, height in EQUATION.findall(sentence):
        lines = [line for line in lines_of(explorer, plots.MODEL) if len(line.get_xdata()) == 2]
        x, y = lines[0].get_xydata().T
        said = parsed(slope) * (x + parsed(origin or "0")) + parsed(height)
        scale = max(np.ptp(lines[0].axes.get_ylim()), np.ptp(y))
        assert said == approx(y, rel=0, abs=0.02 * scale), sentence


def assert_numbers_share_a_form(reading):
    sentence = reading.sentence
    for count in (value for value in reading.values.values() if isinstance(value, Integral)):
        sentence = sentence.replace(f" {count:,} ", " ").replace(f" {count:,},", ",")
    assert not re.search(r"\b(nan|inf)\b", sentence)
    if re.search(r"\de[+−-]\d", sentence):
        assert not re.search(r"\d,\d{3}|0\.000", sentence), sentence


def visible_texts(fig):
    for ax in fig.axes:
        yield from [ax._left_title, *ax.texts, *(ax.get_legend().texts if ax.get_legend() else [])]
        for axis in (ax.xaxis, ax.yaxis) if ax.axison else ():
            assert not axis.get_offset_text().get_text(), "an axis has a factor in its corner"
            ticks = [
                tick.label2 if tick.label2.get_visible() else tick.label1
                for tick in axis._update_ticks()
            ]
            names = [tick.get_text() for tick in ticks if tick.get_text()]
            assert len(set(names)) == len(names), f"ticks repeat: {names}"
            yield from [axis.label, *ticks]


def assert_text_is_legible(fig):
    renderer = RendererAgg(1, 1, fig.dpi)
    texts = [text for text in visible_texts(fig) if text.get_visible() and text.get_text().strip()]
    boxes = [(text.get_text(), text.get_window_extent(renderer).padded(-0.5)) for text in texts]
    for words, box in boxes:
        assert fig.bbox.contains(*box.p0) and fig.bbox.contains(*box.p1), f"{words!r} is cut off"
    for (words, box), (others, other_box) in itertools.combinations(boxes, 2):
        assert not box.overlaps(other_box), f"{words!r} overlaps {others!r}"


def built(make, x, y, labels=None) -> Explorer | None:
    """The explorer, unless it is about noise and the table has none."""
    try:
        return make(x, y, labels)
    except ValueError as refusal:
        if linear.r2(y, linear.fit_polynomial(x, y, 1)(x)) < 1 or "needs" not in str(refusal):
            raise
        return None


def assert_it_works_on(make, x, y, labels):
    explorer = built(make, x, y, labels)
    if explorer is None:
        return None
    assert_text_is_legible(explorer.fig)
    assert_samples_are_in_view(explorer, x)
    assert all(fits_in_view(explorer)), "it opens without its fit"
    seen = []
    for pose in poses(explorer):
        reading = explorer.read(pose)
        assert_numbers_share_a_form(reading)
        assert_equation_is_of_the_drawn_line(explorer, reading.sentence)
        seen += fits_in_view(explorer)
    assert sum(seen) >= 0.7 * len(seen), "the fit is often out of view"
    for control in explorer.controls:
        texts = getattr(control, "texts", [])
        assert len(set(texts)) == len(texts), f"{control.label} repeats itself: {texts}"
    return explorer


NOISY = [table for table in TABLES if table != "a perfect line"]
PAIRS = [(name, table) for k, name in enumerate(EXPLORERS) for table in sample(NOISY, 5, k)]


@pytest.mark.parametrize(("name", "table"), PAIRS)
def test_the_picture_and_the_sentence_are_sound(name, table):
    assert_it_works_on(EXPLORERS[name], *TABLES[table])


@pytest.mark.parametrize("name", EXPLORERS)
def test_on_a_perfect_line_nothing_is_made_of_rounding(name):
    x, y, _ = TABLES["a perfect line"]
    nudged = np.nextafter(y, np.random.default_rng(0).choice([-np.inf, np.inf], len(y)))
    first = assert_it_works_on(EXPLORERS[name], x, y, None)
    second = built(EXPLORERS[name], x, nudged)
    assert (first is None) == (second is None)
    for pose in poses(first) if first else ():
        reading = first.read(pose)
        assert reading.sentence == second.read(pose).sentence
        assert reading.values.get("best_degree", 1) == 1


@pytest.mark.parametrize("table", TABLES)
def test_the_sliders_reach_the_best_line(table):
    x, y, _ = TABLES[table]
    lowest = linear.mse(y, linear.fit_polynomial(x, y, 1)(x))
    good_enough = 1.03 * lowest + 1e-9 * np.var(y)
    for make in explorers.slope_and_intercept, explorers.loss_landscape:
        explorer = make(x, y)
        slopes, heights = (np.array(control.values) for control in explorer.controls)
        a = slopes[np.abs(slopes - linear.fit_line(x, y)[0]).argmin()]
        assert min(linear.mse(y, explorer.update(a, b).line.at(x)) for b in heights) <= good_enough

    for make, held in (explorers.loss_slice, {}), (explorers.learning_rate, {"step": -1}):
        explorer = make(x, y)
        control = explorer.controls[0]
        losses = [explorer.read({control.name: k} | held).mse for k in control.positions()]
        assert min(losses) <= good_enough, make.__name__


@pytest.mark.parametrize("table", TABLES)
def test_the_normal_equation_holds_as_it_is_printed(table):
    explorer = explorers.normal_equation(*TABLES[table])
    control = explorer.controls[0]
    huddled = [
        [control.start[-1][0] + 0.02 * (x - control.start[-1][0]), y] for x, y in control.start
    ]
    for points in control.start, *control.positions()[:2], huddled:
        explorer.read({"data": points})
        assert_text_is_legible(explorer.fig)
        cells = [parsed(cell.get_text()) for cell in explorer.moving if hasattr(cell, "get_text")]
        square, w, right_side = np.reshape(cells[:4], (2, 2)), cells[4:6], cells[6:]
        x, y = np.transpose(points)
        best, slack = linear.fit_polynomial(x, y, 1)(x), 0.005 * np.ptp(control.ax.get_ylim())
        for intercept, slope in w, np.linalg.solve(square, right_side):
            assert intercept + slope * x == approx(best, rel=0, abs=slack)
