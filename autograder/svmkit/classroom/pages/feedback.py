"""What goes back to a student, in each form that an LMS needs."""

import html
import io
import json
import re
import textwrap
import zipfile
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import Any

from svmkit.classroom.decisions.grades import Grade
from svmkit.classroom.findings import pointed_lines
from svmkit.classroom.sheets.files import spelled
from svmkit.model.result import CheckResult, Result
from svmkit.model.spec import Spec
from svmkit.views.code import listing, underlined
from svmkit.views.pages import render
from svmkit.views.results_json import results_json, ungraded_json
from svmkit.views.text import question_text, status, summary, to_explain

MAX_COMMENT = 30_000  # characters: a spreadsheet's cell holds 32,767
LINES_PER_PAGE = 64


def without_hidden(result: Result) -> Result:
    """For an assignment whose hidden checks are never shown: only their points."""

    def bare(check: CheckResult) -> CheckResult:
        return CheckResult(check.name, "A hidden check.", check.passed, points=check.points)

    questions = [replace(q, hidden=list(map(bare, q.hidden))) for q in result.questions]
    return replace(result, questions=questions)


@dataclass
class Feedback:
    spec: Spec
    name: str  # the student's, or the team's
    grade: Grade
    result: Result | None  # None without work, or if the grader failed
    is_ungraded: bool = False  # if it did
    cause: str = ""  # then, what the student may be told

    @property
    def apology(self) -> str:
        return ungraded_json(self.cause)["output"] if self.is_ungraded else ""

    @property
    def score(self) -> str:
        score = self.grade.score
        if isinstance(score, float):
            return f"{score:g} of {self.spec.points:g}"
        if self.grade.unmarked:
            return f"No grade until question {self.grade.unmarked[0]} is marked"
        return "Excused" if score == "EX" else spelled(score) or "No grade yet"

    @property
    def lost(self) -> list[int]:
        """The questions that are short of full marks."""
        scores = self.grade.questions
        return [q.number for q in self.spec.scored if scores.get(q.number, q.points) < q.points]

    def page(self) -> bytes:
        result = self.result
        code = listing(result.excerpts, pointed_lines(result.questions)) if result else None
        views = summary, status, to_explain, pointed_lines, underlined
        return _utf8(render("feedback.html", it=self, code=code, **{v.__name__: v for v in views}))

    def results(self, show_hidden: str) -> bytes:
        data: dict[str, Any] = {"output": "", "extra_data": {}, "tests": []}
        if self.result or self.apology:
            data = (
                results_json(self.result, show_hidden) if self.result else ungraded_json(self.cause)
            )
        if self.grade.changes:
            changes = list(map(str, self.grade.changes))
            data["extra_data"]["adjustments"] = changes
            data["output"] = "\n".join([data["output"], *changes]).lstrip()
        if self.grade.changes or self.grade.unmarked:
            data.pop("score", None)
        if isinstance(self.grade.score, float):
            data = {"score": self.grade.score} | data
        return json.dumps(data).encode()

    def blocks(self) -> list[str]:
        """As plain text: the score, and then each question."""
        top = [f"Feedback on {self.spec.name}", self.spec.title, f"Score: {self.score}"]
        blocks = ["\n".join([*top, *map(str, self.grade.changes)])]
        if self.result:
            blocks.append(summary(self.result))
            blocks += [question_text(q) for q in self.result.questions if self.result.file]
        return blocks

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

    def as_file(self, name: str, page: bytes) -> bytes | None:
        """Something that opens under `name`, or None for a kind of file that we cannot write."""
        match PurePosixPath(name.lower()).suffix:
            case ".html" | ".htm":
                return page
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
                    add_to_zip(archive, "feedback.html", page)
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


def _utf8(text: str) -> bytes:
    return text.encode(errors="replace")


def add_to_zip(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    info = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
    info.external_attr = 0o100644 << 16
    archive.writestr(info, data, zipfile.ZIP_DEFLATED, compresslevel=3)
