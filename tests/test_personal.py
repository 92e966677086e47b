"""An assignment of one's own, in one file: from the student's id to a mended release."""

import json
import shutil
import sys

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regfund_classroom import notebooks
from regfund_classroom.authoring import masters, soundness
from regfund_classroom.authoring.release import Options, release
from regfund_classroom.errors import Problem
from regfund_classroom.files import write_atomically
from regfund_classroom.grading import batch
from regfund_classroom.grading.assignment import load
from regfund_classroom.grading.limits import Limits
from regfund_helpers.checks.showing import RECEIPT
from regfund_helpers.checks.versions import VERSIONS, version_for

from .classroom_support import grades, solved, write_notebook

MASTER = [
    "md:# Own",
    "import numpy as np\nfrom regfund_classroom import ask",
    "md:## Scale\n\nWrite `scale`, which multiplies by {{k}}.",
    "k = ask.vary(1.5, range(2, 14))",
    "md:### Solution",
    "def scale(x):\n    return k * x",
    "ask.function('scale', points=2, inputs=lambda rng: (rng.normal(),))",
    "md:## Top\n\nSet `top` to the largest of `sample`, plus {{extra}}.",
    "extra = ask.vary(0, range(100, 1300, 100))\n"
    "sample = ask.vary(np.ones(2), lambda rng: rng.normal(size=3))",
    "md:### Solution",
    "top = sample.max() + extra",
    "ask.value('top')",
    "md:## Pick\n\nWhich?\n\n### Solution",
    "pick = 'a'",
    "ask.choice('pick', shuffle=True,"
    " options=[ask.Option('Yes'), ask.Option('No', 'Oh.'), ask.Option('Maybe', 'Ah.')])",
    "md:## Fixed\n\nSet `fixed` to 2 + 3.\n\n### Solution",
    "fixed = 5",
    "ask.value('fixed')",
    "md:## Why\n\nExplain.\n\n### Solution\n\nBecause.",
    "ask.written('why', points=3)",
]
NAMES = ["scale", "top", "pick", "fixed"]


@pytest.fixture(scope="module")
def posted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("own")
    release([write_notebook(folder / "own.ipynb", MASTER)], folder / "out", Options(chapters=False))
    return folder / "out"


@pytest.fixture
def week(posted, tmp_path):
    return shutil.copytree(posted, tmp_path / "week")


def unlike(week, student_id):
    """An id whose versions all differ from this one's."""
    assignment = load(week / "private/own.ipynb", week)

    def versions(each):
        return [task.version for task in assignment.paper_of(each).tasks.values()][:2]

    others = (f"other{k}" for k in range(99))
    return next(o for o in others if all(map(int.__ne__, versions(o), versions(student_id))))


def graded(week, **students):
    for student, cells in students.items():
        write_notebook(week / f"in/{student}.ipynb", cells)
    batch.grade_class(week, week / "in", week / "grades", Limits(), sys.platform == "linux")
    return {who: [row[name] for name in NAMES] for who, row in grades(week / "grades").items()}


def work(week, student_id, written=""):
    return solved(week / "private/own.ipynb", student_id, written)


def with_id(cells, line):
    return [line if cell.startswith("student_id =") else cell for cell in cells]


def mend(week, old, new):
    master = week / "private/own.ipynb"
    assert old in master.read_text()
    master.write_text(master.read_text().replace(old, new))


@given(st.text("aZ7é", min_size=1, max_size=6), st.sampled_from([" ", "\t", "\xa0", ""]))
def test_case_and_spacing_do_not_change_a_version(student_id, gap):
    typed = gap + gap.join(student_id.swapcase()) + gap
    assert version_for("r", typed, "q") == version_for("r", student_id, "q")


def test_versions_are_drawn_question_by_question():
    pairs = {(version_for("r", str(k), "a"), version_for("r", str(k), "b")) for k in range(2000)}
    assert len(pairs) == VERSIONS**2


def test_an_assignment_runs_alone_and_shows_its_owner_their_questions(posted, tmp_path):
    assert not (posted / "students/notebooks").exists()
    notebook = notebooks.read(posted / "students/assignments/own.ipynb")
    notebook.cells.append(nbformat.v4.new_code_cell("checks.__file__"))

    def shown():
        ran = notebooks.execute(notebook, tmp_path / "alone.ipynb")
        said = [
            o.data["text/plain"] for c in ran.cells for o in c.get("outputs", []) if "data" in o
        ]
        return ran, "\n".join(said)

    assert "Put your id" in shown()[1]
    mine = load(posted / "private/own.ipynb", posted).paper_of("ab12").tasks
    cells = {cell.id: cell for cell in notebook.cells}
    cells["id"].source = 'student_id = " AB 12"'
    for name, task in mine.items():
        cells[f"{name}-answer"].source = soundness.solution_code(task)
    ran, said = shown()
    assert f"multiplies by {mine['scale'].instance.varied['k']}." in said
    assert mine["pick"].question.listed() in said
    assert "4 of 4 answers in code" in said and "Written answers are worth 3" in said
    assert "regfund-" in said.splitlines()[-1]

    # What the kernel stored tells the grader of an id that was changed afterwards.
    week = shutil.copytree(posted, tmp_path / "week")
    (week / "in").mkdir()
    (week / "in/ann.ipynb").write_text(json.dumps(ran))
    (week / "in/bob.ipynb").write_text(json.dumps(ran).replace(" AB 12", unlike(week, "ab12")))
    assert graded(week) == {"ann": ["2", "1", "1", "1"], "bob": ["", "", "", "1"]}


def test_a_kernel_remembers_an_id_that_was_changed_though_all_cells_are_run_again(week):
    notebook = notebooks.read(week / "students/assignments/own.ipynb")
    cells = {cell.id: cell for cell in notebook.cells}
    for name, task in load(week / "private/own.ipynb", week).paper_of("ann").tasks.items():
        cells[f"{name}-answer"].source = soundness.solution_code(task)
    cells["id"].source = 'student_id = "ann"'
    first_run = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    cells["id"].source = f"student_id = {unlike(week, 'ann')!r}"
    notebook.cells.insert(0, nbformat.v4.new_code_cell(first_run))
    ran = notebooks.execute(notebook, week / "alone.ipynb")
    del ran.cells[0]  # The second run leaves nothing of the first in the file.
    outputs = [output.get("data", {}) for cell in ran.cells for output in cell.get("outputs", [])]
    assert [each[RECEIPT] for each in outputs if RECEIPT in each][-1]["earlier_ids"] == ["ann"]
    write_atomically(week / "in/ann.ipynb", json.dumps(ran))
    assert graded(week)["ann"][:2] == ["", ""]


def test_an_id_in_doubt_costs_nothing_and_a_copy_earns_little(week):
    ann, other = work(week, "ann"), unlike(week, "ann")
    top = load(week / "private/own.ipynb", week).paper_of("ann").tasks["top"].question.key()[0]
    theirs = next(cell for cell in ann if cell.startswith("def scale"))
    by_hand = [f"top = {top}", "check('top')"]
    scores = graded(
        week,
        ann=ann,
        number=with_id(work(week, "1234"), "student_id = 1234  # mine"),
        missing=with_id(ann, 'student_id = ""'),
        changed=[*ann, f"student_id = {other!r}"],
        traceless=[*with_id(ann, f"student_id = {other!r}")[:-1], *by_hand],
        slip=[theirs if cell.startswith("def scale") else cell for cell in work(week, other)],
        copy=with_id(ann, f"student_id = {other!r}"),
    )
    assert scores["ann"] == scores["number"] == ["2", "1", "1", "1"]
    assert scores["missing"] == scores["changed"] == ["", "", "", "1"]
    assert scores["copy"][:2] == scores["traceless"][:2] == ["", ""]
    assert scores["slip"][:2] == ["0", "1"]
    report = (week / "grades/report.html").read_text().partition("resembles other work")[2]
    assert "hold the same id, <code>ann</code>" in report
    assert "but right for" in report and "<code>scale</code>, <code>top</code>" in report


def test_near_identical_work_is_listed_and_changes_no_score(week):
    scratch = "def {0}({1}):\n" + "".join(
        f"    {{1}} = np.{f}({{1}}[{{1}} > 0] {op} len({{1}})) - {{1}}.{g}()\n"
        for f, op, g in zip(
            ["sqrt", "log", "exp", "abs"], "+-*/", ["sum", "min", "max", "std"], strict=True
        )
    )
    essay = " ".join(f"word{k}" for k in range(30))
    scores = graded(
        week,
        ann=[*work(week, "ann", essay), scratch.format("explore", "data")],
        bob=[*work(week, "bob", f"I think {essay}"), scratch.format("tryout", "v")],
        cy=work(week, "cy", essay[::-1]),
    )
    assert set(map(tuple, scores.values())) == {("2", "1", "1", "1")}
    report = (week / "grades/report.html").read_text()
    section = report.partition("resembles other work")[2].partition("<h2>")[0]
    assert "code is nearly the same" in section and "<code>why</code> are nearly" in section
    assert ">bob<" in section and ">cy<" not in section


def test_a_mended_prompt_is_posted_again_and_both_copies_are_graded(week):
    first = work(week, "ann")
    mend(week, "which multiplies", "which, please, multiplies")
    mend(week, "Explain.", "Explain, briefly.")
    release([week / "private/own.ipynb"], week, Options())
    assert "edition=2" in (week / "students/assignments/own.ipynb").read_text()
    second = [
        cell.replace('")', '", edition=2)') if "Checker" in cell else cell
        for cell in work(week, "bob")
    ]
    wrong = [cell.replace("fixed = 5", "fixed = 6") for cell in first]
    scores = graded(week, ann=first, bob=second, cy=wrong)
    assert scores == {"ann": [*"2111"], "bob": [*"2111"], "cy": [*"2110"]}
    assert [row["why"] for row in grades(week / "grades").values()] == ["0"] * 3

    # Now the question itself changes, so the copies that are out cannot be held to its answer.
    mend(week, "2 + 3", "2 + 4")
    mend(week, "fixed = 5", "fixed = 6")
    assert [each[3] for each in graded(week).values()] == ["", "", "1"]
    assert "changed in fixed." in release([week / "private/own.ipynb"], week, Options())[0]


def test_an_override_does_not_land_on_work_that_came_after_it(week):
    def typed(number):
        return [cell.replace("fixed = 5", f"fixed = {number}") for cell in work(week, "ann")]

    graded(week, ann=typed(5.01), bob=typed(5.02))
    (week / "grades/mine.csv").write_text("question,student,mark\nfixed,ann,1\nfixed,bob,1\n")
    scores = graded(week, ann=typed(-1))
    assert (scores["ann"][3], scores["bob"][3]) == ("", "1")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("{{k}}", "{{kk}}", "no cell with `ask.vary` sets `kk`"),
        ("range(2, 14)", "[2, 'two']", r"fails its own check.*Version 2: k = 'two'"),
        ("points=2,", "points=k,", "same in every version"),
        ("('top')", "('top', mistakes=[ask.Mistake('m', sample.max() + 300, '.')])", "Version 3"),
        ("return k * x", "return k * (x * 1e12 % 1)", "rounding decides"),
    ],
)
def test_a_faulty_version_is_refused(tmp_path, old, new, cause):
    path = write_notebook(tmp_path / "own.ipynb", [cell.replace(old, new) for cell in MASTER])
    with pytest.raises(Problem, match=cause):
        soundness.verify_questions(masters.load(path))
