"""What a check can say of a wrong answer to any question, without having been told of it."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regfund_classroom import ask, cells
from regfund_helpers.checks.comparing import Tolerance
from regfund_helpers.checks.diagnoses import slips
from regfund_helpers.checks.diagnoses.relations import Trial, relation
from regfund_helpers.checks.outcomes import Outcome
from regfund_helpers.checks.verdicts import Reason

from .course_support import question


def defined(code):
    namespace = cells.new_namespace() | {"np": np, "ask": ask}
    for statement in cells.statements(code, f"<{hash(code)}>"):
        statement.run(namespace)
    return namespace


def data(rng):
    rows = rng.integers(6, 12)
    return rng.normal(3, 2, (rows, rng.integers(2, 5))), rng.normal(5, 3, rows)


def said(right, wrong, before=""):
    """Both are the bodies of functions of X and y."""
    author = defined(f"def f(X, y): return {right}")
    author["data"] = data
    asked = eval("ask.function('f', inputs=data)", author).question().for_students()
    verdict = asked.check(defined(f"{before}\ndef f(X, y):\n    return {wrong}"))
    assert verdict.falls_short
    return f"{verdict.message}\n{verdict.detail}"


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("y.mean()", "round(y.mean(), 3)", "close, but rounded"),
        ("X.T @ y", "(X.T @ y).astype(int)", "all whole numbers"),
        ("y - 4", "4 - y", "wrong sign"),
        ("y - 5", "abs(y - 5)", "lost its signs"),
        ("X.T @ y", "2 * X.T @ y", "twice"),
        ("y.mean()", "y.sum()", "m times too large"),
        ("y.var()", "y.var(ddof=1)", "m / (m − 1) times"),
        ("y.std(ddof=1)", "y.std()", "√((m − 1) / m)"),
        ("y.std()", "y.var()", "square root missing"),
        ("y.mean()", "y.mean() + 2.5", "same amount throughout"),
        ("y.mean()", "y.mean() * 7", "same factor throughout"),
        ("y - y.mean()", "y", "off by one amount"),
        ("y * 2", "y[::-1] * 2", "reverse order"),
        ("y * 2", "np.roll(y, 1) * 2", "another order"),
        ("X * 2", "X.T * 2", "transposed"),
        ("X.sum(axis=0)", "X.sum(axis=1)", "each row of `X`, and should have one for each column"),
        ("X.sum(axis=0)", "X.sum()", "`axis` missing"),
        ("y.sum()", "y", "yet to be added up"),
        ("y - X[:, 0]", "y - X[:, :1]", "diagonal"),
        ("y.min(), y.max()", "y.min(), y.mean()", "Part 1 is right. Part 2 is wrong."),
        ("y.min(), y.max()", "-y.min(), y.max()", "Part 2 is right. Part 1 has the wrong sign"),
        ("np.r_[1, y]", "np.r_[0, y]", "Only the first entry is wrong"),
        ("X.T @ y", "X.T @ X[:, 0]", "never uses `y`"),
        ("X.T @ y", "X @ y", "last size of `A` must be"),
        ("X.T @ y", "X @ y", "y has shape ("),
        ("(1 <= y) & (y <= 4)", "1 <= y <= 4", "one True or False"),
        ("y[len(y) // 2]", "y[len(y) / 2]", "must be a whole number"),
        ("y**2", "y^2", "a power is `**`"),
    ],
)
def test_the_relation_is_named(right, wrong, words):
    assert words in said(right, wrong)


@pytest.mark.parametrize(
    ("right", "wrong", "words"),
    [
        ("(y - 1) / y.max()", "y - 1 / y.max()", "line 3 would mend it: look at the brackets"),
        ("np.linalg.inv(X.T @ X)", "(X.T @ X) ** -1", "entry by entry"),
        ("np.abs(y - 5).mean()", "(y - 5).mean()", "`y - 5` lacks an absolute value"),
        ("(X - X.mean(axis=0)).max()", "(X - X.mean()).max()", "`axis` of `X.mean()`"),
        ("y[1:].max() / y.sum()", "y[1:].min() / y.sum()", "`min` is the wrong function"),
        ("y[:3].prod()", "y[:2].prod()", "off by one"),
        ("np.sin(np.pi * y)", "np.sin(3.14 * y)", "np.pi"),
    ],
)
def test_a_slip_of_the_pen_is_found(right, wrong, words, monkeypatch):
    monkeypatch.setattr(slips, "SECONDS", 60)
    assert words in said(right, wrong)
    assert "One change" not in said(right, "np.cos(y) + X.max() ** 2")


def test_a_try_that_never_ends_is_stopped():
    helper = "def count(step):\n    k = 0\n    while k != 6:\n        k += step\n    return k"
    assert "One change" not in said("np.sin(y)", "y * count(5 - 2)", helper)


def test_a_variable_from_an_earlier_cell_is_named():
    assert "reads `m` from earlier code" in said("y.mean()", "y.sum() / m", "m = 50")
    assert "reads `x` from" in said("X.sum() + y.sum()", "x.sum() + y.sum()", "x = np.ones(3)")
    assert "earlier code" not in said("y.mean()", "y.max() ** power", "power = 2")


def test_a_failing_input_is_small_and_in_round_numbers():
    shown = said("X.T @ y", "X.T @ y**2").splitlines()
    inputs = " ".join(line for line in shown if line.startswith(("X =", "y =")))
    assert len(inputs) < 160 and "…" not in inputs


def test_an_attempt_that_behaves_as_the_starter_is_told_so():
    asked, starter = question("02", "safe_mse"), question("02", "safe_mse").starter
    assert not asked.check(defined(starter + "  # thinking")).attempted
    attempt = "def safe_mse(y, y_hat):\n    return ((np.array(y) - y_hat) ** 2).mean()"
    assert asked.check(defined(attempt)).reason is Reason.STILL_THE_BUG


def test_a_value_is_diagnosed_in_practice_but_never_in_an_assignment():
    mistake = ask.Mistake("m", [1 / 7, 2 / 7], "Sevenths.")
    author = {"ask": ask, "it": [1 / 3, -5 / 11], "mistake": mistake}
    asked = eval("ask.value('it', mistakes=[mistake])", author).question()
    for answer, words in ([0.33, -0.45], "rounded"), ([0.143, 0.286], "Sevenths"):
        assert words in asked.check({"it": answer}).message
    replies = {
        asked.for_students().check({"it": it}) for it in (author["it"], [0.33, -0.45], [9, 9])
    }
    assert len(replies) == 1
    assert "twice" not in asked.judge([Outcome([2 / 3, -10 / 11])]).message


@given(st.integers(0, 10**6), st.integers(1, 5))
def test_nothing_is_said_of_unrelated_results(seed, size):
    rng = np.random.default_rng(seed)
    trials = [Trial(*rng.normal(5, 3, (2, size)), {"x": rng.normal(size=7)}) for _ in range(5)]
    assert relation(trials, Tolerance()) == ""


def test_a_relation_that_fails_on_one_case_is_not_said():
    trials = [Trial(-right, right, {"x": right}) for right in (1.5, 2.5, 3.5)]
    assert "sign" in relation(trials, Tolerance())
    assert relation([*trials, Trial(9.0, 4.5, {"x": 4.5})], Tolerance()) == ""
