"""Markdown as Jupyter reads it, with maths between dollar signs."""

import html
import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from markdown_it import MarkdownIt
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

IMAGE_TAG = re.compile(r"""<img\b[^>]*?\bsrc\s*=\s*["']([^"']+)""", re.I)
MATHS = re.compile(r'<math alttext="([^"]*)"([^>]*)>.*?</math>', re.S)
ALIGNED = re.compile(r"(\\(?:begin|end))\{(?:aligned|align|eqnarray\*?)\}")
# Without a maths font this bar stays short, which turns the mean of x² into the mean's square.
OVERLINE = '<mo accent="true">&#x02015;</mo></mover>'
EQUATION = re.compile(r"\\(?:begin|end)\{equation\*?\}")


class Heading(NamedTuple):
    line: int
    level: int
    text: str


def headings(text: str) -> list[Heading]:
    """Those written with `#`, outside code, lists and quotations."""
    if "#" not in text:
        return []
    tokens = _parser().parse(text)
    return [
        Heading(token.map[0], len(token.markup), inside.content)
        for token, inside in zip(tokens, tokens[1:], strict=False)
        if token.type == "heading_open" and token.markup[0] == "#" and token.map and not token.level
    ]


def images(text: str) -> list[str]:
    """The address of each picture, as it is written."""
    if "![" not in text:
        return IMAGE_TAG.findall(text)
    found = [str(token.attrs["src"]) for token in _inline(text) if token.type == "image"]
    return found + IMAGE_TAG.findall(text)


def code_spans(text: str) -> list[str]:
    return [token.content for token in _inline(text) if token.type == "code_inline"]


def python_blocks(text: str) -> list[str]:
    fences = (token for token in _parser().parse(text) if token.type == "fence")
    return [fence.content for fence in fences if fence.info == "python"]


def to_html(text: str, inline: bool = False) -> str:
    """With maths as MathML, which needs no script. HTML in the text stays text."""
    return _parser().renderInline(text) if inline else _parser().render(text)


def as_in_a_notebook(text: str, is_comment: bool = False) -> str:
    """HTML in the text, or in its maths, passes through, so the result must be sanitised."""
    parser = _notebook_parser(with_html=not is_comment)
    return parser.renderInline(text) if is_comment else parser.render(text)


def with_maths_as_tex(rendered: str) -> str:
    """Turn the maths of `as_in_a_notebook` back, for Jupyter, which strips MathML."""

    def as_tex(maths: re.Match[str]) -> str:
        fence = "$$" if 'display="block"' in maths[2] else "$"
        return fence + " ".join(maths[1].replace("&amp;", "&").split()) + fence

    return MATHS.sub(as_tex, rendered)


def without_links_to(folder: str, text: str) -> str:
    """Markdown with its links into a neighbouring folder turned into plain words."""
    return _unlinked(rf"\.\./{folder}/[^)]*", text)


def without_course_links(text: str) -> str:
    """The same for links to any other notebook or guide, which a lone file cannot follow."""
    return _unlinked(r"\.\./[^)]*|[^):]*\.(?:ipynb|md)(?:#[^)]*)?", text)


def _unlinked(address: str, text: str) -> str:
    return re.sub(rf"(?<!!)\[([^\[\]]*)\]\((?:{address})\)", r"\1", text)


def _inline(text: str) -> Iterator[Any]:
    return (child for token in _parser().parse(text) for child in token.children or ())


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.normalizeLink = str  # type: ignore[method-assign, assignment]
    return parser.use(dollarmath_plugin, double_inline=True, renderer=_mathml)


@cache
def _notebook_parser(with_html: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": with_html}).enable(["table", "strikethrough"])
    parser.normalizeLink = str  # type: ignore[method-assign, assignment]
    parser.use(dollarmath_plugin, double_inline=True, allow_labels=False, renderer=_with_its_tex)
    parser.use(amsmath_plugin, renderer=lambda tex: _with_its_tex(tex, {"display_mode": True}))
    parser.add_render_rule("link_close", _address_in_words)
    parser.render("*Its* rules are compiled on first use, which two threads must not share.")
    return parser


def _address_in_words(renderer: Any, tokens: list[Any], place: int, *settings: Any) -> str:
    """A sanitised link leads nowhere, so its reader is told where it led."""
    opening = next(token for token in reversed(tokens[:place]) if token.type == "link_open")
    address = opening.attrs["href"]
    is_news = address.startswith("http") and address != tokens[place - 1].content
    return f"</a> ({html.escape(address)})" if is_news else "</a>"


def _with_its_tex(tex: str, options: dict[str, Any]) -> str:
    mathml = _mathml(ALIGNED.sub(r"\1{align*}", EQUATION.sub("", tex)), options)
    mathml = mathml.replace(OVERLINE, '<mspace notation="top"></mspace></mover>')
    source = html.escape(tex.replace("<", r"\lt ").replace(">", r"\gt "))
    return mathml.replace("<math ", f'<math alttext="{source}" ', 1)


def _mathml(tex: str, options: dict[str, Any]) -> str:
    from latex2mathml.converter import convert

    try:
        return convert(tex, display="block" if options["display_mode"] else "inline")
    except Exception:  # It has no common class for what it cannot read.
        return f"<code>{html.escape(tex)}</code>"
