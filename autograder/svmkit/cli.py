"""The command line. Each command imports what it needs, to start quickly."""

import gc
import io
import json
import logging
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from svmkit.course.folders import (
    HOST_PATHS,
    as_on_host,
    assignment_folders,
    chosen_course,
    is_bundled,
    own_course,
    which_course,
)
from svmkit.model.errors import CourseError, GraderFault

_EXISTING = click.Path(exists=True, path_type=Path)
_FOLDER = click.Path(file_okay=False, path_type=Path)
_SHEET = click.Path(exists=True, dir_okay=False, path_type=Path)
_bundled = click.option(
    "--bundled", is_flag=True, help="Use the bundled course, with its published seed and points."
)
_no_sandbox = click.option(
    "--no-sandbox", is_flag=True, help="Run student code unconfined. Only for code that you trust."
)


def main() -> None:
    """Run a command. Every error ends in one line and an exit status."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ["MPLBACKEND"] = "Agg"  # no course opens a window
    gc.set_threshold(50_000)  # imports make many objects and little garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    try:
        cli(standalone_mode=False)
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
    except click.ClickException as error:
        _stop(error.format_message(), 2)
    except CourseError as error:
        _stop(error.args[0], 2, error.args[1:])
    except OSError as error:
        _stop(str(error), 2)
    except GraderFault as error:
        _stop(f"not graded, through no fault of the student's: {error}", 1)
    except click.Abort:
        _stop("interrupted. Run the same command again to finish.", 130)
    finally:
        gc.freeze()  # or Python looks through all objects once more, to end


def _stop(message: str, status: int, cases: Sequence[str] = ()) -> None:
    lines = (" ".join(as_on_host(line).split()) for line in [message, *cases])
    click.echo("svmkit: " + "\n  ".join(lines), err=True)
    sys.exit(status)


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="svmkit")
def cli() -> None:
    """Build and grade autograded homework.

    Commands use the course in or above the current folder. Where there is none, build and
    grade-class need --bundled, and the others use the bundled course.
    """


@cli.command()
@click.option("--out", type=_FOLDER, default="svmkit-demo", show_default=True)
def demo(out: Path) -> None:
    """Build the first assignment, and grade some generated submissions."""
    from svmkit.authoring.demo import run_demo

    folder = assignment_folders(None)[0]
    click.echo(which_course(folder))
    run_demo(folder, out)


@cli.command()
@click.argument("folder", type=click.Path(path_type=Path))
def init(folder: Path) -> None:
    """Copy the course for you to adapt, with a fresh secret seed."""
    from svmkit.authoring.init import copy_course

    copy_course(folder)
    click.echo(f"Your course is in {folder}. Keep it private: it holds the solutions and the seed.")
    click.echo(f"Next: cd {folder}, edit solutions/ as you like, and run svmkit build.")


@cli.command()
@click.argument("name")
def new(name: str) -> None:
    """Start a small working assignment in your course."""
    from svmkit.authoring.init import new_assignment

    folder = new_assignment(own_course(), name)
    click.echo(which_course(folder))
    click.echo(f"Edit the files in {folder}, and then run svmkit verify {name}.")


@cli.command()
@click.option("--dry-run", is_flag=True, help="Only say what would change.")
@click.option("--diff", "with_diff", is_flag=True, help="Show the lines too, and change nothing.")
@click.option("--yes", is_flag=True, help="Do not ask first.")
@click.option("--undo", is_flag=True, help="Take back the latest upgrade.")
def upgrade(dry_run: bool, with_diff: bool, yes: bool, undo: bool) -> None:
    """Merge this release's fixes and new assignments into your course."""
    from svmkit.authoring import upgrade_command

    course = own_course()
    click.echo(f"Course: {course}")
    if undo and (dry_run or with_diff):
        raise click.UsageError("--undo goes with no other option.")
    if undo:
        upgrade_command.undo(course)
    else:
        sys.exit(upgrade_command.upgrade(course, dry_run or with_diff, with_diff, asks=not yes))


@cli.command()
@click.argument("name", required=False)
@click.option("--out", type=_FOLDER, default="build", show_default=True)
@_bundled
def build(name: str | None, out: Path, bundled: bool) -> None:
    """Write student.zip and autograder.zip, for one assignment or for all."""
    folders = assignment_folders(name, chosen_course(bundled))

    from svmkit.authoring.build import build, report
    from svmkit.grading.prepare import open_key

    click.echo(which_course(folders[0]))
    for folder in folders:
        key = open_key(folder)
        for warning in build(key, out / folder.name):
            click.echo(f"svmkit: warning: {folder.name}: {warning}", err=True)
        click.echo(report(key, out / folder.name))


@cli.command()
@click.argument("name", required=False)
@click.option("--seeds", type=click.IntRange(0), default=0, help="Also try this many other seeds.")
def verify(name: str | None, seeds: int) -> None:
    """Test the tests: right solutions get full marks, and mistakes are caught and named."""
    from svmkit.authoring.verify.run import verify
    from svmkit.authoring.verify.seeds import verify_seeds
    from svmkit.authoring.verify.table import table
    from svmkit.grading.prepare import open_key
    from svmkit.model.show import count
    from svmkit.views.progress import progress

    failures, folders = 0, assignment_folders(name)
    click.echo(which_course(folders[0]))
    for key in map(open_key, folders):
        found = verify(key)
        click.echo(table(key, found) + "\n")
        for more in progress(verify_seeds(key, seeds), seeds, "Seeds") if seeds else ():
            found.add(more)
        problems = found.unfair + found.weak
        for problem in problems:
            click.echo(f"FAILED {key.assignment.name}: {problem}")
        right = sum(not entry.mistake for entry in key.assignment.entries)
        click.echo(
            f"{key.assignment.name}: {len(found.rows)} wrong and {right} correct versions, "
            f"{found.mutants} mutants, {count(1 + seeds, 'seed')}: "
            f"{count(len(problems), 'problem') if problems else 'no problems'}."
        )
        failures += len(problems)
    sys.exit(bool(failures))


@cli.command()
@click.argument("name")
@click.argument("submission", type=_EXISTING)
@click.option("--json", "as_json", is_flag=True, help="Print Gradescope's results.json.")
@click.option(
    "--explain", is_flag=True, help="Say on standard error what the grader does, and when."
)
@_no_sandbox
def grade(name: str, submission: Path, as_json: bool, explain: bool, no_sandbox: bool) -> None:
    """Grade one student's file, folder or zip."""
    from svmkit.sandbox.client import Sandbox, modes_here

    [folder] = assignment_folders(name)
    if not (modes := modes_here(no_sandbox)):
        from svmkit import container

        flags = [flag for flag, is_on in (("--json", as_json), ("--explain", explain)) if is_on]
        sys.exit(container.run(folder, ["grade", name, submission, *flags]))
    with Sandbox(modes) as sandbox:
        from svmkit.grading.grade import grade, upload_of
        from svmkit.grading.prepare import open_key
        from svmkit.views.results_json import results_json, ungraded_json
        from svmkit.views.text import result_text

        if explain:
            _log_to_standard_error()
        key = open_key(folder)
        try:
            result = grade(key, upload_of(submission), sandbox)
        except GraderFault as fault:
            if as_json:
                click.echo(json.dumps(ungraded_json(fault.for_student), indent=1))
            raise
    if as_json:
        click.echo(json.dumps(results_json(result, key.assignment.settings.show_hidden), indent=1))
    else:
        click.echo(result_text(result))
    for look in result.looks:  # these are for the staff, and the output may go to the student
        click.echo(f"Needs a look: {look}", err=True)
    if result.score < result.points and (advice := _too_new(folder)):
        click.echo(f"svmkit: warning: {advice}", err=True)
    click.echo(which_course(folder), err=True)


def _log_to_standard_error() -> None:
    """Show the engine's log, with the seconds since the start. It can hold a student's text."""
    from svmkit.model.show import clean

    class Timed(logging.Formatter):
        def format(self, record: logging.LogRecord) -> str:
            text = clean(record.getMessage()).replace("\n", "\n" + 12 * " ")
            return f"{record.relativeCreated / 1000:6.2f} s  {as_on_host(text)}"

    handler = logging.StreamHandler()
    handler.setFormatter(Timed())
    logging.getLogger("svmkit").addHandler(handler)
    logging.getLogger("svmkit").setLevel(logging.DEBUG)


def _too_new(folder: Path) -> str:
    """See `versions.too_new`. A container's image was built with the right versions."""
    from svmkit.course.settings import read_settings
    from svmkit.course.versions import too_new

    return "" if HOST_PATHS in os.environ else too_new(read_settings(folder / "assignment.toml"))


def _spelled(option: str, value: Any) -> list[str | Path]:
    """An option as it is typed, with its paths still paths."""
    if value is True:
        return [option]
    if isinstance(value, tuple):
        return [part for one in value for part in _spelled(option, one)]
    return [option, value if isinstance(value, Path) else str(value)]


@cli.command("grade-class")
@click.argument("name")
@click.argument("submissions", type=_EXISTING)
@click.option("--out", type=_FOLDER, default="graded", show_default=True)
@click.option(
    "--gradebook",
    type=_SHEET,
    help="A gradebook or worksheet exported from your LMS, to fill in (CSV or .xlsx).",
)
@click.option(
    "--column", default="", help="The gradebook's column for this assignment, if it is not obvious."
)
@click.option(
    "--out-of",
    type=click.FloatRange(0, min_open=True),
    help="The points of that column, if the gradebook does not say.",
)
@click.option(
    "--roster", type=_SHEET, help="A list that gives students' teams or GitHub user names."
)
@click.option(
    "--add",
    type=_SHEET,
    multiple=True,
    help="Rows for adjustments.csv, such as the marks that written.html saves. May be repeated.",
)
@click.option("--quiz", is_flag=True, help="Also write a quiz for each student on their own code.")
@_bundled
@_no_sandbox
def grade_class(name: str, bundled: bool, no_sandbox: bool, **given: Any) -> None:
    """Grade an LMS download, or a folder or zip with a file or folder for each student."""
    [folder] = assignment_folders(name, chosen_course(bundled))

    from svmkit.sandbox.client import modes_here

    if not (modes := modes_here(no_sandbox)):
        from svmkit import container

        arguments = ["grade-class", name, given["submissions"]]
        if is_bundled(folder):
            arguments.append("--bundled")
        for option, value in given.items():
            if value and option != "submissions":
                arguments += _spelled(f"--{option.replace('_', '-')}", value)
        sys.exit(container.run(folder, arguments, given["out"]))

    if advice := _too_new(folder):
        raise CourseError(f"Nothing was graded: {advice}")

    from svmkit.classroom.inputs import Options
    from svmkit.classroom.pages.terminal import summary_text
    from svmkit.classroom.run import grade_class

    options = Options(**given)
    graded = grade_class(folder, options, modes)
    click.echo(as_on_host(summary_text(graded, options.out)))
    sys.exit(bool(graded.ungraded))
