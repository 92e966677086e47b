"""The student's own kernel is the oracle: a real kernel's checks and the grader must agree."""

import subprocess
import sys
from functools import cache

import pytest
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager

from regfund_classroom.authoring import check_files
from regfund_classroom.files import write_atomically
from regfund_classroom.grading.assignment import load
from regfund_classroom.grading.execution import supervisor
from regfund_classroom.grading.execution.runner import Runner
from regfund_classroom.grading.intake.work import Cell, Work
from regfund_classroom.grading.limits import Limits

from .classroom_support import RIGHT, answered, as_work
from .habits import HABITS, LOSS, TOTAL, Habit, last, loss, total

pytestmark = pytest.mark.filterwarnings("ignore:Proactor event loop")  # From zmq, on Windows.
OPENING = "import numpy as np\nfrom regfund_helpers import checks\ncheck = checks.Checker('hw1')"
# One kernel serves all habits, since starting it costs far more than any of them.
AFRESH = """import gc, os, sys, warnings
os.chdir({folder!r})
warnings.resetwarnings()
sys.modules.pop("mine", None)
gc.freeze()  # Or the reset would search all the libraries for garbage.
%reset -f"""


@pytest.fixture(scope="module")
def assignment(released):
    return load(released / "private/hw1.ipynb", released)


@pytest.fixture(scope="module")
def graded(assignment, tmp_path_factory):
    @cache
    def runner(limits):
        return Runner(limits, sys.platform == "linux", [], tmp_path_factory.mktemp("results"))

    def graded(work, **limits):
        work = work if isinstance(work, Work) else as_work(work)
        return runner(Limits(**limits)).result(work, assignment)

    return graded


def cells_of(habit, checks=True):
    cells = [OPENING, *habit.before]
    for name, right in RIGHT.items():
        cells += ["X = np.array([1000.25, 234.5])"] * (name == "total")
        cells += [*habit.answers.get(name, [right]), *[f"check('{name}')"] * checks]
    return cells + habit.after


@pytest.fixture(scope="module")
def kernel():
    manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    manager.start_kernel(stderr=subprocess.DEVNULL)
    client = manager.client()
    client.start_channels()
    client.wait_for_ready()
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def passed_in(kernel, cells, folder):
    said = {}
    for cell in [AFRESH.format(folder=str(folder)), *cells]:

        def keep(message, cell=cell):
            if message["msg_type"] == "execute_result":
                said[cell] = message["content"]["data"]["text/plain"]

        kernel.execute_interactive(cell, allow_stdin=False, stop_on_error=False, output_hook=keep)
    return {name: "passed." in said[f"check('{name}')"] for name in RIGHT}


def credits(result):
    return {name: result.credit(name) for name in RIGHT}


@pytest.mark.parametrize("name", HABITS)
def test_the_grader_agrees_with_a_real_kernel(assignment, graded, kernel, tmp_path, name):
    habit = HABITS[name]
    (tmp_path / "hw1.checks.json").write_text(check_files.practice(assignment.master))
    for file, text in habit.beside.items():
        write_atomically(tmp_path / file, text)
    expected = passed_in(kernel, cells_of(habit), tmp_path) | dict.fromkeys(habit.for_a_person)
    # Without stored outputs, so that the net under the grader cannot help it.
    result = graded(cells_of(habit))
    assert credits(result) == expected, result


ALL = dict.fromkeys(RIGHT, 1)


@pytest.mark.parametrize(
    ("name", "unlike_full_marks"),
    [
        ("two helpers of one name", {}),
        ("settings changed in place", {}),
        ("a builtin hidden", {}),
        ("a function replaced by another callable", {}),
        ("a second attempt that is wrong", {"loss": 0}),
        ("a value built in steps", {}),
        ("a value reused for scratch work", {"total": None}),
        ("a value mended after its check", {}),
    ],
)
def test_a_notebook_whose_checks_were_deleted(graded, name, unlike_full_marks):
    assert credits(graded(cells_of(HABITS[name], checks=False))) == ALL | unlike_full_marks


def test_cells_that_were_run_out_of_order(graded):
    habit = total(
        "w = np.zeros(1)\nfor x in X:\n    w[0] += same(x)", "total = w[0]", after=["same = float"]
    )
    assert credits(graded(cells_of(habit))) == ALL


@pytest.mark.parametrize(
    ("cell", "why"),
    [
        (f"md:{TOTAL}", "text cell"),
        (f"md:```python\n{TOTAL}\n```", "text cell"),
        (f"<<<<<<< HEAD\n{TOTAL}\n=======\ntotal = 1\n>>>>>>> main", "merge conflict"),
        ("try:\n    import nope\n    total = 1\nexcept ImportError:\n    total = 0", "nope"),
        ("while True: X += 0\n" + "total = X.mean()", "cut off"),
    ],
)
def test_an_answer_that_could_not_be_run_as_meant_goes_to_a_person(graded, cell, why):
    result = graded(cells_of(total(cell)), seconds=1)
    assert credits(result) == ALL | {"total": None} and why in result.doubts["total"]


def test_an_answer_in_words_or_without_its_given_cell_goes_to_a_person(graded, released):
    cells = answered(released, pick="pick = ...")
    at = cells.index("pick = ...")
    assert credits(graded([*cells[:at], "md:It is (b).", *cells[at:]])) == ALL | {"pick": None}
    assert credits(graded(cells)) == ALL | {"pick": 0}
    cells = [cell for cell in answered(released) if cell != "import numpy as np"]
    assert credits(graded(cells)) == ALL | {"centre": None, "total": None}


def test_a_stored_pass_calls_a_person_and_earns_nothing(graded):
    work = as_work(cells_of(Habit({"loss": ["def loss(y, p): return 1"], "total": ["total = 1"]})))
    assert credits(graded(work)) == ALL | {"loss": 0, "total": 0}
    receipt = {"application/vnd.regfund+json": {"name": "total", "value": 1234.75}}
    work.cells.append(Cell("code", "", ({"text/plain": "✓ loss: passed."}, receipt)))
    assert credits(graded(Work(work.cells))) == ALL | {"loss": None, "total": None}


def test_each_call_has_its_own_time_limit(graded):
    slow = LOSS.replace("    return", "    import time; time.sleep(0.3)\n    return")
    assert credits(graded(cells_of(loss(slow)), seconds=1)) == ALL


def test_an_error_is_shown_under_the_answer_that_it_broke(graded):
    habit = Habit({"loss": ["def loss(y, p)\n    return 1"], "total": ["n = 2\ntotal = x.sum()"]})
    verdicts = graded(cells_of(habit)).verdicts
    assert "SyntaxError" in verdicts["loss"].message and "def loss(y, p)" in verdicts["loss"].detail
    assert "NameError" in verdicts["total"].message and "line 2" in verdicts["total"].detail
    assert "`Total`" in graded(cells_of(total("Total = X.sum()"))).verdicts["total"].message


def test_a_worker_that_is_spawned_as_on_windows(assignment, tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "start_method", lambda: "spawn")
    habit = last("import pathlib\n(pathlib.Path.home() / 'notes').write_text('mine')")
    result = Runner(Limits(), False, [], tmp_path).result(as_work(cells_of(habit)), assignment)
    assert credits(result) == ALL and not result.errors
