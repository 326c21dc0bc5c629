"""Submissions and sheets for the classes of these tests. Every name in them is generated."""

import csv
import io
import json

from support import ANSWER, MEAN, RIGHT, VARIANCE

from svmkit.authoring.samples import as_notebook
from svmkit.authoring.student_zip import student_files
from svmkit.upload.written import PLACEHOLDER

MEDIAN = "import numpy as np\ndef mean(x): return np.median(x)\n" + VARIANCE + ANSWER
# A submission of stats1 for each of these scores, out of 10.
WORK = {10: RIGHT, 9: MEAN + VARIANCE, 6: MEDIAN, 5: MEAN + ANSWER, 4: MEAN, 1: ANSWER}


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def canvas_book(cells, points="10.00", title="stats1 (77)"):
    """`cells` has the grade of each Canvas ID. Student 11 is "Last11, First11"."""
    header = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", title, "Current Score"]
    rows = [[f"Last{n}, First{n}", n, f"S{n}", f"u{n}", "A", cell, ""] for n, cell in cells.items()]
    return as_csv([header, ["    Points Possible", "", "", "", "", points, "(read only)"], *rows])


def canvas_class(scores):
    return {f"last{n}first{n}_{n}_{900 + n}_stats1.py": WORK[s] for n, s in scores.items()}


def moodle_sheet(rows, maximum="10.00"):
    """Each row is a participant's number, name and, for teams, group."""
    header = ["Identifier", "Full name", "Status", *["Group"] * (len(rows[0]) - 2), "Grade"]
    header += ["Maximum Grade", "Grade can be changed", "Last modified (grade)"]
    rest = ["", maximum, "Yes", "-"]
    return as_csv(
        [
            header,
            *([f"Participant {n}", name, "Submitted", *team, *rest] for n, name, *team in rows),
        ]
    )


def gradescope_metadata(submitters, times=None):
    """`submitters` has, for each submission's number, a list of (name, SID, email)."""
    return "---\n" + "".join(
        f"submission_{number}:\n  :submitters:\n"
        + "".join(f"  - :name: {n}\n    :sid: '{s}'\n    :email: {e}\n" for n, s, e in people)
        + (f"  :created_at: {times[number]}\n" if times else "")
        + "...\n"
        for number, people in submitters.items()
    )


CLASS = canvas_class({11: 10, 12: 6, 13: 4})
EMPTY = dict.fromkeys([11, 12, 13, 14], "")
TWELVE = "last12first12"


def cells(desk):
    """The scores in the gradebook that was filled in, in the order of its rows."""
    return list(desk.column("ID", "stats1 (77)").values())


def answered(key, words, code=RIGHT):
    """The handout of `key`, with these words as its written answer."""
    notebook = json.loads(student_files(key)["stats1.ipynb"])
    for cell in notebook["cells"]:
        cell["source"] = "".join(cell["source"]).replace(PLACEHOLDER, words)
    notebook["cells"] += json.loads(as_notebook(code))["cells"]
    return json.dumps(notebook)
