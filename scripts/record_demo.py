"""Record the README's animation from a built book. Needs Chromium on PATH.

python3 -m http.server -d site &
python scripts/record_demo.py http://127.0.0.1:8000
"""

import io
import shutil
import sys
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

TARGET = Path(__file__).parent.parent / "docs" / "explorer.gif"


def record(address: str) -> list[Image.Image]:
    """Chapter 4's learning rate, from a crawl to divergence."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1500, "height": 900}, device_scale_factor=1.5)
        page.goto(f"{address}/notebooks/04_gradient_descent.html")
        figure = page.locator(".regfund-explorer").first
        figure.scroll_into_view_if_needed()
        rate, step = (figure.get_by_role("slider").nth(k) for k in range(2))
        step.press("End")
        rate.press("Home")
        pictures: list[Image.Image] = []
        for _ in range(int(rate.get_attribute("max") or 0) + 1):
            page.wait_for_timeout(300)  # For the frame to load.
            rate.blur()
            pictures.append(Image.open(io.BytesIO(figure.screenshot())).convert("RGB"))
            rate.press("ArrowRight")
        return pictures


if __name__ == "__main__":
    first, *rest = record(sys.argv[1])
    durations = [300] * len(rest) + [1800]
    first.save(TARGET, save_all=True, append_images=rest, duration=durations, loop=0)
