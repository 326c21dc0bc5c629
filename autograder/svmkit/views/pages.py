"""Fill in a template from svmkit/templates. HTML ones escape every value."""

import base64
import functools
import hashlib
from typing import Any, NamedTuple

import jinja2
from markupsafe import Markup


@functools.cache
def _environment() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.PackageLoader("svmkit"),
        autoescape=jinja2.select_autoescape(["html.jinja"]),
        undefined=jinja2.StrictUndefined,
        keep_trailing_newline=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def render(template: str, **values: Any) -> str:
    """The text of a template, which is named without its .jinja."""
    return _environment().get_template(f"{template}.jinja").render(values)


class Script(NamedTuple):
    """A page's one script, and the digest by which its policy lets no other run."""

    text: Markup
    digest: str


def script(template: str, **values: Any) -> Script:
    """The script in a template."""
    text = render(template, **values)
    return Script(Markup(text), base64.b64encode(hashlib.sha256(text.encode()).digest()).decode())
