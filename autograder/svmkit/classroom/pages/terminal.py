"""A graded class, as the terminal shows it."""

import statistics
from pathlib import Path

from svmkit.classroom.graded import GradedClass, Notice
from svmkit.course.folders import which_course
from svmkit.model.show import count

MAX_LISTED = 30  # the report has the rest


def summary_text(graded: GradedClass, out: Path) -> str:
    """The counts, the notices, and the files to open."""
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
