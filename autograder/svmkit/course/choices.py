"""The wording of each concept question's choices, as the master has it."""

import re

from svmkit.course.files import Files
from svmkit.course.markers import master_lines, prose
from svmkit.model.spec import NUMERIC_FORMS, Spec

# "**a.**" anywhere, or "a.", "a)" or "(a)" at the start of a line or a list's item
_LETTER = re.compile(r"(?im)\*\*\(?([a-z])[.)]\*\*|^\W{0,6}?\(?\b([a-z])[.)] ")


def choice_texts(files: Files, spec: Spec) -> dict[str, dict[str, str]]:
    """By variable and letter, for those whose cell clearly follows their own choices."""
    found: dict[str, dict[str, str]] = {}
    names: list[str] = []  # of the answers since `text`
    text = ""
    for line in [*master_lines(files), None]:
        if names and (line is None or line.is_prose):
            lists = _lists(text)
            if ["".join(its) for its in lists] == [spec.answers[name] for name in names]:
                found |= dict(zip(names, lists, strict=True))
            text, names = "", []
        if line and line.is_prose and not line.is_secret:
            text += prose(line) + "\n"
        elif line and (name := line.text.partition("=")[0].strip()) in spec.answers:
            names += [] if spec.answers[name] in NUMERIC_FORMS else [name]
    return found


def _lists(text: str) -> list[dict[str, str]]:
    lists: list[dict[str, str]] = []
    matches = list(_LETTER.finditer(text))
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        letter = (match[1] or match[2]).lower()
        rest = text[match.end() : following.start() if following else None]
        if not lists or letter in lists[-1]:
            lists.append({})
        lists[-1][letter] = rest.strip().partition("\n")[0].strip(" ,")
    return lists
