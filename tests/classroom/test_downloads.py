"""Whose files are whose, in each LMS's download, and how grades go back."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write, zip_of

from svmkit.classroom.download import Person, recognise
from svmkit.classroom.gradebook import Gradebook, new_gradebook
from svmkit.classroom.listing import Item, list_items
from svmkit.model.errors import CourseError

METADATA = """---
submission_1:
  :submitters:
  - :name: Zoë A
    :sid: '007'
    :email: a@example.edu
  - :name: B
    :sid: 8
    :email: b@example.edu
  :created_at: !ruby/object:ActiveSupport::TimeWithZone
    utc: 2027-01-01 10:00:00.0 Z
...
submission_2:
  :submitters:
  - :name: C
    :email: c@example.edu
submission_3:
  :submitters:
  - :name: D
"""
WHEN, EARLIER = "attempt_2027-01-02-10-00-00", "attempt_2027-01-01-23-59-00"

# system -> (files, {label: (id, the student's files)}, files not used)
DOWNLOADS = {
    "Canvas": (
        dict.fromkeys(
            [
                "aa_11_900_hw1.ipynb",
                "aa_11_1000_hw1-1.ipynb",
                "aa_11_1001_my_tools-2.py",
                "aa_LATE_12_902_hw1_2027_01.py",
                "13_903_hw1.py",
                "b_b_14_text.html",
                "notes.txt",
            ],
            "",
        ),
        {
            "aa (11)": ("11", ["hw1-1.ipynb", "my_tools.py"]),
            "aa (12)": ("12", ["hw1_2027_01.py"]),
            "13": ("13", ["hw1.py"]),
            "b_b": ("14", ["text.html"]),
        },
        ["aa_11_900_hw1.ipynb", "notes.txt"],
    ),
    "Moodle": (
        dict.fromkeys(
            [
                "Zoë A_21_assignsubmission_file_/hw1.py",
                "Zoë A_21_assignsubmission_onlinetext_/onlinetext.html",
                "名前_22_assignsubmission_file/src/hw1.py",
                "C_c_23_assignsubmission_file_hw1.py",
                "stray.py",
            ],
            "",
        ),
        {
            "Zoë A": ("21", ["hw1.py", "onlinetext.html"]),
            "名前": ("22", ["src/hw1.py"]),
            "C_c": ("23", ["hw1.py"]),
        },
        ["stray.py"],
    ),
    "Blackboard": (
        {
            f"HW_1_a_a_{EARLIER}_hw1.py": "",
            f"HW_1_a_a_{WHEN}_final_hw1.py": "",
            f"HW_1_a_a_{WHEN}.txt": "Name: Zoë A (a_a)\nAssignment: HW 1",
            f"HW_1_bb_{WHEN}_hw1.py": "",
        },
        {"Zoë A": ("a_a", ["final_hw1.py"]), "bb": ("bb", ["hw1.py"])},
        [f"HW_1_a_a_{EARLIER}_hw1.py"],
    ),
    "Gradescope": (
        {
            "submission_metadata.yml": METADATA,
            "submission_1/hw1.py": "",
            "submission_2/a/hw1.py": "",
        },
        {"Zoë A": ("007", ["hw1.py"]), "B": ("8", ["hw1.py"]), "C": ("", ["a/hw1.py"])},
        ["submission_3"],
    ),
    "plain": (
        dict.fromkeys(
            [
                "a_2027_01_x.py",
                "b_2027_01_x.zip",
                "c.d/hw1.py",
                "c.d.ipynb",
                "e.pdf",
                "list.csv",
                ".DS_Store",
            ],
            "",
        ),
        {
            "a_2027_01_x": ("", ["a_2027_01_x.py"]),
            "b_2027_01_x": ("", ["b_2027_01_x.zip"]),
            "c.d": ("", ["c.d.ipynb", "hw1.py"]),
            "e": ("", ["e.pdf"]),
        },
        ["list.csv"],
    ),
}


@pytest.mark.parametrize("form", ["folder", "zip", "wrapped zip"])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_a_download_is_recognised_without_a_flag(tmp_path, system, form):
    files, expected, unused = DOWNLOADS[system]
    if form == "folder":
        path = write(tmp_path, files)
    else:
        prefix = "export/hw1/" if form == "wrapped zip" else ""
        path = (
            write(tmp_path, {"a.zip": zip_of({prefix + n: d for n, d in files.items()})}) / "a.zip"
        )
    download = recognise(list_items(path, []), "hw1")
    found = {
        person.label: (person.id, sorted(item.name for item in submission.files))
        for submission in download.submissions.values()
        for person in submission.people
    }
    assert (download.system, found) == (system, expected)
    assert sorted(name for name, _ in download.unused) == unused
    assert [key for key, s in download.submissions.items() if s.late] == ["12"] * (
        system == "Canvas"
    )


@pytest.mark.parametrize(
    "name, label", [("ann/hw1.py", "ann"), ("A_1_assignsubmission_file/x.py", "A")]
)
def test_a_class_of_one(tmp_path, name, label):
    [submission] = recognise(
        list_items(write(tmp_path, {name: ""}), []), "hw1"
    ).submissions.values()
    assert submission.people[0].label == label


def test_an_empty_folder_is_a_student_and_a_link_is_listed(tmp_path):
    write(tmp_path, {"a/hw1.py": ""})
    (tmp_path / "b").mkdir()
    (tmp_path / "b/hw1.py").symlink_to(tmp_path / "a/hw1.py")
    download = recognise(list_items(tmp_path, []), "hw1")
    assert download.submissions["b"].files == []
    assert download.unused == [("b/hw1.py", "links are not followed")]


@given(st.lists(st.text("aA.=+@\\:<\n\x1b é", min_size=1, max_size=4), min_size=2, max_size=8))
def test_labels_are_unique_and_neither_paths_nor_formulas(names):
    items = [Item(f"{name}_{n}_assignsubmission_file/a.py", "") for n, name in enumerate(names)]
    labels = [s.people[0].label for s in recognise(items, "hw1").submissions.values()]
    assert len({label.casefold() for label in labels}) == len(names)
    assert all(
        label.isprintable() and label[0] not in ".=+@ " and "\\" not in label for label in labels
    )


CANVAS = [
    [
        "Student",
        "ID",
        "SIS User ID",
        "SIS Login ID",
        "Section",
        "HW 10 (9)",
        "Homework 1 (7)",
        "Current Score",
    ],
    ["    Points Possible", "", "", "", "", "50", "100", "(read only)"],
    ["Aé, Zoë", "11", "0012", "za", "A", "-3", "", "80"],
    ["=cmd()", "12", "", "bb", "A", "40", "", ""],
    ["Absent, C", "13", "", "cc", "A", "", "", ""],
    ["Excused, D", "14", "", "dd", "A", "", "EX", ""],
]
SCORES = [(Person("azoe", "11", label="azoe"), 92.5), (Person("b", "12", label="b"), 0.0)]


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def fill(tmp_path, data, scores, system, column=None):
    path = write(tmp_path, {"book.csv": data}) / "book.csv"
    return Gradebook(path, "hw1", column).fill(scores, 100, system)


@pytest.mark.parametrize(
    "encoding, delimiter, above",
    [
        ("utf-8", ",", ""),
        ("utf-8-sig", ",", "Autumn grades\r\n,,,\r\n\r\n"),
        ("cp1252", ";", "sep=;\r\n"),
        ("utf-16", "\t", ""),
    ],
)
def test_a_canvas_gradebook_is_filled_in_and_otherwise_kept(tmp_path, encoding, delimiter, above):
    data = (above + as_csv(CANVAS, delimiter) + "\r\n").encode(encoding)
    filled = fill(tmp_path, data, [*SCORES, (Person("new", "99", label="new"), 1.0)], "Canvas")
    expected = [row[:] for row in CANVAS]
    expected[2][6], expected[3][6] = "92,5" if delimiter == ";" else "92.5", "0"
    expected[3][0] = "'=cmd()"
    assert filled.data.decode(encoding) == as_csv(expected, delimiter)
    assert (filled.absent, filled.unmatched) == (["Absent, C (13)", "Excused, D (14)"], ["new"])


def test_a_moodle_worksheet_is_scaled_to_its_maximum(tmp_path):
    header = "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade)\r\n"
    rows = 'Participant 11,A,Submitted,{},10.00,"Friday, 1 January"\r\nParticipant 12,B,,{},10.00,-\r\n'
    filled = fill(
        tmp_path, header + rows.format("", ""), [SCORES[0], (SCORES[1][0], None)], "Moodle"
    )
    assert filled.data.decode() == header + rows.format("9.25", "")
    assert "scaled" in filled.notes[1]


def test_canvas_points_are_found_in_any_column_order(tmp_path):
    text = "ID,hw1,Student\r\n,{},Points Possible\r\n11,{},A\r\n"
    filled = fill(tmp_path, text.format("2.0E+01", ""), SCORES, "Canvas")
    assert filled.data.decode() == text.format("2.0E+01", "18.5")
    with pytest.raises(CourseError, match="out of '#REF!', not a number"):
        fill(tmp_path, text.format("#REF!", ""), SCORES, "Canvas")


def test_a_grade_entered_on_purpose_is_kept_and_an_old_score_is_replaced(tmp_path):
    text = "ID,hw1\r\n1,EX\r\n2,85\r\n3,{}\r\n4,90\r\n"
    scores = [
        (Person("", str(n), label=str(n)), s) for n, s in enumerate([97.0, 0.0, 90.0, 90.0], 1)
    ]
    filled = fill(tmp_path, text.format(70), scores, "Canvas")
    assert filled.data.decode() == text.format(90)
    assert filled.conflicts == ["1: kept EX, not 97", "2: kept 85, not 0", "3: replaced 70 with 90"]


def test_a_blackboard_file_is_matched_on_the_user_name(tmp_path):
    text = "Last Name\tUsername\tStudent ID\tHW1 [Total Pts: 100 Score] |5\r\nA\tza\tbb\t{}\r\nB\tBB\t2\t{}\r\n"
    filled = fill(
        tmp_path, text.format("", "").encode("utf-16"), [(Person("B", "bb"), 7.0)], "Blackboard"
    )
    assert filled.data.decode("utf-16") == text.format("", "7")


def test_a_name_matches_only_if_it_means_one_student(tmp_path):
    text = 'Name,Email\r\n"Lee, Ann",\r\nBo Li,\r\nBo Li,\r\n'
    filled = fill(
        tmp_path, text, [(Person(n, label=n), 5.0) for n in ("ann_lee", "bo li")], "plain"
    )
    assert filled.data.decode() == 'Name,Email,hw1\r\n"Lee, Ann",,5\r\nBo Li,,\r\nBo Li,,\r\n'
    assert filled.unmatched == ["bo li"]


def test_an_unclear_column_is_asked_for(tmp_path):
    text = "Student,ID,SVMs (1),Quiz (2)\r\nA,11,,\r\n"
    with pytest.raises(CourseError, match=r"'SVMs \(1\)', 'Quiz \(2\)' with --column"):
        fill(tmp_path, text, SCORES, "Canvas")
    assert fill(tmp_path, text, SCORES, "Canvas", "svms").data.endswith(b"A,11,92.5,\r\n")


@pytest.mark.parametrize(
    "data, cause", [(zip_of({"a": ""}), "Save As"), ("a,b\n1,2", "no header row")]
)
def test_a_file_that_is_no_gradebook_is_refused(tmp_path, data, cause):
    with pytest.raises(CourseError, match=cause):
        fill(tmp_path, data, SCORES, "Canvas")


def test_without_a_gradebook_canvas_gets_its_own_format():
    assert new_gradebook(SCORES, "hw1", 100, "Canvas").data.decode().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,hw1",
        "Points Possible,,,,,100",
        "azoe,11,,,,92.5",
        "b,12,,,,0",
    ]
