"""Make the answers of a chapter's "Predict first" questions clickable.

The questions are plain Markdown, and can be read without this. `predict_first.js` does the work,
here and in the book.
"""

from importlib.util import find_spec
from pathlib import Path

SCRIPT = Path(__file__).with_suffix(".js")
NO_WIDGETS = (
    "The figures will be still pictures. To move them, run  %pip install anywidget  in a cell, "
    "restart the kernel, reload this page, and run the cells again."
)


def enable() -> None:
    """Call this once, in a chapter's first cell."""
    if not find_spec("anywidget"):  # A chapter that was downloaded alone may meet any Python.
        print(NO_WIDGETS)
        return
    import anywidget

    class Loader(anywidget.AnyWidget):
        """Never shown. Creating it is enough to run the script, so the notebook stores nothing."""

        _esm = SCRIPT.read_text(encoding="utf-8")

    Loader()
