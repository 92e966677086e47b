"""The grades folder over a term: late work, wrong commands, several sets, and format 1."""

import contextlib
import json
import random
import shutil
import zipfile
from pathlib import Path

import pytest

from regfund_classroom.errors import Problem

from .classroom_support import (
    MASTER,
    RIGHT,
    grades,
    page,
    regfund_here,
    rows,
    write_notebook,
    write_zip,
)

PATHS = {
    "Canvas": "{name}_{id}_{id}{attempt}00_hw1.ipynb",
    "Moodle": "{name}_{id}_assignsubmission_file/hw1.ipynb",
    "Brightspace": "{id}-7 - {name} - Jan {attempt}, 2027 900 AM/hw1.ipynb",
}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("path", PATHS.values(), ids=PATHS)
def test_late_work_joins_the_class_and_a_regrade_covers_everyone(course, monkeypatch, path):
    def file(name, lms_id, attempt=1, **changes):
        return {path.format(name=name, id=lms_id, attempt=attempt): course.work("", **changes)}

    course.hand_in(file("ann", 1, total="total = 0") | file("bob", 2))
    first = course.download
    course.hand_in(file("cy", 3))
    assert "Kept from earlier downloads: ann (1); bob (2)." in course.said
    course.hand_in(file("ann", 1, attempt=2))
    assert "Other files than before: ann (1)." in course.said
    assert course.scores(source=first) == {"ann (1)": "8", "bob (2)": "8", "cy (3)": "8"}
    first.unlink()
    monkeypatch.setitem(RIGHT, "pick", "another key")
    assert set(course.scores().values()) == {"7"}


def test_an_edit_that_is_undone_in_a_folder_counts_again(course):
    for code, score in [(RIGHT["total"], "8"), ("total = 0", "7"), (RIGHT["total"], "8")]:
        write_notebook(course.folder / "in/ann.ipynb", course.work("", total=code))
        assert course.scores(source=course.folder / "in") == {"ann": score}


@pytest.mark.parametrize("path", PATHS.values(), ids=PATHS)
def test_a_wrong_master_or_download_changes_nothing(course, path):
    def download(change):
        works = [change(course.work(str(k))) for k in range(3)]
        works.append([cell.replace(', release="', ") # ") for cell in course.work()])
        return {path.format(name=f"s{'x' * k}", id=k, attempt=1): w for k, w in enumerate(works, 1)}

    course.hand_in(download(list))
    before, right = contents(course.out), course.master
    other = [cell.replace("234.5", "5") for cell in MASTER]
    course.master = write_notebook(course.folder / "other/hw1.ipynb", other)
    course.master.with_suffix(".seed").write_text("1")
    with pytest.raises(Problem, match="not the master that was released"):
        course.grade()
    course.master = right
    with pytest.raises(Problem, match="not its download"):
        course.hand_in(
            download(lambda w: [c.replace('"hw1", release="', '"hw2", release="0') for c in w])
        )
    assert contents(course.out) == before


def test_two_systems_ids_are_never_mixed(course):
    course.hand_in({"ann_1_10_hw1.ipynb": course.work()})
    with pytest.raises(Problem, match="Canvas and Moodle"):
        course.hand_in({"Bob_1_assignsubmission_file/hw1.ipynb": course.work()})


class Interrupted(BaseException):
    pass


@contextlib.contextmanager
def stopping_at_write(number):
    """As a power cut would, before that many files have been put in place."""
    writes = iter(range(number))

    def replace(partial, path, real=Path.replace):
        if next(writes, None) is None:
            raise Interrupted
        return real(partial, path)

    with pytest.MonkeyPatch.context() as patch, contextlib.suppress(Interrupted):
        patch.setattr(Path, "replace", replace)
        yield


@pytest.mark.parametrize("seed", range(12))
def test_in_any_order_of_events_no_mark_is_lost_and_none_moves(course, seed):
    """Each student has one marker, who may mark again once the last mark is in their sheet."""
    chance, path = random.Random(seed), list(PATHS.values())[seed % 3]
    names = {k: f"test{letter}" for k, letter in enumerate("abcde", 1)}
    attempts, marked, downloads, copies = {}, {}, [], []

    def download():
        files = {}
        for who in chance.sample(list(names), chance.randint(2, 3)):
            attempts[who] = attempts.get(who, 0) + (who not in attempts or chance.random() < 0.3)
            names[who] += "x" * (chance.random() < 0.2)
            name = path.format(name=names[who], id=who, attempt=attempts[who])
            files[name] = json.dumps(as_json(course.work(f"{who} {attempts[who]}")))
        downloads.append(write_zip(course.folder / f"{len(downloads)}.zip", files))
        with stopping_at_write(chance.randrange(12)):
            course.grade(downloads[-1])
        course.grade(downloads[-1])

    def mark():
        course.grade(chance.choice(downloads))
        copy = course.copy_of_sheet(f"copy{len(copies)}.csv")
        for row in (row for row in rows(copy) if row["question"] == "why"):
            who, attempt = map(int, row["answer"].split())
            is_up_to_date = row["mark"] == marked.get(who, {"mark": ""})["mark"]
            if is_up_to_date and chance.random() < 0.5:
                points = f"{who / 2 + (len(copies) + 1) / 100:g}"
                course.type("why", row["student"], points, into=copy, comment=f"For {who}.")
                marked[who] = {"mark": points, "attempt": attempt}
        copies.append(copy)

    def a_copy_comes_back():
        if copies:
            course.comes_back(chance.choice(copies), chance.choice(["marking.csv", None]))

    def run():
        with stopping_at_write(chance.randrange(12)):
            course.grade(chance.choice(downloads))

    def lose_the_sheet():
        course.sheet.unlink()
        course.grade(chance.choice(downloads))

    download()
    while not marked:
        mark()
    for event in chance.choices([download, mark, a_copy_comes_back, run, lose_the_sheet], k=30):
        event()
    for copy in chance.sample(copies, len(copies)):
        course.comes_back(copy)

    graded = {int(label[-2]): row for label, row in course.grade(downloads[0]).items()}
    assert graded.keys() == attempts.keys()
    for who, row in graded.items():
        typed, in_sheet = marked.get(who), course.row("why", row["student"])
        expected = [typed["mark"], f"For {who}."] if typed else ["", ""]
        assert [in_sheet["mark"], in_sheet["comment"]] == expected
        assert in_sheet["answer"] == f"{who} {attempts[who]}"
        holds = typed and typed["attempt"] == attempts[who]
        assert row["why"] == (typed["mark"] if holds else "") and bool(row["score"]) == bool(holds)


def as_json(cells):
    """Without random ids, so that the same work is the same file in each download."""
    kinds = [("markdown", c[3:]) if c.startswith("md:") else ("code", c) for c in cells]
    return {"cells": [{"cell_type": kind, "source": source} for kind, source in kinds]}


@pytest.fixture(scope="module")
def week(tmp_path_factory):
    """A release of two sets, whose questions have the same names."""
    folder = tmp_path_factory.mktemp("week")
    second = [cell.replace("Homework 1", "Homework 2").replace("234.5", "5") for cell in MASTER]
    masters = {"hw1": MASTER, "hw2": second}
    paths = [write_notebook(folder / f"{name}.ipynb", cells) for name, cells in masters.items()]
    regfund_here("release", *paths, "--out", folder / "out")
    return folder / "out"


def test_several_sets_make_one_total(course, week):
    def work(name, **changes):
        notebook = json.loads((week / f"students/assignments/{name}.ipynb").read_bytes())
        notebook["cells"].insert(0, as_json(["\n".join((RIGHT | changes).values())])["cells"][0])
        return json.dumps(notebook)

    course.master = week
    graded = course.hand_in(
        {
            "ann_1_10_second.ipynb": work("hw1"),
            "ann_1_11_first.ipynb": work("hw2", loss=""),
            "bob_2_20_hw1.ipynb": work("hw1"),
            "cy_3_30_hw2.ipynb": work("hw2"),
        }
    )
    ann = graded["ann (1)"]
    assert [ann[k] for k in ("hw1 (set)", "hw2 (set)", "score", "max_score")] == [
        "8",
        "4",
        "12",
        "22",
    ]
    assert graded["bob (2)"]["score"] == "" and "hw2: No file" in graded["bob (2)"]["note"]

    course.master = week / "private"
    course.type("hw2/why", "ann (1)", 3)
    course.type("hw2/(file)", "bob (2)", 0)
    course.hand_in({"cy_LATE_3_99_hw1.ipynb": work("hw1")})
    book = "Student,ID,Section,HW (5)\nPoints Possible,,,44\nAnn,1,A,{}\nBob,2,A,{}\nCy,3,A,{}\n"
    assert course.gradebook(book.format("", "", "")) == book.format(30, 16, 32)
    course.type("loss", "ann (1)", 1)
    with pytest.raises(Problem, match="type hw1/loss or hw2/loss"):
        course.grade()
    course.master = week / "students"
    with pytest.raises(Problem, match="holds no release"):
        course.grade()


@pytest.fixture
def old(course):
    """A marked grades folder of format 1, with its release and its download."""
    shutil.unpack_archive(Path(__file__).with_name("format1.zip"), course.folder)
    course.master = course.folder / "release/private/hw1.ipynb"
    course.download = course.folder / "hw1.zip"
    with zipfile.ZipFile(course.download) as archive:
        course.late = course.folder / "tested_LATE_15_990_hw1.ipynb"
        course.late.write_bytes(archive.read("testann_11_901_hw1.ipynb"))
    return course


def test_one_late_file_keeps_the_rest_of_a_format_1_class(old):
    def scores(table):
        return {s: [v for k, v in row.items() if k != "note"] for s, row in table.items()}

    before, feedback = scores(grades(old.out)), old.out / "feedback"
    for _ in range(2):
        after = scores(old.grade(old.late))
        assert after.pop("tested (15)") and after == before
        assert "until you grade their download again: testann (11)" in old.said
    assert "Well put." in page(old.out, "testann_11") and len(list(feedback.iterdir())) == 5
    old.type("why", "testdi (14)", 2)
    book = "Student,ID,Section,HW (5)\nAnn Test,11,A,{}\nBob Test,12,A,{}\nDi Test,14,A,{}\n"
    assert old.gradebook(book.format("", "", ""), source=old.late) == book.format(16, 7, 15)
    graded = old.grade()
    assert [row["why"] for row in graded.values()] == ["3", "1.5", "0", "2", ""]
    assert "earlier regfund" not in old.said + str(graded)


def test_a_format_1_sheet_is_merged_once_and_never_undoes_an_appeal(old):
    older = old.copy_of_sheet("older.csv")
    old.type("why", "testann (11)", 1)
    assert old.grade()["testann (11)"]["why"] == "1"
    old.type("why", "testdi (14)", 2, into=older)
    old.comes_back(older, "marking.csv")
    assert [row["why"] for row in old.grade().values()] == ["1", "1.5", "0", "2"]


@pytest.mark.parametrize("writes", range(1, 12))
def test_a_migration_can_be_interrupted(old, writes):
    old.type("why", "testdi (14)", 2)
    with stopping_at_write(writes):
        old.grade(old.late)
    assert [row["score"] for row in old.grade(old.late).values()][:4] == ["16", "7", "5.5", "15"]


def test_a_newer_or_damaged_record_is_refused(course):
    course.hand_in({"ann.ipynb": course.work()})
    for text, cause in [('{"format": 3}', "newer regfund"), ("{", "marks.json is damaged")]:
        (course.out / ".regfund/marks.json").write_text(text)
        with pytest.raises(Problem, match=cause):
            course.grade()
