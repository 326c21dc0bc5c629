"""No decision is read from a sheet or a gradebook, and nothing that a person changed is lost."""

import json

import pytest
from classes import CLASS, EMPTY, TWELVE, canvas_book, canvas_class, cells
from support import edit, write

from svmkit.classroom import run
from svmkit.model.errors import CourseError


@pytest.mark.parametrize(
    "name, old, new, shown",
    [
        ("gradebook.csv", "u12,A,30", "u12,A,33.33", "line 4: Last12, First12: stats1 (77) is '33.33', and was '30'"),
        ("gradebook.csv", "u12,A,30", "u12,A,", "is '', and was '30'"),
        ("gradebook.csv", "u14,A,", "u14,A,EX", "is 'EX', and was ''"),
        ("grades.csv", f"{TWELVE},6,0,", f"{TWELVE},6,2,", f"line 3: {TWELVE}: q1 is '2', and was '0'"),
        ("grades.csv", "graded,6", "graded,6,See me", "a cell is 'See me'"),
        ("grades.csv", f"{TWELVE},6,", "new,6,", "is gone"),
        ("grades.csv", "student,", '"student,', "is gone"),
    ],
)  # fmt: skip
def test_a_changed_sheet_stops_every_run_until_it_is_moved_away(desk, name, old, new, shown):
    book = canvas_book(EMPTY, "50")
    desk.run(CLASS, book)
    edit(desk.out / name, old, new)
    before = desk.snapshot()
    for _ in range(2):
        with pytest.raises(CourseError, match="adjustments.csv, move the changed file") as stop:
            desk.add("11,,,1", book=book)
        assert shown in str(stop.value)
        assert desk.snapshot() == before
    (desk.out / name).unlink()
    desk.run(book=book)
    assert cells(desk) == ["50", "30", "20", ""]


def test_a_sheet_that_is_only_sorted_and_saved_again_stops_nothing(desk):
    desk.run(CLASS)
    header, *rows = desk.text("grades.csv").replace(",", ";").replace(";6;", ";6,00;").split("\n")
    write(desk.out, {"grades.csv": "\n".join([header, *rows[::-1]]).encode("utf-16")})
    assert "Moved to kept/1" in desk.run()
    assert desk.table("adjustments.csv") == []


def test_a_file_edited_during_the_run_is_not_overwritten(desk, monkeypatch):
    desk.run(CLASS)
    monkeypatch.setattr(run, "flag_copies", lambda _: edit(desk.out / "import.csv", ",6", ",8"))
    with pytest.raises(CourseError, match="changed during this run"):
        desk.run()
    assert ",8" in desk.text("import.csv")


@pytest.mark.parametrize("first_book", [None, canvas_book(EMPTY, "50")], ids=["import", "export"])
def test_a_score_changed_in_the_lms_is_kept_and_svmkits_own_are_updated(desk, first_book):
    desk.run(CLASS, first_book)
    desk.run(canvas_class({11: 9, 12: 6, 13: 5}), first_book)  # and this one is never imported
    exported = canvas_book({11: "50.00", 12: "42.50", 13: "20.00", 14: "0"}, "50")
    said = desk.run(canvas_class({11: 6, 12: 10, 13: 9}), exported)
    assert cells(desk) == ["30", "42.50", "45", "0"]
    assert "Last12, First12: kept 42.5, not 50" in said
    assert "Changed in the gradebook (2):\n  Last11, First11: 50 -> 30" in said
    assert (desk.table("adjustments.csv"), desk.scores()[TWELVE]) == ([], "10")


def test_a_total_replaces_only_the_foreign_score_that_was_shown_before_it_was_set(desk):
    desk.adjust("11,,9")
    book = canvas_book(EMPTY | {11: "1", 12: "2"})
    desk.run(CLASS, book)
    desk.adjust("11,,9", "12,,7")
    for _ in range(2):
        assert "Last12, First12: 2 -> 7" in desk.run(book=book)
        assert cells(desk) == ["1", "7", "4", ""]
    desk.run(book=canvas_book(EMPTY | {12: "8"}))
    assert cells(desk)[1] == "8"


def test_a_penalty_that_was_forgiven_in_the_lms_is_listed_with_its_row(desk):
    desk.run(CLASS, canvas_book(EMPTY))
    desk.adjust("13,,,1", "11,,,-10%,Late")
    said = desk.run(book=canvas_book(EMPTY | {11: "10"}))
    assert "Last11, First11: 10 -> 9 (adjustments.csv, line 3: add -10% (Late))" in said


def test_a_score_that_is_no_longer_given_is_cleared(desk):
    desk.adjust("14,,7,,On paper", "12,,EX")
    desk.run(CLASS, canvas_book(EMPTY))
    desk.adjust()
    said = desk.run(book=desk.text("gradebook.csv"))
    assert cells(desk) == ["10", "6", "4", ""]
    assert "Last14, First14: 7 -> nothing" in said and "Last12, First12: EX -> 6" in said


@pytest.mark.parametrize(
    "damage",
    ["", "{}", "[]", "null", '{"format": 2, "assignment": "stats1", "records": [1]}', "\xff\0"],
)
@pytest.mark.parametrize("pattern", ["scores.json", "results/*", "written.txt", "sheets/*", "**/*"])
def test_damaged_state_is_rebuilt_and_loses_no_edit(desk, pattern, damage):
    desk.adjust("13,1,3")
    desk.run(CLASS)
    edit(desk.out / "import.csv", "12,,,,6", "12,,,,8")
    for path in (path for path in (desk.out / ".svmkit").glob(pattern) if path.is_file()):
        path.write_text(damage, "latin-1")
    with pytest.raises(CourseError, match="import.csv, line 4: .* is '8'") as stop:
        desk.run()
    assert len(stop.value.args) == 2
    (desk.out / "import.csv").unlink()
    desk.run()
    assert list(desk.scores().values()) == ["10", "6", "3"]


def format_1(desk, files):
    """What the first release left for CLASS, apart from pages and its cache."""
    state = {"format": 1, "assignment": "stats1", "bundled": False, "scores": {}}
    grades = "student,score,q1,q2,q3,name,id,email,late,status\r\n"
    for n, scores in [(11, [4, 5, 1]), (12, [0, 5, 1]), (13, [4, 0, 0])]:
        label, state["scores"][n] = f"last{n}first{n}", sum(scores)
        grades += f"{label},{sum(scores)},{str(scores)[1:-1]},{label},{n},,,graded\r\n"
        tests = [{"number": f"{q}.1", "score": score} for q, score in enumerate(scores, 1)]
        write(desk.out, {f"students/{label}/results.json": json.dumps({"tests": tests})})
    write(desk.out, {".svmkit/scores.json": json.dumps(state), "grades.csv": grades, **files})


FILLED = canvas_book({11: "50", 12: "30", 13: "20", 14: ""}, "50")
TO_IMPORT = "Student,ID,SIS User ID,SIS Login ID,Section,stats1\nPoints Possible,,,,,10\n"
TO_IMPORT += "".join(f"last{n}first{n},{n},,,,{s}\n" for n, s in [(11, 10), (12, 6), (13, 4)])


@pytest.mark.parametrize(
    "name, old, new",
    [
        ("gradebook.csv", "u12,A,30", "u12,A,35"),
        ("gradebook.csv", "u12,A,30", "u12,A,"),
        ("gradebook.csv", "u14,A,", "u14,A,EX"),
        ("import.csv", ",6", ",7"),
        ("grades.csv", f"{TWELVE},6,", f"{TWELVE},7,"),
        ("grades.csv", f"{TWELVE},6,0", f"{TWELVE},6,2"),
    ],
)
def test_the_sheets_of_format_1_are_compared_with_the_saved_results(desk, name, old, new):
    format_1(desk, {"gradebook.csv": FILLED, "import.csv": TO_IMPORT})
    edit(desk.out / name, old, new)
    with pytest.raises(CourseError, match=f"{name}, line .* and the saved result is") as stop:
        desk.run(canvas_class({11: 10, 12: 6, 13: 9}))
    assert len(stop.value.args) == 2
    edit(desk.out / name, new, old)
    assert "4 -> 9" in desk.run()


def test_scores_that_format_1_failed_to_scale_are_not_taken_for_the_staffs(desk):
    unscaled = canvas_book({11: "10", 12: "6", 13: "4"}, "50")
    format_1(desk, {"gradebook.csv": unscaled})
    desk.run(CLASS, unscaled)
    assert cells(desk) == ["50", "30", "20"]


def test_the_rows_and_the_settled_looks_of_format_2_keep_counting(desk):
    files = CLASS | {"last14first14_14_914_a.pdf": ""}
    desk.run(files)
    state = json.loads(desk.text(".svmkit/scores.json")) | {"format": 2, "scores": {}}
    for record in state["records"]:
        looks = record.pop("last")["looks"]
        del record["seen"], record["texts"]
        record |= {"looks": looks, "settled": looks, "settling": len(looks), "kept": None}
        record |= {"column": "", "answers": {}, "marks": {}}
    write(desk.out, {".svmkit/scores.json": json.dumps(state)})
    rows = ["11,,35,,Changed by the staff,,50,", "11,,8,,Changed by the staff,,,35"]
    rows += ["12,1,2,,Changed by the staff", "13,2,1", "14,,,,Seen"]
    desk.adjust(*rows, header="student,question,set,add,reason,file,out of,replaces")
    desk.run(files | canvas_class({12: 10}))
    assert list(desk.scores().values()) == ["8", "8", "5", "0"]
    assert list(desk.scores("status").values()) == ["graded", "look", "graded", "graded"]
