"""A Sphinx extension that keeps what the code printed or drew legible on a narrow screen."""

import html
import re
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

PADDING = re.compile(r"^ |\S  +\S|\t", re.M)
STILL = re.compile(r'<img [^>]*\bwidth="(\d+)"[^>]*>')
WIDEST_PANEL = 600  # In pixels. A wider picture has several, side by side.
LEAST_SCALE = 0.75  # At this, the smallest labels are 9 px high.


def setup(app: Sphinx) -> dict[str, Any]:
    app.connect("doctree-resolved", _wrap_sentences)
    app.connect("doctree-resolved", _frame_stills)
    return {"parallel_read_safe": True}


def has_columns(printed: str) -> bool:
    return "\n" in printed.strip() and bool(PADDING.search(printed))


def _wrap_sentences(app: Sphinx, page: nodes.document, name: str) -> None:
    """A printed table keeps its columns, and scrolls."""
    for block in list(page.findall(nodes.literal_block)):
        printed = block.astext()
        # Colours in a printout are left to the highlighter.
        if "output" in block["classes"] and not has_columns(printed) and "\x1b" not in printed:
            lines = "".join(
                f"<span>{html.escape(line)}\n</span>" for line in printed.rstrip().splitlines()
            )
            box = f'<div class="highlight"><pre class="sentences">{lines}</pre></div>'
            output = f'<div class="{" ".join(block["classes"])}">{box}</div>'
            block.parent.replace(block, nodes.raw("", output, format="html"))


def _frame_stills(app: Sphinx, page: nodes.document, name: str) -> None:
    """Panels stay side by side, as the text describes them, and scroll rather than shrink."""
    for output in list(page.findall(nodes.raw)):
        if "output" in output["classes"] and (still := STILL.fullmatch(output.astext())):
            width = int(still[1])
            least = round(LEAST_SCALE * width) if width > WIDEST_PANEL else 0
            frame = f'<div class="still" style="--least-width: {least}px">{still[0]}</div>'
            output[:] = [nodes.Text(frame)]
