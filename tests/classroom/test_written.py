"""Answers in words reach the staff, and no total is exported without its mark."""

import zipfile

import nbformat
import pytest
from support import RIGHT, example_course, svmkit, with_written

from svmkit.authoring.student_zip import student_files
from svmkit.grading.prepare import open_key
from svmkit.upload.written import PLACEHOLDER
from svmkit.views.results_json import results_json

BOOK = "Name,Email,stats1 (out of 15)\nAnn,ann@example.edu,\nBo,bo@example.edu,\n"


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return open_key(with_written(example_course(tmp_path_factory.mktemp("written"))))


def answered(key, words):
    notebook = nbformat.reads(student_files(key)["stats1.ipynb"].replace(PLACEHOLDER, words), 4)
    notebook.cells.append(nbformat.v4.new_code_cell(RIGHT))
    return nbformat.writes(notebook)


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
    assert f'<img src="{picture}"' in desk.text("written.html")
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
