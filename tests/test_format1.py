"""What users stored with release 0.1 still works.

`format1.zip` was made by commit a327192, and is never regenerated. It holds three masters with
their practice sets, a release, two downloads with their marked grades folders, and the chapters'
code.
"""

import importlib
import inspect
import shutil
import zipfile
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell

from regfund_classroom import notebooks
from regfund_classroom.authoring.build import build

from .classroom_support import RIGHT, regfund_here, rows
from .extent import sample

ARCHIVE = Path(__file__).with_name("format1.zip")
CHAPTERS = list(zipfile.Path(ARCHIVE, "notebooks/").iterdir())
DOCUMENTED = {
    "regfund_classroom.ask": "function value choice model written attach Mistake Option",
    "regfund_helpers.checks": "Checker",
    "regfund_helpers.datasets": """hobbits line parabola true_parabola nhanes nhanes_adults penguins
        concrete co2 engel stack_loss longley anscombe diabetes""",
    "regfund_helpers.linear": """add_intercept powers standardize least_squares fit_line mse rmse
        mae r2 fit_polynomial mse_gradient max_learning_rate gradient_descent ridge lasso
        elastic_net library_alpha""",
    "regfund_helpers.plots": "fit residuals curves figure dots curve label span",
    "regfund_helpers.explorers.controls": "Slider Choice Button Points Handle",
    "regfund_helpers.explorers.engine": "Explorer",
}


@pytest.fixture
def stored(tmp_path):
    shutil.unpack_archive(ARCHIVE, tmp_path)
    return tmp_path


def replies(path, *cells):
    """What each check says, when these cells are run after the notebook's own."""
    notebook = notebooks.read(path)
    notebook.cells += map(new_code_cell, cells)
    ran = notebooks.execute(notebook, path).cells[-len(cells) :]
    return [cell.outputs[0].data["text/plain"] for cell in ran if cell.outputs]


@pytest.mark.parametrize("module", DOCUMENTED)
def test_the_names_in_its_docs_exist(module):
    found = dict(inspect.getmembers(importlib.import_module(module), callable))
    assert set(DOCUMENTED[module].split()) <= set(found)


def test_its_masters_build(stored):
    reports = [build(path) for path in stored.glob("solutions/*.ipynb")]
    assert [report.problem for report in reports] == [""] * 3


def test_its_chapters_run(stored):
    # One kernel for them all, since starting one costs more than a chapter.
    first, *others = (
        notebooks.read(stored / "notebooks" / path.name) for path in sample(CHAPTERS, 5, 2)
    )
    for chapter in others:
        first.cells += [new_code_cell("%reset -f"), *chapter.cells]
    for place, cell in enumerate(first.cells):
        cell.id = f"cell-{place}"
    ran = notebooks.execute(first, stored / "notebooks/all.ipynb")
    shown = [
        out for cell in ran.cells for out in cell.outputs if "image/png" in out.get("data", {})
    ]
    explorers = [cell for cell in ran.cells if "explorers." in cell.source]
    assert len(CHAPTERS) == 14 and len(shown) >= len(explorers) > len(others)


@pytest.mark.parametrize("name", ["02_mse_heat_map", "10_reading_coefficients", "hw1"])
def test_its_practice_sets_pass_their_solutions(stored, name):
    master = notebooks.read(stored / f"solutions/{name}.ipynb")
    code = [cell.source for cell in master.cells if cell.cell_type == "code"]
    solutions = [source for source in code if "ask." not in source]
    tally = replies(stored / f"{name}.ipynb", *solutions, "check.progress()")[-1].split()
    assert int(tally[0]) == int(tally[2]) >= 7


def test_its_check_data_names_mistakes_and_checks_form(stored):
    cells = ["total = X.mean()", "check('total')", RIGHT["loss"], "check('loss')"]
    wrong, right = replies(stored / "hw1.ipynb", *cells)
    assert "That is the mean." in wrong and "passed" in right
    cells += ["means = pets.groupby('kind').mass.max()", "check('means')"]
    said = replies(stored / "release/students/assignments/hw1.ipynb", *cells)
    assert ["accepted" in reply for reply in said] == [True, False, True]


@pytest.mark.parametrize(("name", "out"), [("hw1", "grades"), ("02_mse_heat_map", "grades02")])
def test_its_releases_grade_to_the_same_scores(stored, name, out):
    def scores():
        table = rows(stored / out / "grades.csv")
        return [{key: row[key] for key in columns} for row in table]

    columns = set(rows(stored / out / "grades.csv")[0]) - {"status", "note"}
    before = scores()
    master, download = stored / f"release/private/{name}.ipynb", stored / f"{name}.zip"
    for _ in range(2):
        regfund_here("grade", master, download, "--out", stored / out, "--unconfined")
        assert scores() == before
        (stored / out / "marking.csv").unlink()  # The marks must also come from the record alone.
