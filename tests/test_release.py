"""What a release gives a class, what it keeps back, and that every shipped set grades."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from unittest import mock

import pytest

from regfund_classroom import notebooks
from regfund_classroom.authoring import masters
from regfund_classroom.files import DOCS, write_atomically
from regfund_classroom.grading import batch
from regfund_classroom.grading.limits import Limits
from regfund_helpers.checks.checker import read_entries

from .classroom_support import (
    MASTER,
    answered,
    grade,
    grades,
    regfund,
    regfund_here,
    rows,
    solved,
    unpacked,
    write_notebook,
    write_zip,
)
from .course_support import SOME_SETS, master, versions
from .extent import only_in_full


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    out = tmp_path_factory.mktemp("all") / "out"
    loaded = {masters.find(name): master(name) for name in SOME_SETS}
    with mock.patch.object(masters, "load", loaded.get):
        regfund_here("release", *SOME_SETS, "--out", out)
    with zipfile.ZipFile(out / "students.zip") as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    on_disk = [file for file in (out / "students").rglob("*") if file.is_file()]
    assert files == {file.relative_to(out).as_posix(): file.read_bytes() for file in on_disk}
    return out, {name: content.decode() for name, content in files.items()}


def test_students_get_no_practice_set_and_no_grader(everything):
    _, files = everything
    folders = {name.split("/")[1] for name in files if name.count("/") > 1}
    assert folders == {"assignments", "notebooks", "regfund_helpers", "docs"}
    assert not [name for name, text in files.items() if re.search(r"<b>Solution|import ask", text)]
    assert "MIT License" in files["students/LICENSE"]


@pytest.mark.parametrize("name", SOME_SETS)
def test_students_get_one_small_file_and_no_answer(everything, name):
    out, files = everything
    path = out / f"students/assignments/{name}.ipynb"
    assert list(path.parent.glob(f"{name}*")) == [path] and path.stat().st_size < 1_000_000
    check_file = unpacked(path)[f"{name}.checks.json"].decode()
    entries = read_entries(json.loads(check_file))
    text = "\n".join([*(cell.source for cell in notebooks.read(path).cells), check_file])
    assert (out / f"private/{name}.seed").read_text() not in text + "".join(files.values())
    for practice in master(name).for_assignment().practice:
        entry = entries.pop(practice.name)
        for instance in versions(name, practice.name):
            question = instance.question
            private = [cell.source for cell in instance.solution if len(cell.source) > 30]
            for secret in filter(None, [*private, question.guide, *question.sentences.values()]):
                assert secret not in text and json.dumps(secret)[1:-1] not in text, question.name
        assert not entry.solution
        for stored in entry.versions:
            assert not {
                "sentences",
                "prices",
                "master_letters",
                "options",
                "guide",
                "rubric",
            } & set(stored)
            for case in stored.get("cases", []):
                assert "mistakes" not in case
                if not practice.question.is_code:
                    assert not any(numbers_in_plain(case["expected"]))
    assert not entries


def numbers_in_plain(plain):
    if isinstance(plain, dict):
        plain = [part for key, part in plain.items() if key != "shape"]
    if isinstance(plain, list):
        return [number for part in plain for number in numbers_in_plain(part)]
    return [] if isinstance(plain, str) else [plain]


def test_every_set_grades_in_one_command(everything, tmp_path):
    out, _ = everything
    for name in SOME_SETS:
        write_notebook(
            tmp_path / f"in/ann/{name}.ipynb", solved(out / f"private/{name}.ipynb", "A 17")
        )
        untouched = (out / f"students/assignments/{name}.ipynb").read_bytes()
        write_atomically(tmp_path / f"in/bob/{name}.ipynb", untouched)
    batch.grade_class(out, tmp_path / "in", tmp_path / "out", Limits(), sys.platform == "linux")
    table = grades(tmp_path / "out")
    assert table["ann"]["auto_score"] == table["ann"]["auto_max"] != "0", table["ann"]
    assert table["bob"]["auto_score"] == "0" and table["bob"]["status"] == "needs a look"


def test_an_assignments_checks_test_functions_but_only_the_form_of_the_rest(released):
    folder = released / "students/assignments"
    cells = answered(
        released, total="total = 7", pick='pick = "a"', centre="def centre(x): return x"
    )
    path = write_notebook(folder.parent.parent / "work.ipynb", cells)
    ran = notebooks.execute(notebooks.read(path), folder / path.name)
    said = [c.outputs[0].data["text/plain"] for c in ran.cells if c.source.startswith("check(")]
    assert [re.search(r": ([\w ]+)\.", line)[1] for line in said] == [
        "passed",
        "not right yet",
        "accepted",
        "accepted",
        "for a person to mark",
    ]


def test_picking_questions_hiding_hints_and_attaching_data(tmp_path):
    cells = [c.replace("np.array([1000.25, 234.5])", 'np.loadtxt("x.csv")') for c in MASTER]
    cells[1] += '\n\nask.attach("x.csv")'
    path, out = write_notebook(tmp_path / "hw1.ipynb", cells), tmp_path / "out"
    (tmp_path / "x.csv").write_bytes(b"1\n2\n")
    assert "Choose from" in regfund_here("release", path, "--out", out, "--only=los", fails=True)
    regfund_here("release", path, "--out", out, "--only=loss, total", "--no-hints")
    assert "already holds" in regfund_here("release", path, "--out", out, fails=True)
    text = (out / "students/assignments/hw1.ipynb").read_text(encoding="utf-8")
    assert "Square first" not in text and "centre" not in text and "ask." not in text
    packed = unpacked(out / "students/assignments/hw1.ipynb")
    assert (
        packed["data/hw1/x.csv"] == b"1\n2\n" and b"Square first" not in packed["hw1.checks.json"]
    )
    grade(out, write_notebook(tmp_path / "ann.ipynb", answered(out)), tmp_path / "grades")
    assert grades(tmp_path / "grades")["ann"]["score"] == "5"


@pytest.mark.skipif(sys.platform != "linux", reason="the guide's commands need confinement")
def test_the_instructors_guide_works_as_written(tmp_path):
    guide = (DOCS / "instructors.md").read_text(encoding="utf-8")
    release, first_run, second_run = (
        line.split()[1:] for line in re.findall(r"```sh\n(.*)\n", guide)
    )
    regfund(*release, cwd=tmp_path)
    work = solved(tmp_path / "week1/private/02_mse_heat_map.ipynb", "ann", "Substitute.")
    write_zip(tmp_path / "submissions.zip", {"testann_1_9_02_mse_heat_map.ipynb": work})
    regfund(*first_run, cwd=tmp_path)
    sheet = tmp_path / "grades/marking.csv"
    sheet.write_text(sheet.read_text("utf-8").replace(',3,"",', ",3,3,", 1), "utf-8")
    (tmp_path / "gradebook.csv").write_text(
        "Student,ID,Section,Week 1 (4)\nPoints Possible,,,100\nAnn,1,A,\n"
    )
    regfund(*second_run, cwd=tmp_path)
    assert rows(tmp_path / "grades/gradebook.csv")[1]["Week 1 (4)"] == "100"


@only_in_full("setup.sh installs packages")
def test_the_gradescope_scripts(released, tmp_path):
    root = tmp_path / "autograder"
    with zipfile.ZipFile(released / "private/hw1-gradescope.zip") as archive:
        assert not [name for name in archive.namelist() if "02_mse" in name]
        archive.extractall(root / "source")
    shutil.copy(root / "source/run_autograder", root)
    subprocess.run(["bash", root / "source/setup.sh"], check=True)

    def results(cells):
        write_notebook(root / "submission/hw1 (2).ipynb", cells)
        subprocess.run(["bash", root / "run_autograder"], check=True)
        return json.loads((root / "results/results.json").read_text())

    tests = results(answered(released, total="total = X.mean()"))["tests"]
    assert [(t["score"], t["max_score"]) for t in tests] == [(4, 4), (2, 2), (0, 1), (1, 1)]
    assert (tests[2]["status"], tests[2]["output"]) == ("failed", "That is the mean.")
    reads = f"total = len(open({str(root / 'source/private/hw1.ipynb')!r}).read())"
    waiting = results(answered(released, total=reads))
    assert [test.get("score") for test in waiting["tests"]] == [4, 2, None, 1]
    assert waiting["score"] == 7 and "not final" in waiting["output"]
    refused = results(["print('the wrong notebook')"])
    assert refused["score"] == 0 and "not a grade" in refused["output"]
