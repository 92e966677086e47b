"""What the book offers for download works without the checkout, and holds only what it should."""

import io
import json
import os
import re
import subprocess
import sys
import zipfile
from urllib.parse import urljoin

import nbformat

from regfund_classroom import notebooks
from regfund_classroom.authoring import giveaways
from regfund_classroom.files import CHAPTERS, COURSE, PRACTICE

from .classroom_support import regfund
from .extent import only_in_full, sample

SETS = sorted(PRACTICE.glob("*.ipynb"))
NOTEBOOKS = [*sorted(CHAPTERS.glob("*.ipynb")), *SETS]
# Runs a notebook as IPython would, with some packages out of reach.
RUN = """
import json, sys
from IPython.core.interactiveshell import InteractiveShell

sys.modules.update(dict.fromkeys(sys.argv[2:]))
shell = InteractiveShell.instance()
for cell in json.load(open(sys.argv[1], encoding="utf-8"))["cells"]:
    if cell["cell_type"] == "code":
        shell.run_cell("".join(cell["source"])).raise_error()
assert "regfund-" in sys.modules["regfund_helpers"].__file__
print(sys.modules["regfund_helpers"].__file__)
"""


def run_alone(path, folder, *missing):
    (folder / path.name).write_text(giveaways.alone(path, practice=True), encoding="utf-8")
    command = [sys.executable, "-X", "utf8", "-c", RUN, path.name, "regfund_classroom", *missing]
    ran = subprocess.run(command, cwd=folder, capture_output=True, encoding="utf-8")
    assert ran.returncode == 0, ran.stdout[-2000:] + ran.stderr
    assert not os.path.lexists(ran.stdout.splitlines()[-1]), "its temporary folder is left"
    return ran.stdout


def unzipped(sets):
    with zipfile.ZipFile(io.BytesIO(giveaways.whole_course(sets))) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def test_a_set_runs_alone_with_its_checks(tmp_path):
    printed = run_alone(SETS[1], tmp_path)
    assert "three_residuals: not attempted yet" in printed


def test_without_anywidget_a_chapter_shows_stills_and_says_why(tmp_path):
    printed = run_alone(NOTEBOOKS[0], tmp_path, "anywidget")
    alt = notebooks.read(NOTEBOOKS[0]).cells[4].outputs[0].data["text/plain"]
    assert "%pip install anywidget" in printed and alt[:30] in printed


def test_a_download_keeps_its_cells_and_links_to_no_other_file():
    for path in sample(NOTEBOOKS, one_in=8):
        download = nbformat.reads(giveaways.alone(path, practice=True), as_version=4)
        ids = [cell.id for cell in download.cells if cell.id != "set-up"]
        assert ids == [cell.id for cell in notebooks.read(path).cells]
        assert next(cell for cell in download.cells if cell.cell_type == "code").id == "set-up"
        text = "\n".join(cell.source for cell in download.cells if cell.cell_type == "markdown")
        assert not re.search(r"\]\((?!https?:|#)|<!--", text), path.name


def test_a_notebook_brings_the_data_that_it_names(tmp_path):
    (tmp_path / "from").mkdir(), (tmp_path / "to").mkdir()
    for name in ("ponies.csv", "marks.csv"):
        (tmp_path / "from" / name).write_text("age,price")
    cells = [nbformat.v4.new_code_cell("print(open('ponies.csv').read())")]
    notebooks.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "from/mine.ipynb")
    assert "age,price" in run_alone(tmp_path / "from/mine.ipynb", tmp_path / "to")
    assert not (tmp_path / "to/marks.csv").exists()


def test_the_course_holds_the_sets_that_it_is_given_and_no_master():
    exercises = {name for name in unzipped(SETS[:2]) if name.startswith("exercises/")}
    ends = (".ipynb", ".checks.json")
    assert exercises == {f"exercises/{path.stem}{end}" for path in SETS[:2] for end in ends}


def test_without_practice_the_course_holds_no_answer_and_no_dead_link():
    files = unzipped([])
    everything = b"\n".join(files.values()).decode(errors="ignore").replace("\\\\", "\\")
    for file in PRACTICE.glob("*.checks.json"):
        for entry in json.loads(file.read_text(encoding="utf-8"))["questions"]:
            assert max(entry["solution"].splitlines(), key=len) not in everything
    for name in filter(re.compile(r"README\.md|docs/.*md|notebooks/").match, files):
        text = re.sub(r"<!--.*?-->|```.*?```", "", files[name].decode(), flags=re.S)
        for link in re.findall(r"\]\(([\w./]+\.(?:md|ipynb))", text):
            target = urljoin(name, link)
            assert target in files, (name, link)


@only_in_full("pip fetches a build tool")
def test_a_wheel_gives_a_course_that_installs_and_starts(tmp_path):
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
    subprocess.run([*pip, tmp_path / "wheel", COURSE], check=True)
    give = f"import sys, {giveaways.__name__} as g; sys.stdout.buffer.write(g.whole_course([]))"
    from_the_wheel = os.environ | {"PYTHONPATH": str(tmp_path / "wheel")}
    packed = subprocess.check_output([sys.executable, "-c", give], cwd=tmp_path, env=from_the_wheel)
    zipfile.ZipFile(io.BytesIO(packed)).extractall(tmp_path)
    course = tmp_path / giveaways.FOLDER
    assert (course / "run.py").read_bytes() == (COURSE / "run.py").read_bytes()
    constraints = ["-c", course / "constraints.txt"]
    subprocess.run([*pip, tmp_path / "installed", *constraints, course], check=True)
    regfund("start", "--no-lab", cwd=tmp_path, env={"PYTHONPATH": str(tmp_path / "installed")})
    assert {path.parent.name for path in tmp_path.glob("my-course/*/*.ipynb")} == {"notebooks"}
