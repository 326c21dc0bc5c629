"""Tell a typing error from syntax that only a newer Python accepts.

The newer forms are respelled in older ones. If the statement then parses, they were its only fault.
The respelling is never run.
"""

import ast
import re
import sys
import textwrap
import warnings

_STRING_OR_COMMENT = re.compile(r"""#.*|(?<!\w)([a-zA-Z]{0,2})("{3}|'{3}|"|')|()("|')""")
_END_OF_FIELD = re.compile(r"=?\s*(![rsa])?\s*[:}]")


def python_needed(text: str) -> str:
    """The newer Python in which a statement that this one rejects is right, or ""."""
    text = textwrap.dedent(text)
    if len(text) > 50_000 or _parses(text):
        return ""
    for version, respell in (((3, 11), _without_3_11), ((3, 12), _without_3_12)):
        if sys.version_info < version and _parses(text := respell(text)):
            return "{}.{}".format(*version)
    return ""


def _parses(text: str) -> bool:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            ast.parse(text)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _without_3_11(text: str) -> str:
    """Without `except*`, and without a star in an index."""
    return re.sub(r"(?<=[\w\])])\[\s*\*(?=[\w(])", "[", re.sub(r"\bexcept\s*\*", "except ", text))


def _without_3_12(text: str) -> str:
    """Without type parameters, and with the fields of each f-string on lines of their own."""
    text = re.sub(r"(?m)^(\s*(?:(?:async +)?def|class|type) +\w+)\[.+?\](?=\s*[(:=])", r"\1", text)
    text = re.sub(r"(?m)^(\s*)type +(?=\w+ *=)", r"\1", text)
    fields: list[str] = []
    parts, at = [], 0
    try:
        while found := _STRING_OR_COMMENT.search(text, at):
            parts += [text[at : found.start()], "" if found[0][0] == "#" else '""']
            at = _end_of_token(text, found, fields)
    except (IndexError, RecursionError):  # a string or a field is never closed
        return text
    return "\n".join(["".join(parts) + text[at:], *(f"({field})" for field in fields)])


def _end_of_token(text: str, start: re.Match[str], fields: list[str]) -> int:
    """Where a comment or a string ends. The expressions in an f-string are added to `fields`."""
    at, quote = start.end(), start[2] or start[4]
    is_formatted = "f" in (start[1] or "").lower()
    while quote and not text.startswith(quote, at):
        if text[at] == "\n" and len(quote) == 1:
            raise IndexError
        if is_formatted and text.startswith(("{{", "}}"), at):
            at += 2
        elif is_formatted and text[at] in "{}":
            at = _end_of_field(text, at, fields)
        else:
            at += 2 if text[at] == "\\" and text[at + 1] not in "{}" else 1
    return at + len(quote or "")


def _end_of_field(text: str, at: int, fields: list[str]) -> int:
    """Where the field of an f-string that begins at `at` ends."""
    if text[at] != "{":
        raise IndexError
    expression, depth, at = "", 0, at + 1
    while depth or not (end := _END_OF_FIELD.match(text, at)):
        if token := _STRING_OR_COMMENT.match(text, at):
            expression += "" if token[0][0] == "#" else '""'
            at = _end_of_token(text, token, fields)
        else:
            depth += (text[at] in "([{") - (text[at] in ")]}")
            expression, at = expression + text[at], at + 1
    fields.append(f"{expression},")
    at = end.end() - 1
    while text[at] != "}":  # the format
        at = _end_of_field(text, at, fields) if text[at] == "{" else at + 1
    return at + 1
