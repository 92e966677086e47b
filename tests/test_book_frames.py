"""What the book keeps of an explorer, and when it draws it again."""

import base64
import gzip
import json
import re
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from regfund_classroom.book import frames, grid, recordings
from regfund_helpers import plots
from regfund_helpers.explorers.controls import Button, Choice, Points, Slider
from regfund_helpers.explorers.engine import Explorer


def toy(make_controls):
    fig, ax = plots.figure("A toy.", height=1)
    ax.set(xlim=(0, 10), ylim=(0, 10))
    return Explorer(fig, lambda **values: f"{values}.", make_controls(ax), [plots.dots(ax)])


def unpacked(file):
    packed = re.search(r'"(.*)"', file.read_text())[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


@given(
    low=st.floats(-1e4, 1e4),
    span=st.floats(1e-2, 1e4),
    shares=st.lists(st.floats(0, 1), min_size=1, max_size=4),
    steps=st.integers(grid.COARSEST, grid.FINEST),
)
def test_a_grids_lines_pass_through_its_marks_and_leave_no_wide_gap(low, span, shares, steps):
    marks = [low + share * span for share in shares]
    lines = np.array(grid.lines_through(marks, (low, low + span), steps))
    assert marks[0] in lines
    assert all(np.abs(lines - mark).min() < 1e-6 * span for mark in marks)
    assert np.diff(lines).min() > 0
    assert np.diff([low, *lines, low + span]).max() < 2.01 * span / steps
    assert len(lines) <= steps + 1 + len(marks)


@given(st.lists(st.integers(1, 9), min_size=1, max_size=3), st.integers(1, 100))
def test_no_tile_is_too_full(shape, most):
    places = list(np.ndindex(*shape))
    sides = frames.tile_sides(places, shape, most)
    counts = Counter(tuple(np.array(place) // sides) for place in places)
    assert max(counts.values()) <= most
    assert len(counts) == 1 or max(counts.values()) > most / 4


def test_every_position_is_filed_under_its_place(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "TILE_FRAMES", 10)
    explorer = toy(lambda _: [Slider("a", "a", range(13), 4), Button("b", "b", 7)])
    across, up = frames.write_frames(explorer, tmp_path)["tileSides"]
    for a, b in np.ndindex(13, 7):
        frame = unpacked(tmp_path / f"at{a // across}-{b // up}.js")[f"at{a}-{b}"]
        assert frame["sentence"] == explorer.read({"a": a, "b": b}).sentence
        assert (tmp_path / frame["background"]).is_file()


def test_only_an_enormous_explorer_is_thinned_and_it_keeps_its_start_and_ends():
    explorer = toy(
        lambda _: [
            *(Slider(name, name, range(200), 33) for name in "ab"),
            Choice("c", "c", list("tuvwxyz")),
            Button("d", "d"),
        ]
    )
    kept = grid.keep(explorer)
    slider, _, choice, _ = grid.describe(explorer, kept)["controls"]
    assert grid.MOST_FRAMES / 3 < len(grid.poses(kept)) <= grid.MOST_FRAMES
    assert [slider["texts"][at] for at in (0, slider["start"], -1)] == ["0", "33", "199"]
    assert len(choice["texts"]) == 7


@pytest.mark.parametrize(("count", "most_away"), [(1, 1), (2, 2), (3, 1)])
def test_two_points_move_together_and_more_take_turns(count, most_away, monkeypatch):
    monkeypatch.setattr(grid, "MOST_DRAWINGS", 5000)
    x = np.arange(count) + 0.123
    explorer = toy(lambda ax: [Points("p", "p", ax, x, x)])
    start = explorer.start["p"]
    arrangements = np.array([pose["p"] for pose in grid.poses(grid.keep(explorer)).values()])
    is_away = (arrangements != start).any(axis=2)
    assert set(is_away.sum(axis=1)) == set(range(most_away + 1))
    assert is_away.any(axis=0).all()
    assert len(arrangements) <= 5000


SETUP = """from regfund_helpers import plots
from regfund_helpers.explorers.controls import Slider
from regfund_helpers.explorers.engine import Explorer
def counting(word):
    fig, ax = plots.figure("A toy.", height=1)
    return Explorer(fig, lambda k: f"{k} {word}.", [Slider("k", "k", range(3), 0)], [])"""


@pytest.fixture
def build(tmp_path, monkeypatch):
    """Records one more edition of a chapter. Returns its folders, and the sentences it drew."""
    editions, drawn, write_frames = [tmp_path / "none"], [], frames.write_frames
    (tmp_path / "notebooks").mkdir()

    def watched(explorer, folder):
        drawn.append(explorer.read({}).sentence)
        return write_frames(explorer, folder)

    def next_edition(*cells):
        drawn.clear()
        editions.append(tmp_path / f"edition{len(editions)}")
        notebook = new_notebook(cells=[new_code_cell(SETUP), *cells])
        path = tmp_path / "notebooks/toy.ipynb"
        found = recordings.record_chapter(notebook, path, editions[-1], editions[-2])
        return {k: editions[-1] / each["folder"] for k, each in found.items()}, list(drawn)

    monkeypatch.setattr(frames, "write_frames", watched)
    return next_edition


def test_only_what_has_changed_is_drawn_again_and_under_a_new_name(build):
    cats, dogs, owls = (new_code_cell(f"counting({w!r})") for w in ("cats", "dogs", "owls"))
    first, drawn = build(cats, dogs)
    assert drawn == ["0 cats.", "0 dogs."]
    second, drawn = build(new_markdown_cell("New words."), cats, dogs)
    assert drawn == []
    assert [second[2].name, second[3].name] == [first[1].name, first[2].name]
    assert unpacked(second[3] / "at0.js")["at2"]["sentence"] == "2 dogs."
    third, drawn = build(cats, owls)
    assert drawn == ["0 owls."]
    assert third[2].name != first[2].name


def test_new_data_new_helpers_and_damaged_frames_are_drawn_again(build, tmp_path, monkeypatch):
    data = tmp_path / "notebooks/word.txt"
    cell = new_code_cell(f"import pathlib\ncounting(pathlib.Path({str(data)!r}).read_text())")
    data.write_text("cats")
    build(cell)
    data.write_text("dogs")
    folders, drawn = build(cell)
    assert drawn == ["0 dogs."]
    (folders[1] / "at0.js").write_text("cut sho")
    assert build(cell)[1] == ["0 dogs."]
    assert build(cell)[1] == []
    monkeypatch.setattr(recordings, "_drawing_code", lambda: "another release")
    assert build(cell)[1] == ["0 dogs."]
