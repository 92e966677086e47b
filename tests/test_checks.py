"""What a check says, for every way of being right and of being wrong."""

import json
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays

from regfund_classroom import cells
from regfund_classroom.authoring import check_files
from regfund_helpers import checks
from regfund_helpers.checks import kinds
from regfund_helpers.checks.comparing import Tolerance, difference
from regfund_helpers.checks.plain import decode, encode
from regfund_helpers.checks.showing import verdict_note
from regfund_helpers.checks.verdicts import Reason

from .course_support import master, question

LINE = """def best_line(x, y):
    a = np.cov(x, y)[0, 1] / x.var(ddof=1)
    b = y.mean() - a * x.mean()
    """


def verdict(name, code, set_name="02"):
    namespace = cells.new_namespace() | {"np": np, "pd": pd, "Fraction": Fraction}
    for statement in cells.statements(code, "<cell>"):
        statement.run(namespace)
    return kinds.load(json.loads(json.dumps(question(set_name, name).dump()))).check(namespace)


@pytest.mark.parametrize(
    "ending",
    [
        "return a, b",
        "return [a, b]",
        "return np.array([[a], [b]])",
        "return np.array([[a, b]])",
        "return np.array([a]), np.array([[b]])",
        "return pd.Series([a, b])",
        "return pd.Series({'slope': a, 'intercept': b})",
        "return pd.DataFrame({'a': [a], 'b': [b]})",
        "return Fraction(a), np.float32(b)",
        "print('working'); np.log(0); return a * (1 + 1e-9), b",
        "import sklearn.linear_model; return a, b",
        "return np.array([a, b], dtype=np.longdouble)",
        "return np.longdouble(a), complex(b)",
        "return np.ma.array([a, b], dtype=complex)",
        "return {'a': a, 'b': b}.values()",
        "return np.poly1d([a, b])",
        "x = x - 1; np.random.seed(); return a, b",
    ],
)
def test_a_right_answer_passes_however_it_is_written(ending):
    assert verdict("best_line", LINE + ending).status == "passed"


@pytest.mark.parametrize(
    ("ending", "said"),
    [
        (
            "return a, b + 1",
            "x = [1, 2, 3]\ny = [12, 11, 10]\nreturned: (-1, 14)\nexpected: (-1, 13)",
        ),
        ("return a * 1.00001, b", "wrong result"),
        ("return b, a", "slope should come first"),
        ("print(a, b)", "prints but returns `None`"),
        ("pass", "reaches no `return`"),
        ("return a", "returns one number, where the question asks for 2 values"),
        ("return a, x", "shape (3,) as part 2"),
        ("return 'a', 'b'", "text as part 1"),
        ("return str(a), str(b)", "text as part 1"),
        ("return (v for v in (a, b))", "a generator"),
        ("return a, np.nan", "NaN or infinity"),
        ("x -= 1; return a, b", "changes the `x`"),
        ("return a, x[99]", "line 4, in best_line:\n    return a, x[99]"),
        ("return np.ones(2) @ x", "in best_line:\n    return np.ones(2) @ x"),
        ("raise SystemExit", "raised SystemExit"),
        ("raise KeyboardInterrupt", "a loop that never ends"),
        ("return best_line(x, y)", "RecursionError"),
        ("z = []; z.append(z); return z", "too deeply nested"),
        ("from numpy import polyfit as p; return p(x, y, 1)", "uses `p`"),
        ("from regfund_helpers import linear; return linear.fit_line(x, y)", "`linear.fit_line`"),
        (
            "import sklearn.linear_model as s; s.Ridge().fit(x[:, None], y); return a, b",
            "`s.Ridge`",
        ),
    ],
)
def test_a_wrong_answer_is_told_what_happened(ending, said):
    found = verdict("best_line", LINE + ending)
    assert found.falls_short and found.attempted and said in f"{found.message}\n{found.detail}"


@pytest.mark.parametrize(
    ("name", "code", "status"),
    [
        ("best_line", "", "not attempted"),
        ("best_line", "def best_line(x, y): return ...", "not attempted"),
        ("best_line", "best_line = 3", "wrong"),
        ("best_line", "def best_line(x): return 1", "wrong"),
        ("safe_mse", "def safe_mse(y, p): return ((y - p) ** 2).mean()", "wrong"),
        ("floor_intercept", "floor_intercept = np.array([-2.0])", "passed"),
        ("floor_intercept", "floor_intercept = '-2'", "wrong"),
        ("floor_intercept", "floor_intercept = 10**400", "wrong"),
        ("mse_in_grams", "mse_in_grams = ' (C) '", "passed"),
        ("mse_in_grams", "mse_in_grams = 'abcd'", "wrong"),
        ("mse_in_grams", "mse_in_grams = 3", "wrong"),
        ("two_fits", "two_fits = {'d', 'A'}", "passed"),
        ("two_fits", "two_fits = 'a and d'", "passed"),
        ("two_fits", "two_fits = ['a']", "wrong"),
        ("two_fits", "two_fits = []", "wrong"),
    ],
)
def test_status(name, code, status):
    assert verdict(name, code).status == status


anything = st.recursive(
    st.none()
    | st.floats()
    | st.integers()
    | st.text(max_size=3)
    | st.complex_numbers()
    | st.sampled_from(
        [..., len, b"", np.array("a"), np.array(None), pd.DataFrame(), pd.Series([pd.NA])]
    )
    | arrays.arrays(
        st.sampled_from([float, int, bool, "U1"]),
        arrays.array_shapes(min_dims=0, min_side=0, max_side=2),
    ),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.tuples(inner, inner)
        | st.dictionaries(st.text(max_size=1), inner, max_size=2)
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(anything)
def test_no_answer_makes_a_check_raise(answer):
    json.dumps(encode(answer), allow_nan=False)
    for name in ("best_line", "safe_mse", "three_residuals", "two_fits"):
        asked = question("02", name)
        given = (lambda *_: answer) if asked.is_code else answer
        assert asked.check({name: given}).falls_short
        asked.for_students().check({name: given})
    table = decode(encode(pd.DataFrame({"a": [1.0, 2]}, index=["p", "q"])))
    for expected in ("text", ["a", "b"], {"a": 1.0}, [np.ones(2), np.ones(3)], table):
        difference(decode(encode(answer)), expected, Tolerance())


@given(arrays.arrays(st.sampled_from([float, int, bool]), arrays.array_shapes(min_dims=1)))
def test_an_array_survives_json(array):
    back = decode(json.loads(json.dumps(encode(array), allow_nan=False)))
    np.testing.assert_array_equal(back, array, strict=True)


def test_a_shape_counts_only_where_the_question_names_it():
    column, flat = np.ones((3, 1)), np.ones(3)
    assert difference(column, flat, Tolerance()) is None
    assert difference(column, flat, Tolerance(exact_shape=True)).reason is Reason.WRONG_SHAPE
    assert difference(1.0, flat, Tolerance()).reason is Reason.WRONG_SHAPE


def test_a_students_text_stays_text():
    note = verdict_note("x", verdict("best_line", LINE + "raise ValueError('<img src=x>')"))
    assert "<img" not in note.html and "<img src=x>" in repr(note)


def test_the_checker_finds_answers_by_name_and_explains_a_missing_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "same folder" in repr(checks.Checker("set")("x"))
    (tmp_path / "set.checks.json").write_text(check_files.practice(master("02")))
    namespace = {"check": checks.Checker("set"), "floor_intercept": -2, "np": None}
    monkeypatch.chdir("/")
    state = np.random.get_state()[1].copy()
    assert repr(eval("check('floor_intercept')", namespace)).startswith(
        "✓ floor_intercept: passed."
    )
    assert repr(eval("check.progress()", namespace)).startswith("1 of ")
    assert "in quotes" in repr(eval("check(floor_intercept)", namespace))
    assert (np.random.get_state()[1] == state).all()


def test_progress_lists_written_questions_and_knows_a_restart(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "set.checks.json").write_text(check_files.practice(master("02")))
    namespace = {"check": checks.Checker("set")}
    assert "run the cells above" in repr(eval("check.progress()", namespace))
    namespace |= {"floor_intercept": 0, "floor_residual": 6}
    assert "✎ Finish the derivation" in repr(eval("check.progress()", namespace))
    assert "builds on `floor_intercept`" in repr(eval("check('floor_residual')", namespace))
    assert "Replace $b$" in repr(eval("check.solution('slope_derivation')", namespace))
