"""`regfund build`, and the wheel."""

import re
import subprocess
import sys

import matplotlib
import nbformat
import pytest

from regfund_classroom import notebooks, passages
from regfund_classroom.authoring import masters, outline, soundness
from regfund_classroom.authoring.build import build
from regfund_classroom.errors import Problem
from regfund_classroom.files import CHAPTERS, COURSE, MASTERS, PRACTICE

from .classroom_support import MASTER, grades, regfund, regfund_here, solved, write_notebook
from .extent import only_in_full


def changed(old, new):
    assert any(old in cell for cell in MASTER)
    return [cell.replace(old, new) for cell in MASTER]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (changed('pick = "b"', 'pick = "a"'), "cell 18: `pick`: the solution fails its own check"),
        (changed("return x - x.mean()", "x -= 1; return x"), "cell 9: .*fails its own check"),
        (changed("return x - x.mean()", "return np.random.rand()"), "fails its own check"),
        (changed("return x - x.mean()", "return x[9]"), "fails its own check: IndexError"),
        (changed("return x - x.mean()", "return x * np.nan"), "must give finite numbers"),
        (changed('"total",', '"total", starter="total = 1234.75",'), "cell 14: .*already passes"),
        (changed('"total",', '"total", starter="total = X.mean()",'), "is the starter"),
        (
            changed("np.sum((y - p)", "np.mean((y - p)"),
            'cell 6: .*"sum for mean" from the solution',
        ),
        (changed("np.sum((y - p)", "np.oops((y - p)"), "never returns a result"),
        (changed('written("why"', 'written("loss"'), "cell 21: the name `loss` is repeated"),
        (changed("total = X.sum()", "total = centre(X).sum()"), "another's variables"),
        (changed("(rng.normal(5, 1, 4),)", "rng.normal(5, 1, 4)"), "must be a tuple"),
        (changed("Write `centre`.\n\n### Solution", "Write it."), "`### Solution` heading must"),
        (changed("Average the squares.", "## Aside\nThe answer is"), "cell 6: a `### Solution`"),
        (changed("X = np.array", "total = X = np.array"), "already taken"),
        (changed("points=3", "point=3"), "cell 21: .*no setting `point`"),
        (changed('"total",', '"total", forbid=["sum"],'), "`ask.value` has no setting `forbid`"),
        (changed('"pick",', '"pick", mistakes=[],'), "`ask.choice` has no setting `mistakes`"),
        (changed(", inputs=lambda rng: (rng.normal(5, 1, 4),)", ""), "needs the setting `inputs`"),
        (changed('the mean.")', 'the mean.", credit=1)'), "credit is a share"),
        (changed("total = X.sum()", "total = ask.vary(1, [2])"), "cell 13: `ask.vary` belongs"),
        (changed('ask.value("total"', 'ask.table("total"'), "must be a DataFrame"),
        (MASTER[:-1], '"Why" must end with one call'),
    ],
)
def test_a_faulty_master_is_refused_with_its_cell_and_cause(tmp_path, cells, cause):
    with pytest.raises(Problem, match=cause):
        soundness.verify_questions(masters.load(write_notebook(tmp_path / "hw1.ipynb", cells)))


def test_a_master_opens_no_window_whatever_was_drawn_with_before(tmp_path):
    matplotlib.use("svg")
    probe = "import matplotlib\nassert matplotlib.get_backend() == 'agg'\nX = np.array"
    assert masters.load(write_notebook(tmp_path / "hw1.ipynb", changed("X = np.array", probe)))


def test_a_master_is_built_once_found_stale_and_never_built_over_work(tmp_path):
    master = write_notebook(tmp_path / "solutions/hw1.ipynb", MASTER)
    practice, data = tmp_path / "hw1.ipynb", tmp_path / "hw1.checks.json"
    assert build(master, check=True).stale and not practice.exists()
    assert build(master).stale == [data, practice, master]
    assert build(master).stale == []
    assert "lambda" not in data.read_text()
    for private in ("Square first", "Average the squares", "np.mean", "errors would cancel"):
        assert private in data.read_text() and private not in practice.read_text()
    assert "Mentions cancelling" not in data.read_text() + practice.read_text()

    write_notebook(master, changed("Too large by m.", "Far too large."))
    assert "Stale: " in regfund_here("build", "--check", master, fails=True)
    practice.write_text(practice.read_text().replace("total = ...", "total = 12"))
    assert "was edited" in build(master).problem
    assert "total = 12" in practice.read_text()


def test_a_chapter_is_stale_when_its_results_change_but_not_its_image_bytes(tmp_path):
    cells = ["from regfund_helpers import explorers\nexplorers.two_points()", "print(2 + 2)"]
    path = write_notebook(tmp_path / "chapter.ipynb", cells)
    build(path)
    stored = path.read_text()
    assert "widget" not in stored and "image/png" in stored
    path.write_text(re.sub(r'"image/png": "[^"]+"', '"image/png": "AAAA"', stored))
    assert build(path, check=True).stale == []
    path.write_text(stored.replace('"4\\n"', '"5\\n"'))
    assert build(path, check=True).stale == [path]
    write_notebook(path, ["import warnings; warnings.warn('careful')"])
    assert "cell 1 warns" in build(path).problem


SHIPPED = [
    path for folder in (CHAPTERS, PRACTICE, MASTERS) for path in sorted(folder.glob("*.ipynb"))
]


@pytest.mark.parametrize("path", SHIPPED, ids=lambda path: f"{path.parent.name}/{path.stem[:2]}")
def test_a_stored_notebook_is_whole(path):
    notebook = notebooks.read(path)
    nbformat.validate(notebook)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        for output in cell.outputs:
            assert output.output_type != "error" and output.get("name") != "stderr"
            assert notebooks.WIDGET_VIEW not in output.get("data", {})
        if outline.Cell("code", cell.source).asks:
            assert re.match(r"✓ \w+: passed|✎", cell.outputs[-1].data["text/plain"])
        if cell.source.startswith("check("):
            assert cell.outputs[0].data["text/plain"][0] in "○✎"
    for cell in notebook.cells:
        shown = passages.for_a_notebook(cell.source, practice=True)
        for link in re.findall(r"\]\((?!http)([^)#]+\.(?:ipynb|md))", shown):
            assert (path.parent / link).is_file(), link


@pytest.mark.parametrize("path", sorted(CHAPTERS.glob("*.ipynb"))[1:], ids=lambda p: p.stem[:2])
def test_each_explorer_follows_a_question_and_precedes_a_folded_answer(path):
    cells = notebooks.read(path).cells
    places = [k for k, cell in enumerate(cells) if re.search(r"^explorers\.", cell.source, re.M)]
    assert len(places) >= 2
    for k in places:
        assert "Predict first" in "".join(cell.source for cell in cells[k - 2 : k])
        assert cells[k + 1].source.startswith("<details>")


def test_the_authors_guide_works_as_written(tmp_path):
    guide = (COURSE / "docs/authors.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```(\w+)\n(.*?)\n```", guide, re.S)
    cells = [("md:" if kind == "markdown" else "") + text for kind, text in blocks if kind != "sh"]
    write_notebook(tmp_path / "spread.ipynb", cells)
    for line in dict(blocks)["sh"].splitlines():
        regfund_here(*line.split()[1:], cwd=tmp_path)
    assert (tmp_path / "practice/spread.checks.json").exists()
    released = tmp_path / "spread-release"
    mine = solved(released / "private/spread.ipynb", "ann")
    write_notebook(tmp_path / "in/ann.ipynb", mine)
    slips = {
        "np.mean((x - x.mean()) ** 2)": "((x - x.mean()) ** 2).sum() / (len(x) - 1)",
        '.sort_values("mean")': '.sort_values("mean").assign(std=1.0)[["std", "mean"]]',
        '- penguins["mass"].min()': "",
        "self.share * y.mean()": "y.mean()",
    }
    for old, new in slips.items():
        mine = [cell.replace(old, new) for cell in mine]
    write_notebook(tmp_path / "in/bob.ipynb", mine)
    regfund_here(
        "grade", released / "private/spread.ipynb", "in", "--out=out", "--unconfined", cwd=tmp_path
    )
    names = "variance by_species mass_model Timid mass_plot mass_range rough_sd trimmed_range"
    scores = [[row[name] for name in names.split()] for row in grades(tmp_path / "out").values()]
    assert scores == [
        ["2", "2", "1", "1", "", "1", "2", "1"],
        ["1", "1", "1", "0", "", "0", "2", "1"],
    ]


@only_in_full("pip fetches a build tool")
def test_a_wheel_carries_the_course_and_works_away_from_the_checkout(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps"]
    subprocess.run([*pip, "--target", tmp_path / "site", COURSE], check=True)
    assert (tmp_path / "site/regfund_classroom/course/docs/glossary.md").is_file()
    marked = tmp_path / "site/regfund_classroom/course/notebooks/00_start_here.ipynb"
    marked.write_text("from the wheel")
    regfund("start", "--no-lab", cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "site")})
    assert (tmp_path / "my-course/notebooks/00_start_here.ipynb").read_text() == "from the wheel"
    assert len(list((tmp_path / "my-course/exercises").glob("*.checks.json"))) == 16
