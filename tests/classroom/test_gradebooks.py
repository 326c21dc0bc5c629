"""The right row, column and scale."""

import io
import random

import openpyxl
import pytest
from classes import WORK, as_csv, canvas_book, canvas_class, gradescope_metadata, moodle_sheet
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support import zip_of

from svmkit.classroom.lms import layouts
from svmkit.classroom.sheets import files as sheets
from svmkit.classroom.sheets.gradebook import open_gradebook
from svmkit.model.errors import CourseError

ATTEMPT = "attempt_2027-01-02-10-00-00"
DATE = "Jan 2, 2027 905 AM"
CANVAS = [
    ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", "Stats 10 (9)", "Stats 1 (7)"],
    ["", "", "", "", "", "", "Manual Posting"],
    ["Aé, Zoë", "11", "0012", "za", "A", "-3", ""],
    ["=cmd()", "12", "", "bb", "A", "40", ""],
    ["Absent, C", "13", "", "cc", "A", "", ""],
    ["Excused, D", "14", "", "dd", "A", "", "EX"],
    ["    Points\xa0Possible", "", "", "", "", "50", "5"],
]


def workbook(tabs):
    book, data = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for title, rows in tabs.items():
        tab = book.create_sheet(title)
        for row in rows:
            tab.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize(
    "encoding, delimiter, above",
    [
        ("utf-8-sig", ",", "Name,Autumn grades\r\n,,,\r\n\r\n"),
        ("cp1252", ";", "sep=;\r\n"),
        ("utf-16", "\t", ""),
    ],
)
def test_a_canvas_gradebook_is_filled_in_and_otherwise_kept(desk, encoding, delimiter, above):
    files = {"aézoë_11_1_a.py": WORK[9], "cmd_12_2_a.py": "", "new_99_3_a.py": WORK[1]}
    book = (above + as_csv(CANVAS, delimiter) + "\r\n").encode(encoding)
    said = desk.run(files | {"excusedd_14_4_a.py": WORK[1]}, book)
    expected = [row[:] for row in CANVAS]
    expected[2][6], expected[3][6] = "4,5" if delimiter == ";" else "4.5", "0"
    expected[3][0] = "'=cmd()"
    assert (desk.out / "gradebook.csv").read_bytes().decode(encoding) == as_csv(expected, delimiter)
    assert "No submission (1):\n  Absent, C\n" in said
    assert "or found twice (1):\n  new: no row fits" in said
    assert "Excused, D: kept EX, not 0.5" in said
    assert desk.scores("name")["aézoë"] == "Aé, Zoë"


def test_a_workbook_keeps_its_other_tabs_and_formulas(desk):
    rows = [["Autumn"], ["Name", "Student ID", "stats1 (out of 20)", "Twice"]]
    rows += [["Aa Bb", 7, None, "=C3*2"], ["Cc Dd", 8.0, None, "=C4*2"]]
    desk.run({"007.py": WORK[9], "8.py": WORK[4]}, workbook({"Notes": [["x", 1]], "Marks": rows}))
    filled = openpyxl.load_workbook(desk.out / "gradebook.xlsx")
    assert list(filled["Marks"].values)[2:] == [("Aa Bb", 7, 18, "=C3*2"), ("Cc Dd", 8, 8, "=C4*2")]
    assert list(filled["Notes"].values) == [("x", 1)]

    filled["Marks"]["C4"] = 15
    filled.save(desk.out / "gradebook.xlsx")
    with pytest.raises(CourseError, match="line 4: Cc Dd: .* is '15', and was '8'"):
        desk.run(gradebook=desk.path / "gradebook")


TEAMS = {
    "Team A_3_assignsubmission_file/a.py": WORK[10],
    "Team B_1_assignsubmission_file/a.py": WORK[4],
}


def test_every_member_of_a_moodle_team_gets_its_grade(desk):
    rows = [(1, "P a", "Team A"), (2, "P b", "Team A"), (3, "P c", "Team B"), (4, "P d", "Team C")]
    files = TEAMS | {"Default group_assignsubmission_file/a.py": WORK[1]}
    desk.run(files, moodle_sheet([*rows, (5, "P e", "Default group")]))
    assert list(desk.column("Identifier", "Grade").values()) == ["10", "10", "4", "", "1"]
    assert desk.scores() == {"P a": "10", "P b": "10", "P c": "4", "P e": "1"}


def test_without_its_group_column_a_moodle_team_is_on_nobodys_row(desk):
    files = TEAMS | {"P b_2_assignsubmission_file/a.py": WORK[6]}
    said = desk.run(files, moodle_sheet([(1, "P a"), (2, "P b"), (3, "P c")]))
    assert list(desk.column("Identifier", "Grade").values()) == ["", "6", ""]
    assert "Team A: no row fits" in said


def test_without_a_worksheet_moodle_gets_no_file_that_could_be_wrong(desk):
    assert "Export Moodle's grading worksheet" in desk.run(TEAMS)
    assert not (desk.out / "import.csv").exists()


@pytest.mark.parametrize(
    "header, word",
    [
        (
            "ID;Vollständiger Name;E-Mail-Adresse;Status;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)",
            "Teilnehmer/in",
        ),
        (
            "Identifiant;Nom complet;Adresse de courriel;Statut;Note;Note maximale;Date (note)",
            "Participant ",
        ),
        (
            "Tunniste;Koko nimi;Sähköposti;Tila;Arvosana;Enimmäisarvosana;Muokattu (arvosana)",
            "Osallistuja",
        ),
        ("ID;フルネーム;メールアドレス;ステータス;評点;最大評点;最終更新日時 (評定)", "参加者"),
    ],
)
@pytest.mark.parametrize("is_named", [False, True])
def test_a_moodle_worksheet_is_filled_in_any_language(desk, header, word, is_named):
    rows = "".join(f"\r\n{word}{n};P {n};p{n}@example.edu;x;;15,00;-" for n in (11, 12))
    title = header.split(";")[4]
    files = {"P 11_11_assignsubmission_file/a.py": WORK[9]}
    desk.run(files, header + rows, column=title if is_named else "")
    assert [row[title] for row in desk.table("gradebook.csv", ";")] == ["13,5", ""]
    assert desk.scores("email") == {"P 11": "p11@example.edu"}


@pytest.mark.parametrize("has_names", [False, True])
def test_blind_marking_on_moodle(desk, has_names):
    sheet = moodle_sheet([(11, "P a"), (12, "P b")])
    if not has_names:
        sheet = sheet.replace("Full name,", "").replace("P a,", "").replace("P b,", "")
    desk.run({"Participant_12_assignsubmission_file_/a.py": WORK[9]}, sheet)
    assert desk.column("Identifier", "Grade") == {"Participant 11": "", "Participant 12": "9"}


def test_extra_credit_is_capped_where_moodle_would_skip_it(desk):
    desk.adjust("P a,,,2")
    said = desk.run({"P a_1_assignsubmission_file/a.py": WORK[9]}, moodle_sheet([(1, "P a")]))
    assert (desk.scores(), desk.column("Full name", "Grade")) == ({"P a": "11"}, {"P a": "10"})
    assert "P a: 10, not 11" in said


def test_an_excuse_is_not_written_where_moodle_would_read_it_as_zero(desk):
    desk.adjust("P a,,EX")
    said = desk.run({"P a_1_assignsubmission_file/a.py": WORK[9]}, moodle_sheet([(1, "P a")]))
    assert desk.column("Full name", "Grade") == {"P a": ""}
    assert "imports only numbers (1):\n  P a: EX" in said


def test_two_teams_of_one_name_are_on_nobodys_row(desk):
    files = TEAMS | {"Team A_4_assignsubmission_file/a.py": WORK[1]}
    said = desk.run(files, moodle_sheet([(1, "P a", "Team A"), (2, "P b", "Team B")]))
    assert list(desk.column("Identifier", "Grade").values()) == ["", "4"]
    assert said.count("another submission fits the same row") == 2


def test_a_scale_that_the_staff_gave_is_remembered_and_a_sum_is_no_student(desk):
    book = "Name,stats1\naa,\nAverage,\n"
    desk.run({"aa.py": WORK[9]}, book, out_of=5.0)
    assert "No submission" not in desk.run(book=book)
    assert desk.column("Name", "stats1") == {"aa": "4.5", "Average": ""}


def test_anonymous_canvas_work_is_graded_and_returned_but_not_imported(desk):
    files = {"anon_aB3dE_901_a.py": WORK[9], "LATE_anon_12345_902_a.py": WORK[4]}
    assert "until they are posted" in desk.run(files)
    assert desk.scores() == {"12345": "4", "aB3dE": "9"}
    assert sorted(desk.replies()) == ["anon_12345_902_a.py", "anon_aB3dE_901_a.py"]
    assert not (desk.out / "import.csv").exists()
    with pytest.raises(CourseError, match="The download is anonymous"):
        desk.run(files, canvas_book({12345: ""}))


def test_a_canvas_team_needs_a_look_until_its_members_are_known(desk):
    book = canvas_book({11: "", 12: "", 13: ""})
    assert "If that is a team" in desk.run({"team1_12_900_a.py": WORK[9]}, book)
    groups = "name,canvas_user_id,user_id,login_id,sections,group_name\n" + "".join(
        f"x,{n},S{n},u{n},A,{team}\n" for n, team in [(11, "Team 1"), (12, "Team 1"), (13, "T 2")]
    )
    assert "Need a look" not in desk.run(book=book, roster=groups)
    assert desk.column("ID", "stats1 (77)") == {"11": "9", "12": "9", "13": ""}


@pytest.mark.parametrize(
    "header",
    [
        "Last Name\tFirst Name\tUsername\tStudent ID\tstats1 [Total Pts: 50 Score] |5",
        "Efternavn\tFornavn\tBrugernavn\tStudie-id\tstats1 [Point i alt: 50 Resultat] |5",
    ],
)
def test_blackboards_placeholders_are_filled_on_the_user_name(desk, header):
    text = header + "\r\nA\ta\ts_1\ts_2\t{}\r\nB\tb\tS_2\t2\t{}\r\nC\tc\ts_3\t3\t{}\r\n"
    book = text.format("Needs Grading", "In Progress(12.00)", "Needs Grading").encode("utf-16")
    desk.run({f"HW_s_1_{ATTEMPT}_a.py": WORK[9], f"HW_s_2_{ATTEMPT}_a.py": WORK[4]}, book)
    filled = (desk.out / "gradebook.csv").read_bytes().decode("utf-16")
    assert filled == text.format("45", "20", "Needs Grading")


BRIGHTSPACE = (
    "OrgDefinedId,Username,Last Name,First Name,Labs,"
    "stats1 Points Grade <Numeric MaxPoints:5 Weight:5>,"
    "Quiz Points Grade <Numeric MaxPoints:9 Category:stats1>,End-of-Line Indicator\r\n"
    "#1,#u1,Bb,Aa,Lab 1,{},,#\r\n#2,#u2,Aa,Bb,Lab 1,{},,#\r\n"
    "#3,#u3,Dd,Cc,Lab 2,{},,#\r\n#4,#u4,Dd,Cc,Lab 2,{},,#\r\n"
)


def test_brightspace_is_matched_on_names_and_namesakes_are_settled_by_the_staff(desk):
    files = {f"2-7 - Aa Bb - {DATE}/a.py": WORK[9], f"3-7 - Cc Dd - {DATE}/a.py": WORK[4]}
    book = BRIGHTSPACE.format("", "", "", "")
    said = desk.run(files, book)
    assert "Cc Dd (3): 2 rows fit (u3, u4)" in said and "No submission (1):\n  Bb Aa\n" in said
    assert desk.text("gradebook.csv").split() == BRIGHTSPACE.format("4.5", "", "", "").split()
    desk.adjust("u4,,,,,Cc Dd (3)")
    assert "Not found" not in desk.run(book=book)
    assert desk.text("gradebook.csv").split() == BRIGHTSPACE.format("4.5", "", "", "2").split()
    assert len(desk.replies()) == 2


def test_brightspace_teams_and_logins_before_names(desk):
    files = {
        f"8-7 - Lab 1 - Aa Bb - {DATE}/a.py": WORK[9],
        f"3-7 - u4 Cc Dd - {DATE}/a.py": WORK[4],
    }
    desk.run(files, BRIGHTSPACE.format("", "", "", ""))
    assert desk.text("gradebook.csv").split() == BRIGHTSPACE.format("4.5", "4.5", "", "2").split()


@pytest.mark.parametrize(
    "other",
    [
        ("Bb Aa", "2", "two@example.edu"),
        ("Aa Bb", "2", "two@example.edu"),
        ("Aa Bb", "", "two@example.edu"),
        ("Cc Dd", "1", "two@example.edu"),
        ("Aa Bb", "2", "one@example.edu"),
    ],
)
@pytest.mark.parametrize("title", ["Email", "Username"])
def test_a_conflict_on_any_kind_of_identifier_vetoes_a_match(desk, other, title):
    people = {1: [other], 2: [("Ee Ff", "", "THREE@example.edu"), ("G h", "04", "")]}
    files = {"submission_1/a.py": WORK[9], "submission_2/a.py": WORK[4]}
    book = f"Name,SID,{title}\nAa Bb,1,one@example.edu\nE. Ff,3,three@example.edu\nGg h,4,\n"
    said = desk.run(files | {"submission_metadata.yml": gradescope_metadata(people)}, book)
    assert desk.column("SID", "stats1") == {"1": "", "3": "4", "4": "4"}
    assert "no row fits" in said


GITHUB = 'identifier,github_username,github_id,name\nS11,g-a,12,\n"Last12, First12",G-b,11,Nick\n'


def test_github_clones_reach_the_gradebook_through_the_roster(desk):
    files = {"svm-g-a/a.py": WORK[9], "svm-g-b/a.py": WORK[4], "svm-g-u13/a.py": WORK[1]}
    said = desk.run(files | {"classroom_roster.csv": GITHUB}, canvas_book({11: "", 12: "", 13: ""}))
    assert desk.column("ID", "stats1 (77)") == {"11": "9", "12": "4", "13": ""}
    assert "from GitHub Classroom" in said and "g-u13: no row fits" in said


def test_a_github_roster_with_teams_serves_as_the_gradebook(desk):
    roster = "identifier,github_username,github_id,name,group_name\n"
    roster += "1,aa,5,,Red Team\n2,bb,6,,Red Team\n3,cc,7,,Blue\n"
    desk.run({"svm-red-team/a.py": WORK[9], "svm-blue/a.py": WORK[4]}, roster)
    assert desk.column("identifier", "stats1") == {"1": "9", "2": "9", "3": "4"}


def test_a_name_matches_only_if_it_means_one_student(desk):
    book = 'Name,Email\r\n"Bb, Aa",\r\nCc Dd,\r\nCc Dd,\r\n'
    said = desk.run({"aa_bb.py": WORK[5], "cc dd.py": WORK[5]}, book)
    assert desk.text("gradebook.csv") == 'Name,Email,stats1\n"Bb, Aa",,5\nCc Dd,,\nCc Dd,,\n'
    assert "2 rows fit" in said


def test_files_named_by_number_match_one_kind_of_number(desk):
    book = canvas_book(dict.fromkeys(range(11, 16), "")).replace(",S1", ",21")
    desk.run({"211.py": WORK[9], "212.py": WORK[4], "13.py": WORK[1]}, book)
    assert list(desk.column("ID", "stats1 (77)").values()) == ["9", "4", "", "", ""]


def test_without_a_gradebook_canvas_gets_its_own_format(desk):
    desk.run(canvas_class({11: 9}))
    assert desk.text("import.csv").splitlines() == [
        'Student,ID,SIS User ID,SIS Login ID,Section,"stats1 (svmkit, out of 10)"',
        "Points Possible,,,,,10",
        "last11first11,11,,,,9",
    ]


def opened(data, asked="", out_of=None):
    tabs = layouts("book", data.encode() if isinstance(data, str) else data)
    return open_gradebook(tabs, "hw1", asked, out_of)


@pytest.mark.parametrize(
    "titles, asked, header, out_of",
    [
        ("HW 10,Homework #01,hw1.2", "", "Homework #01", None),
        ("hw2,HW1 /20", "", "HW1 /20", 20),
        ("hw1 (25 pts),hw2 (5 pts)", "", "hw1 (25 pts)", 25),
        ("hw1 (%)", "", "hw1 (%)", 100),
        ("hw1 (10%)", "", "hw1 (10%)", None),
        ("Grade,Max points", "", "Grade", 8),
        ("HW1,HW1 - Max Points,HW2", "", "HW1", 8),
        ("SVMs part 1,Quiz", "svms", "SVMs part 1", None),
    ],
)
def test_the_column_and_its_scale_are_read_from_the_file(titles, asked, header, out_of):
    book = opened(f"Name,{titles}\nA,,8\n" if "," in titles else f"Name,{titles}\nA,\n", asked)
    assert (book.header, book.out_of) == (header, out_of)


@pytest.mark.parametrize(
    "data, cause",
    [
        (canvas_book({11: ""}, title="Homework 2 (1)"), r"'Homework 2 \(1\)' with --column"),
        ("Name,Midterm\nA,\n", "with --column"),
        ("Name,hw1,hw1 again\nA,,\n", "'hw1', 'hw1 again' with --column"),
        (canvas_book({11: ""}, "#REF!", "hw1 (7)"), "out of '#REF!'.*--out-of"),
        (canvas_book({11: ""}, "0", "hw1 (7)"), "out of '0'.*--out-of"),
        ("Student,ID,SIS Login ID,Section,hw1 (7)\nA,1,a,A,\n", "no maximum.*--out-of"),
        ("Name,hw1 (20)\nA,\n", "no maximum.*--out-of"),
        ("Username,hw1 [Total Pts: 9 Letter] |1\na,\n", "Set its display to Score"),
        (moodle_sheet([(1, "A")], "bad\ngood").replace("Maximum Grade", "Scale"), "scale of words"),
        (workbook(dict.fromkeys("AB", [["Name", "hw1"], ["A"]])), "several tabs"),
        ("Name,hw1\nBb, Aa,5\n", "line 2 has more cells"),
        ('Name,hw1\nA,\n"B,\nC,\n', "line 3.*quotation mark"),
        (zip_of({"a": ""}), "Save As"),
        ("a,b\n1,2", "no header row"),
        ("Name,hw1\n" + "a,\n" * sheets.MAX_ROWS, "more than 100,000 rows"),
    ],
    ids=range(15),
)
def test_what_is_not_clear_in_a_gradebook_is_refused_with_its_cause(data, cause):
    with pytest.raises(CourseError, match=cause):
        opened(data)


def test_the_staff_can_say_what_a_column_is_out_of():
    assert opened("Name,hw1 (20)\nA,\n", out_of=20.0).out_of == 20


def test_a_column_of_identifiers_cannot_be_asked_for():
    with pytest.raises(CourseError, match="which column"):
        opened(canvas_book({11: ""}), "SIS User ID")


def generated_people(rng):
    """Few names, so that many are shared or reversed, and every kind of number from one range."""
    size = rng.randint(3, 8)
    ids, sids = (rng.sample(range(1, 10), size) for _ in range(2))
    names = [rng.sample(["Aa", "Bé", "Cc", "Dd"], 2) for _ in range(size)]
    return [
        {
            "first": first,
            "last": last,
            "name": f"{first} {last}",
            "id": id,
            "sid": sid,
            "login": f"u{sid}",
            "email": f"u{sid}@example.edu",
            "team": rng.randint(1, 3),
            "score": rng.choice(list(WORK)),
        }
        for (first, last), id, sid in zip(names, ids, sids, strict=True)
    ]


TEAM_SCORES = {1: 10, 2: 6, 3: 4}
DOWNLOADS = {
    "canvas": "{last}{first}_{id}_9{sid}_a.py",
    "moodle": "{name}_{id}_assignsubmission_file/a.py",
    "moodle teams": "Team {team}_{team}_assignsubmission_file/a.py",
    "blackboard": f"HW_{{login}}_{ATTEMPT}_a.py",
    "brightspace": f"{{id}}-7 - {{name}} - {DATE}/a.py",
    "gradescope": "submission_{id}/a.py",
    "numbers": "{sid}/a.py",
}
# The header, each row, and the row of points. The last cell of a row tells whose it is.
BOOKS = {
    "canvas": (
        "Student|ID|SIS User ID|SIS Login ID|Section|stats1 (3)|Notes",
        "{last}, {first}|{id}|{sid}|{login}|A||{login}",
        "Points Possible|||||{max}|",
    ),
    "moodle": (
        "Identifier|Full name|Status|Grade|Maximum Grade|Notes",
        "Participant {id}|{name}|x||{max}|{login}",
    ),
    "moodle teams": (
        "Identifier|Full name|Status|Group|Grade|Maximum Grade|Notes",
        "Participant {id}|{name}|x|Team {team}||{max}|{login}",
    ),
    "blackboard": (
        "Last Name|First Name|Username|Student ID|stats1 [Total Pts: {max} Score]|Notes",
        "{last}|{first}|{login}|{sid}|Needs Grading|{login}",
    ),
    "brightspace": (
        "OrgDefinedId|Last Name|First Name|stats1 Points Grade <Numeric MaxPoints:{max}>|Notes",
        "#00{sid}|{last}|{first}||{login}",
    ),
    "own": ("Name|ID|Email|stats1 (out of {max})|Notes", "{name}|{sid}|{email}||{login}"),
}
# Where the two share an identifier, everyone in the gradebook must get their grade.
SURE = [(s, s) for s in ("canvas", "moodle", "moodle teams", "blackboard")]
SURE += [
    ("gradescope", "canvas"),
    ("gradescope", "own"),
    ("blackboard", "canvas"),
    ("numbers", "own"),
]
BY_NAME = [("brightspace", "brightspace"), ("canvas", "own"), ("moodle", "canvas")]
UNSURE = [*BY_NAME, ("numbers", "canvas"), ("moodle teams", "moodle")]


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.sampled_from(SURE + UNSURE), st.integers(0, 10**6))
def test_no_grade_lands_on_another_row_or_another_scale(desk, tmp_path_factory, pair, seed):
    (source, kind), rng = pair, random.Random(seed)
    people, maximum = generated_people(rng), rng.choice([5, 10, 50, 100])
    if source == "moodle teams":
        for person in people:
            person["score"] = TEAM_SCORES[person["team"]]
    # With names or bare numbers alone, a stranger who takes an absentee's place cannot be seen.
    is_blind = pair in BY_NAME or pair == ("numbers", "canvas")
    booked = people if is_blind else people[:1] + [p for p in people[1:] if rng.random() < 0.7]
    active = people[:1] + [p for p in people[1:] if rng.random() < 0.8]
    files = {DOWNLOADS[source].format(**p): WORK[p["score"]] for p in active}
    if source == "gradescope":
        submitters = {p["id"]: [(p["name"], p["sid"], p["email"])] for p in active}
        files["submission_metadata.yml"] = gradescope_metadata(submitters)
    header, line, *points = (text.replace("{max}", str(maximum)) for text in BOOKS[kind])
    rows = [text.split("|") for text in [*points, *(line.format(**p) for p in booked)]]
    rng.shuffle(rows)
    delimiter, encoding = rng.choice(",;\t"), rng.choice(["utf-8-sig", "utf-16", "cp1252"])
    desk.out = tmp_path_factory.mktemp("out")
    try:
        desk.run(files, as_csv([header.split("|"), *rows], delimiter).encode(encoding))
    except CourseError as error:
        assert pair not in SURE and "None of the students" in str(error)
        return
    title = next(title for title in header.split("|") if title.startswith(("stats1", "Grade")))
    text = (desk.out / "gradebook.csv").read_bytes().decode(encoding)
    (desk.out / "gradebook.csv").write_text(text)
    cells = desk.column("Notes", title, delimiter=delimiter)
    for person in booked:
        cell = sheets.number(cells[person["login"]])
        is_in_a_team = source == "moodle teams" and person["team"] in {p["team"] for p in active}
        right = person["score"] * maximum / 10 if person in active or is_in_a_team else None
        assert cell == right or cell is None and pair not in SURE


@given(st.text('ab ,;"\n−é名€ß😀', max_size=12), st.sampled_from(["utf-8", "utf-16", "cp1252"]))
def test_any_text_is_read_as_it_was_saved(text, encoding):
    data = as_csv([["a", "b"], ["1", text]]).encode(encoding, "replace")
    [[sheet, *_]] = sheets.readings("a.csv", data)
    assert sheet.rows[1] == ["1", text.encode(encoding, "replace").decode(encoding)]
