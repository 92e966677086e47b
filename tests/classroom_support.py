"""A small master, students' notebooks made from its release, and the command itself."""

import base64
import contextlib
import csv
import io
import json
import os
import re
import subprocess
import sys
import zipfile
from unittest import mock

import nbformat
import pytest

from regfund_classroom import cli
from regfund_classroom.authoring import handouts, soundness
from regfund_classroom.grading import assignment
from regfund_classroom.grading.intake.work import Cell, Work

# A cell that starts with "md:" is markdown.
MASTER = [
    "md:# Homework 1",
    "import numpy as np\n\nfrom regfund_classroom import ask",
    "md:## Loss\n\nWrite `loss`.",
    "md:### Solution\n\nAverage the squares.",
    "def loss(y, y_hat):\n    return np.mean((y - y_hat) ** 2)",
    """ask.function("loss", points=4, hints=["Square first."], forbid=["sklearn"],
    examples=[(np.array([1.0, 2]), np.array([2.0, 5]))],
    inputs=lambda rng: (rng.normal(size=6), rng.normal(size=6)),
    mistakes=[ask.Mistake("sum for mean", lambda y, p: np.sum((y - p) ** 2),
        "Too large by m.")])""",
    "md:## Centre\n\nWrite `centre`.\n\n### Solution",
    "def centre(x):\n    return x - x.mean()",
    'ask.function("centre", points=2, inputs=lambda rng: (rng.normal(5, 1, 4),))',
    "md:## Total\n\nSet `total` to the sum of `X`.",
    "X = np.array([1000.25, 234.5])",
    "md:### Solution",
    "total = X.sum()",
    'ask.value("total", mistakes=[ask.Mistake("mean", X.mean(), "That is the mean.")])',
    "md:## Pick\n\nWhich?",
    "md:### Solution",
    'pick = "b"',
    'ask.choice("pick", options=[ask.Option("No", wrong="Not so."), ask.Option("Yes")])',
    "md:## Why\n\nExplain.",
    "md:### Solution\n\nBecause errors would cancel.",
    'ask.written("why", points=3, guide="Mentions cancelling.")',
]
RIGHT = {
    "loss": "def loss(y, y_hat):\n    return sum((a - b) ** 2 for a, b in zip(y, y_hat)) / len(y)",
    "centre": "def centre(x):\n    return list(x - np.average(x))",
    "total": "total = X[0] + X[1]",
    "pick": 'pick = "B"',
}
AUTO_MAX = 8


def notebook_text(cells):
    made = [
        nbformat.v4.new_markdown_cell(cell[3:])
        if cell.startswith("md:")
        else nbformat.v4.new_code_cell(cell)
        for cell in cells
    ]
    return json.dumps(nbformat.v4.new_notebook(cells=made))


def as_work(cells):
    return Work(
        [Cell("markdown", c[3:]) if c.startswith("md:") else Cell("code", c) for c in cells]
    )


def write_notebook(path, cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(notebook_text(cells), encoding="utf-8")
    return path


def handout(released):
    cells = nbformat.read(released / "students/assignments/hw1.ipynb", 4).cells
    return [("md:" if cell.cell_type == "markdown" else "") + cell.source for cell in cells]


def answered(released, written="Signs cancel.", **changes):
    """The assignment with right answers, but for the `changes`."""
    cells = handout(released)
    for name, code in (RIGHT | changes).items():
        cells = [code if c.startswith((f"def {name}(", f"{name} = ...")) else c for c in cells]
    marker = "md:**Your answer** (`why`):"
    return [f"{marker}\n\n{written}" if written and c.startswith(marker) else c for c in cells]


def solved(private_master, student_id, written=""):
    """The cells of a student who has answered their own version as the solutions do."""
    loaded = assignment.load(private_master, private_master.parent)
    work = soundness.filled_in(loaded.master, loaded.paper_of(student_id))
    cells = [("md:" if cell.kind == "markdown" else "") + cell.source for cell in work.cells]
    filled = {
        'student_id = ""': f'student_id = "{student_id}"',
        'release=""': f'release="{loaded.release}"',
    }
    filled |= {handouts.PLACEHOLDER: written} if written else {}
    for old, new in filled.items():
        cells = [cell.replace(old, new) for cell in cells]
    return cells


def unpacked(assignment_path):
    """The files that an assignment carries."""
    text = "".join(cell.source for cell in nbformat.read(assignment_path, 4).cells)
    packed = re.search(r'_regfund_bundle = "(.*)"', text)[1]
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed))) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_zip(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, notebook_text(content) if type(content) is list else content)
    return path


def command(*arguments):
    return [sys.executable, "-P", "-m", "regfund_classroom", *map(str, arguments)]


def regfund(*arguments, fails=False, env=None, cwd=None):
    """Run the command, and return all that it printed."""
    run = subprocess.run(
        command(*arguments),
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=os.environ | (env or {}),
        cwd=cwd,
    )
    said = run.stdout + run.stderr
    assert bool(run.returncode) == fails and "Traceback" not in said, said
    return said


def regfund_here(*arguments, fails=False, cwd="."):
    """The same in this process, which spares loading the libraries for it and for its workers."""
    printed = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    with (
        mock.patch.multiple(sys, argv=["regfund", *map(str, arguments)]),
        mock.patch.multiple(sys, stdout=printed, stderr=printed),
        contextlib.chdir(cwd),
        pytest.raises(SystemExit) as ending,
    ):
        cli.main()
    printed.seek(0)
    said = printed.read() + str(ending.value.code or "")
    assert bool(ending.value.code) == fails, said
    return said


def grade(released, submissions, out, *options, run=regfund_here, **settings):
    # Where nothing can be confined, the tests of everything else still run.
    unconfined = [] if sys.platform == "linux" else ["--unconfined"]
    master = released / "private/hw1.ipynb"
    return run("grade", master, submissions, "--out", out, *unconfined, *options, **settings)


def rows(path, **options):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file, **options))


def grades(out):
    return {row["student"]: row for row in rows(out / "grades.csv")}


def page(out, student):
    return next((out / "feedback").glob(f"{student}-*.html")).read_text(encoding="utf-8")
