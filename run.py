"""Start the course, or test it, with nothing installed but Python 3.11+ and pip.

python3 run.py            open the course in JupyterLab
python3 run.py test       run the tests
python3 run.py grade ...  any other `regfund` command

The first run installs what is needed into .venv, beside this file.
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
EXTRAS = {"test": "[test,book]", "book": "[book]"}


def install(extras: str) -> None:
    """Bring .venv up to date, unless it already is."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(recipe + os.fsencode(ROOT) + extras.encode()).hexdigest()[:16]
    receipt = ENVIRONMENT / f"installed-{digest}"
    if receipt.exists() and PYTHON.exists():
        return
    print("Installing into .venv. This takes a minute or two, once.", flush=True)
    if not PYTHON.exists():
        # Debian and Ubuntu cannot put pip into an environment, so the outer pip does the work.
        venv.create(ENVIRONMENT, clear=True, symlinks=os.name != "nt", with_pip=False)
    pip = [sys.executable, "-m", "pip", "--python", str(PYTHON), "install", "--quiet"]
    wanted = ["-c", "constraints.txt", "pip", "-e", f".{extras}"]
    if subprocess.call([*pip, "--no-compile", *wanted], cwd=ROOT):
        sys.exit("The installation failed; pip says why above. See docs/troubleshooting.md.")
    # pip would compile on one core, and the libraries' own tests too.
    compile_all = [str(PYTHON), "-m", "compileall", "-qq", "-j0", "-x", r"[/\\]tests[/\\]", "."]
    subprocess.call(compile_all, cwd=ENVIRONMENT, stderr=subprocess.DEVNULL)
    receipt.touch()


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (this file runs before anything is installed)
        sys.exit(f"The course needs Python 3.11 or newer, and this is {sys.version.split()[0]}.")
    arguments = sys.argv[1:]
    if not arguments or (arguments[0].startswith("-") and arguments[0] != "--help"):
        arguments.insert(0, "start")
    install(EXTRAS.get(arguments[0], ""))
    if arguments[0] == "test":
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", "-n", "auto", *arguments[1:]]
    else:
        command = [str(PYTHON), "-P", "-m", "regfund_classroom", *arguments]
    if os.name == "posix":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The command gets Ctrl-C too, and ends in order.
    sys.exit(subprocess.call(command))


if __name__ == "__main__":
    main()
