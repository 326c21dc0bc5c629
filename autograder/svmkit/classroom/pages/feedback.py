"""What goes back to a student, in each form that an LMS needs."""

import functools
import html
import io
import json
import re
import textwrap
import zipfile
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from svmkit.classroom.decisions.grades import Grade, ScoreChange
from svmkit.classroom.findings import Findings, pointed_lines
from svmkit.classroom.sheets.files import spelled
from svmkit.course.policies import RubricItem
from svmkit.course.settings import Settings
from svmkit.model.result import CheckResult, QuestionResult, Result, Written
from svmkit.model.spec import Question, Spec
from svmkit.views.code import listing, underlined
from svmkit.views.markdown import rendered
from svmkit.views.pages import render
from svmkit.views.results_json import results_json, ungraded_json
from svmkit.views.text import check_lines, status, summary, to_explain, values_text

MAX_COMMENT = 30_000  # characters: a spreadsheet's cell holds 32,767
LINES_PER_PAGE = 64


@dataclass
class Section:
    """One question of the feedback."""

    question: Question
    score: float | None  # None while a written answer has no mark
    changes: list[ScoreChange]
    checked: QuestionResult | None  # or else it is
    answer: Written | None
    rubric: list[tuple[bool, RubricItem]]  # with whether each item applies
    is_set: bool

    @property
    def is_short(self) -> bool:
        """Whether it lost marks."""
        return self.score is not None and self.score < self.question.points

    @property
    def points(self) -> str:
        return "not marked" if self.score is None else f"{self.score:g} of {self.question.points:g}"


@dataclass
class Feedback:
    """The feedback of one student, or of a team. Each view is made from its `sections`."""

    spec: Spec
    settings: Settings
    name: str
    grade: Grade
    findings: Findings
    result: Result | None  # None without work, or if the grader failed
    shows_secrets: bool = True  # the hidden checks, and the whole rubric

    def to_send(self) -> "Feedback":
        """For an assignment whose hidden checks are never shown, it has only their points."""
        if self.settings.show_hidden != "hidden" or not self.result:
            return self

        def bare(check: CheckResult) -> CheckResult:
            return CheckResult(check.name, "A hidden check.", check.passed, points=check.points)

        questions = [replace(q, hidden=list(map(bare, q.hidden))) for q in self.result.questions]
        return replace(self, result=replace(self.result, questions=questions), shows_secrets=False)

    @property
    def apology(self) -> str:
        is_owed = self.findings.fault and self.grade.total is None
        return ungraded_json(self.findings.cause)["output"] if is_owed else ""

    @property
    def score(self) -> str:
        score = self.grade.score
        if isinstance(score, float):
            return f"{score:g} of {self.spec.points:g}"
        if self.grade.unmarked:
            return f"No grade until question {self.grade.unmarked[0]} is marked"
        return "Excused" if score == "EX" else spelled(score) or "No grade yet"

    @functools.cached_property
    def sections(self) -> list[Section]:
        """In the handout's order. Without code, only those with an answer or a decision."""
        result, grade = self.result, self.grade
        checked = {q.number: q for q in result.questions} if result and result.file else {}
        answers = {answer.number: answer for answer in result.written} if result else {}
        sections = [
            Section(
                question,
                grade.questions.get(question.number),
                [change for change in grade.changes if change.question == question.number],
                checked.get(question.number),
                answers.get(question.number),
                self._rubric(question.number),
                question.number in grade.set_by,
            )
            for question in self.spec.scored
        ]
        return [
            section for section in sections if section.checked or section.answer or section.changes
        ]

    def _rubric(self, number: int) -> list[tuple[bool, RubricItem]]:
        """A mark that was typed in has no items, and one by an older rubric has only its own."""
        mark, rubric = self.grade.set_by.get(number), self.settings.rubrics[number]
        if mark is None:
            return []
        is_by_the_rubric = mark.rubric or mark.marked_at and mark.set == 0
        if self.shows_secrets and is_by_the_rubric and mark.fits(rubric):
            return [(item in mark.rubric, item) for item in rubric]
        return [(True, item) for item in mark.rubric]

    def attached(self, number: int) -> list[str]:
        """The names of the files that the marker was shown with an answer."""
        answer = self.findings.written.get(number)
        return [attachment.name for attachment in answer.attachments] if answer else []

    @functools.cached_property
    def page(self) -> bytes:
        result = self.result
        code = listing(result.excerpts, pointed_lines(result.questions)) if result else None
        views = summary, status, to_explain, pointed_lines, underlined, rendered, values_text
        return _utf8(render("feedback.html", it=self, code=code, **{v.__name__: v for v in views}))

    def results(self) -> bytes:
        """results.json. Each decision is a test, so that the tests add up to the score."""
        data: dict[str, Any] = {"output": "", "extra_data": {}, "tests": []}
        if self.result:
            data = results_json(self.result, self.settings.show_hidden)
        elif self.apology:
            data = ungraded_json(self.findings.cause)
        for section in (section for section in self.sections if section.changes):
            self._add_test(data["tests"], section)
        data["tests"].sort(key=lambda test: int(test.get("number", "0").partition(".")[0]))
        if changes := list(map(str, self.grade.changes)):
            data["extra_data"]["adjustments"] = changes
            data["output"] = "\n".join([data["output"], *changes]).lstrip()
        data.pop("score", None)
        if isinstance(score := self.grade.score, float):
            data = {"score": score} | data
            if on_the_total := [str(c) for c in self.grade.changes if not c.question]:
                rest = score - sum(test["score"] for test in data["tests"])
                data["tests"].append(_decision_test("The total", rest, "\n".join(on_the_total)))
        return json.dumps(data).encode()

    def _add_test(self, tests: list[dict[str, Any]], section: Section) -> None:
        number, title = section.question.number, section.question.title
        own = [test for test in tests if test["number"].startswith(f"{number}.")]
        rest = (section.score or 0.0) - sum(test["score"] for test in own)
        test = _decision_test(title, rest, "\n".join(_decision_lines(section)))
        if section.question.written:
            test |= {"name": f"{title}: The staff's mark.", "max_score": section.question.points}
            test["status"] = "failed" if section.is_short else "passed"
        tests.append({"number": f"{number}.{len(own) + 1}", **test})

    def blocks(self) -> list[str]:
        """As plain text: the score, and then each question."""
        top = [f"Feedback on {self.spec.name}", self.spec.title, f"Score: {self.score}"]
        blocks = ["\n".join([*top, *map(str, self.grade.adjustments)])]
        blocks += [summary(self.result)] if self.result else []
        return blocks + list(map(self._section_text, self.sections))

    def _section_text(self, section: Section) -> str:
        question, decided = section.question, _decision_lines(section)
        title = f"Question {question.number}: {question.title}"
        lines = [f"{title:<42} {section.points}{'' if section.score is None else ' points'}"]
        if section.checked:
            lines[0] += f"; {status(section.checked)}"
        if answer := section.answer:
            files = ", ".join(self.attached(question.number))
            lines += [textwrap.indent(answer.prose, "  > ")] if answer.text else []
            lines += [f"  Your files: {files}"] if files else []
            lines += [] if answer.text or files else ["  No answer was found."]
        lines += [textwrap.indent(line, "  ") for line in decided]
        if section.checked:
            lines += check_lines(section.checked, with_points=not section.is_set)
        return "\n".join(lines)

    def comment(self) -> str:
        """One line of HTML, for a gradebook's cell."""
        lines, size = [], 0
        for line in "\n\n".join(self.blocks()).splitlines():
            # Any encoding can hold it, and its spaces are not folded.
            text = html.escape(line).encode("ascii", "xmlcharrefreplace").decode()
            lines.append(text.replace("  ", "&nbsp; "))
            if (size := size + len(lines[-1]) + len("<br>")) > MAX_COMMENT:
                lines[-1] = "There is more: ask the staff for the full feedback."
                break
        return "<br>".join(lines)

    def as_file(self, name: str) -> bytes | None:
        """Something that opens under `name`, or None for a kind of file that we cannot write."""
        match PurePosixPath(name.lower()).suffix:
            case ".html" | ".htm":
                return self.page
            case ".ipynb" | ".json":
                return self._notebook()
            case ".py":  # no encoding is declared on line 1 or 2, which the title could do
                lines = "\n\n".join(["", *self.blocks()]).splitlines()
                return _utf8("".join(f"# {line}".rstrip() + "\n" for line in lines))
            case ".txt" | ".md":
                return _utf8("\n\n".join(self.blocks()) + "\n")
            case ".zip":
                data = io.BytesIO()
                with zipfile.ZipFile(data, "w") as archive:
                    add_to_zip(archive, "feedback.html", self.page)
                return data.getvalue()
            case ".pdf":
                return self._pdf()
        return None

    def _notebook(self) -> bytes:
        def cell(text: str) -> dict[str, Any]:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
            return {"cell_type": "markdown", "metadata": {}, "source": f"{fence}\n{text}\n{fence}"}

        cells = list(map(cell, self.blocks()))
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return json.dumps(notebook).encode()

    def _pdf(self) -> bytes:
        """For a student who handed in nothing else."""
        from matplotlib.backends.backend_pdf import PdfPages
        from matplotlib.figure import Figure

        text = "\n\n".join(self.blocks()).encode("latin_1", "replace").decode("latin_1")
        lines = [part for line in text.splitlines() for part in textwrap.wrap(line, 90) or [""]]
        data = io.BytesIO()
        with PdfPages(data, metadata={"CreationDate": None}) as pdf:
            for at in range(0, len(lines), LINES_PER_PAGE):
                page, text = Figure((8.3, 11)), "\n".join(lines[at : at + LINES_PER_PAGE])
                page.text(0.08, 0.95, text, family="monospace", size=9, va="top", parse_math=False)
                pdf.savefig(page)
        return data.getvalue()


def _decision_lines(section: Section) -> list[str]:
    """The rubric's items and the staff's changes, as text."""
    items = [
        f"[{'x' if applies else ' '}] {item.points:+g} {item.text}"
        for applies, item in section.rubric
    ]
    return items + list(map(str, section.changes))


def _decision_test(title: str, points: float, output: str) -> dict[str, Any]:
    return {
        "name": f"{title}: The staff's decision.",
        "score": round(points, 2) + 0.0,
        "max_score": 0,
        "status": "failed" if round(points, 2) < 0 else "passed",
        "visibility": "visible",
        "output": output,
        "output_format": "text",
        "extra_data": {"check": "adjustment"},
    }


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def add_to_zip(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    """Add a file with a fixed date, so that the same feedback gives the same zip."""
    info = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
    info.external_attr = 0o100644 << 16
    archive.writestr(info, data, zipfile.ZIP_DEFLATED, compresslevel=3)
