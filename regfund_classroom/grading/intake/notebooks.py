"""The cells of a student's `.ipynb` file, however little of the format it keeps to."""

import json
import re
from typing import Any

from .uploads import Unreadable
from .work import Cell

CONFLICT = re.compile(r"^(<{7}|>{7})( |$)", re.M)


def cells(text: str) -> list[Cell]:
    try:
        return [_cell(each) for each in json.loads(text)["cells"]]
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        if CONFLICT.search(text):
            raise Unreadable("holds git's conflict markers, so it is two versions in one") from None
        raise Unreadable("is not a whole notebook: it is cut off, or of another format") from None


def _cell(stored: dict[str, Any]) -> Cell:
    source = _encodable("".join(stored.get("source") or ""))
    outputs, pasted = stored.get("outputs"), stored.get("attachments")
    shown = map(_output, outputs if isinstance(outputs, list) else [])
    attachments = pasted if isinstance(pasted, dict) else {}
    return Cell(
        str(stored["cell_type"]),
        source,
        tuple(filter(None, shown)),
        {_encodable(name): _by_type(data) for name, data in attachments.items()},
    )


def _output(stored: Any) -> dict[str, Any]:
    if not isinstance(stored, dict):
        return {}
    return _by_type({"text/plain": stored["text"]} if "text" in stored else stored.get("data"))


def _by_type(data: Any) -> dict[str, Any]:
    """JSON stays as it is. Any other type is text, or is left out."""
    found = {}
    for kind, value in data.items() if isinstance(data, dict) else ():
        if kind.endswith("json"):
            found[kind] = value
        elif isinstance(value, str):
            found[kind] = _encodable(value)
        elif isinstance(value, list) and all(isinstance(line, str) for line in value):
            found[kind] = _encodable("".join(value))
    return found


def _encodable(text: str) -> str:
    """JSON can spell half a character, which no file could then hold."""
    return text.encode(errors="replace").decode()
