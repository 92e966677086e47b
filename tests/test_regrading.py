"""The grader over several runs, and on a busy machine."""

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import time

import psutil
import pytest

from .classroom_support import (
    MASTER,
    answered,
    command,
    grade,
    grades,
    page,
    regfund_here,
    write_notebook,
    write_zip,
)
from .extent import need

only_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's process controls")


def test_from_a_zip_to_the_gradebook_and_then_late_work(released, tmp_path):
    hostile = "<script>alert(1)</script>"
    files = {
        "testann_1_10_hw1.ipynb": answered(released, hostile, total=f"total = {hostile!r}"),
        "=1+1<img src=x>_2_11_hw1.ipynb": answered(released, "=HYPERLINK(1)"),
    }
    download, out = write_zip(tmp_path / "a.zip", files), tmp_path / "out"
    book = tmp_path / "book.csv"
    book.write_text("Student,ID,Section,HW (5)\nAnn,1,A,\nBob,2,A,\n")
    assert "2 run now" in grade(released, download, out)
    assert set(grades(out)) == {"testann (1)", "'=1+1<img src=x> (2)"}
    for html in [out / "report.html", *out.glob("feedback/*.html")]:
        assert "<script" not in html.read_text() and "<img src=x" not in html.read_text()
    sheet = out / "marking.csv"
    assert '"\'=HYPERLINK(1)"' in sheet.read_text()

    sheet.write_text(sheet.read_text().replace('</script>",3,"",""', '</script>",3,2.5,Good <b>'))
    assert "0 run now" in grade(released, download, out, "--gradebook", book)
    assert (out / "gradebook.csv").read_text().splitlines()[1:] == ["Ann,1,A,9.5", "Bob,2,A,"]
    assert "Good &lt;b&gt;" in page(out, "testann_1")

    files["testann_LATE_1_12_hw1.ipynb"] = answered(released, "Rewritten.", pick="pick = 'b'")
    assert "1 run now" in grade(released, write_zip(download, files), out)
    ann = grades(out)["testann (1)"]
    assert (ann["score"], ann["status"]) == ("", "needs a look")
    assert all(part in ann["note"] for part in ("why has changed", "Late", "2 times"))


def test_another_master_is_noticed_but_a_mended_one_regrades(released, tmp_path):
    work = write_notebook(tmp_path / "ann.ipynb", answered(released, total="total = 1235"))
    other = [cell.replace("234.5", "5") for cell in MASTER]
    master, out = write_notebook(tmp_path / "other/hw1.ipynb", other), tmp_path / "out"
    assert "not the master that was" in regfund_here(
        "grade", master, work, "--out", out, fails=True
    )
    assert not (out / "grades.csv").exists()

    shutil.copytree(released / "private", tmp_path / "private")
    grade(tmp_path, work, out)
    assert grades(out)["ann"]["total"] == "0"
    kinder = [cell.replace('"total",', '"total", atol=1,') for cell in MASTER]
    write_notebook(tmp_path / "private/hw1.ipynb", kinder)
    assert "1 run now" in grade(tmp_path, work, out)
    assert grades(out)["ann"]["total"] == "1"
    assert "its own --out" in regfund_here("grade", "02", work, "--out", out, fails=True)


@only_linux
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, 9])
def test_an_interruption_loses_no_result_and_leaves_no_process(released, tmp_path, ending):
    write_notebook(tmp_path / "in/a.ipynb", answered(released))
    slow = write_notebook(tmp_path / "in/b.ipynb", [*answered(released), "while True: pass"])
    out = tmp_path / "out"
    run = subprocess.Popen(
        command(
            "grade", released / "private/hw1.ipynb", slow.parent, "--out", out, "--seconds=999"
        ),
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while run.poll() is None and not list(out.glob(".regfund/results/*.json")):
        time.sleep(0.05)
    family = psutil.Process(run.pid).children(recursive=True)
    (os.killpg if ending == signal.SIGINT else os.kill)(run.pid, ending)
    assert run.wait(60) != 0
    _, alive = psutil.wait_procs(family, timeout=10)
    assert family and not [process for process in alive if process.status() != "zombie"]

    write_notebook(slow, [*answered(released), "while False: pass"])
    assert "2 submitted, 1 run now" in grade(released, slow.parent, out, "--seconds=999")


@contextlib.contextmanager
def crowded_onto_one_core(rivals):
    """The fork server, and so each new worker, shares its core with processes that never rest."""
    cores, spin = sorted(os.sched_getaffinity(0)), [sys.executable, "-c", "while True: pass"]
    children = (each.as_dict(["pid", "cmdline"]) for each in psutil.Process().children())
    (server,) = (psutil.Process(c["pid"]) for c in children if "forkserver" in str(c["cmdline"]))
    spinning = [psutil.Popen(spin, start_new_session=True) for _ in range(rivals)]
    try:
        for process in [server, *spinning]:
            process.cpu_affinity(cores[:1])
        yield
    finally:
        server.cpu_affinity(cores)
        for rival in spinning:
            rival.kill()
            rival.wait()


@only_linux
def test_a_busy_machine_does_not_time_out_a_right_answer(released, tmp_path):
    # Half a second of work, on one core that it shares with three others, under a limit of one.
    slow = """import time
def busy():
    began, done = time.monotonic(), time.process_time() + 0.5
    while time.process_time() < done: pass
    return time.monotonic() - began
total = X.sum() * (busy() > 1)"""
    work = write_notebook(tmp_path / "ann.ipynb", answered(released, total=slow))
    grade(released, write_notebook(tmp_path / "bob.ipynb", answered(released)), tmp_path / "warm")
    with crowded_onto_one_core(rivals=3):
        grade(released, work, tmp_path / "out", "--seconds=1")
    assert grades(tmp_path / "out")["ann"]["auto_score"] == "8"


def test_the_installed_command_keeps_a_students_classes_in_main(released, tmp_path):
    boxed = "import pickle\nclass Box: n = X.sum()\ntotal = pickle.loads(pickle.dumps(Box())).n"
    work = write_notebook(tmp_path / "ann.ipynb", answered(released, total=boxed))
    script = shutil.which("regfund", path=sysconfig.get_path("scripts"))
    need("The regfund script", script)
    subprocess.run(
        [script, "grade", released, work, "--out", tmp_path / "out", "--unconfined"], check=True
    )
    assert grades(tmp_path / "out")["ann"]["total"] == "1"
