import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from .classroom_support import MASTER, regfund, regfund_here, write_notebook
from .extent import need

OPTIONAL = {"playwright", "axe_playwright_python", "selenium", "sphinx", "ziamath", "math_core"}

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


class Module(pytest.Module):
    """It is skipped if it imports a package of the browser's or the book's that is missing."""

    def collect(self):
        try:
            return super().collect()
        except self.CollectError as error:
            package = getattr(error.__cause__, "name", None)
            need(f"For {self.name}, {package}", package not in OPTIONAL)
            raise


def pytest_pycollect_makemodule(module_path, parent):
    return Module.from_parent(parent, path=module_path)


@pytest.fixture(scope="module")
def browser():
    need("Playwright", find_spec("playwright"))
    from benchmarks.browser import CHROMIUM, chromium

    need("Chromium, on PATH or named by CHROMIUM,", CHROMIUM)
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="session")
def site(tmp_path_factory, worker_id):
    """The book's folder and address. It is built once for all workers, so leave it as it is."""
    need("Sphinx or Playwright", find_spec("sphinx") and find_spec("playwright"))
    from benchmarks.browser import serving

    shared = tmp_path_factory.getbasetemp()
    shared = shared if worker_id == "master" else shared.parent
    folder = Path(os.environ.get("REGFUND_BOOK", shared / "book"))
    with FileLock(shared / "book.lock"):
        if not folder.exists():
            regfund("book", "--out", folder)
    with serving(folder) as address:
        yield folder, address


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """The release of the tests' own small master."""
    folder = tmp_path_factory.mktemp("release")
    write_notebook(folder / "hw1.ipynb", MASTER)
    regfund_here("release", folder / "hw1.ipynb", "--out", folder / "out", "--gradescope")
    return folder / "out"


@pytest.fixture
def course(released, tmp_path, monkeypatch):
    """An instructor's folder, graded in this process without running any student's code."""
    from .record_support import Course, use_the_reading_runner

    use_the_reading_runner(monkeypatch)
    return Course(released, tmp_path)
