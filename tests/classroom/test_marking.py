"""written.html in a real browser, opened from its file."""

import base64
import json
import shutil

import pytest
from classes import answered
from support import edit, example_course, with_written

from svmkit.grading.prepare import open_key
from svmkit.model.errors import CourseError

PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=="
HOSTILE = (
    "</article></script><script>document.title=1</script><img src=x.png onerror=document.title=1> "
    "![a](x.png) [b](javascript:document.title=1) $\\text{<img src=x.png>} + \\frac{1}{n}$ "
    f"![c](data:image/png;base64,{PNG})"
)


class Marker:
    """One person's browser."""

    def __init__(self, chromium, desk):
        self.context, self.desk, self.requests, self.errors = chromium.new_context(), desk, [], []
        self.open()

    def open(self):
        for page in self.context.pages:
            page.close()
        self.page = self.context.new_page()
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.goto((self.desk.out / "written.html").as_uri())

    def press(self, keys):
        for key in keys.split():
            self.page.keyboard.press(key)
        assert not self.errors

    def find(self, words):
        self.press("f")
        self.page.keyboard.type(words)
        self.press("Enter")

    def text(self, selector="article:visible"):
        return self.page.inner_text(selector)

    def save(self):
        with self.page.expect_download() as download:
            self.press("s")
        path = self.desk.path / f"marks{len(list(self.desk.path.glob('marks*')))}.csv"
        return shutil.copy(download.value.path(), path)


@pytest.fixture
def handed_in(desk, key):
    desk.folder = key.assignment.folder
    texts = {
        "ann": "Alpha.",
        "bob": "Beta.",
        "cyd": "The same.",
        "dee": "The  same.",
        "eve": "",
        "fay": "",
    }
    files = {
        f"{name}_{n}_9{n}_a.ipynb": answered(key, text)
        for n, (name, text) in enumerate(texts.items(), 1)
    }
    desk.run(files)
    return files


def test_a_class_is_marked_by_keys_and_nothing_is_lost_on_the_way(desk, handed_in, chromium):
    marker = Marker(chromium, desk)
    assert "No answer" in marker.text() and "the same for 2 students" in marker.text("#position")
    assert "eve" not in marker.text("body")
    marker.press("n")
    assert "eve; fay" in marker.text()
    marker.press("0 Enter a 3 c")
    marker.page.keyboard.type('=1, "nearly"; é')
    marker.open()
    assert marker.text("#progress") == "2 of 4 marked, 2 to save"
    marker.press("Enter 1 c ArrowDown Enter m 6 5 Enter")
    assert marker.text("#fault") == "Give a number from 0 to 5."
    marker.press("2 . 5 Enter")
    assert "All are marked" in marker.text("#message")
    first = marker.save()

    marker.find("=4")
    marker.press("3")
    second = marker.save()
    desk.run(add=[second, first])
    before = desk.snapshot()
    desk.run(add=[first, second])
    assert desk.text("adjustments.csv") == before[desk.out / "adjustments.csv"].decode(
        "utf-8-sig"
    ).replace("\r\n", "\n")
    marks = desk.scores("q4")
    assert marks["eve"] == marks["fay"] == "0" and marks["cyd"] == marks["dee"]
    assert {marks[name] for name in ("ann", "bob", "cyd")} == {"5", "3", "2.5"}
    assert set(desk.scores("status").values()) == {"graded"}

    name = next(name for name, mark in marks.items() if mark == "3")
    [reply] = [
        data for file, data in desk.replies().items() if f"_9{list(marks).index(name) + 1}_" in file
    ]
    cell = json.loads(reply)["cells"][-1]["source"]
    parts = ["3 of 5 points", "  > ", "[x] +3 Says that", "[ ] +2 Names", '=1, "nearly"; é']
    assert all(part in cell for part in parts)
    results = json.loads(desk.text(f"students/{name}/results.json"))
    assert sum(test["score"] for test in results["tests"]) == results["score"] == 13
    marker.open()
    marker.press("s")
    assert marker.text("#progress") == "4 of 4 marked" and "nothing new" in marker.text("#message")


def test_two_markers_share_a_class_and_hear_where_they_disagree(desk, handed_in, chromium):
    one, other = Marker(chromium, desk), Marker(chromium, desk)
    for marker, keys in [(one, "ArrowDown"), (other, "ArrowDown ArrowDown")]:
        marker.page.focus("#share")
        marker.press(f"{keys} Enter")
        marker.press("a Enter a Enter")
        assert marker.text("#progress").startswith("2 of 2 marked")
    desk.run(add=[one.save(), other.save()])
    assert set(desk.scores().values()) == {"15"}

    for marker, keys in [(one, "1"), (other, "2")]:
        marker.open()
        marker.find("alpha")
        marker.press(keys)
    desk.run(add=[one.save()])
    with pytest.raises(CourseError, match="question 4 of ann to '3', and .* sets it to '2'"):
        desk.run(add=[other.save()])
    other.open()
    other.find("alpha")
    assert "Someone else has given this 2" in other.text("#doubt")
    other.press("Enter")
    desk.run(add=[other.save()])
    assert desk.scores()["ann"] == "13"


def test_an_answer_that_changed_while_it_was_marked_is_offered_again(
    desk, key, handed_in, chromium
):
    marker = Marker(chromium, desk)
    marker.press("a Enter " * 4)
    files = handed_in | {"ann_1_91_a.ipynb": answered(key, "Gamma.")}
    desk.run(files)
    assert "ann: The answer to question 4 changed after" in desk.run(add=[marker.save()])
    marker.open()
    marker.find("gamma")
    assert "Gamma" in marker.text() and "changed after it was marked" in marker.text("#doubt")
    marker.press("Enter")
    assert "Need a look" not in desk.run(add=[marker.save()])


def test_hostile_text_stays_text_and_a_question_without_a_rubric_takes_a_number(desk, chromium):
    desk.folder = with_written(example_course(desk.path))
    name = "<img src=x.png onerror=document.title=1>"
    files = {f"{name}/a.ipynb": answered(open_key(desk.folder), HOSTILE)}
    desk.run(files | {f"{name}/{name}.png": base64.b64decode(PNG), "b.py": ""})
    marker = Marker(chromium, desk)
    marker.press("0 Enter n 4 , 5 Enter f Escape")
    assert "<script>document.title=1</script>" in marker.text()
    assert marker.page.locator("article mfrac").count() == 1
    assert marker.page.evaluate("[...document.images].map(image => image.naturalWidth)") == [1, 1]
    assert marker.page.title() == "stats1: written answers" and len(marker.requests) == 1
    desk.run(add=[marker.save()])
    assert list(desk.scores().values()) == ["14.5", "0"]


def test_marks_by_an_older_rubric_count_and_are_listed(desk, handed_in, chromium):
    marker = Marker(chromium, desk)
    marker.press("0 Enter 1 Enter 2 Enter 2 Enter")
    desk.run(add=[marker.save()])
    desk.folder = shutil.copytree(desk.folder.parents[1], desk.path / "course") / "solutions/stats1"
    edit(desk.folder / "assignment.toml", "points = 3, text", "points = 4, text")
    desk.graded = 0
    assert "Marked by a rubric that has changed since" in desk.run()
    assert desk.graded == 0 and "13" in desk.scores().values()
    marker.open()
    assert marker.text("#progress") == "3 of 4 marked"


def test_the_order_of_two_markers_files_does_not_hide_a_disagreement(desk, handed_in):
    header = "student,question,set,replaces,marked at"
    desk.add("ann,4,3,,2027-01-01", header=header)
    with pytest.raises(CourseError, match="disagree"):
        desk.add("ann,4,3,,2027-01-02", "ann,4,5,3,2027-01-03", header=header)
