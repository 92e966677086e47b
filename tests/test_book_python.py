"""The Python behind the book's exercises: here, and in the browser's own build under Node.js."""

import ast
import json
import re
import shutil
import sys
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from regfund_classroom import cells
from regfund_classroom.book.practice import kernel, offer, page, runtime
from regfund_classroom.book.practice.kernel import Cell, Kernel, Request, Script
from regfund_classroom.book.practice.script import PracticeSet
from regfund_classroom.files import PRACTICE
from regfund_helpers.checks import stored
from regfund_helpers.checks.diagnoses import slips
from regfund_helpers.checks.kinds.written import Written
from regfund_helpers.checks.showing import verdict_note

from .extent import need

ATTEMPTS = Path(__file__).parents[1] / "benchmarks/attempts.toml"
# What a wrong answer comes to can hang on the last bit of a sum.
DECIMALS = re.compile(r"(?<=\d)\.\d+")
# So that how far the search for a slip gets does not depend on how busy the machine is.
PATIENT = "from regfund_helpers.checks.diagnoses import slips; slips.SECONDS = 3"
SETS = {path.stem[:2]: PracticeSet(path) for path in sorted(PRACTICE.glob("*.ipynb"))}


def printed_by_the_last(*sources):
    names = [f"q{number}" for number in range(len(sources))]
    script = Script(tuple(map(Cell, names)), {name: Written(name=name).dump() for name in names})
    printed, entered = [], []
    runner = Kernel(json.dumps(stored.dump(script)), printed.append, entered.append)
    runner.run(Request(names[-1], dict(zip(names, sources, strict=True))))
    return "".join(printed), entered


@pytest.mark.parametrize(
    ("sources", "printed", "entered"),
    [
        (["a = 1", "while True: pass", "a + 1"], "2\n", ["q0", "q2"]),
        (["a = 1", "def f(): return a", "f()"], "1\n", ["q0", "q1", "q2"]),
        (["x = 0\nwhile True: x += 1", "def f(x): return x\nf(3)"], "3\n", ["q1"]),
        (["x = 0\nwhile True: x += 1", "x = 5\nx"], "5\n", ["q1"]),
        (["a = 1", "a += 1\nprint(a)"], "2\n", ["q0", "q1"]),
        (["from math import *", "floor(2.5)"], "2\n", ["q0", "q1"]),
        (["a = 1\nprint('above')", "print(a);"], "1\n", ["q0", "q1"]),
        (["a = [1]", "a.append(2)", "a"], "[1, 2]\n", ["q0", "q1", "q2"]),
        (["a = (", "3;"], "", ["q1"]),
        (["i = 0\nwhile True: pass", "for i in range(2): print(i)"], "0\n1\n", ["q1"]),
        (["i = [4]", "for i in i: print(i)"], "4\n", ["q0", "q1"]),
        ([" a = 1\nb = 2", "\n    def f():\n        return a + b\n    f()"], "3\n", ["q0", "q1"]),
    ],
)
def test_only_the_answers_that_one_uses_are_run_again(sources, printed, entered):
    assert printed_by_the_last(*sources) == (printed, entered)


NAMES = st.sampled_from("abcd")
LINES = st.builds(
    str.format,
    st.sampled_from(["{} = {} + [1]", "{} += {}[:2]", "{}.append(len({}))", "{}[0] = len({})"]),
    NAMES,
    NAMES,
)


@given(st.lists(st.lists(LINES, min_size=1, max_size=2).map("\n".join), max_size=6), NAMES)
def test_a_result_is_what_a_notebook_gives_from_top_to_bottom(middle, name):
    sources, namespace = [*(f"{each} = [0]" for each in "abcd"), *middle], {}
    exec("\n".join(sources), namespace)
    assert printed_by_the_last(*sources, name)[0] == f"{namespace[name]}\n"


def test_an_error_shows_the_students_own_lines_and_no_others():
    printed, _ = printed_by_the_last("import numpy as np", "np.linalg.inv(np.zeros((2, 2)))")
    assert printed.count("File ") == 1
    assert "np.linalg.inv(np.zeros((2, 2)))" in printed and "Singular matrix" in printed


@pytest.mark.parametrize(
    ("above", "error"), [("1 / 0", "ZeroDivisionError"), ("(1", "SyntaxError")]
)
def test_an_error_in_an_answer_above_is_named(above, error):
    printed, _ = printed_by_the_last(f"a = {above}", "a")
    assert f"q0, which this one uses, raised {error}" in printed


def test_a_flood_of_printing_is_cut_short():
    printed, _ = printed_by_the_last("for k in range(100_000): print(k)")
    assert kernel.MOST_PRINTED < len(printed) < kernel.MOST_PRINTED + 100


def in_a_notebook(practice_set, name, code):
    """The check's output, with all the course's packages, after running the cells down to it."""
    namespace = cells.new_namespace()
    script = stored.load(Script, json.loads(practice_set.script))
    for cell in script.cells:
        source = code if cell.name == name else "" if cell.name else cell.source
        for statement in cells.statements(source, f"<{cell.name}>"):
            statement.run(namespace)
        if cell.name == name:
            break
    question = next(each for each in practice_set.autograded if each.name == name)
    return verdict_note(name, question.check(namespace)).html


@pytest.fixture(scope="module")
def python():
    need("npm", shutil.which("npm"))
    return runtime.obtain()


@pytest.mark.filterwarnings("ignore")
def test_the_browsers_python_says_what_a_notebook_says(python, monkeypatch):
    monkeypatch.setattr(slips, "SECONDS", 3)
    attempts = {number: [] for number in SETS}
    for each in tomllib.loads(ATTEMPTS.read_text(encoding="utf-8"))["attempt"]:
        questions = {question.name: question for question in SETS[each["set"]].autograded}
        if "version" not in each and not questions[each["name"]].earlier:
            attempts[each["set"]].append(Request(each["name"], {each["name"]: each["code"]}, True))
    patient = Request("three_residuals", {"three_residuals": PATIENT})
    jobs = [(SETS[number].script, requests) for number, requests in attempts.items()]
    _, *replies = python.replies([(SETS["02"].script, [patient]), *jobs])

    compared = 0
    for (number, requests), answered in zip(attempts.items(), replies, strict=True):
        for request, reply in zip(requests, answered, strict=True):
            if not (reply.needs or reply.raised):
                code = request.answers[request.name]
                expected = in_a_notebook(SETS[number], request.name, code)
                assert DECIMALS.sub("", reply.html) == DECIMALS.sub("", expected), code
                compared += 1
    assert compared > 100


def test_what_needs_another_package_gets_advice_and_no_verdict(python):
    answers = [
        ("penguin_mass", "penguin_mass = penguins['mass'].mean()", "pandas"),
        ("penguin_mass", "penguin_mass = len(datasets.engel())", "pandas"),
        ("best_line", "def best_line(x, y):\n    import scipy.stats", "SciPy"),
    ]
    requests = [Request(name, {name: code}, checking=True) for name, code, _ in answers]
    spoiled = {"three_residuals": "datasets = None", "penguin_mass": "columns"}
    ((*replies, last),) = python.replies(
        [(SETS["02"].script, [*requests, Request("penguin_mass", spoiled)])]
    )
    assert [(reply.needs, reply.status) for reply in replies] == [(p, "") for *_, p in answers]
    assert last.raised and not last.needs


def test_every_answer_that_can_be_clicked_has_its_reply():
    for practice_set in SETS.values():
        for question in (each for each in practice_set.autograded if each.ballot()):
            replies, ballot = dict(page._replies(question, question.ballot())), question.ballot()
            count = len(ballot.options)
            assert len(replies) == (2**count - 1 if ballot.several else count)
            (right,) = [reply for reply in replies.values() if reply["status"] == "passed"]
            picked = ast.literal_eval(right["code"].partition(" = ")[2])
            assert list(picked) == question.key()


@pytest.mark.parametrize("npm", [None, "echo 'the network is down' >&2; exit 1"])
def test_without_python_the_rest_of_a_page_is_built_and_the_cause_is_named(
    npm, tmp_path, monkeypatch
):
    if npm:
        need("A POSIX shell", sys.platform != "win32")
        (tmp_path / "npm").write_text(f"#!/bin/sh\n{npm}\n")
        (tmp_path / "npm").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(runtime, "user_cache_path", lambda *_, **__: tmp_path)
    practice_set = SETS["02"]
    prepared = offer.prepare([practice_set], tmp_path / "site")
    assert ("the network is down" if npm else "`npm` is not installed") in prepared.summary
    assert [path.name for path in tmp_path.iterdir()] == ["npm"] * bool(npm)

    made = page.page_cells(practice_set.notebook, practice_set, prepared.offers[practice_set.name])
    text = "\n".join(cell.source for cell in made)
    assert 'type="radio"' in text and "<textarea" in text and "Hint 1" in text
    assert 'class="run"' not in text and "has no Python" in text
