"""Cut a formula where a printer would break its line. Browsers break none by themselves."""

import re
from collections.abc import Iterator

TAG = re.compile(r"<(/?)[^>]*?(/?)>")
GAP = re.compile(r'<mspace width="[12]em"/>')  # \quad and \qquad
RELATION = re.compile(r"<mo[^>]*>(=|≈|≤|≥|←|&lt;|&gt;)</mo>")
OPENING = re.compile(r"<mo[^>]*>[(\[{]</mo>")
CLOSING = re.compile(r"<mo[^>]*>[)\]}]</mo>")


def statements(mathml: str) -> list[list[str]]:
    """What stands side by side in a `<math>` element, each cut before its relations."""
    found, brackets = [[""]], 0
    for child in _children(contents(mathml)):
        brackets += len(OPENING.findall(child)) - len(CLOSING.findall(child))
        if GAP.fullmatch(child) and not brackets:
            found.append([""])
        elif RELATION.fullmatch(child) and not brackets and found[-1][-1]:
            # With nothing before it, a sign would lose the space around it.
            found[-1].append(f"<mrow></mrow>{child}")
        else:
            found[-1][-1] += child
    return [pieces for pieces in found if pieces != [""]]


def contents(mathml: str) -> str:
    return mathml[mathml.index(">") + 1 : mathml.rindex("<")]


def _children(markup: str) -> Iterator[str]:
    start = depth = 0
    for tag in TAG.finditer(markup):
        closes, is_empty = tag.groups()
        depth += -1 if closes else 0 if is_empty else 1
        if depth == 0:
            yield markup[start : tag.end()]
            start = tag.end()
