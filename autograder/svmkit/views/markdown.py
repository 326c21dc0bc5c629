"""Markdown and its maths as HTML. The text is hostile: it runs nothing, and fetches nothing."""

import functools
import html
import re
from collections.abc import Callable
from typing import Any
from xml.etree.ElementTree import Element

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from svmkit.model.result import PICTURE

MAX_FORMULA = 1_000  # characters
MAX_FORMULAS = 200

# A pasted picture, with the Markdown or the HTML around it.
_PASTED = re.compile(
    rf"!\[[^\]\n]{{0,200}}\]\({PICTURE.pattern}\)"
    rf"|<img [^<>]{{0,200}}?{PICTURE.pattern}[^<>]{{0,200}}>"
    rf"|{PICTURE.pattern}"
)
_PLACE = re.compile("\ufffc(\\d+)\ufffc")  # of a picture, while the text is rendered
_MACRO = re.compile(r"\\(def|let|(re)?new[a-z]+|Declare)")  # a few of which can grow without end
_LINES = re.compile(r"(\\(?:begin|end))\{(?:aligned|gather(?:ed)?|eqnarray)\*?\}")  # as {split} is
_TAGS = {
    *("math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "mfrac", "msqrt", "mroot", "msub"),
    *("msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr", "mtd"),
}
_ATTRIBUTES = {"display", "mathvariant", "stretchy", "fence", "form", "accent", "linethickness"}


def _as_it_is(address: str) -> Markup:
    return Markup('src="{}"').format(address)


def rendered(text: str, attributes: Callable[[str], Markup] = _as_it_is) -> Markup:
    """The HTML of a text. `attributes` gives those of a pasted picture, from its data: address."""
    pictures = []

    def set_aside(match: re.Match[str]) -> str:
        pictures.append(next(filter(None, match.groups())))
        return f"\ufffc{len(pictures) - 1}\ufffc"

    def put_back(match: re.Match[str]) -> str:
        return f'<img {attributes(pictures[int(match[1])])} alt="A pasted picture">'

    page = _parser().render(_PASTED.sub(set_aside, text.replace("\ufffc", "")), {"formulas": 0})
    return Markup(_PLACE.sub(put_back, page))


@functools.cache
def _parser() -> MarkdownIt:
    """Links, other pictures and HTML stay as they were typed."""
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    parser.disable(["link", "image", "autolink", "reference", "entity"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin)
    for rule in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(rule, _formula)
    parser.add_render_rule("fence", _fenced)
    return parser


def _fenced(_: Any, tokens: list[Any], at: int, *rest: Any) -> str:
    """With what follows the opening fence, which would otherwise be hidden."""
    token = tokens[at]
    lines = (
        token.content if re.fullmatch(r"\w{0,12}", token.info) else f"{token.info}\n{token.content}"
    )
    return f"<pre>{escape(lines)}</pre>\n"


def _formula(_: Any, tokens: list[Any], at: int, options: Any, env: dict[str, int]) -> str:
    """MathML, or the formula as it was typed if it cannot be converted."""
    from latex2mathml.converter import convert_to_element

    latex, as_typed = tokens[at].content, f"<code>${escape(tokens[at].content)}$</code>"
    env["formulas"] += 1
    is_too_much = len(latex) > MAX_FORMULA or env["formulas"] > MAX_FORMULAS
    if is_too_much or _MACRO.search(latex) or re.search(r"(?<!\\)%|\ufffc|&#", latex):
        return as_typed
    try:
        display = "inline" if tokens[at].type == "math_inline" else "block"
        return _mathml(convert_to_element(_LINES.sub(r"\1{split}", latex), display=display))
    except Exception:  # the library has an error of its own for each way that LaTeX can be wrong
        return as_typed


def _mathml(element: Element) -> str:
    """The library's own output does not escape a formula's text, and passes links on."""
    tag = element.tag if element.tag in _TAGS else "mrow"
    kept = [(name, value) for name, value in element.attrib.items() if name in _ATTRIBUTES]
    attributes = "".join(f' {name}="{escape(value)}"' for name, value in kept)
    inside = str(escape(html.unescape(element.text or ""))) + "".join(map(_mathml, element))
    return f"<{tag}{attributes}>{inside}</{tag}>"
