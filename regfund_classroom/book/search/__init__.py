"""A Sphinx extension that searches by section. Sphinx's own search finds only pages.

This writes each section's words into `search.json`, and `static/search` ranks them.
"""

import json
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx.application import Sphinx

from ...files import write_atomically
from . import glossary, sections


def setup(app: Sphinx) -> dict[str, Any]:
    index: dict[str, list[Any]] = {"sections": [], "terms": []}

    def replace_sphinxs_search(app: Sphinx) -> None:
        app.builder.search = False  # type: ignore[attr-defined]

    def read(app: Sphinx, page: nodes.document, name: str) -> None:
        index["sections"] += sections.of_page(page, name)
        index["terms"] += glossary.terms(page) if name == glossary.PAGE else []

    def write(app: Sphinx, error: Exception | None) -> None:
        write_atomically(Path(app.outdir, "search.json"), json.dumps(index, ensure_ascii=False))

    app.config.templates_path = [str(Path(__file__).parent)]
    app.config.html_additional_pages = {"search": "results.html"}
    app.connect("builder-inited", replace_sphinxs_search)
    app.connect("doctree-resolved", read)
    app.connect("build-finished", write)
    return {"parallel_read_safe": True}
