"""What `svmkit upgrade` says and asks."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from svmkit.authoring import journal
from svmkit.authoring.release import released_files
from svmkit.authoring.upgrade import FileChange, diff, plan, read
from svmkit.course.folders import BASE, CONFLICT, UNFINISHED
from svmkit.course.settings import parse_settings
from svmkit.model.errors import CourseError
from svmkit.model.show import count


def upgrade(course: Path, is_dry: bool, with_diff: bool, asks: bool) -> int:
    """Returns the exit status: 1 if it has left a conflict."""
    if (course / UNFINISHED).exists():
        if is_dry:
            raise CourseError("An upgrade was interrupted. svmkit upgrade will finish it.")
        _say_what_is_kept(journal.finish(course))
        click.echo("The interrupted upgrade is finished. Run svmkit verify.")
        return 0
    planned = plan(course, released_files())
    changes = [*planned.changes, *_about_the_questions(course, planned.changes)]
    for change in (change for change in changes if change.what):
        click.echo(f"  {'CONFLICT ' if change.is_conflict else ''}{change.name}: {change.what}")
        click.echo(diff(course, change) if with_diff else "", nl=False)
    if not changes:
        if not (is_dry or (course / BASE).exists()):
            journal.apply(course, planned)
        click.echo("Your course is up to date.")
    elif is_dry:
        click.echo("Nothing was changed. To make these changes, run svmkit upgrade.")
    elif not (asks and sys.stdin.isatty()) or click.confirm("Make these changes?"):
        journal.apply(course, planned)
        conflicts = sum(change.is_conflict for change in changes)
        first = f"Settle the {count(conflicts, 'conflict')}, and then run" if conflicts else "Run"
        click.echo(f"Done. {first} svmkit verify. To take it back, run svmkit upgrade --undo.")
        return bool(conflicts)
    return 0


def _about_the_questions(course: Path, changes: list[FileChange]) -> Iterator[FileChange]:
    """Other questions or points, which students would notice, and settings that now clash."""
    for change in changes:
        path, old = course / change.name, read(course / change.name)
        if not (path.name == "assignment.toml" and change.what and old and change.data):
            continue
        try:
            before = {q.number: q.points for q in parse_settings(old, path).questions}
        except CourseError:
            continue  # which is no doing of the upgrade's
        try:
            data = old if CONFLICT in change.data else change.data
            after = {q.number: q.points for q in parse_settings(data, path).questions}
        except CourseError as error:
            cause = str(error).removeprefix(f"{path}: ")
            yield FileChange(change.name, f"once merged, {cause}", is_conflict=True, is_made=False)
            continue
        if before != after:
            yield FileChange(path.parent.name, _other_points(before, after), is_made=False)


def _other_points(before: dict[int, float], after: dict[int, float]) -> str:
    said = [f"it gains question {n}" for n in after if n not in before]
    said += [f"it loses question {n}" for n in before if n not in after]
    moved = [
        f"q{n} {old:g} -> {after[n]:g}" for n, old in before.items() if after.get(n, old) != old
    ]
    said += [f"its points change ({', '.join(moved)})"] if moved else []
    old, new = sum(before.values()), sum(after.values())
    total = f"stays {old:g}" if old == new else f"goes from {old:g} to {new:g}"
    return f"{'; '.join(said)}. The total {total}. Do not take this in while students work on it"


def undo(course: Path) -> None:
    """Take back the latest upgrade, and say what was set aside."""
    aside = journal.undo(course)
    click.echo("The upgrade is undone.")
    _say_what_is_kept(aside)


def _say_what_is_kept(aside: list[str]) -> None:
    for name in aside:
        click.echo(f"  You had edited this file since. Your version is kept as {name}")
