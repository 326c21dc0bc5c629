"""Any sequence of grading, deciding, resubmitting, importing and exporting, against a model."""

import json

import pytest
from classes import WORK, answered, canvas_book
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from svmkit.model.errors import CourseError

IDS = st.sampled_from([11, 12])
STEPS = st.one_of(
    st.tuples(st.just("resubmit"), IDS, st.sampled_from([10, 6])),
    st.tuples(st.just("mark"), IDS, st.sampled_from([0, 3, 5])),
    st.tuples(st.just("unmark"), IDS),
    st.tuples(st.just("deduct"), IDS),
    st.tuples(st.just("type_into_the_lms"), IDS),
    st.tuples(st.just("add_again"), st.integers(0, 9)),
    st.tuples(st.sampled_from(["import_grades", "edit_grades", "run"])),
)
HEADER = "student,question,set,add,reason,replaces,marked at"
FOREIGN = "0.5"  # no total is that


class Term:
    """What the staff and the LMS do, and what the grades must then be."""

    def __init__(self, desk, notebooks):
        self.desk, self.notebooks = desk, notebooks
        self.work, self.lms = {11: 10, 12: 6}, {11: "", 12: ""}
        self.marks, self.deducted, self.files = {}, {11: 0, 12: 0}, []
        self.serial = 0

    def run(self, *rows):
        files = {
            f"last{n}first{n}_{n}_9{n}_a.ipynb": self.notebooks[s] for n, s in self.work.items()
        }
        self.desk.add(*rows, header=HEADER, files=files, book=canvas_book(self.lms, "15"))
        exported = self.desk.column("ID", "stats1 (77)")
        for n in self.work:
            total = (
                str(max(self.work[n] + self.marks[n] - self.deducted[n], 0))
                if n in self.marks
                else ""
            )
            assert self.desk.column("id", "score", "grades.csv")[str(n)] == total
            assert exported[str(n)] == (FOREIGN if self.lms[n] == FOREIGN else total)
            results = json.loads(self.desk.text(f"students/last{n}first{n}/results.json"))
            assert results.get("score") == (
                sum(t["score"] for t in results["tests"]) if total else None
            )

    def decide(self, n, row):
        self.serial += 1
        self.files.append((n, row.format(self.serial)))
        self.run(self.files[-1][1])

    def resubmit(self, n, score):
        self.work[n] = score
        self.run()

    def mark(self, n, points):
        old, self.marks[n] = self.marks.get(n, ""), points
        self.decide(n, f"{n},4,{points},,,{old},t{{}}")

    def deduct(self, n):
        self.deducted[n] += 1
        self.decide(n, f"{n},,,-1,Reason {{}}")

    def unmark(self, n):
        path = self.desk.out / "adjustments.csv"
        lines = path.read_text().splitlines(keepends=True)
        path.write_text("".join(line for line in lines if not line.startswith(f"{n},4,")))
        self.files = [file for file in self.files if not file[1].startswith(f"{n},4,")]
        self.marks.pop(n, None)
        self.run()

    def add_again(self, at):
        self.run(*(row for _, row in self.files[at % max(len(self.files), 1) :]))

    def import_grades(self):
        self.lms = {int(n): cell for n, cell in self.desk.column("ID", "stats1 (77)").items()}
        self.run()

    def type_into_the_lms(self, n):
        self.lms[n] = FOREIGN
        self.run()

    def edit_grades(self):
        path = self.desk.out / "grades.csv"
        path.write_text(path.read_text().replace("first11,", "first11,7", 1))
        before = self.desk.snapshot()
        with pytest.raises(CourseError, match="changed after svmkit wrote it"):
            self.run("11,,,-1,Never added")
        assert self.desk.snapshot() == before
        path.unlink()
        self.run()


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, min_size=6, max_size=14))
def test_no_decision_is_lost_or_applied_twice(desk, key, tmp_path_factory, steps):
    desk.folder, desk.out = key.assignment.folder, tmp_path_factory.mktemp("out")
    term = Term(desk, {score: answered(key, "Because.", WORK[score]) for score in (10, 6)})
    term.run()
    for name, *arguments in steps:
        getattr(term, name)(*arguments)
