"""A graded class, as grades.csv, as report.html and in the terminal."""

import statistics
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from svmkit.classroom.download import Download, Person
from svmkit.classroom.gradebook import Filled
from svmkit.classroom.marking import Mark
from svmkit.classroom.sheets import csv_bytes
from svmkit.model.show import count
from svmkit.model.spec import Spec
from svmkit.views.pages import render

BINS = 10


@dataclass
class Row:
    person: Person
    mark: Mark
    late: bool


@dataclass
class GradedClass:
    spec: Spec
    download: Download
    rows: list[Row]
    moved: list[tuple[str, float, float]]  # (student, from, to) since the last run
    gone: list[str]  # since then
    gradebook: Filled | None

    @property
    def points(self) -> float:
        return self.spec.points

    @property
    def scores(self) -> list[float]:
        return [row.mark.score for row in self.rows if row.mark.score is not None]

    @property
    def ungraded(self) -> list[Row]:
        return [row for row in self.rows if row.mark.score is None]

    @property
    def concerns(self) -> list[Row]:
        return [row for row in self.rows if row.mark.concerns]


def grades_csv(graded: GradedClass) -> bytes:
    questions = [f"q{question.number}" for question in graded.spec.graded]
    table: list[list[Any]] = [
        ["student", "score", *questions, "name", "id", "email", "late", "status"]
    ]
    for row in graded.rows:
        person, mark = row.person, row.mark
        status = "ungraded" if mark.score is None else "look" if mark.concerns else "graded"
        scores: list = mark.questions or [""] * len(questions)
        details = person.name, person.id, person.email, "late" * row.late, status
        table.append([person.label, mark.score, *scores, *details])
    return csv_bytes(table)


def report_html(graded: GradedClass) -> str:
    marks = [row.mark for row in graded.rows if row.mark.score is not None]
    bins = [0] * BINS
    for score in graded.scores:
        bins[min(int(score * BINS / graded.points), BINS - 1)] += 1
    questions = [
        {
            "question": question,
            "mean": statistics.fmean(mark.questions[at] for mark in marks),
            "passed": statistics.fmean(mark.questions[at] >= question.points for mark in marks),
            "blank": sum(question.number in mark.blank for mark in marks),
        }
        for at, question in enumerate(graded.spec.graded if marks else [])
    ]
    made_by = defaultdict(list)
    for row in graded.rows:
        for mistake in row.mark.mistakes:
            made_by[mistake].append(row.person)
    mistakes = sorted(made_by.items(), key=lambda item: (-len(item[1]), item[0]))
    median = statistics.median(graded.scores or [0])
    return render(
        "report.html",
        graded=graded,
        bins=bins,
        questions=questions,
        mistakes=mistakes,
        median=median,
    )


def summary_text(graded: GradedClass, out: Path) -> str:
    new = sum(row.mark.is_new for row in graded.rows)
    layout = "" if graded.download.system == "plain" else f" from {graded.download.system}"
    lines = [
        f"{graded.spec.name} (version {graded.spec.version}): {count(len(graded.rows), 'student')}"
        f"{layout}; {new - len(graded.ungraded)} graded now, {len(graded.rows) - new} unchanged."
    ]
    if graded.scores:
        lines.append(f"Median {statistics.median(graded.scores):g} of {graded.points:g}.")
    book = graded.gradebook or Filled(b"", "")
    for title, items in {
        "Score moved": [f"{who}: {old:g} -> {now:g}" for who, old, now in graded.moved],
        "Need a look": [f"{r.person.label}: {' '.join(r.mark.concerns)}" for r in graded.concerns],
        "Files not used": [f"{name}: {why}" for name, why in graded.download.unused],
        "No longer in the download": graded.gone,
        "Already had a grade in the gradebook": book.conflicts,
        "No submission": book.absent,
        "Not found in the gradebook, or found twice; enter these by hand": book.unmatched,
        "UNGRADED, through no fault of theirs": [row.person.label for row in graded.ungraded],
    }.items():
        if items:
            lines += [f"\n{title} ({len(items)}):", *(f"  {' '.join(i.split())}" for i in items)]
    lines += ["", f"Report:    {out / 'report.html'}", f"Grades:    {out / 'grades.csv'}"]
    lines.append(f"Feedback:  {out / 'students'}")
    if graded.gradebook:
        lines += [f"To import: {out / book.name}", *(f"           {n}" for n in book.notes)]
    return "\n".join(lines)
