"""What `svmkit upgrade` says and asks."""

import sys
from pathlib import Path

import click

from svmkit.authoring import upgrade as steps
from svmkit.authoring.release import released_files
from svmkit.course.folders import BASE
from svmkit.model.show import count


def upgrade(course: Path, is_dry: bool, with_diff: bool, asks: bool) -> int:
    """Returns the exit status: 1 if it has left a conflict."""
    release, has_base = released_files(), (course / BASE).is_file()
    changes = steps.plan(course, release) if has_base else steps.differences(course, release)
    for change in changes:
        click.echo(f"  {'CONFLICT ' if change.is_conflict else ''}{change.name}: {change.what}")
        click.echo(steps.diff(course, change) if with_diff else "", nl=False)
    if not changes:
        click.echo("Your course is up to date." if has_base else "It is the same as this release.")
    elif not has_base:
        click.echo(
            f"Nothing was changed. This course has no {BASE}, so your edits cannot be told from "
            "the release's. `svmkit upgrade --diff` shows the lines. For upgrades from now on, "
            "make a course with `svmkit init`, and carry your edits and seeds over to it."
        )
    elif is_dry:
        click.echo("Nothing was changed. To make these changes, run svmkit upgrade.")
    elif not (asks and sys.stdin.isatty()) or click.confirm("Make these changes?"):
        steps.apply(course, changes, release)
        conflicts = sum(change.is_conflict for change in changes)
        first = f"Settle the {count(conflicts, 'conflict')}, and then run" if conflicts else "Run"
        click.echo(f"Done. {first} svmkit verify. To take it back, run svmkit upgrade --undo.")
        return bool(conflicts)
    return 0


def undo(course: Path) -> None:
    """Take back the latest upgrade, and say what was set aside."""
    aside = steps.undo(course)
    click.echo("The upgrade is undone.")
    for name in aside:
        click.echo(f"  You had edited this file since. Your version is kept as {name}")
