"""The built book, in a real browser."""

import re
import shutil
from urllib.parse import urldefrag

import pytest
from axe_playwright_python.sync_playwright import Axe

from regfund_classroom.files import CHAPTERS, DOCS, PRACTICE

from .classroom_support import regfund
from .test_predict_first import guess_and_look

PAGES = [
    "index.html",
    *(
        f"{f.parent.name}/{f.stem}.html"
        for d in (CHAPTERS, PRACTICE)
        for f in sorted(d.glob("*.ipynb"))
    ),
    *(f"docs/{file.stem}.html" for file in sorted(DOCS.glob("*.md"))),
]
PROSE = """() => {
  const article = document.querySelector("article").cloneNode(true);
  article.querySelectorAll("pre, code").forEach((node) => node.remove());
  return article.textContent;
}"""


@pytest.mark.parametrize("path", PAGES)
def test_page(browser, site, path):
    folder, address = site
    faults, requested = [], []
    with browser.new_page(viewport={"width": 390, "height": 800}) as page:
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{address}/{path}", wait_until="networkidle")

        def file_at(url):
            return folder / re.split("[?#]", url.removeprefix(f"{address}/"))[0]

        assert sum(file_at(url).stat().st_size for url in requested) < 2_000_000
        page.evaluate("document.querySelectorAll('details').forEach((d) => (d.open = true))")

        assert not re.search(r"\$|\\[a-zA-Z]{2,}|\*\*", page.evaluate(PROSE))
        assert page.evaluate("document.documentElement.scrollWidth") <= 390
        for link in page.evaluate("[...document.links].map((link) => link.href)"):
            url, anchor = urldefrag(link)
            if url.startswith(address):
                assert file_at(url).is_file(), link
                assert not anchor or f'id="{anchor}"' in file_at(url).read_text("utf-8"), link
        violations = Axe().run(page).response["violations"]
        serious = [v for v in violations if v["impact"] in ("serious", "critical")]
        assert [(v["id"], v["nodes"][0]["html"][:200]) for v in serious] == []
    assert faults == []
    assert [url for url in requested if not url.startswith(address)] == []


def test_a_bar_covers_all_that_is_averaged(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site[1]}/notebooks/02_mse_heat_map.html")
        squares = page.locator("mover > msup")
        bars = squares.evaluate_all("all => all.map((x) => getComputedStyle(x).borderTopStyle)")
    assert set(bars) == {"solid"}


def test_a_guess_is_kept_and_answered(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site[1]}/notebooks/08_cross_validation.html")
        guess_and_look(page)


def test_search_finds_a_chapter(browser, site):
    with browser.new_page() as page:
        page.goto(f"{site[1]}/search.html?q=lasso")
        page.locator("#search-results a[href*='06_regularization_paths']").first.wait_for()


def test_without_practice_nothing_of_the_sets_is_left(site, tmp_path):
    folder = shutil.copytree(site[0], tmp_path / "site")
    (folder / "CNAME").write_text("mine")
    regfund("book", "--out", folder, "--no-practice")
    files = [file for file in folder.rglob("*") if file.is_file()]
    assert not [file for file in files if "exercises" in file.relative_to(folder).parts]
    for file in (file for file in files if file.suffix in (".html", ".js")):
        assert not re.search(r'href="[^"]*exercises/|weighted_mse', file.read_text("utf-8"))
    assert (folder / "CNAME").read_text() == "mine"


def test_a_folder_of_other_files_is_left_alone(tmp_path):
    (tmp_path / "thesis.txt").write_text("years of work")
    assert "not a book" in regfund("book", "--out", tmp_path, fails=True)
