"""What the staff should know of a run, as lists that the terminal and the report both show."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.late import extension
from svmkit.classroom.graded import PUBLISHED, GradedClass, GradedStudent, Items, Notice
from svmkit.classroom.lms.system import System
from svmkit.classroom.people.roster import Roster
from svmkit.classroom.sheets.files import same_score, spelled
from svmkit.model.show import clean, count


def looks(graded: GradedClass) -> list[Notice]:
    """The faults, the looks that are open, and those that are settled."""
    faults = [([row.student], row.findings.fault) for row in graded.ungraded]
    own = [
        ([row.student], " ".join(reasons))
        for row in graded.rows
        if (reasons := [look for look in row.looks if look != row.copy])
    ]
    settled = [
        ([row.student], " ".join(reasons))
        for row in graded.rows
        if (reasons := [look for look in row.all_looks if look not in (*row.looks, row.copy)])
    ]
    settle = "To settle one, give the student a row in adjustments.csv"
    return [
        Notice(
            "UNGRADED, through no fault of theirs",
            faults,
            "Mend the cause and run this again, or set their total in adjustments.csv.",
            is_urgent=True,
        ),
        Notice(
            "Need a look",
            own,
            f"{settle}: a total to set, the file that counts, or only a reason.",
            is_urgent=True,
            heading="Submissions",
        ),
        Notice(
            "Copies, but for names and comments",
            _copies(graded, are_settled=False),
            f"No points are taken off. {settle}. They will see its reason.",
            is_urgent=True,
        ),
        Notice("Copies that are settled", _copies(graded, are_settled=True)),
        Notice("Looks that are settled", settled),
    ]


def unmarked(graded: GradedClass) -> Notice:
    """How many marks each written question lacks."""
    missing = Counter(number for row in graded.rows for number in row.grade.unmarked)
    return Notice.of(
        "Written questions to mark",
        (f"Question {n}: {count(missing[n], 'student')}" for n in sorted(missing)),
        "Mark them in written.html, save, and run this again with --add marks.csv. A student has "
        "no total until all their marks are in.",
    )


def _copies(graded: GradedClass, are_settled: bool) -> Items:
    """Those who share their code are listed together, until each of them is settled."""
    items = []
    for group in graded.copies:
        is_open = [row.copy in row.looks for row in group]
        if group[0].copy == PUBLISHED:
            text = "the published solution"
        else:
            text, is_open = "the same code", [any(is_open)] * len(group)
        pairs = zip(group, is_open, strict=True)
        if students := [row.student for row, its in pairs if its != are_settled]:
            items.append((students, text))
    return items


def placing(graded: GradedClass, has_gradebook: bool) -> Notice:
    """The work that is on nobody's row."""
    items = [
        ([student], student.unplaced or "only the roster has them")
        for student in (row.student for row in graded.rows)
        if student.unplaced or has_gradebook and student.row is None
    ]
    return Notice(
        f"Not found in the {'gradebook' if has_gradebook else 'class'}, or found twice",
        items,
        "These grades are on nobody's row. Say whose each is in adjustments.csv: the student's ID "
        "or email under student, and the name shown here under file. For teams, pass --roster.",
        is_urgent=True,
    )


def strays(rows: Sequence[Adjustment]) -> Notice:
    """The rows of students who have left."""
    texts = [f"{row.where}: {clean(row.student, 100)}: {row}" for row in rows]
    advice = "They count for nobody. If that student is here under another name, write that one."
    return Notice.of("Rows for students who are no longer in the class", texts, advice)


def unreturned(graded: GradedClass) -> Notice:
    """Those whose feedback the LMS cannot take."""
    rows = [row for row in graded.rows if not row.has_reply and row.grade.total is not None]
    advice = "The LMS has no file of theirs to answer. Send their feedback.html by hand."
    return Notice("Not in feedback.zip", [([row.student], "") for row in rows], advice)


def decisions(graded: GradedClass) -> list[Notice]:
    """The rows of adjustments.csv, and what is doubtful about them."""
    points = graded.assignment.spec.points
    overrides, others, idle = [], [], []
    for row in (row for row in graded.rows if row.adjustments):
        text = "; ".join(str(c) for c in row.grade.adjustments if c is not row.grade.late_change)
        if row.grade.is_set:
            own = "no score" if row.findings.score is None else spelled(row.findings.score)
            overrides.append(([row.student], f"{text} (svmkit gives {own})"))
        elif text:
            others.append(([row.student], text))
        reasons = {its.line: _why_idle(its, row, graded) for its in row.adjustments}
        idle += [([row.student], f"line {line}: {why}") for line, why in reasons.items() if why]
    above = [
        ([row.student], f"{score:g} of {points:g}")
        for row in graded.rows
        if isinstance(score := row.grade.score, float) and score > points
    ]
    return [
        Notice("Totals above the maximum", above, "Is that meant?", is_urgent=True),
        Notice("Rows of adjustments.csv that change nothing", idle, is_urgent=True),
        Notice(
            "Marked by a rubric that has changed since",
            _by_another_rubric(graded),
            "These marks count as they are. written.html offers them again.",
            is_urgent=True,
        ),
        Notice("Totals that the staff set", overrides, "Delete its row to undo one."),
        Notice("Other adjustments", others),
    ]


def _why_idle(adjustment: Adjustment, row: GradedStudent, graded: GradedClass) -> str:
    if not adjustment.has_points:
        policy = graded.assignment.settings.late
        if adjustment.due and not policy:
            return "assignment.toml has no [late], so no deadline counts"
        if adjustment.due and policy and adjustment.due.timestamp() < policy.due.timestamp():
            return "its due is before everyone's deadline"
        if adjustment.due and adjustment is not extension(row.adjustments):
            return "another row gives a later due"
        is_forgotten = not (adjustment.file or adjustment.due or row.all_looks)
        return "it has no points, and there is no look to settle" if is_forgotten else ""
    if adjustment.question in row.grade.unmarked:
        return f"question {adjustment.question} has no mark to add to. Put the mark under set"
    if row.grade.total is None:
        return "" if row.grade.unmarked else "there is no score to change"
    is_the_total = adjustment.set is not None and not adjustment.question
    return "the total is set" if row.grade.is_set and not is_the_total else ""


def _by_another_rubric(graded: GradedClass) -> Items:
    rubrics = graded.assignment.settings.rubrics
    return [
        ([row.student], f"question {number}")
        for row in graded.rows
        for number, mark in row.grade.set_by.items()
        if number and not mark.fits(rubrics[number])
    ]


def late_work(graded: GradedClass, system: System) -> list[Notice]:
    """What the policy on late work did, and where it could do nothing."""
    if not graded.assignment.settings.late:
        return []
    rows = [row for row in graded.rows if row.student.submission and not row.findings.fault]
    untimed = [([row.student], "") for row in rows if not row.grade.lateness]
    if len(untimed) == len(rows):
        text = "The download gives no times of upload, so nothing is taken off."
        return [Notice.of("[late] is not applied", [text], system.late_advice)]
    late = [
        ([row.student], str(row.grade.late_change or f"{lateness}: the total is set"))
        for row in rows
        if (lateness := row.grade.lateness) and lateness.days
    ]
    twice = [
        ([row.student], f"line {its.line}: {its}")
        for row in rows
        for its in row.adjustments
        if row.grade.late_change and its.add is not None and its.add < 0
    ]
    teams = defaultdict(list)
    for row in rows:
        teams[row.student.submission].append(row)
    uneven = [
        ([row.student for row in team], "different deadlines")
        for team in teams.values()
        if len({row.grade.lateness and row.grade.lateness.days for row in team}) > 1
    ]
    return [
        Notice(
            "Teams in which only some have an extension",
            uneven,
            "If it is for the whole team, give each member the row.",
            is_urgent=True,
        ),
        Notice("Late work", late, "To give an extension, add a row with a due."),
        Notice(
            "Late, and with a deduction in adjustments.csv too",
            twice,
            "If a row is for lateness, remove it, or they pay twice.",
            is_urgent=True,
        ),
        Notice(
            "No time of upload, so nothing is taken off",
            untimed,
            "If one is late, give it a row with an add.",
            is_urgent=True,
        ),
    ]


def split_teams(graded: GradedClass, system: System) -> Notice:
    """Teams to which the LMS gives one grade, and whose members have different ones here."""
    teams = defaultdict(list)
    for row in graded.rows:
        submission = row.student.submission
        if submission and submission.has_one_grade and not row.student.is_guest:
            teams[submission].append(row)
    items = [
        (
            [row.student for row in rows],
            ", ".join(spelled(r.grade.score) or "none" for r in rows),
        )
        for rows in teams.values()
        if len({row.grade.score for row in rows}) > 1
    ]
    title = f"Teams whose members' grades differ, where {system.name} keeps one for all"
    return Notice(title, items, system.team_advice, is_urgent=True)


def changes(graded: GradedClass, roster: Roster, gone: Sequence[str]) -> list[Notice]:
    """What is new since the last run. Call this before the records are brought up to date."""
    moved = [
        ([row.student], f"{spelled(old)} -> {spelled(row.grade.score) or 'nothing'}")
        for row in graded.rows
        if (old := row.record.total) is not None
        and not same_score(old, None, row.grade.score, None)
    ]
    found = {id(row.findings): row.findings for row in graded.rows}.values()  # a team has one
    unused = roster.download.unused + [pair for findings in found for pair in findings.unused]
    return [
        Notice("Score moved", moved),
        Notice.of("Files not used", (f"{name}: {why}" for name, why in unused)),
        Notice.of("No longer in the download", gone),
        Notice.of("No submission", (student.title for student in roster.absent)),
    ]
