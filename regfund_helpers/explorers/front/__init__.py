"""The explorers' JavaScript, for a notebook and for the book."""

import re
from pathlib import Path

FOLDER = Path(__file__).parent
IMPORT = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)


def script(name: str | Path) -> str:
    """The module `name` after all that it imports, as one: a widget cannot fetch further files.

    A full path names a module elsewhere, whose imports are from this folder too.
    """
    texts: dict[str | Path, str] = {}

    def add(name: str | Path) -> None:
        text = (FOLDER / name).read_text(encoding="utf-8")
        for needed in IMPORT.findall(text):
            add(needed)
        texts[name] = IMPORT.sub("", text)

    add(name)
    return "\n".join(texts.values())
