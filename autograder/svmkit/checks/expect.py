"""Comparisons that accept what is right in substance, and say what differs."""

import contextlib
from collections.abc import Callable, Iterator, Mapping
from contextvars import ContextVar
from typing import Any

import numpy as np

from svmkit.checks.compare import RESULT, TOLERANCE, WrongForm, agree, compare, if_none
from svmkit.checks.failure import Failure, fail
from svmkit.checks.student import Student
from svmkit.model.coerce import exact
from svmkit.model.outcome import RAISED
from svmkit.model.plain import Table, frame_of
from svmkit.model.show import show

_tally: ContextVar[tuple[list[bool], bool, Callable[[], None]]] = ContextVar("tally")


def parts(value: Any, *names: str) -> list[Any]:
    """Return the items of a returned tuple, or fail if there is not one for each name.

    Args:
        value: What the student's function returned.
        names: What a failure calls the items.

    Example:
        w, b = parts(student.train(X, y), "w", "b")
    """
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != len(names):
        fail(f"expected ({', '.join(names)}), got {show(value)}", if_none(value))
    return list(value)


def table(value: Any, name: str = RESULT) -> Any:
    """Return a result as the DataFrame or Series that it was, or fail if it was neither.

    Args:
        value: What the student's function returned.
        name: What a failure calls the value.

    Example:
        assert table(student.summarise(frame))["mass"].is_monotonic_increasing
    """
    found = exact(value)
    if not isinstance(found, Table):
        fail(f"expected {name} to be a table, got {show(value)}", if_none(value))
    return frame_of(found)


def close(got: Any, wanted: Any, tolerance: float = TOLERANCE) -> bool:
    """Return whether two numbers, or two arrays of one shape, agree, and never fail.

    Args:
        got: The student's.
        wanted: The right one.
        tolerance: The error allowed, relative to `wanted` or, where that is below 1, absolute.

    Example:
        if close(result, -right):
            fail("The sign is wrong.")
    """
    return np.shape(got) == np.shape(wanted) and bool(agree(got, wanted, tolerance).all())


def expect(
    got: Any,
    wanted: Any,
    name: str | tuple[str, ...] = RESULT,
    tolerance: float = TOLERANCE,
    hint: str = "",
    mistake: str = "",
) -> None:
    """Fail unless a result is the wanted one, and say where it differs.

    Args:
        got: What the student's function returned.
        wanted: The right value. Its structure decides how the two are compared.
        name: What a failure calls the value. A tuple of names compares a tuple part by part.
        tolerance: As in `close`. Unless it is raised, a wanted int must be met exactly.
        hint: Shown under a failure, if the result has the right form.
        mistake: The id of an entry in mistakes.py, whose hint is shown in the same way.

    Example:
        expect(student.train(X, y), reference.train(X, y), ("w", "b"), tolerance=1e-6)
    """
    if isinstance(name, tuple):
        for part, wanted_part, label in zip(parts(got, *name), wanted, name, strict=True):
            expect(part, wanted_part, label, tolerance, hint, mistake)
        return
    agreed, goes_on, on_failure = _tally.get(([], False, lambda: None))
    try:
        compare(got, wanted, name, tolerance)
        agreed.append(True)
    except Failure as failure:
        agreed.append(False)
        on_failure()
        if not isinstance(failure, WrongForm):  # which the hint is not about
            failure.hint, failure.mistake = hint or failure.hint, mistake
        if not goes_on:
            raise


@contextlib.contextmanager
def tallying(goes_on: bool, on_failure: Callable[[], None]) -> Iterator[list[bool]]:
    """For the line finder: note whether each `expect` agrees, and perhaps go on when not."""
    agreed: list[bool] = []
    token = _tally.set((agreed, goes_on, on_failure))
    try:
        yield agreed
    finally:
        _tally.reset(token)


def expect_answer(student: Student, reference: Student, name: str, why: Mapping[Any, str]) -> None:
    """Fail unless a concept answer is the reference's. A number may be off by 0.001, or by 0.1%.

    Args:
        student: The check's `student`.
        reference: The check's `reference`.
        name: The answer's variable.
        why: An explanation for each wrong choice or number, and under "else" for any other.

    Example:
        expect_answer(student, reference, "answer_shift", {"else": "The mean moves too."})
    """
    got, wanted = getattr(student, name), getattr(reference, name)

    def same(one: Any, other: Any) -> bool:
        return one == other if isinstance(other, str) else close(one, other, 1e-3)

    if not same(got, wanted):
        reason = next((text for key, text in why.items() if same(got, key)), why.get("else", ""))
        fail(f"You answered {show(got)}; the answer is {show(wanted)}.", hint=reason)


@contextlib.contextmanager
def raises(error: type[Exception], hint: str = "", mistake: str = "") -> Iterator[None]:
    """Fail unless the student's call in the block of this `with` raises an error.

    Args:
        error: The built-in class that it must raise.
        hint: Shown under a failure.
        mistake: The id of an entry in mistakes.py, whose hint is shown in the same way.

    Example:
        with raises(ValueError, hint="Can one fold be split in two?"):
            student.split(10, 1)
    """
    try:
        yield
    except Failure as failure:
        if failure.problem != RAISED:
            raise
        if failure.error != error.__name__:
            fail(f"expected a {error.__name__}, got:\n{failure.message}", hint, mistake)
    else:
        fail(f"expected a {error.__name__}, but nothing was raised", hint, mistake)
