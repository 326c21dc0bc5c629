"""`[late]`, and the `due` column."""

from datetime import date

import openpyxl
import pytest
from classes import CLASS, WORK, gradescope_metadata
from support import RIGHT, example_course

from svmkit.course.settings import read_settings
from svmkit.model.errors import CourseError

DUE = "due = 2027-02-01T23:59:00-05:00"
NEW_YORK = 'zone = "America/New_York"'
HEADER = "student,question,set,add,reason,due"


@pytest.fixture
def policy(desk):
    desk.folder = example_course(desk.path)
    path = desk.folder / "assignment.toml"
    text = path.read_text()

    def write(*lines):
        per_day = [] if "per_day" in "".join(lines) else ['per_day = "10%"']
        path.write_text("\n".join([text, "[late]", *lines, *per_day]))
        return path

    return write


def from_gradescope(times, teams=None, work=RIGHT):
    """`times` has the time of each student, who has a submission of their own or one with `teams`."""
    names = {n: [name, *(teams or {}).get(name, [])] for n, name in enumerate(times)}
    people = {n: [(p, "", f"{p}@example.edu") for p in its] for n, its in names.items()}
    metadata = gradescope_metadata(people, dict(enumerate(times.values())))
    return {f"submission_{n}/a.py": work for n in people} | {"submission_metadata.yml": metadata}


def test_the_minute_of_the_deadline_is_on_time_and_each_day_begun_costs(desk, policy):
    times = {
        "a": "2027-02-02 04:59:59.900000000 Z",
        "b": "2027-02-02 05:00:00.000000000 Z",
        "c": "2027-02-02 23:59:00 -05:00",
        "d": "!ruby/object:ActiveSupport::TimeWithZone\n    utc: 2027-02-03 05:00:00.000000000 Z",
        "e": "2027-03-01 00:00:00 Z",
        "f": "",
    }
    policy(DUE)
    said = desk.run(from_gradescope(times))
    assert list(desk.scores().values()) == ["10", "9", "9", "8", "0", "10"]
    assert list(desk.scores("late").values()) == ["", "late", "late", "late", "late", ""]
    line = "Handed in 2027-02-03 00:00 UTC-05:00, 2 days late (due 2027-02-01 23:59 UTC-05:00): -20% (-2)"
    assert all(
        line in text
        for text in (said, desk.text("report.html"), desk.text("students/d/feedback.html"))
    )
    assert "No time of upload, so nothing is taken off (1):\n  f" in said
    desk.graded = 0
    policy(DUE, "per_day = 1.5", "grace_minutes = 1")
    desk.run()
    assert (list(desk.scores().values()), desk.graded) == (["10", "10", "8.5", "8.5", "0", "10"], 0)


@pytest.mark.parametrize(
    "due, time, score",
    [
        ("2027-03-13T23:59:00", "2027-03-14-23-59-00", "9"),  # 23 hours later
        ("2027-03-13T23:59:00", "2027-03-15-00-10-00", "8"),
        ("2027-11-06T23:59:00-04:00", "2027-11-07-23-59-00", "9"),  # 25 hours later
        ("2027-03-15T04:00:00Z", "2027-03-14-23-30-00", "10"),
        ("2027-11-07T01:30:00-05:00", "2027-11-07-01-45-00", "10"),  # that hour comes twice
    ],
)
def test_a_change_of_the_clocks_costs_nobody_a_day(desk, policy, due, time, score):
    policy(f"due = {due}", NEW_YORK)
    desk.run({f"HW_u1_attempt_{time}_a.py": RIGHT})
    assert desk.scores() == {"u1": score}


def test_an_extension_is_for_a_student_or_a_team_and_settles_no_look(desk, policy):
    policy(DUE)
    roster = "Name,Email,Team\n" + "".join(f"{n},{n}@example.edu,T{n in 'ab'}\n" for n in "abcd")
    late = dict.fromkeys("ac", "2027-02-03 12:00:00 Z")
    rows = ["TTrue,,,,Ill,2027-02-03", "c,,,,,2 Feb 2027 11:59 pm", "d,,,-1,Late"]
    desk.adjust(*rows, header=HEADER)
    files = from_gradescope(late, {"a": ["b"], "c": ["d"]}, RIGHT + "def (")
    said = desk.run(files, roster=roster)
    assert desk.scores() == {"a": "10", "b": "10", "c": "9", "d": "7"}
    assert set(desk.scores("status").values()) == {"look"}
    assert "Deadline moved to 2027-02-03 23:59 UTC-05:00: Ill" in desk.text(
        "students/b/feedback.html"
    )
    assert "with a deduction in adjustments.csv too (1):\n  d: line 4" in said
    assert "only some have an extension (1):\n  c; d" in said


def test_the_time_is_that_of_the_attempt_that_counts(desk, policy):
    policy(DUE)
    first, second = (
        "1-7 - Aa Bb - Feb 1, 2027 1159 PM/a.py",
        "1-7 - Aa Bb - Feb 2, 2027 1200 AM/b.py",
    )
    desk.run({first: WORK[6]})
    assert desk.scores() == {"Aa Bb": "6"}
    desk.run({first: WORK[6], second: RIGHT})
    assert desk.scores() == {"Aa Bb": "9"}
    desk.adjust("Aa Bb,,,,,a.py")
    desk.run()
    assert desk.scores() == {"Aa Bb": "6"}


def test_a_download_without_times_loses_nothing_and_says_so(desk, policy):
    policy(DUE)
    said = desk.run({name.replace("_1", "_LATE_1"): work for name, work in CLASS.items()})
    assert list(desk.scores().values()) == ["10", "6", "4"]
    assert "gives no times of upload" in said and "Canvas applies its own policy" in said


@pytest.mark.parametrize(
    "typed, score",
    [
        ("2027-02-13T08:00", "10"),
        ("2027-02-13 06:59", "9"),
        ("2027-02-13T07:00:00Z", "9"),
        ("13/02/2027", "10"),
        ("2/13/2027 6:59 AM", "9"),
        ("11.2.2027 23:59", "8"),
        ("Feb 13th 2027", "10"),
        ("2027-02-12 0600", "8"),
        ("2027-02-13T00:00", "9"),
        ("2026-02-13", "0"),
        ("2/13/2027 0:00", None),
        ("2/3/2027 23:59", None),
        ("Feb 13", None),
        ("2027-02-13 08:00 CST", None),
        ("2027-02-13 08:00 UTC+2", None),
        ("3", None),
    ],
)
def test_a_deadline_is_read_as_it_is_typed_or_refused_if_it_is_unclear(desk, policy, typed, score):
    policy(DUE, NEW_YORK)
    desk.adjust(f"a,,,,,{typed}", header=HEADER)
    files = from_gradescope({"a": "2027-02-13 12:00:00 Z"})
    if score:
        desk.run(files)
        assert desk.scores() == {"a": score}
    else:
        with pytest.raises(CourseError, match="line 2: .* under due .* Write it as"):
            desk.run(files)


@pytest.mark.parametrize(
    "lines, cause",
    [
        (["due = 2027-02-01T23:59:00"], "needs an offset"),
        (["due = 2027-02-01"], r"`due` in \[late\]"),
        ([DUE, 'per_day = "ten"'], "what a day costs"),
        ([DUE, "per_day = -5"], "what a day costs"),
        ([DUE, 'zone = "Eastern"'], "must be a name such as"),
        ([DUE, "grace = 5"], "unknown key 'grace' in .* grace_minutes"),
    ],
)
def test_an_unclear_policy_is_refused(policy, lines, cause):
    with pytest.raises(CourseError, match=cause):
        read_settings(policy(*lines))


def test_a_date_in_a_workbook_is_a_whole_day_and_an_early_due_makes_nobody_late(desk, policy):
    policy(DUE)
    book = openpyxl.Workbook()
    for row in [["student", "due"], ["a", date(2027, 2, 4)], ["b", date(2026, 2, 4)]]:
        book.active.append(row)
    book.save(desk.path / "extensions.xlsx")
    files = from_gradescope({"a": "2027-02-04 20:00:00 Z", "b": "2027-02-01 12:00:00 Z"})
    said = desk.run(files, add=[desk.path / "extensions.xlsx"])
    assert desk.scores() == {"a": "10", "b": "10"} and "before everyone's deadline" in said
