"""What every explorer promises, at every control's minimum, middle and maximum."""

import inspect
import itertools
import json
import re
import string
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.path import Path

from benchmarks.catalogue import EXPLORERS
from regfund_classroom.files import DOCS
from regfund_helpers import datasets, explorers

from .explorer_support import positions_of
from .extent import sample

every_explorer = pytest.mark.parametrize("make", EXPLORERS.values(), ids=EXPLORERS)
FIXED_PHRASES = re.compile(r"run is 0\.|α/2")


def other_data():
    birds = datasets.penguins().dropna()
    random = np.random.default_rng(0)
    years = np.arange(1990, 2021)
    return {
        "pandas": (birds["flipper_length"], birds["mass"]),
        "years, falling, tiny": (list(years), 1e-5 * (2050 - years + random.normal(0, 4, 31))),
    }


def poses(explorer):
    """Each control alone at each of its positions, then all at their extremes together."""
    controls = explorer.controls
    yield from ({c.name: position} for c in controls for position in positions_of(c))
    extremes = [[positions_of(c)[0], positions_of(c)[-1]] for c in controls]
    for corner in itertools.product(*extremes):
        yield {c.name: position for c, position in zip(controls, corner, strict=True)}


def assert_numbers_come_from_readings(reading):
    """A number written straight into the wording could disagree with the value beside it."""
    assert "{" not in reading.sentence
    words = "".join(text for text, *_ in string.Formatter().parse(reading.wording))
    assert not re.search(r"\d", FIXED_PHRASES.sub("", words)), reading.wording


def assert_sound(frame):
    assert frame.sentence.endswith((".", "?"))
    assert not re.search(r"\b(nan|inf)\b", frame.sentence + frame.svg)
    assert_numbers_come_from_readings(frame.reading)
    picture = ElementTree.fromstring(f'<g xmlns:xlink="x">{frame.svg}</g>')
    assert picture.findall(".//path")


def fixed_pixels(explorer):
    with explorer.only_fixed_artists():
        return explorer.fig.png()


@every_explorer
def test_every_position_gives_a_picture_and_a_sentence_that_depend_on_it_alone(make):
    explorer = make()
    json.dumps(explorer.describe(), allow_nan=False)
    tried = list(poses(explorer))
    frames = [explorer.frame(pose) for pose in tried]
    for frame in frames:
        assert_sound(frame)
    assert [explorer.frame(pose) for pose in reversed(tried)] == frames[::-1]

    for control in explorer.controls:
        seen = {explorer.frame({control.name: p}) for p in positions_of(control)}
        assert len(seen) > 1, f"{control.name} does nothing"
        frame = explorer.frame({control.name: positions_of(control)[-1]})
        assert fixed_pixels(explorer) == frame.background, f"{control.name} moves a fixed artist"


DATA = other_data()


@pytest.mark.parametrize(
    ("name", "data"),
    [(name, data) for k, name in enumerate(EXPLORERS) for data in sample(DATA, 2, k)],
)
def test_it_takes_the_callers_data(name, data):
    explorer = EXPLORERS[name](*DATA[data])
    for pose in poses(explorer):
        sentence = explorer.read(pose).sentence
        assert not re.search(r"\b(nan|inf)\b", sentence)
    assert_sound(explorer.frame({}))
    assert explorer.fig.alt


@every_explorer
def test_bad_data_gets_a_clear_error(make):
    assert list(inspect.signature(make).parameters)[:3] == ["x", "y", "labels"]
    with pytest.raises(ValueError, match="NaN"):
        make([1, 2, np.nan], [1, 2, 3])
    with pytest.raises(ValueError, match="3 rows but y has 2"):
        make([1, 2, 3], [1, 2])
    with pytest.raises(ValueError, match="both x and y"):
        make([1, 2, 3])


@every_explorer
def test_the_smallest_data_work_or_are_refused_in_words(make):
    for m in (2, 3, 6):
        x = np.arange(m)
        try:
            explorer = make(x, 2 * x + 1)
        except ValueError as error:
            assert "This explorer needs" in str(error)
        else:
            for pose in poses(explorer):
                assert not re.search(r"\b(nan|inf)\b", explorer.read(pose).sentence)


def shown(explorer, positions):
    """How many points each visible moving line has."""
    explorer.read(positions)
    lines = [a for a in explorer.moving if a.get_visible() and hasattr(a, "get_xdata")]
    return sum(np.isfinite(line.get_xdata()).sum() for line in lines)


@pytest.mark.parametrize(
    ("name", "explored"),
    [
        ("slope_and_intercept", {"a": 0}),
        ("line_fan", {"a": 0}),
        ("projection", {"w0": 4, "w1": 8}),
        ("collinear_features", {"likeness": 12}),
        ("sign_flip", {"percent": 20}),
        ("power_ladder", {"power": 0}),
    ],
)
def test_the_marks_that_answer_the_question_wait_for_the_reader(name, explored):
    explorer = EXPLORERS[name]()
    assert shown(explorer, {}) < shown(explorer, explored)


@pytest.mark.parametrize(
    ("name", "explored", "answer"),
    [
        ("loss_landscape", {"a": 53, "b": 57}, (0.62, 0.38)),
        ("polynomial_sample_size", {"m": 5}, (0.78, 0.1)),
    ],
)
def test_the_part_of_a_panel_that_answers_the_question_opens_covered(name, explored, answer):
    explorer = EXPLORERS[name]()
    cover = next(a for a in explorer.moving if a.get_transform() == a.axes.transAxes)

    def covered(positions):
        explorer.read(positions)
        outlines = cover.get_path().to_polygons()
        return sum(Path(outline).contains_point(answer) for outline in outlines) == 1

    assert covered({}) and not covered(explored)


def test_the_wedges_the_formulas_and_a_negative_r2_are_not_in_the_opening_picture():
    diamond = explorers.ball_and_diamond()
    assert not diamond.fig.axes[0].patches[0].get_visible()
    diamond.read({"budget": 0})
    assert diamond.fig.axes[0].patches[0].get_visible()

    board = explorers.normal_equation()
    assert "Σx²" not in [text.get_text() for text in board.fig.axes[1].texts]
    board.read({"show": 1})
    assert "Σx²" in [text.get_text() for text in board.fig.axes[1].texts]

    assert min(explorers.outlier_metrics().fig.axes[2].get_xticks()) == 0


def test_the_helper_reference_lists_each_one_and_its_example_works():
    reference = (DOCS / "helpers.md").read_text(encoding="utf-8")
    assert len(EXPLORERS) >= 28
    assert [name for name in EXPLORERS if f"`{name}`" not in reference] == []
    namespace = {}
    exec(re.search(r"```python\n(.*?)```", reference, re.S)[1], namespace)
    assert_sound(namespace["flat_line"]().frame({"level": 3}))
