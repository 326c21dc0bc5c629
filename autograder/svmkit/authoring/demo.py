"""`svmkit demo`. It grades only code that it generated itself, so it needs no confinement."""

import os
from pathlib import Path

import click

from svmkit.authoring.archive import zipped
from svmkit.authoring.build import build, report
from svmkit.authoring.notebook import student_script
from svmkit.authoring.samples import as_notebook, generated_class, solution
from svmkit.feedback.lines import LineFinder
from svmkit.grading.grade import upload_of
from svmkit.grading.judge import judge
from svmkit.grading.key import AnswerKey
from svmkit.grading.prepare import open_key
from svmkit.model.storage import write_whole
from svmkit.sandbox.in_process import InProcess
from svmkit.upload.choose import read_program
from svmkit.views.text import question_text, summary

CLASS_SIZE = 30


def run_demo(folder: Path, out: Path) -> None:
    """Build the assignment in `folder`, and grade generated work, all within `out`."""
    _heading(f"Building {folder.name} and testing its tests (up to half a minute, the first time)")
    key = open_key(folder)
    for warning in build(key, out / folder.name):
        click.echo(f"warning: {warning}")
    examples = _examples(key)
    for name, text in examples.items():
        path = out / "examples" / name
        write_whole(path, text)
        _heading(f"svmkit grade {folder.name} {path}")
        program = read_program(upload_of(path), key.spec, key.provided)
        result = judge(key, program, InProcess, finder=LineFinder(key.public_sources))
        click.echo(summary(result))
        for question in [q for q in result.questions if q.started and q.score < q.points]:
            click.echo(f"\n{question_text(question)}")
        click.echo(f"\nScore: {result.score:g} of {result.points:g}")
    if hasattr(os, "fork"):
        _grade_a_class(key, examples, out)
    _heading("What to upload where")
    click.echo(report(key, out / folder.name))


def _heading(text: str) -> None:
    click.secho(f"\n== {text}", bold=True)


def _examples(key: AnswerKey) -> dict[str, str]:
    mistakes = [entry for entry in key.assignment.live_entries if entry.mistake]
    mess = ["from google.colab import drive\n%matplotlib inline", "data = open('C:/data.csv')"]
    return {
        "right.ipynb": as_notebook(*mess, *solution(key).split("\n\n\n"), "print(oops"),
        "one_mistake.py": solution(key, mistakes[:1]),
        "blank.py": student_script(key),
    }


def _grade_a_class(key: AnswerKey, examples: dict[str, str], out: Path) -> None:
    from svmkit.classroom.inputs import Options
    from svmkit.classroom.pages.terminal import summary_text
    from svmkit.classroom.run import grade_class

    others = {"generated_blank.py": examples["blank.py"], "generated_wrong_file.pdf": "%PDF-1.4"}
    files = dict(generated_class(key, CLASS_SIZE - len(others))) | others
    _heading(f"svmkit grade-class {key.assignment.name} {out / 'class.zip'} --out {out / 'graded'}")
    write_whole(out / "class.zip", zipped(files))
    options = Options(out / "class.zip", out / "graded")
    graded = grade_class(key.assignment.folder, options, ["none"])
    click.echo(summary_text(graded, out / "graded"))
