"""Answers in words reach the staff, and no total is exported without its mark."""

import re
import zipfile
from html.parser import HTMLParser

import nbformat
import pytest
from classes import answered
from hypothesis import example, given
from hypothesis import strategies as st
from support import ROOT, edit, example_course, svmkit, with_written, zip_of

from svmkit.authoring.student_zip import student_files
from svmkit.course.settings import read_settings
from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError
from svmkit.upload.written import PLACEHOLDER
from svmkit.views.markdown import rendered
from svmkit.views.results_json import results_json

BOOK = "Name,Email,stats1 (out of 15)\nAnn,ann@example.edu,\nBo,bo@example.edu,\n"


def test_students_never_get_the_model_answer_and_build_says_how_to_mark(key, graded, tmp_path):
    done = svmkit("build", "--out", tmp_path, cwd=key.assignment.folder)
    assert "give the autograder 10 points" in done.stdout
    with zipfile.ZipFile(tmp_path / "stats1/student.zip") as archive:
        assert not [name for name in archive.namelist() if b"fitted too" in archive.read(name)]
    results = results_json(graded({"a.ipynb": answered(key, "Because.")}, key), "visible")
    assert sum(test["max_score"] for test in results["tests"]) == results["score"] == 10
    assert "fitted too" not in str(results)


@pytest.mark.parametrize("place", ["blank", "question", "closing", "after", "instead", "bottom"])
def test_an_answer_is_found_wherever_near_its_question_it_was_typed(key, graded, place):
    notebook = nbformat.reads(student_files(key)["stats1.ipynb"], 4)
    cells, words = notebook.cells, "" if place == "blank" else "The mean took one."
    at = next(at for at, cell in enumerate(cells) if PLACEHOLDER in cell.source)
    if place in ("question", "closing"):
        cells[at + (1 if place == "closing" else -1)].source += f"\n\n{words}"
    elif place == "bottom":
        cells.append(nbformat.v4.new_markdown_cell(words := f"## Q4\n{words}"))
    else:
        cells[at if place == "instead" else at + 2 : at + 2] = [
            nbformat.v4.new_markdown_cell(words)
        ]
    assert graded({"a.ipynb": nbformat.writes(notebook)}, key).written[0].text == words


def test_a_pasted_picture_and_the_words_after_it_are_both_kept(key, graded, desk):
    picture = "data:image/png;base64," + "A" * 30_000
    upload = {"ann.ipynb": answered(key, f"![plot]({picture}) So it is.")}
    result = graded(upload, key)
    assert (result.written[0].words, picture in result.written[0].text) == (3, True)
    assert "AAAA" not in str(results_json(result, "visible"))
    desk.folder = key.assignment.folder
    desk.run(upload)
    assert picture in desk.text("written.html")
    assert f'<img src="{picture}"' in desk.text("students/ann/feedback.html")
    assert "So it is." in desk.text("written.html")


def test_a_picture_that_jupyter_has_attached_is_kept_and_counted(key, graded):
    notebook = nbformat.reads(answered(key, "See ![a](attachment:my%20plot.png)"), 4)
    [cell] = [cell for cell in notebook.cells if "attachment:" in cell.source]
    cell.attachments = {"my plot.png": {"image/png": "AAAA\nBBBB"}}
    result = graded({"a.ipynb": nbformat.writes(notebook)}, key)
    assert "(data:image/png;base64,AAAABBBB)" in result.written[0].text
    assert "1 word and 1 picture found" in results_json(result, "visible")["output"]


def test_an_answer_that_is_cut_off_says_so_and_needs_a_look(key, graded):
    result = graded({"a.ipynb": answered(key, "word " * 5_000)}, key)
    assert result.written[0].text.endswith("was cut off.]")
    assert "too long to keep whole" in result.looks[0]


def test_a_total_waits_for_its_mark_and_a_changed_answer_needs_a_look(key, desk):
    desk.folder = key.assignment.folder
    files = {
        "ann@example.edu.ipynb": answered(key, "One <b>less</b>."),
        "bo@example.edu.ipynb": answered(key, ""),
    }
    desk.run(files, BOOK)
    assert all(text in desk.text("written.html") for text in ("fitted too", "One &lt;b&gt;less"))
    assert set(desk.scores().values()) == {""}
    assert set(desk.scores("status").values()) == {"unmarked"}

    desk.adjust("ann@example.edu,4,3.5,,Nearly,")
    desk.run(book=BOOK)
    assert desk.column("Name", "stats1 (out of 15)") == {"Ann": "13.5", "Bo": ""}
    pages = "".join(page.read_text() for page in desk.out.glob("students/*/feedback.html"))
    assert "Nearly" in pages
    assert "fitted too" not in pages

    said = desk.run({**files, "ann@example.edu.ipynb": answered(key, "Other words.")}, BOOK)
    assert "1 graded now, 1 unchanged" in said
    assert "changed after it was marked" in desk.text("report.html")


def test_the_handout_of_hw4_holds_nothing_of_its_rubric():
    key = open_key(ROOT / "solutions/hw4")
    texts = [item.text[:40] for item in key.assignment.settings.rubrics[12]]
    shipped = b"".join(
        d if isinstance(d, bytes) else d.encode() for d in student_files(key).values()
    )
    assert len(texts) == 5 and not [text for text in texts if text.encode() in shipped]


@pytest.mark.parametrize(
    "rubric, cause",
    [
        ('[{ points = 4, text = "a" }]', "gives at most 4 of its 5 points"),
        ('[{ point = 5, text = "a" }]', "did you mean points"),
        ('[{ points = 5, text = "a" }, { points = 1, text = "a " }]', "different items"),
        ('["a"]', "Expected `object`"),
    ],
)
def test_a_rubric_that_cannot_be_marked_by_is_refused(tmp_path, rubric, cause):
    path = with_written(example_course(tmp_path)) / "assignment.toml"
    edit(path, "written = true", f"written = true\nrubric = {rubric}")
    with pytest.raises(CourseError, match=cause):
        read_settings(path)


def test_a_mark_under_add_is_listed_and_a_removed_mark_clears_the_total(key, desk):
    desk.folder = key.assignment.folder
    desk.adjust("Ann,4,3")
    desk.run({"Ann.ipynb": answered(key, "Because.")}, BOOK)
    assert "3.0 / 5" in desk.text("report.html")
    desk.adjust("Ann,4,,3")
    said = desk.run(book=desk.text("gradebook.csv"))
    assert "line 2: question 4 has no mark to add to. Put the mark under set" in said
    assert "Ann: 13 -> nothing" in said
    assert desk.column("Name", "stats1 (out of 15)") == {"Ann": "", "Bo": ""}


def test_a_written_question_stands_in_its_place_among_the_others(desk):
    desk.folder = with_written(example_course(desk.path))
    for name in ("assignment.toml", "stats1.py", "hidden_checks.py"):
        path = desk.folder / name
        path.write_text(re.sub(r"(questions\.|question=|\bq)3\b", r"\g<1>5", path.read_text()))
    desk.run({"ann.ipynb": answered(open_key(desk.folder), "Because.")})
    assert re.findall('section id="q(.)"', desk.text("students/ann/feedback.html")) == list("1245")


def test_files_beside_the_code_are_kept_under_safe_names_and_count_as_the_answer(key, desk):
    desk.folder = key.assignment.folder
    inside = {"a.ipynb": answered(key, ""), "../my answer.PDF": "%PDF-1", "README.md": "given"}
    files = {"aa.zip": zip_of(inside), "bb/a.ipynb": answered(key, "")}
    files["bb/typed.html"] = "<p>One &lt; two</p><script>alert(1)</script>"
    desk.adjust("aa,4,5")
    desk.run(files)
    [stored] = (desk.out / "answers").iterdir()
    page = desk.text("written.html")
    assert stored.read_text() == "%PDF-1" and f'href="answers/{stored.name}"' in page
    assert "One &lt; two" in page and "alert(1)" not in page and "README" not in page
    assert "my answer.PDF" in desk.text("students/aa/feedback.html")
    said = desk.run(files | {"aa.zip": zip_of(inside | {"../my answer.PDF": "%PDF-2"})})
    assert "changed after it was marked" in said and not stored.exists()


PIECES = [
    "$",
    "$$",
    "\\text{",
    "}",
    "<b onx=1>",
    "[a](",
    "![a](",
    "http://a.example)",
    "\n",
    "`",
    "&lt;",
]
PIECES += [
    "\\href{a}{b}",
    "\\style{a}",
    "x^2",
    "data:image/png;base64,AA",
    '"',
    "```",
    "\\unicode{3c}",
]


@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
@example(r"$\text{<script>}\def\a{\a\a}\a$ $\text{</mtext><img src=x>}$")
def test_rendered_text_can_run_and_fetch_nothing(text):
    class Tags(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ("p", "br", "code", "pre", "img") or tag.startswith("m")
            for name, value in attributes:
                assert name not in ("href", "style") and not name.startswith("on")
                assert name != "src" or value.startswith("data:image/")

    Tags().feed(rendered(text))


def test_maths_is_rendered_and_no_words_are_lost():
    page = rendered("It costs $5 or $6.\n\nSo $x_i < \\frac{1}{2}$.\n\n[note]: kept\n\n$50% less$")
    assert "<mfrac>" in page and "$5 or $6" in page and "[note]: kept" in page and "less" in page
    assert rendered(r"$$\begin{aligned} a &= 1 \\ b &= 2 \end{aligned}$$").count("<mtr>") == 2


def test_a_later_upload_counts_where_only_the_words_differ(desk, key):
    desk.folder = key.assignment.folder
    draft, final = (answered(key, words) for words in ("A draft.", "My last word."))
    desk.run({"aa_11_900_stats1.ipynb": draft, "aa_11_950_stats1-1.ipynb": final})
    assert "My last word" in desk.text("written.html") and "draft." not in desk.text(
        "students/aa/feedback.html"
    )
    assert "The later stats1-1.ipynb counts" in desk.text("report.html")


def test_an_answer_in_an_earlier_attempt_is_shown_or_needs_a_look(desk, key):
    desk.folder, blank = key.assignment.folder, answered(key, "")
    attempt = "{0}-7 - Aa {1} - Feb 1, 2027 {2} PM/{3}".format
    said = desk.run(
        {
            attempt(1, "Bb", 905, "answers.pdf"): "%PDF-1.4",
            attempt(1, "Bb", 906, "stats1.ipynb"): blank,
            attempt(2, "Cc", 905, "stats1.ipynb"): answered(key, "Because."),
            attempt(2, "Cc", 906, "stats1.ipynb"): blank,
        }
    )
    assert "answers.pdf" in desk.text("written.html")
    assert "Aa Cc: The latest attempt counts, but an earlier one" in said
