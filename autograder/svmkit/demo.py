"""`svmkit demo`. It grades only code that it generated itself, so it needs no confinement."""

import os
from pathlib import Path

import click

from svmkit.build.archive import zipped
from svmkit.build.notebook import student_script
from svmkit.build.run import build, report
from svmkit.cache import write_whole
from svmkit.checks.text import question_text, summary
from svmkit.course.assignment import Assignment
from svmkit.course.prepare import open_assignment
from svmkit.generate import as_notebook, generated_class, solution
from svmkit.grade import upload_of
from svmkit.judge import in_process, judge
from svmkit.loader import load

CLASS_SIZE = 30


def run_demo(folder: Path, out: Path) -> None:
    _heading(f"Building {folder.name} and testing its tests (half a minute, the first time)")
    assignment = open_assignment(folder)
    for warning in build(assignment, out / folder.name):
        click.echo(f"warning: {warning}")
    examples = _examples(assignment)
    for name, text in examples.items():
        path = out / "examples" / name
        write_whole(path, text)
        _heading(f"svmkit grade {folder.name} {path}")
        program = load(upload_of(path), assignment.spec, assignment.provided)
        result = judge(assignment, program, in_process(assignment, program))
        click.echo(summary(result))
        for question in [q for q in result.questions if q.started and q.score < q.points]:
            click.echo(f"\n{question_text(question)}")
        click.echo(f"\nScore: {result.score:g} of {result.points:g}")
    if hasattr(os, "fork"):
        _grade_a_class(assignment, examples, out)
    _heading("What to upload where")
    click.echo(report(assignment, out / folder.name))


def _heading(text: str) -> None:
    click.secho(f"\n== {text}", bold=True)


def _examples(assignment: Assignment) -> dict[str, str]:
    mistakes = [entry for entry in assignment.live_entries if entry.mistake]
    mess = ["from google.colab import drive\n%matplotlib inline", "data = open('C:/data.csv')"]
    return {
        "right.ipynb": as_notebook(*mess, *solution(assignment).split("\n\n\n"), "print(oops"),
        "one_mistake.py": solution(assignment, mistakes[:1]),
        "blank.py": student_script(assignment),
    }


def _grade_a_class(assignment: Assignment, examples: dict[str, str], out: Path) -> None:
    from svmkit.classroom.report import summary_text
    from svmkit.classroom.run import grade_class

    others = {"generated_blank.py": examples["blank.py"], "generated_wrong_file.pdf": "%PDF-1.4"}
    files = dict(generated_class(assignment, CLASS_SIZE - len(others))) | others
    _heading(f"svmkit grade-class {assignment.name} {out / 'class.zip'} --out {out / 'graded'}")
    write_whole(out / "class.zip", zipped(files))
    graded = grade_class(assignment.folder, out / "class.zip", out / "graded", ["none"])
    click.echo(summary_text(graded, out / "graded"))
