"""Python and an editor for the browser. npm and pip fetch them once, into the user's cache."""

import json
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

import regfund_helpers
from regfund_helpers.checks import stored

from ...authoring import bundle
from ...digests import digest, digest_of_bytes
from .kernel import Reply, Request

HERE = Path(__file__).parent
SOURCES = HERE / "javascript"
# These must agree with the Python and the ABI of the Pyodide in package.json.
NUMPY = ["numpy==2.6.0", "--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32"]
PYODIDE_FILES = ("pyodide.asm.wasm", "python_stdlib.zip", "pyodide-lock.json")
NUMPY_FILE = "numpy.zip"
KERNEL_MODULES = [
    *("__init__", "cells", "book/__init__"),
    *(f"book/practice/{name}" for name in ("__init__", "absent", "kernel", "uses")),
]
# Drawing needs matplotlib, and reading the tables needs pandas.
NO_USE_THERE = {"plots", "explorers", "data"}
SECONDS = 600


class Unobtainable(Exception):
    """Why the book cannot have Python, in words for whoever builds it."""


@dataclass(frozen=True)
class Runtime:
    folder: Path

    @property
    def served(self) -> Path:
        """What the site needs of it."""
        return self.folder / "served"

    def replies(self, sets: Sequence[tuple[str, Sequence[Request]]]) -> list[list[Reply]]:
        """Run requests, each list with its set's script, in the browser's own Python."""
        with tempfile.TemporaryDirectory() as scratch:
            course = Path(scratch, "course.zip")
            course.write_bytes(course_archive())
            job = {
                "folder": str(self.served),
                "archives": [str(self.served / NUMPY_FILE), str(course)],
                "sets": [
                    {"script": script, "requests": stored.dump(all_)} for script, all_ in sets
                ],
            }
            printed = _run([_program("node"), "trial.js"], self.folder, json.dumps(job))
        return stored.load(list[list[Reply]], json.loads(printed))


def obtain() -> Runtime:
    recipe = [NUMPY, *(path.read_text("utf-8") for path in sorted(SOURCES.iterdir()))]
    folder = user_cache_path("regfund", False, ensure_exists=True) / digest(recipe)[:12]
    if not folder.exists():
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            made = shutil.copytree(SOURCES, Path(scratch, "runtime"))
            _fetch_pyodide_and_editor(made)
            _fetch_numpy(made)
            if not folder.exists():  # Another build may have been quicker.
                made.rename(folder)
    return Runtime(folder)


@cache
def course_archive() -> bytes:
    """The checks, the helpers that need only numpy, and `kernel`."""
    helpers = bundle.package(Path(regfund_helpers.__file__).parent)
    files = {name: each for name, each in helpers.items() if name.split("/")[1] not in NO_USE_THERE}
    for module in KERNEL_MODULES:
        files[f"regfund_classroom/{module}.py"] = (HERE.parents[1] / f"{module}.py").read_bytes()
    return bundle.zipped(files)


def course_file() -> str:
    return f"course-{digest_of_bytes(course_archive())[:12]}.zip"


def _fetch_pyodide_and_editor(folder: Path) -> None:
    npm, quietly = _program("npm"), ["--no-audit", "--no-fund", "--loglevel=error"]
    briefly = ["--fetch-retries=1", "--fetch-retry-mintimeout=1000"]
    _run([npm, "install", "--ignore-scripts", "--no-package-lock", *quietly, *briefly], folder)
    _run([npm, "run", "bundle", *quietly], folder)
    for name in PYODIDE_FILES:
        shutil.copy(folder / "node_modules/pyodide" / name, folder / "served")
    packages = _manifest(folder)["dependencies"]
    notices = (_notice(folder / "node_modules" / name) for name in packages)
    (folder / "served/LICENSES.txt").write_text("\n\n".join(notices), encoding="utf-8")


def _notice(package: Path) -> str:
    about = _manifest(package)
    heading = f"{about['name']} {about['version']}, under the {about['license']} licence"
    texts = [file.read_text(encoding="utf-8") for file in package.glob("LICENSE*")]
    return "\n\n".join([heading, *(texts or [about["homepage"]])])


def _manifest(package: Path) -> dict[str, Any]:
    return json.loads((package / "package.json").read_text(encoding="utf-8"))


def _fetch_numpy(folder: Path) -> None:
    """Without its tests, headers and type stubs, which are a third of the download."""
    pip = [sys.executable, "-m", "pip", "download", "--quiet", "--retries=2"]
    _run([*pip, "--no-deps", "--only-binary=:all:", *NUMPY], folder, name="pip")
    (path,) = folder.glob("*.whl")
    with zipfile.ZipFile(path) as wheel:
        names = (name for name in wheel.namelist() if "/tests/" not in name)
        needed = (name for name in names if not name.endswith((".pyi", ".h", ".a", "/")))
        files = {name: wheel.read(name) for name in needed}
    (folder / "served" / NUMPY_FILE).write_bytes(bundle.zipped(files))


def _program(name: str) -> str:
    if path := shutil.which(name):
        return path
    raise Unobtainable(f"`{name}` is not installed. It comes with Node.js.")


def _run(command: list[str], folder: Path, given: str = "", name: str = "") -> str:
    name = name or Path(command[0]).stem
    try:
        done = subprocess.run(
            command, cwd=folder, input=given, capture_output=True, encoding="utf-8", timeout=SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Unobtainable(f"`{name}` had not finished after {SECONDS // 60} minutes.") from None
    if done.returncode:
        raise Unobtainable(f"`{name}` failed, and said:\n{done.stderr.strip()[-800:]}")
    return done.stdout
