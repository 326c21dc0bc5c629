"""What goes back to students, and what the report tells the staff."""

import ast
import io
import re
import time
import zipfile

import nbformat
import pytest
from classes import MEDIAN, WORK, canvas_class
from hypothesis import given
from hypothesis import strategies as st
from support import ANSWER, MEAN, RIGHT, ROOT, VARIANCE, edit, example_course, zip_of

from svmkit.authoring.samples import as_notebook, solution
from svmkit.classroom.copies import Fingerprints
from svmkit.course.assignment import Assignment
from svmkit.course.choices import choice_texts
from svmkit.model.result import Excerpt
from svmkit.model.spec import NUMERIC_FORMS
from svmkit.views.code import listing

MARKUP = "<img src=x onerror=document.title=1>"
HOSTILE = f"def mean(x):\n    raise ValueError({MARKUP + '``` $x$ ' + 'x' * 300!r})\n"


def test_each_file_returned_to_canvas_opens_under_the_students_own_name(desk):
    files = {
        "aa_11_901_stats1.ipynb": as_notebook(HOSTILE),
        "aa_11_902_notes.pdf": "",
        "team_1_LATE_12_903_link.py": HOSTILE,
        "cc_13_904_work.zip": zip_of({"a.py": WORK[9]}),
        "dd_14_905_work.PDF": "",
        "ee_15_906_work.docx": "",
        "ff_16_text.html": "",
    }
    said = desk.run(files)
    # As Canvas reads a name: the first two parts that are all digits.
    replies = {
        tuple(part for part in name.split("_") if part.isdigit())[:2]: data
        for name, data in desk.replies().items()
        if not name.split("_")[-1].startswith("link")
    }
    assert sorted(replies) == [("11", "901"), ("12", "903"), ("13", "904"), ("14", "905")]
    notebook = nbformat.reads(replies["11", "901"].decode(), 4)
    nbformat.validate(notebook)
    [cell] = [cell for cell in notebook.cells if MARKUP in cell.source]
    assert cell.cell_type == "markdown" and cell.source.startswith("````\n")
    assert ast.parse(replies["12", "903"]).body == [] and MARKUP.encode() in replies["12", "903"]
    assert b"9 of 10" in zipfile.ZipFile(io.BytesIO(replies["13", "904"])).read("feedback.html")
    assert replies["14", "905"].startswith(b"%PDF")
    assert "Not in feedback.zip (2):\n  ee\n  ff\n" in said


@pytest.mark.parametrize(
    "start",
    [
        "Zoë A_21_assignsubmission_file/",
        "Zoë A_21_assignsubmission_file_/",
        "Zoë A_21_assignsubmission_file_",
        "31-7 - Zoë A - Jan 2, 2027 905 AM/",
        "31-7 - Zoë A - Jan 2, 2027 905 AM - ",
    ],
)
def test_moodle_and_brightspace_get_the_page_under_the_downloads_own_names(desk, start):
    desk.run({f"{start}a.py": MEDIAN})
    page = (desk.out / "students/Zoë A/feedback.html").read_bytes()
    assert desk.replies() == {f"{start}feedback.html": page}


def test_blackboards_comments_are_filled_and_the_staffs_own_stay(desk):
    def run(work, *comments):
        rows = "".join(f'u{n},,"{comment}",SMART_TEXT\n' for n, comment in enumerate(comments))
        book = "Username,stats1 [Total Pts: 10 Score] |5,Feedback to Learner,Feedback Format\n"
        desk.run({f"HW_u{n}_attempt_2027-01-02-10-00-00_a.py": work for n in (0, 1)}, book + rows)
        return list(desk.column("Username", "Feedback to Learner").values())

    ours, theirs = run(HOSTILE, "", "Well done")
    assert "Score: 0 of 10" in ours and "&lt;img" in ours and "<img" not in ours
    assert theirs == "Well done"
    ours, added_to = run(RIGHT, f"<p>{ours}</p>", f"{ours} See me.")
    assert "Score: 10 of 10" in ours and added_to.endswith("See me.")


def test_a_line_that_is_pointed_at_leads_to_the_code(desk):
    desk.run(
        {"aa_11_1_a.ipynb": as_notebook("1", MEDIAN), "bb_12_2_a.zip": zip_of({"a.py": MEDIAN})}
    )
    page = desk.text("students/aa/feedback.html")
    assert '<a href="#line1">a.ipynb, cell 2, line 2</a>' in page
    assert re.search('id="line1" class="pointed"><i>2</i>.*<mark>np.median</mark>', page)


def test_checks_that_are_never_to_be_shown_are_not_sent(desk):
    desk.folder = example_course(desk.path)
    edit(desk.folder / "assignment.toml", "seed =", 'show_hidden = "hidden"\nseed =')
    desk.run({"aa_11_1_a.py": RIGHT.replace("'c'", "'a'")})
    [reply] = desk.replies().values()
    assert b"9 of 10" in reply and b"the answer is" not in reply


def test_the_report_groups_errors_and_gives_each_checks_rate_and_name(desk):
    desk.folder = example_course(desk.path)
    edit(desk.folder / "assignment.toml", "seed =", 'waive = ["variances"]\nseed =')
    doubled = ["return 2 * sum(x) / len(x)", "print(1); return x.mean() * 2", "return 3 * x.mean()"]
    files = {f"d{n}.py": f"def mean(x): {body}\n" for n, body in enumerate(doubled)}
    files |= {f"a{n}.py": MEAN + VARIANCE + ANSWER.replace("c", "a") for n in range(3)}
    said = desk.run(
        files | {"lib.py": "import sklearn\ndef mean(x): return sklearn.mean(x)", "m.py": MEDIAN}
    )
    text = " ".join(re.sub("<[^>]*>", " ", desk.text("report.html")).split())
    assert re.search("3 × Adding a constant.*You answered &#39;a&#39;.*1 × median for mean", text)
    assert re.search(r"2 × mean in question 1 [^×]* d0 ; d1 2 that only one student made", text)
    assert re.search(r"means [^%]* 62% \(5\).*variances [^%]* waived", text)
    assert "lib: mean uses what is not allowed" in said


def statements(text):
    return [ast.get_source_segment(text, node) for node in ast.parse(text).body]


def disguised(text):
    """With other names and layout, no comments or docstrings, and in another order."""
    tree = ast.parse(text)
    for function in (node for node in tree.body if isinstance(node, ast.FunctionDef)):
        own = {
            n.id
            for n in ast.walk(function)
            if isinstance(getattr(n, "ctx", 0), ast.Store) and isinstance(n, ast.Name)
        }
        for node in ast.walk(function):
            if isinstance(node, ast.Name) and node.id in own:
                node.id = f"my_{node.id}"
        function.returns = None
    tree.body.reverse()
    return re.sub(r'(?s)""".*?"""', "'# mine'  # it's mine", ast.unparse(tree))


def test_copies_are_known_through_other_names_comments_and_order(hw1):
    fingerprint = Fingerprints(hw1.spec, hw1.reference_text)
    published, loops = (ast.unparse(ast.parse(solution(hw1, loops=flag))) for flag in (False, True))
    assert fingerprint(statements(solution(hw1)))[1]
    assert fingerprint(statements(disguised(published).replace("0.001", "1e-3")))[1]
    own, is_published = fingerprint(statements(loops))
    assert own and not is_published
    assert fingerprint(statements(disguised(loops) + "\nX = 3\nprint(X)"))[0] == own
    assert fingerprint(statements(loops.replace(" < 1", " <= 1")))[0] != own
    assert fingerprint(statements(published)[:9]) == ("", False)


def test_copies_need_a_look_and_lose_nothing_and_short_code_or_a_team_is_no_copy(desk):
    steps = "".join(f"    total = (total + {n}) - {n}\n" for n in range(30))
    long = f"def mean(x):\n    total = sum(x)\n{steps}    return total / len(x)\n"
    files = {
        "aa.py": long,
        "bb.py": long.replace("total", "t") + "# mine",
        "cc.py": MEAN,
        "dd.py": MEAN,
    }
    roster = "Name,Team\naa,\nbb,\ncc,\ndd,\nee,T\nff,T\n"
    said = desk.run(files | {"T.py": long.replace("29", "31")}, roster=roster)
    assert "Copies, but for names and comments (1):\n  aa; bb: the same code" in said
    assert set(desk.scores().values()) == {"4"}
    assert [name for name, status in desk.scores("status").items() if status == "look"] == [
        "aa",
        "bb",
    ]
    assert "same code" not in desk.text("students/aa/feedback.html")
    desk.adjust("aa,,,,Extension granted", "bb,,,,Seen")
    assert "Copies that are settled (1):\n  aa; bb: the same code" in desk.run()
    assert set(desk.scores("status").values()) == {"graded"}


@given(st.text("ab1 \n\"'\\#<>&if", max_size=40))
def test_a_listing_shows_the_text_and_nothing_else(text):
    [(_, page)] = listing([Excerpt("a.py", 1, text)], []).places
    lines = [re.sub("</?span[^<>]*>", "", line) for line in re.findall("<code>(.*)</code>", page)]
    assert "\n".join(lines) == text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def test_a_listing_is_in_the_order_of_cells_and_lines():
    excerpts = [Excerpt(f"a, cell {n}", line, "x") for n, line in [(10, 5), (9, 1), (10, 1)]]
    shown = [(place, re.findall(r"<i>(\d)", html)) for place, html in listing(excerpts, []).places]
    assert shown == [("a, cell 9", ["1"]), ("a, cell 10", ["1", "5"])]


@pytest.mark.parametrize("piece", ['"', '"""\\', "'a\\", "\n", "(", "a ", "def "])
def test_hostile_code_takes_little_time(stats1, piece):
    started = time.process_time()
    for size in (190_000, 1_000_000):
        text = piece * (size // len(piece))
        assert listing([Excerpt("a.py", 1, text)], []).is_cut or size < 200_000
        assert Fingerprints(stats1.spec, RIGHT)([text]) == ("", False)
    assert time.process_time() - started < 2


def test_the_pages_of_300_students_in_a_browser(desk, chromium):
    scores = {n: list(WORK)[n % len(WORK)] for n in range(1, 300)}
    book = "Student,ID,SIS Login ID\n" + "".join(f'"Last{n}, First{n}",{n},u{n}\n' for n in scores)
    desk.run(canvas_class(scores) | {"x_999_1_a.py": HOSTILE}, f"{book}{MARKUP},999,\n")
    for width, scheme in [(1200, "light"), (360, "dark")]:
        page = chromium.new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
        requests = []
        page.on("request", lambda request, requests=requests: requests.append(request.url))
        page.goto((desk.out / "report.html").as_uri())
        paper = page.evaluate("getComputedStyle(document.body).backgroundColor")
        assert (paper == "rgb(255, 255, 255)") == (scheme == "light")
        assert page.locator("h2").first.inner_text() == "Need a look"
        assert "50 × median for mean in question 1" in page.inner_text("body")
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        rows = page.locator("#table tbody tr:visible")
        for first_score in ("0", "10"):
            page.click("#table th:has-text('Score')")
            assert rows.first.locator("strong").inner_text() == first_score

        page.fill("#search", "first296 LAST")
        assert rows.count() == 1
        page.emulate_media(media="print")
        assert rows.count() == 300 and page.locator("#table th:visible").count() == 6
        assert page.get_by_text("shifting").is_visible()
        page.emulate_media(media="screen")
        rows.locator("a", has_text="code").click()
        assert "np.median" in page.locator(".pointed").inner_text()

        page.go_back()
        page.fill("#search", "onerror")
        rows.locator("a").first.click()
        assert page.inner_text("body").count(MARKUP) >= 3
        assert page.locator("img, script").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert all(url.startswith("file:") and url.endswith(".html") for url in requests)


def test_the_report_finds_names_as_they_are_typed_and_those_without_work(desk, chromium):
    book = (
        "Name,Email\nŁukasz Søren,a@example.edu\nPat O'Brien,b@example.edu\nNo Work,c@example.edu\n"
    )
    desk.run({"lukasz soren.py": RIGHT, "b@example.edu.py": RIGHT}, book)
    assert list(desk.column("Name", "stats1").values()) == ["10", "10", ""]
    page = chromium.new_page()
    page.goto((desk.out / "report.html").as_uri())
    for typed, found in [
        ("lukasz", "Łukasz"),
        ("O’Brien", "Pat"),
        ("obrien", "Pat"),
        ("c@example", "no submission"),
    ]:
        page.fill("#search", typed)
        assert found in page.locator("#table tbody tr:visible").inner_text()


def test_the_wrong_answers_to_one_concept_question_share_a_card_with_their_wording(desk):
    files = {f"s{n}.py": RIGHT.replace("'c'", repr(letter)) for n, letter in enumerate("aabb")}
    desk.run(files | {f"m{n}.py": MEDIAN for n in range(3)})
    text = " ".join(re.sub("<[^>]*>", " ", desk.text("report.html")).split())
    card = "4 × Adding a constant.*2 × You .* a. grows by 5 c. stays.*2 × You .* b. grows by 25"
    assert re.search(f"{card}.*3 × median for mean", text)


@pytest.mark.parametrize("name", ["hw1", "hw2", "hw3", "hw4"])
def test_the_wording_of_every_bundled_choice_is_found(name):
    assignment = Assignment(ROOT / "solutions" / name)
    found = choice_texts(assignment.files, assignment.spec)
    asked = {
        name: form for name, form in assignment.spec.answers.items() if form not in NUMERIC_FORMS
    }
    assert {name: "".join(choices) for name, choices in found.items()} == asked
