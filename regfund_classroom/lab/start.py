"""`regfund start`: a student's own copy of the course, open in JupyterLab."""

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

from ..errors import Problem
from . import news
from .renewing import update

FIRST_CHAPTER = "notebooks/00_start_here.ipynb"
# Jupyter's usual log would push our own lines off the screen. It still prints its address.
QUIET = ["--ServerApp.log_level=ERROR", "--LabApp.log_level=ERROR"]


def prepare(folder: Path) -> list[str]:
    """Update the folder and say so. Returns the options that keep this in sight in JupyterLab."""
    changes, first_page = update(folder), FIRST_CHAPTER
    if offers := [offer for offer in changes.offers if offer.is_news]:
        with contextlib.suppress(Problem, OSError):  # The terminal says it too.
            news.add_to_the_page(offers, folder)
            first_page = news.PAGE
    print(*news.for_the_terminal(changes, folder), sep="\n", flush=True)
    has_news = changes.renewed or changes.offers or changes.problems
    return [f"--LabApp.default_url=/lab/tree/{first_page}", *(QUIET if has_news else [])]


def lab_command(folder: Path, port: int | None, browser: bool) -> list[str]:
    """JupyterLab on this computer only, behind its usual token, with nothing to fetch."""
    return [
        sys.executable,
        "-P",
        "-m",
        "jupyterlab",
        "--ip=127.0.0.1",
        "--allow-root",
        f"--ServerApp.root_dir={folder.resolve()}",
        f"--LabApp.app_settings_dir={Path(__file__).parent / 'settings'}",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
        f"--FileContentsManager.pre_save_hook={__package__}.server.keep_still_pictures",
        f"--ServerApp.kernel_websocket_connection_class={__package__}.server.PromptConnection",
        *([f"--port={port}"] if port else []),
        *([] if browser else ["--no-browser"]),
    ]


def open_lab(command: list[str]) -> int:
    # So that `python` and `regfund` in a notebook or a terminal are this environment's.
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    if os.name == "posix":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # JupyterLab gets Ctrl-C too, and ends in order.
    return subprocess.call(command)
