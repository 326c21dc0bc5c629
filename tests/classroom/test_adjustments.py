"""What the staff decide lasts."""

import json
import os
import re
import stat

import pytest
from classes import (
    CLASS,
    EMPTY,
    MEDIAN,
    TWELVE,
    WORK,
    answered,
    as_csv,
    canvas_book,
    canvas_class,
    cells,
    moodle_sheet,
)
from hypothesis import given
from hypothesis import strategies as st
from support import RIGHT, edit, example_course, write

from svmkit.authoring.samples import as_notebook
from svmkit.classroom import saved_results
from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.grades import decide
from svmkit.model.errors import CourseError, GraderFault


@pytest.mark.parametrize(
    "rows, score, shown",
    [
        (["12,,8,,Regraded"], "8", "Total set to 8: Regraded"),
        (["S12,,,-25%,Late"], "4.5", "Total -25% (-1.5): Late"),
        (["First12 Last12,,,5,Bonus"], "11", "Total +5: Bonus"),
        (["U12,Q1,2,,Half", "12.0,,,-50 %"], "4", "Question 1 set to 2, from 0: Half"),
        (["12,,,−10%", "12,,,-10%", "12,2,,-9"], "0.8", "Question 2 -9"),
        (["12,,,-99"], "0", "Total -99"),
        (["12,,,-1", '"Last12, First12",,"7,5"', "12,1,4"], "7.5", "Total set to 7.5"),
        ([f"{TWELVE},,ex,,Ill"], "EX", "Excused"),
        (["12,,,,<b>Seen</b>"], "6", "&lt;b&gt;Seen&lt;/b&gt;"),
    ],
)
def test_a_decision_reaches_every_file(desk, rows, score, shown):
    desk.adjust(*rows)
    before = desk.text("adjustments.csv")
    desk.run(CLASS, canvas_book(EMPTY))
    assert cells(desk) == ["10", score, "4", ""]
    assert (desk.scores()[TWELVE], desk.scores("unadjusted")[TWELVE]) == (score, "6")
    assert shown in desk.text(f"students/{TWELVE}/feedback.html")
    assert shown.replace("Excused", "EX: Ill") in desk.text("report.html")
    results = json.loads(desk.text(f"students/{TWELVE}/results.json"))
    assert results.get("score") == (None if score == "EX" else float(score))
    if score != "EX":
        assert sum(test["score"] for test in results["tests"]) == pytest.approx(float(score))
    assert desk.text("adjustments.csv") == before


AMOUNTS = st.integers(-2000, 2000).map(lambda cents: cents / 100)


@given(st.lists(st.tuples(st.sampled_from([None, 1, 2]), AMOUNTS, st.booleans())), st.randoms())
def test_the_order_of_the_rows_changes_nothing_and_no_grade_is_negative(stats1, adds, rng):
    rows = [Adjustment("a", question, add=add, is_percent=p) for question, add, p in adds]
    first = decide(rows, {1: 4.0, 2: 2.5, 3: 0.0}, stats1.spec)
    rng.shuffle(rows)
    assert decide(rows, {1: 4.0, 2: 2.5, 3: 0.0}, stats1.spec).total == first.total
    assert min(first.total, *first.questions.values()) >= 0


@pytest.mark.parametrize(
    "rows, cause",
    [
        (["12,,8", "", "nobody,,8"], "line 4: 'nobody' is nobody"),
        (["12,,8", "u12,,7"], "line 3: it sets the total .* and line 2"),
        (["12,1,65"], "line 2: it sets question 1 to 65, out of 4"),
        (["12,1,3", "12,1,3"], "line 3: it sets question 1"),
        (["13,,8"], "line 2: '13' could be 'last13first13' or 'Last14, First14'"),
        (["12,4,1"], "line 2: '4' is not a graded question"),
        (["12,,9o"], "line 2: '9o' under set"),
        (["12,,80%"], "line 2: '80%' under set"),
        (["12,,-2"], "line 2: -2 under set has a sign"),
        (['12,,,"1,500"'], "line 2: '1,500' under add"),
        (["12,,7,5,Regraded"], "line 2: it has both set and add"),
        (["12,1,,,Forgot"], "line 2: it has no points"),
        (["12,,,,-2"], "line 2: its reason is the number"),
        ([",,8"], "line 2: it names no student"),
        (["12,,,-1,Late, by a day"], "line 2: 'by a day', under file, is no file"),
        (['12,,8,,"Open', "11,,5"], "line 2.*quotation mark"),
    ],
)
def test_a_row_that_is_not_clear_stops_the_run_with_its_line(desk, rows, cause):
    desk.adjust(*rows)
    with pytest.raises(CourseError, match=cause):
        desk.run(CLASS, canvas_book(EMPTY).replace("S14", "13"))
    assert desk.graded == 0 and not (desk.out / "grades.csv").exists()


@pytest.mark.parametrize(
    "text, cause",
    [
        ("student,points,reason\n12,8,x\n", "under 'points'"),
        ("12,,8,,x\nstudent,question,set,add,reason\n", "line 1 is above the header"),
        ("12,,8,,x\n", "needs a header row"),
    ],
)
def test_a_decision_outside_the_columns_is_not_passed_over(desk, text, cause):
    write(desk.out, {"adjustments.csv": text})
    with pytest.raises(CourseError, match=cause):
        desk.run(CLASS)


def test_decisions_saved_in_another_format_or_deleted_are_not_dropped(desk):
    desk.adjust("12,,8")
    desk.run(CLASS)
    other = write(desk.out, {"adjustments.xlsx": ""}) / "adjustments.xlsx"
    os.utime(other, (2**32, 2**32))
    with pytest.raises(CourseError, match="adjustments.xlsx is newer"):
        desk.run()
    other.unlink()
    (desk.out / "adjustments.csv").unlink()
    with pytest.raises(CourseError, match="is gone, and it held decisions"):
        desk.run()
    write(desk.out, {"adjustments.csv": ""})
    said = desk.run()
    assert f"{TWELVE}: 8 -> 6" in said and "No longer in adjustments.csv (1):\n  12: set 8" in said


def test_rows_that_change_nothing_are_pointed_out(desk):
    desk.adjust("11,,,,Late", "12,,7", "12,,,-1", "12,1,3", "14,,,2")
    said = desk.run(CLASS, canvas_book(EMPTY))
    assert re.findall(r"line (\d): (.{12})", said) == [
        ("2", "it has no po"),
        ("4", "the total is"),
        ("5", "the total is"),
        ("6", "there is no "),
    ]


def test_a_mistyped_number_is_not_taken_for_a_group_that_is_no_team(desk):
    desk.adjust("3,,0")
    with pytest.raises(CourseError, match="'3' is nobody"):
        desk.run({"aa.py": RIGHT, "bb.py": RIGHT}, "Name,ID,Group\naa,1,3\nbb,2,3\n")


def test_a_student_without_work_or_without_a_result_can_be_given_a_total(desk, monkeypatch):
    def fail(*_):
        raise GraderFault("the disk is full")

    monkeypatch.setattr(saved_results, "grade", fail)
    desk.adjust("14,,7,,On paper", "11,,9", "12,1,4", "13,,,1")
    said = desk.run(CLASS, canvas_book(EMPTY))
    assert cells(desk) == ["9", "", "", "7"]
    assert "UNGRADED, through no fault of theirs (2)" in said and "the disk is full" in said
    assert "the disk is full" not in desk.text(f"students/{TWELVE}/feedback.html")
    assert "On paper" in desk.text("students/Last14, First14/feedback.html")
    assert not list(desk.out.glob(".svmkit/results/*"))


def test_adjusting_grades_nothing_again(desk):
    desk.run(CLASS)
    desk.adjust("12,,8")
    desk.graded = 0
    assert "0 graded now, 3 unchanged" in desk.run()
    assert desk.graded == 0


def test_a_team_is_adjusted_by_its_name_and_its_file_has_nothing_personal(desk):
    desk.adjust("Team A,,,-1,Late", "P b,,,-2,Did not take part")
    sheet = moodle_sheet([(1, "P a", "Team A"), (2, "P b", "Team A")])
    desk.run({"Team A_2_assignsubmission_file/a.py": RIGHT}, sheet)
    assert desk.scores() == {"P a": "9", "P b": "7"}
    [page] = desk.replies().values()
    assert b"9 of 10" in page and b"Late" in page and b"take part" not in page


def test_a_look_stays_settled_until_there_is_a_new_reason(desk):
    desk.run({"aa.pdf": "", "bb.pdf": "", "cc.py": RIGHT})
    desk.adjust("aa,,,,No code was handed in", "bb,,,-10%,Late")
    for _ in range(2):
        desk.run()
        assert desk.scores("status") == {"aa": "graded", "bb": "look", "cc": "graded"}
    desk.run({"aa.py": RIGHT + "def (", "bb.pdf": "", "cc.py": "x = 1"})
    assert desk.scores("status")["cc"] == "look"
    desk.run({"aa.py": "x = 1", "bb.pdf": "", "cc.py": RIGHT})
    assert desk.scores("status")["aa"] == "look"


def test_the_staff_choose_the_file_that_counts_and_its_helper_still_does(desk):
    final = "from tools import total\n" + RIGHT.replace("sum(x)", "total(x)")
    files = {"aa/stats1.py": MEDIAN, "aa/z.py": final, "aa/tools.py": "total = sum", "bb.py": RIGHT}
    desk.run(files)
    assert (desk.scores()["aa"], desk.scores("status")["aa"]) == ("6", "look")
    desk.adjust("aa,,,,,Z.py")
    desk.run()
    assert (desk.scores()["aa"], desk.scores("status")["aa"]) == ("10", "graded")


def test_the_staff_say_whose_a_stray_file_is_and_who_shares_a_partners(desk):
    desk.adjust("12,,,,,from email.py", "14,,,,,last11first11")
    said = desk.run(CLASS | {"from email.py": WORK[9]}, canvas_book(EMPTY))
    assert cells(desk) == ["10", "9", "4", "10"]
    assert "from email" not in desk.scores()
    assert "Not in feedback.zip (1):\n  Last14, First14" in said


def test_a_run_without_the_gradebook_still_knows_the_people_and_the_column(desk):
    book = canvas_book(EMPTY, title="SVMs (77)")
    desk.adjust("u12,,8")
    desk.run(CLASS, book, column="SVMs")
    desk.run()
    assert desk.scores("name")[TWELVE] == "Last12, First12"
    assert not (desk.out / "gradebook.csv").exists()
    desk.run(book=book)
    assert desk.column("ID", "SVMs (77)")["12"] == "8"


def test_nothing_that_svmkit_did_not_write_is_overwritten_or_deleted(desk):
    desk.run(CLASS)
    page = desk.text(f"students/{TWELVE}/feedback.html")
    mine = {"students/copy/feedback.html": page, "students/copy/results.json": "{}", "notes": "a"}
    mine["students/last13first13/code.py"] = "# my comments"
    write(desk.out, mine | {f"students/{TWELVE}/feedback.html": "mine", "report.html": "mine"})
    said = desk.run(canvas_class({11: 10, 12: 6}))
    assert {name: desk.text(name) for name in mine} == mine
    assert desk.text(f"kept/1/students/{TWELVE}/feedback.html") == "mine"
    assert desk.text("kept/1/report.html") == "mine"
    assert "Moved to kept/1" in said
    assert not (desk.out / "students/last13first13/feedback.html").exists()


def test_identical_files_are_new_on_a_first_run(desk):
    assert "3 graded now, 0 unchanged" in desk.run({f"{n}/a.py": RIGHT for n in "abc"})
    assert "1 graded now, 3 unchanged" in desk.run({f"{n}/a.py": RIGHT for n in "abcd"})


def test_the_folder_is_private_also_if_it_was_there(desk):
    desk.out.mkdir(0o755)
    desk.run(CLASS)
    assert stat.S_IMODE(desk.out.stat().st_mode) == 0o700


def test_the_current_folder_keeps_its_mode_and_what_goes_into_it_is_private(desk, monkeypatch):
    desk.out.mkdir(0o755)
    monkeypatch.chdir(desk.out)
    desk.run(CLASS)
    assert stat.S_IMODE(desk.out.stat().st_mode) == 0o755
    assert not any(path.stat().st_mode & 0o077 for path in desk.out.iterdir())


def test_another_course_does_not_regrade_the_folder(desk):
    desk.run(CLASS)
    desk.folder = example_course(desk.path / "other")
    edit(desk.folder / "assignment.toml", "change this", "changed")
    with pytest.raises(CourseError, match="a course of your own, which this is not"):
        desk.run()


@pytest.mark.parametrize(
    "row, resubmitted, status",
    [
        ("12,1,3", 10, "look"),
        ("12,1,,1", 10, "look"),
        ("12,,8", 10, "look"),
        ("12,3,0.5", 10, "graded"),  # that question is as it was
        ("14,,7,,On paper", 6, "graded"),
    ],
)
@pytest.mark.parametrize("runs_between", [0, 1])
def test_work_that_changes_after_a_decision_needs_a_look(
    desk, row, resubmitted, status, runs_between
):
    desk.run(CLASS, canvas_book(EMPTY))
    desk.adjust(row)
    for _ in range(runs_between):
        assert "Need a look" not in desk.run()
    for _ in range(2):
        desk.run(CLASS | canvas_class({12: resubmitted}))
        assert desk.scores("status")[TWELVE] == status
    desk.adjust(row, "12,,,,That still stands")
    desk.run()
    assert desk.scores("status")[TWELVE] == "graded"
    desk.run(CLASS | canvas_class({12: 1}))
    assert desk.scores("status")[TWELVE] == status


def test_work_that_arrives_after_an_excuse_needs_a_look(desk):
    desk.adjust("14,,EX")
    desk.run(CLASS, canvas_book(EMPTY))
    said = desk.run(CLASS | canvas_class({14: 9}))
    assert "The work changed after the staff decided on it. The checks now give 9." in said


def test_an_override_shows_at_its_question_in_every_view(desk):
    desk.adjust("12,1,3,,Close enough", "12,2,,-1,Unclear", "12,,,9,Bonus")
    said = desk.run({"a_12_1_a.ipynb": as_notebook(MEDIAN)})
    cells = [cell["source"] for cell in json.loads(*desk.replies().values())["cells"]]
    assert re.search("Question 1: mean +3 of 4 points.*\n  Question 1 set to 3.*Close", cells[2])
    assert re.search("Question 2: variance +4 of 5 points.*\n  Question 2 -1: Unclear", cells[3])
    page = desk.text("students/a/feedback.html")
    assert "3 of 4" in page and "0 of 4" not in page + "".join(cells)
    results = json.loads(desk.text("students/a/results.json"))
    first = [test for test in results["tests"] if test.get("number", "").startswith("1.")]
    assert sum(test["score"] for test in first) == 3 and "Close enough" in first[-1]["output"]
    assert sum(test["score"] for test in results["tests"]) == results["score"] == 17
    assert "Totals above the maximum (1):\n  a: 17 of 10" in said
    assert "3.0 / 4" in desk.text("report.html")


@pytest.mark.parametrize(
    "encoding, delimiter", [("utf-16", "\t"), ("cp1252", ";"), ("utf-8-sig", ",")]
)
def test_rows_are_added_in_the_form_that_the_file_has_and_only_once(desk, encoding, delimiter):
    rows = [["Week 1"], [], ["Reason", " Student", "ADD"], ["Très tard", "11", "-0,5"]]
    write(desk.out, {"adjustments.csv": as_csv(rows, delimiter).rstrip().encode(encoding)})
    new, header = (
        ["12,7.5,,-1 for style,Ta", "13,,1,,", "13,,1,,"],
        "student,set,add,reason,By; who",
    )
    assert "3 rows, and 0 it had" in desk.add(*new, header=header, files=CLASS)
    after = (desk.out / "adjustments.csv").read_bytes()
    assert "0 rows, and 3 it had" in desk.add(*new, header=header)
    assert list(desk.scores().values()) == ["9.5", "7.5", "6"]
    assert (desk.out / "adjustments.csv").read_bytes() == after
    rows[2] += ["set", "By; who"]
    assert after.decode(encoding).startswith(as_csv(rows, delimiter))


@pytest.mark.parametrize(
    "rows, causes",
    [
        (["13,,1", "12,1,2", "11,,8"], ["line 3: it sets question 1 .* adjustments.csv, line 2", "line 4: it sets the total"]),
        (["12,1,2,,,1"], ["line 2: it sets question 1"]),
        (["13,,1", "13,1,65"], ["marks.csv, line 3: it sets question 1 to 65"]),
        (["13,,1", "nobody,,1"], ["marks.csv, line 3: 'nobody' is nobody"]),
        (["13,,,-20%,Late"], ["already adds to this for the same reason"]),
    ],
)  # fmt: skip
def test_a_file_with_a_row_that_disagrees_adds_nothing(desk, rows, causes):
    desk.adjust("12,1,3", "11,,9", "13,,,-10%,Late")
    desk.run(CLASS)
    before = desk.snapshot()
    with pytest.raises(CourseError) as stop:
        desk.add(*rows)
    assert all(re.search(cause, str(stop.value)) for cause in causes)
    assert desk.snapshot() == before
    desk.add("12,1,2,,,3")
    assert desk.scores()[TWELVE] == "8"


def test_a_file_that_canvas_shows_to_a_team_has_nothing_private(desk):
    desk.adjust("11,,,-2,Did not take part", "11,,,-1,Late", "12,,,-1,Late", "13,,,-3,Personal")
    files = {"aa_11_900_a.py": RIGHT, "bb_12_900_a.py": RIGHT, "team7_13_901_a.py": RIGHT}
    said = desk.run(files, canvas_book(EMPTY))
    assert cells(desk) == ["7", "9", "7", ""]
    ours, theirs = desk.replies().values()
    assert b"9 of 10" in ours and b"Late" in ours and b"take part" not in ours
    assert b"10 of 10" in theirs and b"Personal" not in theirs
    assert "Not in feedback.zip" not in said and "grades differ" not in said


def test_a_team_that_canvas_gives_one_grade_is_listed_if_its_members_differ(desk):
    groups = "name,canvas_user_id,group_name\nx,11,Team 1\ny,12,Team 1\n"
    assert "differ" not in desk.run({"team1_12_900_a.py": RIGHT}, canvas_book(EMPTY), groups)
    said = desk.add("11,,,-2", book=canvas_book(EMPTY))
    assert "Last11, First11; Last12, First12: 8, 10" in said
    assert "Assign Grades to Each Student Individually" in said


def test_a_teams_file_keeps_the_teams_mark_when_one_member_has_another(desk, key):
    desk.folder, work = key.assignment.folder, answered(key, "Because.")
    rows = ["11,4,2,,Vague,", "12,4,2,,Vague,", "12,4,0,,Absent,2"]
    desk.adjust(*rows, header="student,question,set,add,reason,replaces")
    desk.run({"aa_11_900_a.ipynb": work, "bb_12_900_a.ipynb": work})
    [reply] = desk.replies().values()
    assert list(desk.scores().values()) == ["12", "10"]
    assert b"12 of 15" in reply and b"Vague" in reply and b"Absent" not in reply
    desk.adjust("11,4,2", "12,4,1")
    desk.run()
    assert b"Score: See the gradebook" in next(iter(desk.replies().values()))


def test_a_row_that_was_mended_or_removed_is_not_added_again(desk):
    desk.run(CLASS)
    desk.add("11,,,-3,No statemnt", "12,1,4,,Fine")
    desk.adjust("11,,,-3,No statement")
    assert "Not added again" in desk.add("11,,,-3,No statemnt", "12,1,4,,Fine")
    assert list(desk.scores().values()) == ["7", "6", "4"]


def test_rows_follow_work_that_is_placed_later_and_outlast_a_student_who_left(desk):
    files, book = {"mine.py": MEDIAN, "Last12, First12.py": RIGHT}, canvas_book(EMPTY)
    desk.run(files | {"Last13, First13.py": RIGHT}, book)
    desk.adjust("mine,1,3", "11,,,,,mine", "13,,,-1")
    said = desk.run(files, canvas_book({11: "", 12: ""}))
    assert cells(desk) == ["9", "10"] and "no longer in the class (1)" in said


def test_without_a_list_of_the_class_canvas_gets_no_row_on_the_total(desk):
    desk.adjust("11,,,2,Accommodation", "11,1,3,,Slow")
    desk.run({"team7_11_900_a.py": RIGHT})
    [reply] = desk.replies().values()
    assert b"Accommodation" not in reply and b"Slow" in reply


@pytest.mark.parametrize("title", ["Problem", "Q", "due date"])
def test_a_column_that_was_meant_to_count_is_not_taken_for_a_private_one(desk, title):
    desk.adjust("11,2,3", header=f"student,{title},set")
    with pytest.raises(CourseError, match="line 1: if .* is the column"):
        desk.run(CLASS)


def test_a_linked_file_stays_a_link(desk):
    desk.run(CLASS)
    shared = (desk.out / "adjustments.csv").rename(desk.path / "shared.csv")
    (desk.out / "adjustments.csv").symlink_to(shared)
    desk.add("11,,,-1")
    assert (desk.out / "adjustments.csv").is_symlink() and "11,,,-1" in shared.read_text()
