"""What the staff decide lasts."""

import json
import os
import re
import stat

import pytest
from classes import MEDIAN, WORK, as_csv, canvas_book, canvas_class, moodle_sheet
from hypothesis import given
from hypothesis import strategies as st
from support import RIGHT, edit, example_course, write

from svmkit.classroom import run, saved_results
from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.grades import decide
from svmkit.model.errors import CourseError, GraderFault

CLASS = canvas_class({11: 10, 12: 6, 13: 4})
EMPTY = dict.fromkeys([11, 12, 13, 14], "")
TWELVE = "last12first12"


def cells(desk):
    return list(desk.column("ID", "stats1 (77)").values())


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


@pytest.mark.parametrize(
    "encoding, delimiter", [("utf-16", "\t"), ("cp1252", ";"), ("utf-8-sig", ",")]
)
def test_a_recorded_edit_is_appended_in_the_form_that_the_file_has(desk, encoding, delimiter):
    rows = [["Week 1"], [], ["Reason", " Student", "ADD"], ["Très tard", "11", "-0,5"]]
    write(desk.out, {"adjustments.csv": as_csv(rows, delimiter).rstrip().encode(encoding)})
    desk.run(CLASS)
    edit(desk.out / "grades.csv", f"{TWELVE},6,", f"{TWELVE},7.5,")
    desk.run()
    assert list(desk.scores().values()) == ["9.5", "7.5", "4"]
    rows[2].append("set")
    assert (
        (desk.out / "adjustments.csv")
        .read_bytes()
        .decode(encoding)
        .startswith(as_csv(rows, delimiter))
    )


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


def test_an_edit_to_a_question_that_is_added_to_is_not_added_to_again(desk):
    desk.adjust("12,1,,1")
    desk.run(CLASS)
    edit(desk.out / "grades.csv", f"{TWELVE},7,1,", f"{TWELVE},7,3,")
    with pytest.raises(CourseError, match="line 3: adjustments.csv adds to this score"):
        desk.run()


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


@pytest.mark.parametrize(
    "name, old, new, expected",
    [
        ("gradebook.csv", "u12,A,30", "u12,A,33.33", ["50", "33.33", "20", ""]),
        ("gradebook.csv", "u12,A,30", "u12,A,EX", ["50", "EX", "20", ""]),
        ("gradebook.csv", "u12,A,30", "u12,A,see me", ["50", "see me", "20", ""]),
        ("gradebook.csv", "u12,A,30", "u12,A,", ["50", "", "20", ""]),
        ("gradebook.csv", "u14,A,", "u14,A,0", ["50", "30", "20", "0"]),
        ("grades.csv", f"{TWELVE},6,0,", f"{TWELVE},7,0,", ["50", "35", "20", ""]),
        ("grades.csv", f"{TWELVE},6,0,", f"{TWELVE},6,2,", ["50", "40", "20", ""]),
        ("grades.csv", f"{TWELVE},6,0,", f"{TWELVE},8,2,", ["50", "40", "20", ""]),
    ],
)
def test_a_score_edited_in_a_generated_file_is_kept(desk, name, old, new, expected):
    book = canvas_book(EMPTY, "50")
    desk.run(CLASS, book)
    edit(desk.out / name, old, new)
    assert f"Changed in {name}, and now in adjustments.csv (1)" in desk.run(book=book)
    desk.run(book=book)
    assert cells(desk) == expected
    assert len(desk.table("adjustments.csv")) == 1
    assert new in desk.text(f"kept/1/{name}")


def test_an_edit_that_could_be_either_students_is_listed_and_given_to_neither(desk):
    desk.run({"007.py": WORK[4], "7.py": WORK[6]})
    edit(desk.out / "grades.csv", "007,4,", "7,9,")
    assert "Edits that are not carried over (1):\n  grades.csv, line 2: 9" in desk.run()
    assert desk.scores() == {"007": "4", "7": "6"}


def test_an_edit_can_be_edited_and_undone(desk):
    desk.run(CLASS)
    for old, new in [(6, 8), (8, 9), (9, 8), (8, 6), (6, 7)]:
        edit(desk.out / "import.csv", f"12,,,,{old}", f"12,,,,{new}")
        desk.run()
        assert desk.column("ID", "stats1", "import.csv")["12"] == str(new)
    desk.adjust()
    assert f"{TWELVE}: 7 -> 6" in desk.run()


def test_a_generated_file_that_is_only_saved_again_changes_nothing(desk):
    desk.run(CLASS)
    header, points, *rows = desk.text("import.csv").replace(",", ";").splitlines()
    header, points = header.replace("stats1", "Homework (7)"), points.replace("10", "100")
    write(desk.out, {"import.csv": "\n".join([header, *(f"{row}0,00" for row in rows), points])})
    desk.run()
    assert desk.table("adjustments.csv") == []


def test_two_edits_that_disagree_stop_the_run_until_one_is_deleted(desk):
    desk.run(CLASS)
    edit(desk.out / "import.csv", "12,,,,6", "12,,,,8")
    desk.adjust("12,,7")
    for _ in range(2):
        with pytest.raises(CourseError, match="to '8', and line 2 sets it to '7'"):
            desk.run()
    desk.adjust("12,,7")
    desk.run()
    assert desk.scores()[TWELVE] == "7"


def test_an_old_copy_saved_over_a_new_file_is_not_taken_for_decisions(desk):
    desk.run(CLASS)
    old = desk.text("import.csv")
    desk.run(canvas_class({11: 10, 12: 9, 13: 9}))
    write(desk.out, {"import.csv": old.replace("11,,,,10", "11,,,,5")})
    with pytest.raises(CourseError, match="an earlier score for 2 students"):
        desk.run()
    (desk.out / "import.csv").unlink()
    desk.run()
    assert list(desk.scores().values()) == ["5", "9", "9"]


def test_a_file_edited_during_the_run_is_not_overwritten(desk, monkeypatch):
    desk.run(CLASS)
    with monkeypatch.context() as patch:
        patch.setattr(run, "flag_copies", lambda _: edit(desk.out / "import.csv", ",6", ",8"))
        with pytest.raises(CourseError, match="changed during this run"):
            desk.run()
    desk.run()
    assert desk.scores()[TWELVE] == "8"


@pytest.mark.parametrize("first_book", [None, canvas_book(EMPTY, "50")], ids=["import", "export"])
def test_a_score_changed_in_the_lms_is_kept_and_svmkits_own_are_updated(desk, first_book):
    desk.run(CLASS, first_book)
    desk.run(canvas_class({11: 9, 12: 6, 13: 5}), first_book)  # and this one is never imported
    exported = canvas_book({11: "50.00", 12: "42.50", 13: "20.00", 14: "0"}, "50")
    said = desk.run(canvas_class({11: 6, 12: 10, 13: 9}), exported)
    assert cells(desk) == ["30", "42.5", "45", "0"]
    assert "Last12, First12: Total set to 8.5: Changed by the staff (svmkit gives 10)" in said
    desk.run(book=canvas_book(EMPTY, "50"))  # an old export, by mistake
    assert cells(desk)[1] == "42.5"
    desk.run(book=exported.replace("42.50", "44"))
    desk.run(book=exported)
    assert cells(desk)[1] == "44"


def test_a_change_in_the_lms_is_not_overruled_unseen(desk):
    desk.run(CLASS, canvas_book(EMPTY | {13: "1"}))
    edit(desk.out / "gradebook.csv", "u12,A,6", "u12,A,7")
    exported = canvas_book({11: "10", 12: "8", 13: "1", 14: ""})
    desk.adjust("13,,4")
    with pytest.raises(CourseError, match="line 4: .* to '8', and line 3 .* svmkit added this one"):
        desk.run(book=exported)
    desk.adjust("13,,4", "12,,7")
    desk.run(book=exported)
    assert cells(desk) == ["10", "7", "4", ""]


def test_grades_that_were_there_before_stay_and_decide_nothing(desk):
    wrong_column = canvas_book({11: "1", 12: "2", 13: "", 14: ""})
    for _ in range(2):
        assert "Last11, First11: kept 1, not 10" in desk.run(CLASS, wrong_column)
        assert cells(desk) == ["1", "2", "4", ""]
    assert desk.table("adjustments.csv") == []
    desk.adjust("11,,9")
    for _ in range(2):
        desk.run(book=wrong_column)
        assert cells(desk) == ["9", "2", "4", ""]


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


@pytest.mark.parametrize(
    "damage",
    ["", "{}", "[]", "null", '{"format": 2, "assignment": "stats1", "records": [1]}', "\xff\0"],
)
@pytest.mark.parametrize("pattern", ["scores.json", "results/*", "written.txt", "sheets/*", "**/*"])
def test_damaged_state_is_rebuilt_and_loses_no_edit(desk, pattern, damage):
    desk.run(CLASS)
    edit(desk.out / "import.csv", "12,,,,6", "12,,,,8")
    for path in (path for path in (desk.out / ".svmkit").glob(pattern) if path.is_file()):
        path.write_text(damage, "latin-1")
    desk.run()
    assert list(desk.scores().values()) == ["10", "8", "4"]
    assert len(desk.table("adjustments.csv")) == 1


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


def format_1(desk, files):
    """What the first release left for CLASS, apart from pages and its cache."""
    record = {"format": 1, "assignment": "stats1", "bundled": False}
    grades = "student,score,q1,q2,q3,name,id,email,late,status\r\n" + "".join(
        f"last{n}first{n},{scores},last{n}first{n},{n},,,graded\r\n"
        for n, scores in [(11, "10,4,5,1"), (12, "6,0,5,1"), (13, "4,4,0,0")]
    )
    record["scores"] = {"11": 10.0, "12": 6.0, "13": 4.0}
    write(desk.out, {".svmkit/scores.json": json.dumps(record), "grades.csv": grades, **files})


@pytest.mark.parametrize("book", [None, canvas_book(EMPTY, "50", "Old (77)")], ids=["none", "same"])
def test_edits_in_a_gradebook_of_format_1_survive(desk, book):
    filled = canvas_book({11: "50", 12: "35", 13: "20", 14: "EX"}, "50", "Old (77)")
    format_1(desk, {"gradebook.csv": filled})
    desk.run(canvas_class({11: 10, 12: 6, 13: 9}), book, column="Old" if book else "")
    assert list(desk.scores().values()) == ["10", "7", "9", "EX"]


def test_edits_in_an_import_file_of_format_1_survive(desk):
    rows = [f"last{n}first{n},{n},,,,{score}" for n, score in [(11, 10), (12, 7), (13, 4)]]
    header = "Student,ID,SIS User ID,SIS Login ID,Section,stats1\nPoints Possible,,,,,10\n"
    format_1(desk, {"import.csv": header + "\n".join(rows)})
    assert "last13first13: 4 -> 9" in desk.run(canvas_class({11: 10, 12: 6, 13: 9}))
    assert list(desk.scores().values()) == ["10", "7", "9"]


def test_scores_that_format_1_failed_to_scale_are_not_taken_for_the_staffs(desk):
    unscaled = canvas_book({11: "10", 12: "6", 13: "4"}, "50")
    format_1(desk, {"gradebook.csv": unscaled})
    desk.run(CLASS, unscaled)
    assert cells(desk) == ["50", "30", "20"]
