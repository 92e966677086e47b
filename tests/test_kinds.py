"""Each kind of question, from the master to the verdict."""

import base64
import json
import sys
from dataclasses import dataclass

import nbformat
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regfund_classroom import ask, notebooks
from regfund_classroom.authoring import check_files, handouts, masters, outline, soundness
from regfund_classroom.errors import Problem
from regfund_classroom.grading.assignment import load
from regfund_classroom.grading.execution.runner import Runner
from regfund_classroom.grading.limits import Limits
from regfund_helpers.checks import kinds
from regfund_helpers.checks.kinds.question import Question
from regfund_helpers.checks.showing import verdict_note
from regfund_helpers.checks.verdicts import PASSED, Reason, short

from .classroom_support import as_work, regfund_here, solved, unpacked, write_notebook

OPENING = ["md:# Set", "import numpy as np\nimport pandas as pd\nfrom regfund_classroom import ask"]
TABLE = pd.DataFrame({"low": [1.0, 2, 3], "high": [4.0, 6, 8]}, index=["cat", "dog", "eel"])


def asked(kind, solution, **settings):
    """A question, after a trip through its stored form."""
    question = eval(f"ask.{kind}('it', **settings)", {"ask": ask, "it": solution, **locals()})
    return kinds.load(json.loads(json.dumps(question.question().dump())))


def credit(question, answer):
    return question.check({"it": answer}).credit


def section(title, prompt, solution, asking, given=()):
    return [f"md:## {title}\n\n{prompt}", *given, "md:### Solution", solution, asking]


@pytest.fixture
def graded(tmp_path):
    """From a master's cells to a function that grades a student's."""

    def release(cells):
        path = write_notebook(tmp_path / "hw.ipynb", [*OPENING, *cells])
        assignment = load(path, tmp_path)
        soundness.prove(assignment.master)
        runner = Runner(Limits(), sys.platform == "linux", [], tmp_path / "results")

        def grade(**answers):
            handout = handouts.assignment(assignment.master, "")
            own = {handouts.answer_id(name): code for name, code in answers.items()}
            cells = [own.get(c.id, c.source) for c in handout if c.kind == "code"]
            grade.result = runner.result(as_work(cells), assignment)
            return [grade.result.credit(name) for name in assignment.points]

        return grade

    return release


@pytest.mark.parametrize("kind", ["value", "table"])
@given(st.permutations(list(TABLE.index)), st.permutations(list(TABLE)))
def test_a_table_is_compared_by_its_labels(kind, rows, columns):
    question, ordered = asked(kind, TABLE), asked(kind, TABLE, ordered=True)
    moved, relabelled = TABLE.loc[rows, columns], pd.DataFrame(TABLE.to_numpy(), rows, columns)
    assert credit(question, moved) == 1
    assert credit(question, relabelled) == relabelled.equals(TABLE)
    assert credit(ordered, moved) == (rows == list(TABLE.index))
    assert question.for_students().check({"it": moved}).status == "accepted"


@pytest.mark.parametrize(
    "index",
    [[3, 1, 2], [0.5, 0.1, 0.2], pd.date_range("2020", periods=3), [("a", 1), ("a", 2), ("b", 1)]],
)
def test_labels_of_any_sort_count(index):
    series = pd.Series([1.0, 2, 3], index=pd.Index(index))
    question = asked("table", series)
    assert credit(question, series.iloc[::-1]) == credit(question, series.to_frame()) == 1
    assert credit(question, series.set_axis(series.index[::-1])) == 0
    assert credit(question, series.to_numpy()) == 0
    assert credit(asked("value", series), series.to_numpy()) == 1


def test_a_function_may_return_a_table():
    question = asked("function", lambda k: TABLE * k, inputs=lambda rng: (rng.uniform(1, 2),))
    assert credit(question, lambda k: k * TABLE.iloc[::-1, ::-1]) == 1
    assert credit(question, lambda k: k * TABLE.set_axis(["high", "low"], axis=1)) == 0
    verdict = question.check({"it": lambda k: k * TABLE.rename(columns={"low": "Low"})})
    assert verdict.reason is Reason.WRONG_LABELS and "'Low'" in verdict.message


@pytest.mark.parametrize("solution", [TABLE, TABLE["low"], TABLE["low"].to_dict(), [TABLE, "cat"]])
def test_an_assignment_holds_no_label_order_or_value(solution):
    text = json.dumps(asked("value", solution, ordered=True).for_students().dump())
    assert not [word for word in ["cat", "dog", "low", "high", "2.0"] if word in text]


@pytest.mark.parametrize(
    ("solution", "answer", "share"),
    [
        ((1, 2), (1, 3), 0.5),
        ([1, 2, 3, 4], np.array([1, 0, 0, 0]), 0.25),
        ({"a": 1, "b": 2}, {"b": 2, "a": 0}, 0.5),
        (TABLE, TABLE.assign(low=0)[["high", "low"]], 0.5),
        ((1, 2), (1, 2, 3), 0),
        (5, 4, 0),
    ],
)
def test_each_right_part_earns_its_share_only_if_the_author_says(solution, answer, share):
    assert credit(asked("value", solution, partial=True), answer) == share
    assert credit(asked("value", solution), answer) == 0


def test_priced_mistakes_and_options():
    mistake = ask.Mistake("sign", -3, "Mind the sign.", credit=0.25)
    assert credit(asked("value", 3, mistakes=[mistake]), -3) == 0.25
    near, far = ask.Option("near", "Nearly.", credit=0.5), ask.Option("far", "No.")
    question = asked("choice", "a", options=[ask.Option("it"), near, far])
    assert [credit(question, letter) for letter in "abc"] == [1, 0.5, 0]
    options = [ask.Option("one"), ask.Option("two"), far, ask.Option("too", "No!")]
    question = asked("choice", "ab", options=options, several=True, partial=True)
    assert [credit(question, picks) for picks in ("a", "abc", "ac", "abcd")] == [0.5, 0.5, 0, 0]


def test_a_fitted_model_and_a_class_are_judged_by_what_they_do(graded):
    mean = """class Mean:
    def __init__(self, k): self.k = k
    def fit(self, X, y): self.level = self.k * y.mean()
    def predict(self, X): return np.full(len(X), self.level)"""
    line = "from sklearn.linear_model import *\nline = LinearRegression().fit([[0], [1]], [1, 3])"
    inputs = "lambda rng: (rng.normal(), np.ones((3, 1)), rng.normal(size=3), np.ones((2, 1)))"
    grade = graded(
        section("A", "", line, "ask.fitted('line', inputs=lambda rng: (rng.normal(size=(2, 1)),))")
        + section("B", "", mean, f"ask.estimator('Mean', inputs={inputs})")
    )
    own = "class Own:\n    def predict(self, X): return 2 * X + 1\nline = Own()"
    assert grade(line=own, Mean=mean) == [1, 1]
    assert grade(line=line + "\ncheck('line')\nline.fit([[0], [1]], [0, 0])") == [1, 0]
    assert not grade.result.verdicts["Mean"].attempted
    assert grade(line=line.partition(".fit")[0], Mean=mean.replace("self.k *", "")) == [0, 0]
    assert grade(line="line = 3", Mean="def Mean(k): return k") == [0, 0]


def test_a_figure_is_kept_for_a_person(graded):
    drawing = "import matplotlib.pyplot as plt\nplot, ax = plt.subplots()\nax.plot([1, 2])"
    grade = graded(section("A", "Draw.", drawing + "\nplt.show()", "ask.figure('plot')"))
    for code in (
        drawing,
        "plot = pd.Series([1, 2]).plot()",
        drawing + "\ncheck('plot')\nplot.clf()",
    ):
        assert grade(plot=code) == [None]
        assert base64.b64decode(grade.result.pictures["plot"]).startswith(b"\x89PNG")
    assert grade(plot="plot = 3") == grade() == [0]


def test_a_wrong_value_does_not_cost_the_part_that_follows_from_it(graded):
    second = ["md:### Part b\n\n### Solution", "sd = np.sqrt(var)", "ask.value('sd')"]
    grade = graded(section("A", "", "var = 16.0", "ask.value('var')") + second)
    assert grade(var="var = 9", sd="sd = var**0.5") == [0, 1]
    assert grade(var="var = 9", sd="sd = 3") == grade(var="var = 9", sd="sd = 4") == [0, 1]
    assert grade(sd="sd = var**0.5") == grade(var="var = 'a'", sd="sd = var**0.5") == [0, 1]
    assert grade(var="var = 9", sd="sd = var / 2") == grade(var="var = 9") == [0, 0]
    assert grade(var="var = 16", sd="sd = 3") == [1, 0]
    assert grade(var="var = 0", sd="sd = 0") == grade(var="var = 0", sd="sd = 2 * var") == [0, 0]
    assert grade(var="var = 4", sd="sd = var / 2") == [0, None]


def test_a_wrong_function_does_not_cost_the_parts_that_call_it(graded):
    inputs = "inputs=lambda rng: (rng.normal(size=4),)"
    grade = graded(
        section("A", "", "def ms(r):\n    return np.mean(r**2)", f"ask.function('ms', {inputs})")
        + ["md:### Part b\n\n### Solution", "def rms(r):\n    return np.sqrt(ms(r))"]
        + [f"ask.function('rms', {inputs})", "md:### Part c\n\n### Solution"]
        + ["size = ms(np.array([3.0, 1]))", "ask.value('size')"]
    )
    right = {"rms": "def rms(r): return ms(r=r) ** 0.5", "size": "size = ms(np.array([3, 1]))"}
    for ms in ("def ms(r): return np.sum(r**2)", "def ms(r): return r.oops", "ms = ..."):
        assert grade(ms=ms, **right) == [0, 1, 1]
    wrong = "def ms(r): return np.sum(r**2)"
    assert grade(ms=wrong, rms="def rms(r): return ms(r)", size="size = 10") == [0, 0, None]
    assert grade(ms=wrong, rms="def rms(r): return ms(-r) ** 0.5") == [0, None, 0]


def test_questions_may_give_the_same_name_different_values(graded):
    inputs, cells = "inputs=lambda rng: (rng.normal(),)", []
    for name, rate in ("f", 0.1), ("g", 0.5):
        solution, asking = (
            f"def {name}(x):\n    return rate * x",
            f"ask.function('{name}', {inputs})",
        )
        cells += section(name, "", solution, asking, [f"rate = {rate}"])
    assert graded(cells)(f="def f(x): return x * rate", g="def g(x): return x * rate") == [1, 1]


@pytest.mark.parametrize("cleaning", ["df.dropna(inplace=True)", "df = df.dropna()", "tidy()"])
def test_a_solution_does_not_change_the_next_questions_data(graded, cleaning):
    grade = graded(
        ["df = pd.DataFrame({'x': [1, None, 3]})\ndef tidy(): df.dropna(inplace=True)"]
        + section("A", "", f"{cleaning}\nkept = len(df)", "ask.value('kept')")
        + section("B", "", "rows = len(df)", "ask.value('rows')")
    )
    assert grade(kept="kept = 2", rows="rows = 3") == [1, 1]
    assert grade(kept=f"{cleaning}\nkept = len(df)", rows="rows = len(df)") == [1, 1]


@pytest.mark.parametrize("starter", ["# Write f here", "f = None", "def f(x):\n    pass"])
def test_any_starter_can_be_answered(graded, starter):
    asking = f"ask.function('f', inputs=lambda rng: (rng.normal(),), starter={starter!r})"
    grade = graded(section("A", "", "def f(x):\n    return 2 * x", asking))
    assert grade(f="def f(x): return np.array([x + x], dtype=np.longdouble)") == [1]
    assert grade() == [0] and not grade.result.verdicts["f"].attempted


def test_a_master_whose_handout_would_fail_is_refused(graded):
    with pytest.raises(Problem, match="cell 7: in a student's notebook.*`it` would fail"):
        graded(section("A", "", "it = np.random.rand()", "ask.value('it')", ["n = 1"]))


def test_each_master_of_a_release_keeps_its_own_data(tmp_path):
    for name, number in ("one", 1), ("two", 2):
        inputs = "lambda rng: (np.loadtxt('data.csv') + np.loadtxt('secret.csv') * rng.normal(),)"
        cells = [*OPENING, "ask.attach('data.csv')"]
        cells += section("A", "", f"{name} = np.loadtxt('data.csv')", f"ask.value('{name}')")
        cells += section("B", "", "def f(x):\n    return -x", f"ask.function('f', inputs={inputs})")
        write_notebook(tmp_path / name / f"{name}.ipynb", cells)
        (tmp_path / name / "data.csv").write_text(str(number))
        (tmp_path / name / "secret.csv").write_text("7")
    regfund_here("release", "one/one.ipynb", "two/two.ipynb", "--out=out", cwd=tmp_path)
    runner = Runner(Limits(), False, [], tmp_path / "results")
    for name, number in ("one", 1), ("two", 2):
        handout = tmp_path / f"out/students/assignments/{name}.ipynb"
        assert [file for file in unpacked(handout) if file.startswith("data/")] == [
            f"data/{name}/data.csv"
        ]
        notebook = notebooks.read(handout)
        notebook.cells.append(nbformat.v4.new_code_cell("print(open('data.csv').read())"))
        assert notebooks.execute(notebook, handout).cells[-1].outputs[0].text == f"{number}\n"
        private = tmp_path / f"out/private/{name}.ipynb"
        work = as_work([*solved(private, ""), f"{name} = {number}"])
        result = runner.result(work, load(private, tmp_path))
        assert result.credit(name) == result.credit("f") == 1


def test_pictures_fences_and_maths(tmp_path):
    fenced = "~~~\n## Not a question\n### Solution\n~~~\n\n    ## Nor this"
    prompt = f"![a](attachment:image.png) <img src='b.png'>\n\n{fenced}"
    asking = r"ask.value('it', mistakes=[ask.Mistake('m', 2, r'Use $\bar x$, not <b>.')])"
    path = write_notebook(
        tmp_path / "hw.ipynb", [*OPENING, *section("A", prompt, "it = 1", asking)]
    )
    notebook = notebooks.read(path)
    notebook.cells[2].attachments = {"image.png": {"image/png": "QQ=="}}
    path.write_text(json.dumps(notebook))
    (tmp_path / "b.png").write_bytes(b"B")
    master = masters.load(path)
    for handout in (handouts.practice(master), handouts.assignment(master, "")):
        (cell,) = [c for c in outline.as_notebook(handout)["cells"] if fenced in c["source"]]
        shown = {name: picture["image/png"] for name, picture in cell["attachments"].items()}
        assert sorted(shown.values()) == ["QQ==", "Qg=="]
        assert all(f"attachment:{name}" in cell["source"] for name in shown)
    (entry,) = json.loads(check_files.practice(master))["questions"]
    html = verdict_note("it", kinds.load(entry["versions"][0]).check({"it": 2})).html
    assert "<math" in html and "$" not in html and "not &lt;b&gt;" in html


def test_a_cell_keeps_its_id_when_it_is_edited(tmp_path):
    path = write_notebook(
        tmp_path / "hw.ipynb", [*OPENING, *section("A", "Old.", "a = 1", "ask.value('a')")]
    )

    def ids():
        path.write_text(notebooks.dumps(notebooks.read(path)))
        derived = handouts.practice(masters.load(path))
        return [cell.id for cell in [*notebooks.read(path).cells, *derived]]

    before = ids()
    path.write_text(path.read_text().replace("Old.", "New.").replace("a = 1", "a = 2"))
    assert ids() == before


def test_a_new_kind_is_one_class():
    try:

        @dataclass(frozen=True, kw_only=True)
        class Even(Question):
            kind = "even"

            @classmethod
            def make(cls, author, **common):
                return cls(name=author.name, **common)

            def judge_attempt(self, outcomes):
                return short(Reason.WRONG_RESULT, "Odd.") if outcomes[0].value % 2 else PASSED

        question = asked("even", 4, points=2)
        assert [credit(question, answer) for answer in (6, 7)] == [1, 0] and question.points == 2
    finally:
        del kinds.KINDS["even"]
