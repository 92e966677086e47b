"""In Jupyters that `regfund start` did not set up, a run chapter is live and a reopened one shows
its stills."""

import os
import re
import secrets
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from playwright.sync_api import expect

from benchmarks.browser import OFFLINE, free_port, jupyterlab, menu, running
from regfund_classroom.files import CHAPTERS, DOCS

from .extent import need, only_in_full

expect.set_options(timeout=90_000)
ROOT = Path(__file__).parents[1]
CHAPTER = "01_lines_through_points.ipynb"
PROXY = shutil.which("configurable-http-proxy", path=ROOT / "node_modules/.bin")
# The guide's recipe, and then what lets one account run it on loopback.
RECIPE = r"```python\n(# jupyterhub_config.py.*?)```"
ON_LOOPBACK = """
c.JupyterHub.bind_url = "http://127.0.0.1:{ports[0]}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{ports[1]}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{ports[2]}"
c.ConfigurableHTTPProxy.command = [{proxy!r}]
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allowed_users = {{"ada"}}
c.JupyterHub.spawner_class = "simple"
c.SimpleLocalProcessSpawner.home_dir_template = {home!r}
c.Spawner.args = {offline!r}
c.Spawner.env_keep = ["PATH", "PYTHONPATH", "JUPYTERLAB_SETTINGS_DIR", "JUPYTER_RUNTIME_DIR"]
c.Spawner.http_timeout = c.Spawner.start_timeout = 120
"""


@pytest.fixture
def page(browser):
    with browser.new_page(viewport={"width": 1300, "height": 1100}) as opened:
        opened.set_default_timeout(90_000)
        yield opened


def pictures_in_each_explorers_cell(page):
    cells = page.locator(".jp-CodeCell", has_text=re.compile(r"explorers\.\w+\("))
    return [cell.locator(".jp-OutputArea img:visible") for cell in cells.all()]


def open_chapter(page, address):
    with page.expect_websocket(lambda socket: "/channels" in socket.url):
        page.goto(address)
    page.locator(".jp-Notebook-ExecutionIndicator[data-status=idle]").wait_for()


def run_save_and_reopen(page, address):
    open_chapter(page, address)
    menu(page, "Run", "Run All Cells")
    explorer = page.locator(".regfund-explorer").first
    opening = explorer.locator(".sentence").inner_text()
    explorer.get_by_role("slider").first.press("End")
    expect(explorer.locator(".sentence")).not_to_have_text(re.compile(f"{re.escape(opening)}|Wait"))
    stills = pictures_in_each_explorers_cell(page)
    expect(page.locator(".regfund-explorer")).to_have_count(len(stills))
    assert [still.count() for still in stills] == [0] * len(stills)

    with page.expect_response(lambda r: r.request.method == "PUT" and "/contents/" in r.url):
        page.keyboard.press("Control+s")
    with page.expect_response(lambda r: r.request.method == "DELETE" and "/sessions/" in r.url):
        menu(page, "Kernel", "Shut Down Kernel")
    open_chapter(page, address)
    # Jupyter still writes its complaint. It must not be what the reader sees.
    complaints = page.get_by_text("model not found")
    expect(complaints).to_have_count(len(stills))
    expect(complaints.locator("visible=true")).to_have_count(0)
    assert_one_still_each(page)


def assert_one_still_each(page):
    page.locator(".jp-OutputArea img:visible").first.wait_for()
    stills = pictures_in_each_explorers_cell(page)
    assert stills
    for still in stills:
        expect(still).to_have_count(1)
        assert still.evaluate("image => image.decode().then(() => image.naturalWidth)") > 500


def test_plain_jupyterlab(page, tmp_path):
    with jupyterlab(tmp_path, stock="jupyterlab") as lab:
        chapter = Path(shutil.copy(CHAPTERS / CHAPTER, lab.folder))
        run_save_and_reopen(page, f"{lab.origin}/lab/tree/{CHAPTER}?token={lab.token}")
        # Changed outside Jupyter, it is no longer trusted, like one from somebody else.
        text = chapter.read_text(encoding="utf-8").replace("Predict first", "Guess first")
        (lab.folder / "sent.ipynb").write_text(text, encoding="utf-8")
        lab.open(page, "sent.ipynb")
        expect(page.locator(".regfund-still").first).to_be_attached()
        assert_one_still_each(page)
        assert page.locator(".regfund-still:visible").count() == 0


@only_in_full("it repeats the test above in another front end")
def test_notebook_7(page, tmp_path):
    need("Notebook 7", find_spec("notebook"))
    with jupyterlab(tmp_path, stock="notebook") as lab:
        shutil.copy(CHAPTERS / CHAPTER, lab.folder)
        run_save_and_reopen(page, f"{lab.origin}/notebooks/{CHAPTER}?token={lab.token}")


@only_in_full("it starts a hub, a proxy and a server")
def test_a_hub_that_follows_the_guide(page, tmp_path, monkeypatch):
    need("JupyterHub, or its proxy from npm,", find_spec("jupyterhub") and PROXY)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    ports, password = [free_port() for _ in range(3)], secrets.token_hex()
    recipe = re.search(RECIPE, (DOCS / "instructors.md").read_text(encoding="utf-8"), re.S)[1]
    local = ON_LOOPBACK.format(
        ports=ports, proxy=PROXY, password=password, home=str(tmp_path / "ada"), offline=OFFLINE
    )
    (tmp_path / "jupyterhub_config.py").write_text(recipe + local)
    with running(["jupyterhub"], tmp_path, "JupyterHub is now running"):
        page.goto(f"http://127.0.0.1:{ports[0]}")
        page.get_by_label("Username").fill("ada")
        page.get_by_label("Password").fill(password)
        page.get_by_role("button", name="Sign in").click()
        expect(page.locator(".jp-Notebook h1")).to_contain_text("Start here")
        user = f"http://127.0.0.1:{ports[0]}/user/ada"
        run_save_and_reopen(page, f"{user}/lab/workspaces/new/tree/my-course/notebooks/{CHAPTER}")
