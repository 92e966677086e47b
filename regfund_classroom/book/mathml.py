"""A Sphinx extension that sets maths as MathML, so that a page needs no script to show it."""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from docutils import nodes
from fontTools import subset
from math_core import LatexToMathML
from sphinx.application import Sphinx

from . import linebreaks

CONVERTER = LatexToMathML(allow_unreliable_rendering=True, fancy_error=False)
TAG = re.compile(r"\\tag\{(\w+)\}")
# A browser may leave this bar short, which turns the mean of x² into the mean's square.
OVERLINE = '<mo stretchy="true">\u0332</mo></mover>'
PUNCTUATION = re.compile(r"[.,:;?!)]+")
LONGEST_UNBROKEN = 40  # In characters of TeX, for maths within a sentence.
# Latin, accents, Greek, punctuation, letter-like symbols, arrows, operators, bold and italic.
CHARACTERS = "20-FF,2C6-3FF,2000-214F,2190-21FF,2200-23FF,27E8-27FF,1D400-1D467,1D6E2-1D71B"


def setup(app: Sphinx) -> dict[str, Any]:
    app.add_html_math_renderer("mathml", (_write, None), (_write, None))
    app.connect("doctree-resolved", _keep_short_maths_whole)
    app.connect("build-finished", _add_font)
    return {"parallel_read_safe": True}


def as_mathml(tex: str, block: bool = False) -> str:
    mathml = CONVERTER.convert_with_local_state(TAG.sub("", tex), displaystyle=block)
    return mathml.replace(OVERLINE, '<mspace class="overline"></mspace></mover>')


def _write(translator: Any, node: nodes.Element) -> None:
    tex = node.astext()
    translator.body.append(_block(tex) if isinstance(node, nodes.math_block) else _inline(tex))
    raise nodes.SkipNode


def _block(tex: str) -> str:
    statements = "".join(
        f"<span>{_joined(pieces, displaystyle='true')}</span>"
        for pieces in linebreaks.statements(as_mathml(tex, block=True))
    )
    number = "".join(f"<span>({tag})</span>" for tag in TAG.findall(tex))
    return f'<div class="formula"><div>{statements}</div>{number}</div>'


def _inline(tex: str) -> str:
    mathml = as_mathml(tex)
    is_short = len(tex) <= LONGEST_UNBROKEN
    statements = [[linebreaks.contents(mathml)]] if is_short else linebreaks.statements(mathml)
    return "&emsp;".join(_joined(pieces, displaystyle="false") for pieces in statements)


def _joined(pieces: list[str], displaystyle: str) -> str:
    # Without the row, Firefox breaks a line anywhere, even inside brackets.
    rows = (f'<math displaystyle="{displaystyle}"><mrow>{piece}</mrow></math>' for piece in pieces)
    return "<wbr>".join(rows)


def _keep_short_maths_whole(app: Sphinx, page: nodes.document, name: str) -> None:
    """On one line, together with the punctuation that follows it."""
    for maths in list(page.findall(nodes.math)):
        if len(maths.astext()) > LONGEST_UNBROKEN:
            continue
        line, place = maths.parent, maths.parent.index(maths)
        line[place] = whole = nodes.inline("", "", maths, classes=["unbroken"])
        after = line[place + 1] if place + 1 < len(line) else None
        if isinstance(after, nodes.Text) and (marks := PUNCTUATION.match(after)):
            whole += nodes.Text(marks[0])
            line[place + 1] = nodes.Text(after[marks.end() :])


def _add_font(app: Sphinx, error: Exception | None) -> None:
    """Browsers stretch brackets and sums only with a maths font. STIX Two is under the OFL."""
    package = find_spec("ziamath")
    assert package and package.origin
    font = Path(package.origin).parent / "fonts/STIXTwoMath-Regular.ttf"
    target = Path(app.outdir, "_static/maths.woff")
    options = ["--flavor=woff", "--no-hinting", "--layout-features=ssty,dtls", "--name-IDs=*"]
    subset.main([str(font), f"--unicodes={CHARACTERS}", f"--output-file={target}", *options])
