"""A result as plain text."""

import textwrap
import unicodedata

from svmkit.model.result import PICTURE, CheckResult, Line, QuestionResult, Result, Written
from svmkit.model.show import count
from svmkit.upload.written import HEADING


def summary(result: Result) -> str:
    """What a student may see at once. Nothing in it depends on a hidden check."""
    graded = f"graded {result.file}" if result.file else "nothing could be graded"
    lines = [f"{result.assignment} (version {result.version}): {graded}", *result.notes]
    if blank := [str(q.number) for q in result.questions if result.file and not q.started]:
        lines.append(
            f"Not started: {'questions' if len(blank) > 1 else 'question'} {', '.join(blank)}."
        )
    lines += [written_status(answer) for answer in result.written]
    public = [check for question in result.questions for check in question.public]
    lines.append(f"Public checks passed: {sum(c.passed for c in public)} of {len(public)}.")
    return "\n".join(lines)


def written_status(answer: Written) -> str:
    """Whether an answer in words was found, and how long it is."""
    found = count(answer.words, "word")
    if pictures := len(PICTURE.findall(answer.text)):
        found += f" and {count(pictures, 'picture')}"
    found += " found"
    if answer.is_too_long:
        found += f", which is over the limit of {answer.max_words}"
    if not answer.text:
        found = f'no answer was found. Type it below "{HEADING.format(answer.number)[:-1]}"'
    return f"Question {answer.number} ({answer.points:g} points) is marked by the staff: {found}."


def details(check: CheckResult) -> str:
    """A check's output, values, lines and hint."""
    parts = [
        check.output,
        values_text(check),
        *map(line_text, check.lines),
        check.hint and f"Hint: {check.hint}",
    ]
    return "\n".join(filter(None, parts))


def values_text(check: CheckResult) -> str:
    """The student's own values on the failing input, or ""."""
    rows = [f"  {f'line {one.line}':<8} {one.name} = {one.value}" for one in check.values]
    return "\n".join(["Your values on this input:", *rows]) if rows else ""


def line_text(line: Line) -> str:
    """A place to look at, with carets under its columns."""
    indent = len(line.text) - len(line.text.lstrip())
    before, under = line.text[indent : line.start], line.text[max(indent, line.start) : line.end]
    carets = " " * _width(before) + "^" * max(1, _width(under))
    where = f"{line.place}, line {line.line}" + (f", in {line.function}" if line.function else "")
    return f"Look at {where}:\n    {line.text[indent:]}\n    {carets}"


def _width(text: str) -> int:
    return sum(
        2 if unicodedata.east_asian_width(c) in "WF" else not unicodedata.combining(c) for c in text
    )


def status(question: QuestionResult) -> str:
    """How a question's public checks went, in a few words."""
    passed = sum(check.passed for check in question.public)
    if not question.started:
        return "not started"
    return f"{passed} of {len(question.public)} public checks pass"


def to_explain(question: QuestionResult) -> list[tuple[CheckResult, bool]]:
    """The checks worth a line, each with whether its details add anything to the ones above."""
    rows, said = [], set()
    for check in question.public + question.hidden if question.started else []:
        if not check.passed or check.output:
            point = check.hint or (
                check.output.rpartition("\n")[2] if check.problem else check.output
            )
            rows.append((check, (point, bool(check.points)) not in said))
            said.add((point, bool(check.points)))  # a regrade needs the hidden input too
    return rows


def question_text(question: QuestionResult) -> str:
    """A question's heading, and the checks that are worth explaining."""
    score = f"{question.score:g} of {question.points:g} points; " if question.hidden else ""
    heading = f"{f'Question {question.number}: {question.title}':<42} {score}{status(question)}"
    return "\n".join([heading, *check_lines(question)])


def check_lines(question: QuestionResult, with_points: bool = True) -> list[str]:
    """The checks that are worth explaining. Their points mean nothing once the staff set others."""
    lines = []
    shown: set[Line] = set()
    for check, is_new in to_explain(question):
        points = f", {check.score:g} of {check.points:g}" if with_points else ""
        kind = f" [hidden{points}]" if check.points else ""
        lines.append(f"  {'✓' if check.passed else '✗'} {check.title}{kind}")
        if is_new:
            lines.append(
                textwrap.indent(f"{check.output}\n{values_text(check)}".strip("\n"), "    ")
            )
        for line in (line for line in check.lines if line not in shown):
            shown.add(line)
            lines.append(textwrap.indent(line_text(line), "    "))
        if is_new and check.hint:
            lines.append(textwrap.indent(textwrap.fill(f"Hint: {check.hint}", 70), "    "))
    return lines


def result_text(result: Result) -> str:
    """The whole result, as the terminal and the last cell show it."""
    blocks = [summary(result)]
    if result.file:
        blocks.append("\n".join(question_text(question) for question in result.questions))
    if result.points:
        rest = ", without the written answers" if result.written else ""
        blocks.append(f"Score: {result.score:g} of {result.points:g}{rest}")
    return "\n\n".join(blocks)
