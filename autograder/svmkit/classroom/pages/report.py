"""A graded class, as report.html and in the terminal."""

import base64
import hashlib
import statistics
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

from svmkit.classroom.findings import UNNAMED, ErrorGroup
from svmkit.classroom.graded import GradedClass, Notice
from svmkit.classroom.people.roster import RosterEntry
from svmkit.classroom.sheets.files import spelled
from svmkit.course.folders import which_course
from svmkit.model.show import count
from svmkit.views.code import underlined
from svmkit.views.pages import render

BINS = 10
MAX_LISTED = 30  # in the terminal, which points to the report for the rest


def report_html(graded: GradedClass) -> bytes:
    spec = graded.assignment.spec
    bins = [0] * BINS
    for score in graded.scores:
        bins[min(int(score * BINS / spec.points), BINS - 1)] += 1
    errors = _errors(graded)
    script = render("report.js")
    page = render(
        "report.html",
        graded=graded,
        spec=spec,
        course=which_course(graded.assignment.folder),
        median=statistics.median(graded.scores or [0]),
        bins=bins,
        questions=_questions(graded),
        errors=[(e, who) for e, who in errors if e.kind != UNNAMED],
        unnamed=[(e, who) for e, who in errors if e.kind == UNNAMED and len(who) > 1],
        lone=[(e, who[0]) for e, who in errors if e.kind == UNNAMED and len(who) == 1],
        script=script,
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        spelled=spelled,
        underlined=underlined,
    )
    return page.encode(errors="replace")


def _errors(graded: GradedClass) -> list[tuple[ErrorGroup, list[RosterEntry]]]:
    """The commonest first."""
    made_by = defaultdict(list)
    for row in graded.rows:
        for error in row.findings.errors:
            made_by[error].append(row.student)
    return sorted(
        made_by.items(), key=lambda item: (-len(item[1]), item[0].question, item[0].title)
    )


def _questions(graded: GradedClass) -> list[dict[str, Any]]:
    assignment = graded.assignment
    scores = [row.findings.scores for row in graded.rows if row.findings.scores is not None]
    blank = Counter(number for row in graded.rows for number in row.findings.blank)
    failed = Counter(name for row in graded.rows for name in row.findings.failed)
    return [
        {
            "question": question,
            "mean": statistics.fmean(its[question.number] for its in scores),
            "passed": statistics.fmean(its[question.number] >= question.points for its in scores),
            "blank": blank[question.number],
            "checks": [
                {
                    "check": check,
                    "failed": failed[check.name],
                    "rate": failed[check.name] / max(len(scores) - blank[question.number], 1),
                    "is_waived": check.name in assignment.settings.waive,
                }
                for check in assignment.hidden
                if check.question == question.number
            ],
        }
        for question in (assignment.spec.graded if scores else [])
    ]


def summary_text(graded: GradedClass, out: Path) -> str:
    spec = graded.assignment.spec
    rows = [row for row in graded.rows if row.student.submission]
    new = sum(row.is_new for row in rows if not row.findings.fault)
    unchanged = sum(not row.is_new for row in rows)
    source = f" from {graded.system}" if graded.system else ""
    lines = [
        which_course(graded.assignment.folder),
        f"{spec.name} (version {spec.version}): {count(len(rows), 'student')}{source}; "
        f"{new} graded now, {unchanged} unchanged.",
    ]
    if graded.scores:
        lines.append(f"Median {statistics.median(graded.scores):g} of {spec.points:g}.")
    # The end of the output is what stays on the screen.
    for notice in sorted(graded.notices, key=lambda notice: notice.is_urgent):
        lines += _notice_lines(notice)
    lines.append("")
    for what, name, notes in graded.outputs:
        first, *others = [str(out / name), *notes] if name else notes
        lines += [f"{what + ':':<11}{first}", *(f"{'':<11}{note}" for note in others)]
    return "\n".join(lines)


def _notice_lines(notice: Notice) -> list[str]:
    lines = ["", f"{notice.title} ({len(notice.items)}):"]
    for students, text in notice.items[:MAX_LISTED]:
        names = [student.title for student in students[:MAX_LISTED]]
        names += [f"and {len(students) - MAX_LISTED} more"] if len(students) > MAX_LISTED else []
        lines.append("  " + ": ".join(filter(None, ["; ".join(names), " ".join(text.split())])))
    if len(notice.items) > MAX_LISTED:
        lines.append(f"  and {len(notice.items) - MAX_LISTED} more, in the report")
    return lines + ([f"  > {notice.advice}"] if notice.advice else [])
