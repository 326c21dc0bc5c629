"""Whose files are whose, in each LMS's download, and which of them count."""

import pytest
from classes import MEDIAN, WORK, canvas_book, canvas_class
from hypothesis import given
from hypothesis import strategies as st
from support import ANSWER, MEAN, RIGHT, VARIANCE, write, zip_of

from svmkit.authoring.samples import as_notebook
from svmkit.classroom import lms
from svmkit.classroom.lms.listing import list_items
from svmkit.classroom.lms.system import NameHints
from svmkit.classroom.people.identity import Directory
from svmkit.classroom.people.roster import Roster
from svmkit.classroom.people.submissions import Item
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
            "aa (11)": ("11", ["hw1-1.ipynb", "hw1.ipynb", "my_tools.py"]),
            "aa (12)": ("12", ["hw1_2027_01.py"]),
            "13": ("13", ["hw1.py"]),
            "b_b": ("14", ["text.html"]),
        },
        ["notes.txt"],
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
            "stray": ("", ["stray.py"]),
        },
        [],
    ),
    "Blackboard": (
        {
            f"HW_1_a_a_{EARLIER}_hw1.py": "",
            f"HW_1_a_a_{WHEN}_final_hw1.py": "",
            f"HW_1_a_a_{WHEN}.txt": "Name: Zoë A (a_a)\nAssignment: HW 1",
            f"HW_1_bb_{WHEN}_hw1.py": "",
        },
        {"Zoë A": ("a_a", ["final_hw1.py", "hw1.py"]), "bb": ("bb", ["hw1.py"])},
        [],
    ),
    "Brightspace": (
        dict.fromkeys(
            [
                "31-7 - Zoë A - Jan 2, 2027 905 AM/hw1.py",
                "32-7 - B-b C - Jan 10, 2027 1205 PM - my - work.py",
                "index.html",
            ],
            "",
        ),
        {"Zoë A": ("31", ["hw1.py"]), "B-b C": ("32", ["my - work.py"])},
        [],
    ),
    "GitHub Classroom": (
        dict.fromkeys(["hw1-svm-aa/hw1.py", "hw1-svm-aa/.git/HEAD", "hw1-svm-b-b/src/hw1.py"], ""),
        {"aa": ("aa", ["hw1.py"]), "b-b": ("b-b", ["src/hw1.py"])},
        [],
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
    "": (
        dict.fromkeys(
            [
                "a_2027_01_x.py",
                "b_2027_02_x.zip",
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
            "b_2027_02_x": ("", ["b_2027_02_x.zip"]),
            "c.d": ("", ["c.d.ipynb", "hw1.py"]),
            "e": ("", ["e.pdf"]),
        },
        ["list.csv"],
    ),
}


def read(items):
    system, download = lms.recognise(lms.unwrapped(items, "hw1"), NameHints("hw1", Directory([])))
    return system.name, Roster([], download)


@pytest.mark.parametrize("form", ["folder", "zip", "wrapped zip"])
@pytest.mark.parametrize("system", DOWNLOADS)
def test_a_download_is_recognised_without_a_flag(tmp_path, system, form):
    files, expected, unused = DOWNLOADS[system]
    if form == "folder":
        path = write(tmp_path, files)
    else:
        prefix = "export/hw1/" if form == "wrapped zip" else ""
        data = zip_of({prefix + name: text for name, text in files.items()})
        path = write(tmp_path, {"a.zip": data}) / "a.zip"
    name, roster = read(list_items(path, []))
    found = {
        student.label: (student.person.id, sorted(file.name for file in student.submission.files))
        for student in roster.students
    }
    assert (name, found) == (system, expected)
    assert sorted(name for name, _ in roster.download.unused) == unused


@pytest.mark.parametrize(
    "name, label", [("ann/hw1.py", "ann"), ("A_1_assignsubmission_file/x.py", "A")]
)
def test_a_class_of_one(tmp_path, name, label):
    _, roster = read(list_items(write(tmp_path, {name: ""}), []))
    assert [student.label for student in roster.students] == [label]


def test_an_empty_folder_is_a_student_and_a_link_is_listed(tmp_path):
    write(tmp_path, {"a/hw1.py": ""})
    (tmp_path / "b").mkdir()
    (tmp_path / "b/hw1.py").symlink_to(tmp_path / "a/hw1.py")
    download = read(list_items(tmp_path, []))[1].download
    assert download.submissions["b"].files == []
    assert download.unused == [("b/hw1.py", "links are not followed")]


@given(st.lists(st.text("aA.=+@\\:<\n\x1b é(2)", min_size=1, max_size=5), min_size=2, max_size=8))
def test_labels_are_unique_and_neither_paths_nor_formulas(names):
    items = [Item(f"{name}_{n}_assignsubmission_file/a.py", "") for n, name in enumerate(names)]
    labels = [student.label for student in read(items)[1].students]
    assert len({label.casefold() for label in labels}) == len(names)
    assert all(
        label.isprintable() and label[0] not in ".=+@ " and "\\" not in label for label in labels
    )


@pytest.mark.parametrize("beside", ["list.xlsx", "handout.pdf", "work/stats1.py"])
def test_a_folder_of_students_beside_something_else_is_the_class(desk, beside):
    desk.run({"work/s1/stats1.py": WORK[10], "work/s2/stats1.py": WORK[6], beside: ""})
    assert {"s1": "10", "s2": "6"}.items() <= desk.scores().items()


@pytest.mark.parametrize(
    "files",
    [
        {f"section{n}/s{n}{m}/stats1.py": RIGHT for n in (1, 2) for m in (1, 2)},
        {f"section{n}/a{n}_{n}1_90{n}_stats1.py": RIGHT for n in (1, 2)},
        {"submissions.zip": zip_of(canvas_class({11: 10, 12: 6})), "list.csv": ""},
    ],
)
def test_a_section_or_a_download_is_not_graded_as_one_student(desk, files):
    with pytest.raises(CourseError, match="several students. Expected"):
        desk.run(files)
    assert not desk.out.exists()


NOTEBOOK = {score: as_notebook(text) for score, text in WORK.items()}


@pytest.mark.parametrize(
    "uploads, score, status",
    [
        ({"stats1.ipynb": NOTEBOOK[6], "stats1 (1).ipynb": NOTEBOOK[10]}, "10", "look"),
        ({"stats1.ipynb": NOTEBOOK[10], "final.py": MEDIAN}, "6", "look"),
        ({"stats1.py": MEDIAN, "a.py": MEDIAN, "z.py": RIGHT, "tools.py": ""}, "10", "look"),
        ({"stats1-1.py": MEAN + VARIANCE, "stats1-2.py": ANSWER}, "10", "graded"),
        ({"stats1.ipynb": NOTEBOOK[10], "stats1-1.ipynb": NOTEBOOK[10][:40]}, "10", "look"),
        ({"stats1.ipynb": NOTEBOOK[10], "plots.py": "print(1)"}, "10", "graded"),
        (
            {
                "tools.py": "def total(x): return 0",
                "stats1.py": "from tools import total\n" + RIGHT.replace("sum(x)", "total(x)"),
                "tools-1.py": "def total(x): return sum(x)",
            },
            "10",
            "graded",
        ),
    ],
)
def test_on_canvas_every_file_counts_and_of_two_versions_the_later(desk, uploads, score, status):
    desk.run({f"aa_11_{998 + n}_{name}": text for n, (name, text) in enumerate(uploads.items())})
    assert (desk.scores(), desk.scores("status")) == ({"aa": score}, {"aa": status})


def test_on_canvas_only_the_graded_work_makes_a_student_late(desk):
    files = {"aa_11_1_stats1.py": RIGHT, "aa_LATE_11_2_notes.pdf": "", "bb_LATE_12_3_x.py": RIGHT}
    desk.run(files | {"cc_LATE_13_4_notes.pdf": ""})
    assert desk.scores("late") == {"aa": "", "bb": "late", "cc": "late"}


@pytest.mark.parametrize("book", [None, canvas_book(dict.fromkeys([1, 2, 11, 12, 13], ""))])
def test_digits_in_a_teams_or_a_files_name_are_not_taken_for_an_id(desk, book):
    names = ["lab_1_11_900_stats1.py", "lab_2_12_901_stats1.py", "last13first13_13_902_2027_a.py"]
    desk.run(dict.fromkeys(names, RIGHT), book)
    assert sorted(desk.scores("id").values()) == ["11", "12", "13"]


def test_late_work_is_added_to_a_download_under_the_students_name(desk):
    files = canvas_class({11: 6, 12: 6, 14: 10}) | {"First13 Last13.ipynb": NOTEBOOK[9]}
    said = desk.run(files | {"First12 Last12.py": RIGHT}, canvas_book(dict.fromkeys(range(11, 15))))
    assert desk.column("ID", "stats1 (77)") == {"11": "6", "12": "10", "13": "9", "14": "10"}
    assert "Last12, First12: First12 Last12.py was added to the download" in said


@pytest.mark.parametrize(
    "earlier, later",
    [
        ("Jan 9, 2027 905 AM", "Jan 10, 2027 105 AM"),
        ("Jan 2, 2027 1205 AM", "Jan 2, 2027 105 AM"),
        ("Jan 2, 2027 1159 AM", "Jan 2, 2027 1201 PM"),
        ("Jan 31, 2027 9_05 PM", "Feb 1, 2027 9_05 AM"),
        ("Dec 31, 2026 905 PM", "Apr 1, 2027 905 AM"),
        ("30 juin 2027 9 h 05", "1 juil. 2027 8 h 05"),
        ("02 January, 2027 905", "02 January, 2027 1005"),
    ],
)
def test_on_brightspace_the_latest_attempt_counts(desk, earlier, later):
    said = desk.run({f"1-7 - A B - {earlier}/a.py": RIGHT, f"1-7 - A B - {later} - a.py": MEDIAN})
    assert (desk.scores(), desk.scores("status")) == ({"A B": "6"}, {"A B": "graded"})
    assert f"{earlier}/a.py: another version or attempt counts" in said


def test_attempts_whose_dates_cannot_be_read_need_a_look(desk):
    said = desk.run({f"1-7 - A B - {day} xyz 2027 905/a.py": RIGHT for day in (1, 2)})
    assert "Which attempt is the latest is not clear" in said


@pytest.mark.parametrize(
    "name, text, score, look",
    [
        (".txt", "See my last one", "10", "so an earlier attempt counts"),
        ("_a.pdf", "%PDF", "10", "so an earlier attempt counts"),
        ("_a.ipynb", "{", "10", "so an earlier attempt counts"),
        ("_a.py", MEAN, "4", "an earlier one starts questions that it does not"),
    ],
)
def test_a_latest_attempt_with_less_in_it_needs_a_look(desk, name, text, score, look):
    said = desk.run({f"HW_aa_{EARLIER}_a.py": RIGHT, f"HW_aa_{WHEN}{name}": text})
    assert desk.scores() == {"aa": score}
    assert look in said


@pytest.mark.parametrize("word", ["poging", "Versuch", "försök", "尝试"])
def test_blackboard_is_read_in_any_language(desk, word):
    def name(user, day, file="_a.py"):
        return f"HW 1_{user}_{word}_2027-01-0{day}-10-00-00{file}"

    files = {name("u1", 1): WORK[4], name("u1", 2): WORK[9], name("u2", 1): WORK[6]}
    said = desk.run(files | {name("u1", 2, ".txt"): "Naam: Aa Bb (u1)"})
    assert "from Blackboard" in said and desk.scores() == {"Aa Bb": "9", "u2": "6"}


def test_one_file_with_a_time_in_its_name_is_not_from_blackboard(desk):
    files = {"aa_11_1_a_copy_2027-01-02-10-00-00_b.py": WORK[9], "bb_12_2_a.py": WORK[4]}
    assert "from Canvas" in desk.run(files)


@pytest.mark.parametrize(
    "book", [None, "OrgDefinedId,Name\n#N0000002,Ann Adams\n#N0000001,Ann Adams\n"]
)
def test_brightspace_may_have_a_number_before_the_name(desk, book):
    start = "13001-555 - N0000001 - Ann Adams- "
    files = {
        f"{start}5 October 2026 203 PM - a.py": WORK[9],
        f"{start}5 October 2026 1103 AM - a.py": WORK[4],
    }
    desk.run(files, book)
    [row] = desk.table()
    assert (row["name"], row["id"], row["score"]) == ("Ann Adams", "N0000001", "9")
    assert not book or desk.column("OrgDefinedId", "stats1") == {"#N0000002": "", "#N0000001": "9"}
