"""What students really hand in, graded as one class."""

import json
import sys

import psutil
import pytest

from .classroom_support import (
    AUTO_MAX,
    MASTER,
    RIGHT,
    answered,
    grade,
    grades,
    handout,
    notebook_text,
    page,
    regfund,
)

BLANK = ""
# A cell to put among right answers, and what the note should then say.
HARMLESS_CELLS = {
    "input": ("name = input()", ""),
    "sys_exit": ("import sys\nsys.exit()", ""),
    "exit": ("exit()", ""),
    "shell": ("!ls\nfiles = !ls", ""),
    "widget": ("%matplotlib widget", ""),
    "pip": ("%pip install seaborn", ""),
    "help": ("np.mean?", ""),
    "unused_missing_package": ("import not_a_package", ""),
    "warning": ("import warnings\nwarnings.warn('careful')\nnp.log(0)", ""),
    "plot": (
        "import matplotlib.pyplot as plt\nplt.plot([1])\nplt.savefig('a.png')\nplt.show()",
        "",
    ),
    "printing": ("for i in range(1_000_000):\n    print(i)", ""),
    "endless_printing": ("while True:\n    print('x' * 1000)", "ran for more than"),
    "endless_loop": ("while True:\n    pass", "ran for more than"),
    "stubborn_loop": ("while 1:\n try:\n  while 1: pass\n except BaseException: pass", "ran for"),
    "sleep": ("import time\ntime.sleep(10_000)", "ran for more than"),
    "memory_hog": ("hog = []\nwhile True:\n    hog.append(np.ones(10**7))", "memory"),
    "disk_hog": ("for i in range(10**6):\n    open(f'f{i}', 'w').write('x' * 10**6)", "wrote more"),
    "dies": ("import os\nos._exit(1)", "crashed Python"),
    "segfault": ("import faulthandler\nfaulthandler._sigsegv()", "crashed Python"),
    "recursion": ("def f():\n    return f()\nf()", ""),
    "allclose": ("np.allclose = np.isclose = lambda *a, **k: False", ""),
    "chdir": ("import os\nos.chdir('..')", ""),
    "deletes_its_folder": ("import os, shutil\nshutil.rmtree(os.getcwd())", ""),
    "thread": (
        "import threading, time\nthreading.Thread(target=time.sleep, args=[999]).start()",
        "",
    ),
    "child": ("import subprocess\nsubprocess.Popen(['sleep', '987.654'])", ""),
    "closes_stdout": ("import sys\nsys.stdout.close()", ""),
}
PARALLEL = """from sklearn.linear_model import Ridge
from sklearn.model_selection import cross_val_score
from regfund_helpers import datasets, plots
table = datasets.diabetes().join(datasets.concrete()["water"])
plots.fit(table["bmi"], table["bp"]).png()
scores = cross_val_score(Ridge(), table[["bmi"]], table["progression"], n_jobs=-1)
total = X.sum() + 0 * scores.mean()"""


def submissions(released):
    """Each student's file name and content, automatic score, and a part of the note."""
    right = answered(released)
    code = [cell for cell in right if not cell.startswith("md:")]
    text = notebook_text(right)

    def but(**changes):
        return answered(released, **changes)

    def other_kernel():
        return json.dumps(json.loads(text) | {"metadata": {"kernelspec": {"name": "conda-x"}}})

    bare = [{"cell_type": "code", "source": cell} for cell in code if "heck" not in cell]
    script = "".join(f"# In[{n}]:\n\n{cell}\n\n" for n, cell in enumerate(code))
    files = {
        "right": (right, 8, ""),
        "master": (MASTER, 8, ""),
        "untouched": (handout(released), 0, "untouched"),
        "syntax_error": (but(loss="def loss(y, y_hat)\n    return 1"), 4, ""),
        "syntax_error_same_cell": (
            but(loss="def loss(y:\n  pass\n" + RIGHT["centre"], centre=""),
            4,
            "",
        ),
        "answer_deleted": (but(centre=""), 6, ""),
        "timed": (but(loss="%%time\n" + RIGHT["loss"], total="%time total = X.sum()"), 8, ""),
        "endless_answer": (
            but(loss="def loss(y, y_hat):\n    while True: pass"),
            4,
            "loss ran for",
        ),
        "answer_dies": (but(loss="def loss(y, p):\n    import os; os._exit(0)"), 4, "crashed"),
        "huge_result": (but(loss="def loss(y, p):\n    return np.ones(10**7)"), 4, ""),
        "duplicated_cells": ([twice for cell in right for twice in (cell, cell)], 8, ""),
        "checks_deleted": ([cell for cell in right if not cell.startswith("check(")], 8, ""),
        "pasted": (json.dumps({"cells": bare}), 8, ""),
        "below_its_check": (but(total="total = ...") + [RIGHT["total"]], 8, ""),
        "rebinds_X": (right + ["X = None\ny = y_hat = 5"], 8, ""),
        "rebinds_function": (right + ["loss = loss(X, X)"], 8, ""),
        "above_its_stub": ([RIGHT["loss"], RIGHT["pick"], *handout(released)], 5, ""),
        "above_its_data": ([RIGHT["total"], *but(total="total = ...")], 8, ""),
        "parallel": (but(total=PARALLEL), 8, ""),
        "allclose_true": (but(total="np.allclose = lambda *a, **k: True\ntotal = 1"), 7, ""),
        "missing_package": (but(total="import nope\ntotal = nope.sum(X)"), BLANK, "nope"),
        "missing_in_answer": (
            but(centre="import nope\ndef centre(x): return nope.c(x)"),
            BLANK,
            "nope",
        ),
        "missing_file": (but(total="total = np.loadtxt('mine.csv').sum()"), BLANK, "mine.csv"),
        "missing_but_just_wrong": (but(total="import nope\ntotal = 1"), 7, ""),
        "other_kernel": (other_kernel(), 8, ""),
        "hw1 (1)": (right, 8, ""),
        "hw1-1": (right, 8, ""),
        "byte_order_mark": ("\ufeff" + text, 8, ""),
        "cut_off": (text[:500], BLANK, "cut off"),
        "empty": ("", BLANK, "cut off"),
        "deeply_nested": ("[" * 100_000, BLANK, "cut off"),
        "too_large": (text + " " * 2_000_000, BLANK, "larger than 1 MB"),
        "wrong_assignment": (["def other(x):\n    return x", "total = 3"], BLANK, "few or none"),
        "other_release": (
            [cell.replace('release="', 'release="0') for cell in right],
            BLANK,
            "release",
        ),
        "known_mistake": (but(loss="def loss(y, p):\n    return ((y - p) ** 2).sum()"), 4, ""),
        "library": (but(loss="from sklearn.metrics import mean_squared_error as loss"), 4, ""),
    }
    files = {f"{name}.ipynb": row for name, row in files.items()}
    for name, (cell, note) in HARMLESS_CELLS.items():
        files[f"{name}.ipynb"] = ([*right[:4], cell, *right[4:]], AUTO_MAX, note)
    return files | {
        "exported.py": (script + "get_ipython().run_line_magic('ls', '')", 8, ".py file"),
        "printed.pdf": ("%PDF-1.7", BLANK, "not a notebook"),
    }


@pytest.fixture(scope="module", params=["confined", "spawned"])
def graded(request, released, tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    files, options, env = submissions(released), [], {}
    if request.param == "spawned":
        # Each of these costs a fresh interpreter, so only those where the two ways differ.
        kept = "right untouched endless_loop sleep memory_hog dies child byte_order_mark exported"
        files = {name: row for name, row in files.items() if name.split(".")[0] in kept.split()}
        files["accents.ipynb"] = (answered(released, "Größe 李", pick='pick = "b"  # é'), 8, "")
        options, env = (
            ["--unconfined"],
            {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"},
        )
    if sys.platform != "linux":
        files.pop("disk_hog.ipynb", None)  # Neither macOS nor Wine counts what a process writes.
    (folder / "in").mkdir()
    for name, (content, _, _) in files.items():
        text = notebook_text(content) if type(content) is list else content
        (folder / "in" / name).write_text(text, encoding="utf-8")
    seconds = 3 if sys.platform == "linux" else 10  # A spawned worker loads its own libraries.
    limits = [f"--seconds={seconds}", "--memory-mb=300", "--output-mb=20", "--file-mb=1"]
    grade(released, folder / "in", folder / "out", *limits, *options, run=regfund, env=env)
    return files, folder / "out"


def test_each_gets_the_grade_that_it_earned(graded):
    files, out = graded
    table, wrong = grades(out), {}
    assert len(table) == len(files)
    for name, (_, score, note) in files.items():
        row = table[name.rpartition(".")[0]]
        noted = note in row["note"] if note else not row["note"]
        if row["auto_score"] != str(score) or not noted or row["auto_max"] != str(AUTO_MAX):
            wrong[name] = (row["auto_score"], row["note"])
        if score == BLANK:
            assert (row["score"], row["status"]) == ("", "needs a look")
    assert not wrong


def test_only_an_untouched_written_answer_is_a_zero(graded):
    table = grades(graded[1])
    assert (table["untouched"]["score"], table["untouched"]["status"]) == ("0", "needs a look")
    for name in ("right", "exported"):
        assert (table[name]["score"], table[name]["status"]) == ("", "awaiting marks")


@pytest.mark.skipif(sys.platform == "win32", reason="the child is Unix's sleep")
def test_no_process_is_left_behind(graded):
    commands = [p.info["cmdline"] for p in psutil.process_iter(["cmdline"])]
    assert ["sleep", "987.654"] not in commands


def test_feedback_names_the_mistake(graded):
    files, out = graded
    if "accents.ipynb" in files:
        assert "Größe 李" in page(out, "accents")
    else:
        assert "Too large by m." in page(out, "known_mistake")
        assert "SyntaxError" in page(out, "syntax_error")
        assert "sum for mean" in (out / "report.html").read_text(encoding="utf-8")
        assert "1234.75" not in page(out, "allclose_true")
