"""Which file is graded, and what an unreadable or oversized upload is told."""

import json
import stat
import zipfile

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ANSWER, MEAN, RIGHT, VARIANCE, zip_of

from svmkit.authoring.samples import as_notebook
from svmkit.grading.grade import grade, upload_of
from svmkit.model import limits
from svmkit.upload.cells import cells_of
from svmkit.views.text import result_text, summary

BLANK = (
    'def mean(x):\n    """The mean."""\n    raise NotImplementedError\n'
    "def variance(x):\n    raise NotImplementedError\nanswer_shift = ...\n"
)
WRONG = RIGHT.replace("/ len(x)", "/ 7")
NOTEBOOK = as_notebook(MEAN, VARIANCE, ANSWER)

LAYOUTS = {
    "renamed": ({"Copy of STATS1 (1).IPYNB": NOTEBOOK}, "Copy of STATS1 (1).IPYNB"),
    "saved by a browser": ({"stats1.ipynb.txt": NOTEBOOK}, "stats1.ipynb.txt"),
    "saved by Safari": ({"stats1.py.html": RIGHT}, "stats1.py.html"),
    "saved twice by a browser": ({"stats1.ipynb (1).json": NOTEBOOK}, "stats1.ipynb (1).json"),
    "beside a printed page": ({"a.ipynb.html": f"<html>{WRONG}", "b.py": RIGHT}, "b.py"),
    "notebook named .py": ({"stats1.py": NOTEBOOK}, "stats1.py"),
    "script named .ipynb": ({"stats1.ipynb": RIGHT}, "stats1.ipynb"),
    "nested zips": ({"a.zip": zip_of({"b/c.zip": zip_of({"d.py": RIGHT})})}, "a.zip/b/c.zip/d.py"),
    "backslashes": ({"a.zip": zip_of({"b\\d.py": RIGHT})}, "a.zip/b/d.py"),
    "clutter": (
        {
            "z/work.ipynb": NOTEBOOK,
            "z/.ipynb_checkpoints/stats1.ipynb": as_notebook(WRONG),
            "__MACOSX/._stats1.py": b"\0\5\26\7",
            "venv/lib/site-packages/stats1.py": WRONG,
            ".OTTER_LOG": b"\x80\x04junk",
        },
        "z/work.ipynb",
    ),
    "beside the starter": ({"stats1.ipynb": as_notebook(BLANK), "mine.py": RIGHT}, "mine.py"),
    "beside a backup": ({"a_old.py": WRONG, "b.py": RIGHT}, "b.py"),
    "beside a broken copy": ({"a.ipynb": NOTEBOOK[:50], "b.py": RIGHT}, "b.py"),
    "answers apart": ({"a.py": MEAN + VARIANCE, "b.ipynb": as_notebook(BLANK, ANSWER)}, "a.py"),
    "windows": ({"a.py": ("\ufeff# café\n" + RIGHT).replace("\n", "\r\n")}, "a.py"),
    "cp1252": ({"a.py": ("# café – ok\n" + RIGHT).encode("cp1252")}, "a.py"),
    "utf-16": ({"a.py": RIGHT.encode("utf-16")}, "a.py"),
    "notebook with a byte-order mark": ({"a.ipynb": "\ufeff" + NOTEBOOK}, "a.ipynb"),
}


@pytest.mark.parametrize("files, chosen", LAYOUTS.values(), ids=LAYOUTS)
def test_every_layout_gets_full_marks_and_names_its_file(graded, files, chosen):
    result = graded(files)
    assert (result.score, result.file) == (10, chosen)
    assert chosen in summary(result).splitlines()[0]


def test_a_notebook_of_50_MB_is_ordinary(graded):
    notebook = json.loads(NOTEBOOK)
    notebook["cells"][0]["outputs"] = [{"text": "🎉 epoch\n"}, {"data": "A" * 50 * 2**20}]
    assert graded({"big.ipynb": json.dumps(notebook, ensure_ascii=False)}).score == 10


def test_a_notebook_of_90_MB_in_short_lines_is_graded(graded):
    lines = ",".join(['"[1\\n"', '"\\"]\\\\"'] * 5_500_000)
    text = NOTEBOOK.replace('"outputs": []', f'"outputs": [{{"text": [{lines}]}}]', 1)
    assert len(text) > 80_000_000
    assert graded({"big.ipynb": text}).score == 10


JSON = st.recursive(
    st.text('[]{}"\\:, outputs', max_size=12) | st.just('"outputs": ['),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("outputs"), inner),
)


@given(JSON, st.text('[]"\\ \n:') | st.just('x = {"outputs": [1]}'), st.sampled_from([None, 1]))
def test_outputs_are_skipped_and_no_source_is_touched(outputs, source, indent):
    cell = {"cell_type": "code", "outputs": [outputs], "source": source}
    data = json.dumps({"cells": [cell, cell]}, indent=indent).encode()
    assert [cell.text for cell in cells_of("a.ipynb", data)] == [source, source]


def test_two_different_solved_files_are_reported(graded):
    result = graded({"stats1.py": RIGHT, "second try.py": WRONG})
    assert (result.score, result.ambiguous) == (10, True)
    assert "second try.py has another version of mean. stats1.py was taken, because" in summary(
        result
    )


def test_two_copies_of_one_solution_are_not_ambiguous(graded):
    assert not graded({"stats1.py": RIGHT, "stats1.ipynb": NOTEBOOK}).ambiguous


def nested(depth):
    return {"a.zip": zip_of(nested(depth - 1))} if depth else {"a.py": RIGHT}


REFUSED = {
    "pdf": ({"stats1.pdf": "%PDF-1.4"}, "Not a notebook or a Python file: stats1.pdf"),
    "pdf named .ipynb": ({"stats1.ipynb": "%PDF-1.4"}, "not a whole notebook"),
    "cut off": ({"stats1.ipynb": NOTEBOOK[:-40]}, "not a whole notebook"),
    "deep json": ({"stats1.ipynb": "[" * 200_000}, "not a whole notebook"),
    "empty file": ({"stats1.py": ""}, "Is it empty"),
    "empty folder": ({}, "no files"),
    "another assignment": ({"hw7.py": "def fit(x):\n    mean = 3\n"}, "another assignment"),
    "damaged zip": ({"a.zip": zip_of({"a.py": RIGHT})[:-30]}, "damaged zip"),
    "zips in zips": (nested(limits.MAX_ZIP_DEPTH + 1), "zips within zips"),
    "deep folders": ({"d/" * 50 + "a.py": RIGHT}, "nested more than 40 deep"),
    "many files": ({"a.zip": zip_of({f"{n}.txt": "" for n in range(5_001)})}, "5,000 files"),
    "much code": ({"a.py": RIGHT + "x = 1\n" * 200_000}, "more than 1 MB of code"),
}


@pytest.mark.parametrize("files, reason", REFUSED.values(), ids=REFUSED)
def test_an_unreadable_upload_gets_a_zero_that_says_what_to_upload(graded, files, reason):
    result = graded(files)
    assert (result.score, result.points, result.file) == (0, 10, "")
    assert reason in summary(result)
    assert "Upload the notebook" in summary(result)


def test_a_zip_bomb_is_refused(graded):
    bomb = zip_of({"a.ipynb": b" " * (limits.MAX_FILE + 1)})
    assert "larger than 100 MB" in summary(graded({"a.zip": bomb}))


@pytest.mark.parametrize(
    "source", ["(" * 100_000, "1" + "+1" * 200_000, "-" * 300_000 + "1"], ids=len
)
def test_source_that_exhausts_the_parser_does_not_end_the_judge(graded, source):
    result = graded(f"{RIGHT}x = {source}\n")
    assert result.score == 10 or "too deeply nested" in summary(result)
    assert graded(RIGHT).score == 10


def test_paths_and_links_reach_nothing_outside_the_upload(stats1, sandbox, tmp_path):
    (secret := tmp_path / "secret.py").write_text(RIGHT)
    (folder := tmp_path / "upload").mkdir()
    (folder / "link.py").symlink_to(secret)
    (folder / "up").symlink_to(tmp_path)
    link = zipfile.ZipInfo("stats1.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    escapes = {link: str(secret), "../escaped.py": "", str(tmp_path / "escaped.py"): ""}
    (folder / "a.zip").write_bytes(zip_of(escapes))
    assert grade(stats1, upload_of(folder), sandbox).score == 0
    assert not list(tmp_path.parent.rglob("escaped.py"))


def test_student_text_cannot_steer_a_terminal(graded):
    code = "def mean(x):\n    print('\\x1b[2J')\n    raise ValueError('\\x1b]0;hi\\x07\\ud800')\n"
    text = result_text(graded({"\x1b[31m.py": code}))
    assert "ValueError" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.slow
def test_the_parser_is_kept_until_an_upload_swells_it_or_it_is_lost(graded, sandbox):
    graded(RIGHT)
    first = sandbox.parser()
    assert graded(RIGHT).score == 10
    assert sandbox.parser() is first
    swelling = [f"data = [{n}, {'0,' * 5_000}]" + "\nx = 1" * 600 for n in range(30)]
    assert graded({"a.ipynb": as_notebook(RIGHT, *swelling)}).score == 10
    assert sandbox.parser() is not first
    lost = sandbox.parser()._process
    lost.kill()
    with pytest.raises(psutil.TimeoutExpired):  # it is the forkserver's to collect
        lost.wait(0.5)
    assert graded(RIGHT).score == 10
