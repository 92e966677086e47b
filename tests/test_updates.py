"""`regfund start` renews what a student has not changed, and keeps the rest working."""

import contextlib
import json
import re
import shutil
import tempfile
import zipfile
from pathlib import Path
from unittest import mock

import nbformat
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from regfund_classroom.errors import Problem
from regfund_classroom.files import COURSE, PRACTICE, write_atomically
from regfund_classroom.lab import news, outlines, renewing, start
from regfund_classroom.lab.renewing import update

from .classroom_support import notebook_text, regfund

SET, CHAPTER, GLOSSARY = "exercises/set.ipynb", "notebooks/one.ipynb", "docs/glossary.md"
NEWER = "exercises/set.newer.ipynb"


def publish(course, text, data=None):
    """A tiny course. Its set's text says which check data belongs to it."""
    data = text if data is None else data
    cells = [f"md:Edition {text}", 'check = checks.Checker("set")', "answer = ...", "check('a')"]
    write_atomically(course / SET, notebook_text(cells))
    write_atomically(course / "exercises/set.checks.json", f"data {data}")
    write_atomically(course / CHAPTER, notebook_text([f"md:Edition {text}", "1 + 1"]))
    write_atomically(course / GLOSSARY, f"# Glossary\n\nEdition {text}\n")
    return course


@pytest.fixture
def folder(tmp_path):
    update(tmp_path / "mine", publish(tmp_path / "course", 1))
    return tmp_path / "mine"


def update_to(folder, *edition):
    return update(folder, publish(folder.parent / "course", *edition))


def edit(path, change):
    notebook = nbformat.read(path, 4)
    change(notebook.cells)
    nbformat.write(notebook, path)


def answer(cells):
    cells[2].source = "answer = 42"


def run_and_save(cells):
    for place, cell in enumerate(cells):
        cell.id = f"another-{place}"
        cell.metadata |= {"tags": [], "scrolled": True, "slideshow": {"slide_type": ""}}
        if cell.cell_type == "code":
            cell.execution_count, cell.outputs = place, [new_output("stream", text="2")]
    cells.append(new_code_cell())


def edition_of(path):
    return int(re.search(r"Edition (\d+)", path.read_text(encoding="utf-8"))[1])


def data_of(path):
    name = re.search(r'Checker\(\\"(.*?)\\"', path.read_text(encoding="utf-8"))[1]
    return (path.parent / f"{name}.checks.json").read_text(encoding="utf-8")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_what_was_only_run_and_saved_is_renewed_with_its_check_data(folder):
    edit(folder / SET, run_and_save)
    changes = update_to(folder, 2)
    assert (len(changes.renewed), changes.offers) == (3, [])
    assert [edition_of(folder / name) for name in (SET, CHAPTER, GLOSSARY)] == [2, 2, 2]
    assert data_of(folder / SET) == "data 2"


def test_without_an_update_nothing_is_touched_or_said(folder):
    edit(folder / CHAPTER, run_and_save)
    edit(folder / SET, answer)
    before = contents(folder)
    assert update_to(folder, 1) == renewing.Changes() and contents(folder) == before


@pytest.mark.parametrize(
    "change",
    [
        answer,
        lambda cells: cells.append(new_markdown_cell("A note")),
        lambda cells: cells.append(new_code_cell("check('a')")),
        lambda cells: cells.pop(),
        lambda cells: cells.reverse(),
        lambda cells: cells[0].metadata.update(tags=["ask about this"]),
        lambda cells: cells[0].metadata.update(slideshow={"slide_type": "slide"}),
        lambda cells: cells[0].update(attachments={"mine.png": {"image/png": "AAAA"}}),
    ],
)
def test_a_changed_set_stays_and_the_newer_one_lies_beside_it(folder, change):
    edit(folder / SET, change)
    mine = (folder / SET).read_bytes()
    assert update_to(folder, 2).offers == [renewing.Offer(folder / SET, folder / NEWER, True)]
    assert (folder / SET).read_bytes() == mine and edition_of(folder / NEWER) == 2
    assert (data_of(folder / SET), data_of(folder / NEWER)) == ("data 1", "data 2")


def test_the_newer_one_is_renewed_and_mentioned_until_it_is_worked_in(folder):
    edit(folder / SET, answer)
    update_to(folder, 2)
    assert [offer.is_news for offer in update_to(folder, 2).offers] == [False]
    assert [offer.is_news for offer in update_to(folder, 3).offers] == [True]
    edit(folder / NEWER, answer)
    assert update_to(folder, 3).offers == []
    (offer,) = update_to(folder, 4).offers
    assert (offer.theirs, offer.newer.name) == (folder / NEWER, "set.newer-2.ipynb")


def test_mended_check_data_alone_is_an_update(folder):
    edit(folder / SET, answer)
    update_to(folder, 1, "mended")
    assert (data_of(folder / SET), data_of(folder / NEWER)) == ("data 1", "data mended")


def test_answers_saved_from_an_open_tab_after_the_renewal_keep_their_checks(folder):
    in_the_tab = (folder / SET).read_text().replace("answer = ...", "answer = 42")
    update_to(folder, 2)
    (folder / SET).write_text(in_the_tab)
    assert data_of(folder / SET) == "data 1"
    assert [offer.newer for offer in update_to(folder, 2).offers] == [folder / NEWER]


def test_lost_check_data_comes_back_but_never_as_another_editions(folder):
    edit(folder / SET, answer)
    (folder / "exercises/set.checks.json").unlink()
    update_to(folder, 1)
    assert data_of(folder / SET) == "data 1"
    (folder / "exercises/set.checks.json").unlink()
    update_to(folder, 2)
    assert not (folder / "exercises/set.checks.json").exists()


@pytest.mark.parametrize("damage", [b"", b"{", b"[]", b'{"cells": [1]}', b"\xff\xfe"])
def test_damaged_files_are_kept_and_stop_nothing(folder, damage):
    (folder / SET).write_bytes(damage)
    (folder / outlines.RECORD).write_bytes(damage)
    update_to(folder, 2)
    assert (folder / SET).read_bytes() == damage and edition_of(folder / NEWER) == 2


def test_windows_line_ends_are_no_change(folder):
    for path in (folder / GLOSSARY, folder / SET):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert len(update_to(folder, 2).renewed) == 3


def test_a_full_disk_does_not_keep_a_student_from_their_work(folder, tmp_path):
    with mock.patch.object(renewing, "write_atomically", side_effect=Problem("Full.")):
        assert update_to(folder, 2).problems == ["Full."]
        with pytest.raises(Problem):
            update_to(tmp_path / "new", 2)


def test_a_course_without_practice_sets_leaves_the_students_alone(folder, tmp_path):
    course = publish(tmp_path / "course", 2)
    shutil.rmtree(course / "exercises")
    assert len(update(tmp_path / "new", course).copied) == 2
    assert len(update(folder, course).renewed) == 2 and data_of(folder / SET) == "data 1"


def interrupted_after(writes):
    allowed = iter(range(writes))

    def write(path, content):
        if next(allowed, None) is None:
            raise KeyboardInterrupt
        write_atomically(path, content)

    return mock.patch.object(renewing, "write_atomically", write)


@given(st.lists(st.sampled_from(["answer", "run", "rename", "copy", "delete", 0, 1, 2, 3, 9])))
@settings(max_examples=30)
@example(["answer", 9, "answer", 2, "rename", 9, "copy", 1, "delete"])
def test_whatever_happens_work_is_kept_and_each_set_reads_its_own_data(steps):
    """A number is an update of the course, with a `start` that stops after so many writes."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, latest, work = Path(scratch, "mine"), 1, {}
        update_to(folder, latest)
        for moment, step in enumerate([*steps, 9]):
            sets = sorted(folder.glob("exercises/*.ipynb"))
            if isinstance(step, int):
                latest += 1
                with interrupted_after(step), contextlib.suppress(KeyboardInterrupt):
                    update_to(folder, latest)
            elif sets:
                act(step, sets[moment % len(sets)], folder / f"exercises/{moment}.ipynb", work)
            assert {path: path.read_bytes() for path in work} == work
            for path in folder.glob("exercises/*.ipynb"):
                assert data_of(path) == f"data {edition_of(path)}"
        assert latest in map(edition_of, folder.glob("exercises/set*.ipynb"))


def act(step, path, other, work):
    if step in ("answer", "run"):
        edit(path, answer if step == "answer" else run_and_save)
    if step in ("rename", "copy"):
        work[other] = shutil.copy(path, other).read_bytes()
    if step in ("rename", "delete"):
        path.unlink()
        work.pop(path, None)
    elif step == "answer" or path in work:
        work[path] = path.read_bytes()


def test_every_shipped_set_can_be_pointed_at_data_of_another_name(tmp_path):
    shipped = sorted(PRACTICE.glob("*.checks.json"))
    for data in shipped:
        write_atomically(tmp_path / "exercises" / data.name, "An earlier edition's")
    update(tmp_path)
    found = [data_of(path) for path in sorted(tmp_path.glob("exercises/*.ipynb"))]
    assert found == [data.read_text(encoding="utf-8") for data in shipped] != []


def test_a_folder_from_release_0_1_is_renewed_and_the_student_is_told(tmp_path, capsys):
    with zipfile.ZipFile(Path(__file__).with_name("format1.zip")) as archive:
        sets = [name for name in archive.namelist() if re.match(r"\d\d_.*(ipynb|json)", name)]
        archive.extractall(tmp_path / "exercises", sets)
    mine, untouched = sorted(tmp_path.glob("exercises/*.ipynb"))
    edit(mine, lambda cells: cells.append(new_markdown_cell("A note")))
    before = mine.read_bytes(), data_of(mine)
    (tmp_path / news.PAGE).write_text("What I wrote here")
    options = start.prepare(tmp_path)
    assert (mine.read_bytes(), data_of(mine)) == before
    newer = mine.with_suffix(".newer.ipynb")
    assert json.loads(data_of(untouched))["format"] == json.loads(data_of(newer))["format"] > 1
    assert list(tmp_path.rglob("*.newer.*")) == [newer] and newer.name in capsys.readouterr().out
    page = (tmp_path / news.PAGE).read_text(encoding="utf-8")
    assert newer.name in page and page.endswith("What I wrote here")
    assert options[0].endswith(news.PAGE) and options[1:] == start.QUIET
    assert start.prepare(tmp_path)[0].endswith(start.FIRST_CHAPTER)


def test_the_command_copies_the_course_as_it_is_without_its_masters(tmp_path):
    assert "35 files copied" in regfund("start", "--no-lab", cwd=tmp_path)
    folder = tmp_path / "my-course"
    copies = [path.relative_to(folder) for path in folder.glob("*/*")]
    assert len(copies) == 35 + 16 and not (folder / "exercises/solutions").exists()
    for name in copies:
        assert (folder / name).read_text("utf-8") == (COURSE / name).read_text("utf-8")
