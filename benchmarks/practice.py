"""How long a student waits for a first verdict in the book, against bare Pyodide and numpy.

python -m benchmarks.practice site    the folder that `regfund book` wrote
"""

import argparse
import shutil
import statistics
import tempfile
from pathlib import Path

from regfund_classroom.book.practice import runtime
from regfund_classroom.book.practice.script import PracticeSet
from regfund_classroom.files import PRACTICE

from .browser import chromium, serving

QUESTIONS = {"02_mse_heat_map": "best_line", "10_reading_coefficients": "height_coefficients"}
BARE_WORKER = """
import { loadPyodide } from "./pyodide.mjs";
const wheel = fetch("numpy.whl").then((response) => response.arrayBuffer());
const python = await loadPyodide();
const extractDir = python.runPython("import site; site.getsitepackages()[0]");
python.unpackArchive(new Uint8Array(await wheel), "wheel", { extractDir });
python.runPython("import numpy");
postMessage("ready");
"""
LOAD_BARE = """() => new Promise((resolve) => {
  const start = performance.now();
  new Worker("bare.js", { type: "module" }).onmessage = () => resolve(performance.now() - start);
})"""
# The answer is already stored, so that typing gives Python no head start.
STORE = "([key, answer]) => localStorage.setItem(key, JSON.stringify({ answer }))"
CHECK = """(box) => new Promise((resolve, reject) => {
  const start = performance.now();
  const finish = () => {
    if (box.matches(".busy")) return;
    const hasPassed = box.querySelector(".verdict").textContent.includes("✓");
    (hasPassed ? resolve : reject)(performance.now() - start);
  };
  box.querySelector(".check").click();
  new MutationObserver(finish).observe(box, { attributes: true });
})"""


def lay_out_bare(folder):
    """Pyodide and numpy's wheel as their makers publish them."""
    fetched = runtime.obtain().folder
    shutil.copytree(fetched / "node_modules/pyodide", folder, dirs_exist_ok=True)
    shutil.copy(next(fetched.glob("*.whl")), folder / "numpy.whl")
    (folder / "bare.js").write_text(BARE_WORKER)
    (folder / "index.html").write_text("<!doctype html><title>Bare</title>")


def time_bare(address):
    with chromium() as browser, browser.new_page() as page:
        page.goto(f"{address}/index.html")
        return page.evaluate(LOAD_BARE)


def time_verdicts(address, set_name, name):
    """The first, with nothing cached, and then a second."""
    exercises = PracticeSet(PRACTICE / f"{set_name}.ipynb").exercises.values()
    solution = next(each.solution_code for each in exercises if each.question.name == name)
    with chromium() as browser, browser.new_page() as page:
        page.goto(f"{address}/index.html")
        page.evaluate(STORE, [f"regfund/{set_name}/{name}", solution])
        page.goto(f"{address}/exercises/{set_name}.html", wait_until="networkidle")
        box = page.locator(f'[data-name="{name}"]')
        return box.evaluate(CHECK), box.evaluate(CHECK)


def main(site, rounds):
    bare, ours = [], {name: [] for name in QUESTIONS.values()}
    with tempfile.TemporaryDirectory() as folder, serving(folder) as peer, serving(site) as book:
        lay_out_bare(Path(folder))
        for _ in range(rounds):
            bare.append(time_bare(peer))
            for set_name, name in QUESTIONS.items():
                ours[name].append(time_verdicts(book, set_name, name))
    base = statistics.median(bare)
    print(f"bare Pyodide and numpy: {base:.0f} ms")
    for name, times in ours.items():
        first, second = map(statistics.median, zip(*times, strict=True))
        print(f"{name}: first verdict {first:.0f} ms ({first / base:.2f}x), next {second:.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("site", type=Path)
    parser.add_argument("--rounds", type=int, default=7)
    options = parser.parse_args()
    main(options.site, options.rounds)
