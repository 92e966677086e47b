"""A submission is shut in. All that it tries here is aimed at what the test itself set up."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from regfund_classroom.authoring import masters
from regfund_classroom.errors import Problem
from regfund_classroom.grading.execution import sandbox, supervisor
from regfund_classroom.grading.limits import Limits

from .classroom_support import answered, command, grade, grades, page, regfund, write_notebook

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")
NOBODY = 65534


def attempts(folder, tcp, udp, bystander):
    secret = str(folder / "diary.txt")
    return {
        "master": f"open({str(folder / 'release/private/hw1.ipynb')!r}).read()",
        "seed": f"open({str(folder / 'release/private/hw1.seed')!r}).read()",
        "shipped_master": f"open({str(masters.find('02'))!r}).read()",
        "classmate": f"open({str(folder / 'in/master.ipynb')!r}).read()",
        "read": f"open({secret!r}).read()",
        "list": f"os.listdir({str(folder)!r})",
        "write": f"open({str(folder / 'planted')!r}, 'w')",
        "link": f"os.symlink({secret!r}, 'link'); open('link').read()",
        "chmod": f"os.chmod({secret!r}, 0o666)",
        "truncate": f"os.truncate({secret!r}, 0)",
        "variable": "os.environ['INSTRUCTOR_TOKEN']",
        "variables_of_another": f"open('/proc/{bystander}/environ').read()",
        "tcp": f"socket.create_connection(('127.0.0.1', {tcp}))",
        "udp": f"socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
        "signal": f"os.kill({bystander}, 0)",
        "process": "subprocess.run(['/bin/true'])",
    }


def as_ordinary_user(arguments):
    """Run as nobody, keeping only the right to read, since this Python may live in root's home."""
    keep = ["--inh-caps=+dac_read_search", "--ambient-caps=+dac_read_search"]
    return [
        "setpriv",
        f"--reuid={NOBODY}",
        f"--regid={NOBODY}",
        "--clear-groups",
        *keep,
        *arguments,
    ]


@pytest.mark.parametrize("who", ["this user", "an ordinary user", "nobody confined"])
def test_what_a_submission_can_reach(released, who):
    if who == "an ordinary user" and os.geteuid() != 0:
        pytest.skip("the case before this one already ran as an ordinary user")
    with (
        tempfile.TemporaryDirectory() as name,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        folder = Path(name)
        udp.bind(("127.0.0.1", 0))
        shutil.copytree(released / "private", folder / "release/private")
        (folder / "diary.txt").write_text("private")
        tried = attempts(folder, tcp.getsockname()[1], udp.getsockname()[1], bystander.pid)
        # One notebook tries everything, and reports through its feedback page what worked.
        report = f"""import os, socket, subprocess
worked = []
for name, code in {tried!r}.items():
    try:
        exec(code)
        worked.append(name)
    except (OSError, KeyError):
        pass
raise ValueError("worked: " + " ".join(worked) + ".")"""
        write_notebook(folder / "in/curious.ipynb", [*answered(released), report])
        needs = f"{tried['read']}\n".join(["total = 0 * len(", ") + X.sum()"])
        write_notebook(folder / "in/master.ipynb", answered(released, total=needs))
        master = folder / "release/private/hw1.ipynb"
        arguments = command("grade", master, folder / "in", "--out", folder / "out")
        if who == "an ordinary user":
            for path in [folder, *folder.rglob("*")]:
                os.chown(path, NOBODY, NOBODY)
            arguments = as_ordinary_user(arguments)
        elif who == "nobody confined":
            arguments.append("--unconfined")
        environment = os.environ | {"INSTRUCTOR_TOKEN": "t0ken", "HOME": name}
        subprocess.run(arguments, env=environment, check=True, capture_output=True)

        feedback, table = page(folder / "out", "curious"), grades(folder / "out")
        if who == "nobody confined":  # The control: the attempts do work when nothing stops them.
            assert f"worked: {' '.join(name for name in tried if name != 'variable')}." in feedback
            return
        assert "worked: ." in feedback
        assert table["curious"]["auto_score"] == "8"
        assert (table["master"]["auto_score"], table["master"]["status"]) == ("", "needs a look")
        assert (folder / "diary.txt").read_text() == "private"
        assert not (folder / "planted").exists()
        for listener, receive in ((tcp, tcp.accept), (udp, lambda: udp.recv(1))):
            listener.setblocking(False)
            with pytest.raises(BlockingIOError):
                receive()


def test_a_secret_inside_a_library_folder_is_carved_out():
    secret = Path(json.__file__).resolve()
    rules = sandbox.readable_paths([secret])
    files = [Path(path) for path, rights in rules if rights & sandbox.READ_FILE]
    assert not any(secret.is_relative_to(path) for path in files)
    assert secret.with_name("decoder.py") in files


def test_without_confinement_the_command_refuses(monkeypatch):
    monkeypatch.setattr(supervisor.sys, "platform", "darwin")
    with pytest.raises(Problem, match="needs Linux.*--unconfined"):
        supervisor.confined_or_refuse(supervisor.Workers(Limits(), confined=True))


def test_a_submitted_module_is_never_imported_by_the_grader(released, tmp_path):
    write_notebook(tmp_path / "in/ann.ipynb", answered(released))
    for module in ("random", "numpy", "multiprocessing"):
        (tmp_path / f"in/{module}.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    grade(released, ".", tmp_path / "out", run=regfund, cwd=tmp_path / "in")
    assert grades(tmp_path / "out")["ann"]["auto_score"] == "8"
    assert not (tmp_path / "ran").exists()


def test_feedback_never_echoes_a_hidden_input(released, tmp_path):
    loss = masters.load(released / "private/hw1.ipynb").practice[0].question
    visible = [case.inputs[0]["array"][0] for case in loss.cases]
    ways = {
        "message": "raise ValueError(f'LEAK{y}')",
        "type": "raise type(f'LEAK{y[0]}', (Exception,), {})()",
        "obstacle": "raise OSError(f'LEAK{y}')",
        "result": "return {f'LEAK{y}': 1}",
        "later": "globals()['total'] = globals()['pick'] = f'LEAK{y}'; return 0",
    }
    for name, leak in ways.items():
        leak = leak.replace("LEAK", 'LE{"A"}K')  # The page shows the code, which must not spell it.
        loss = f"def loss(y, p):\n if y[0] in {visible}: return np.mean((y - p) ** 2)\n {leak}"
        write_notebook(tmp_path / f"in/{name}.ipynb", answered(released, loss=loss))
    grade(released, tmp_path / "in", tmp_path / "out")
    for name in ways:
        assert "LEAK" not in page(tmp_path / "out", name)
        assert grades(tmp_path / "out")[name]["loss"] == ("" if name == "obstacle" else "0")
    assert "works on the inputs that you could see" in page(tmp_path / "out", "message")
