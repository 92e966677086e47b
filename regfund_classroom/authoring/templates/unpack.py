"""Run by a notebook's first cell, from the temporary folder that it has unpacked."""

import atexit
import filecmp
import os
import shutil
import sys
from pathlib import Path

HERE = Path(__file__).parent


def use_these_helpers() -> None:
    """In this kernel only. A copy that is installed may be of another release."""
    for name in [name for name in sys.modules if name.partition(".")[0] == "regfund_helpers"]:
        del sys.modules[name]
    sys.path.insert(0, str(HERE))
    from regfund_helpers.checks import Checker

    Checker.folder = HERE


def lay_out(data: Path) -> None:
    """Put the data beside the notebook, or in a folder of its own if other files have its names."""
    files = sorted(data.iterdir())
    while any(Path(f.name).exists() and not filecmp.cmp(f, f.name, shallow=False) for f in files):
        sys.path.append(str(Path.cwd()))
        Path(f"{data.name}-files").mkdir(exist_ok=True)
        os.chdir(f"{data.name}-files")
        print(f"A file here has the name of this notebook's data, so it works in {Path.cwd()}.")
    for file in files:
        shutil.copyfile(file, file.name)


atexit.register(shutil.rmtree, HERE, ignore_errors=True)
use_these_helpers()
for folder in HERE.glob("data/*"):
    lay_out(folder)
print("Ready.")
