"""Comparisons that accept what is right in substance, and say what differs."""

import contextlib
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from typing import Any

import numpy as np

from svmkit.checks.compare import NO_RETURN, RESULT, WrongForm, agree, compare
from svmkit.checks.failure import Failure, fail
from svmkit.checks.student import Student
from svmkit.model.coerce import exact
from svmkit.model.outcome import RAISED
from svmkit.model.plain import Table
from svmkit.model.show import show

TOLERANCE = 1e-8

_tally: ContextVar[tuple[list[bool], bool]] = ContextVar("tally")


def parts(value: Any, *names: str) -> list[Any]:
    """The items of a returned tuple, one for each of `names`."""
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != len(names):
        fail(f"expected ({', '.join(names)}), got {show(value)}", NO_RETURN * (value is None))
    return list(value)


def table(value: Any, name: str = RESULT) -> Any:
    """`value` as the DataFrame or Series that was returned."""
    import pandas as pd

    found = exact(value)
    if not isinstance(found, Table):
        fail(f"expected {name} to be a table, got {show(value)}", NO_RETURN * (value is None))
    if found.columns is None:
        return pd.Series(found.data[0], found.index)
    return pd.DataFrame(dict(enumerate(found.data)), found.index).set_axis(found.columns, axis=1)


def close(got: Any, wanted: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether numbers of one shape agree, relative to their size or, below 1, absolutely."""
    return np.shape(got) == np.shape(wanted) and bool(agree(got, wanted, tolerance).all())


def expect(
    got: Any,
    wanted: Any,
    name: str | tuple[str, ...] = RESULT,
    tolerance: float = TOLERANCE,
    hint: str = "",
    mistake: str = "",
) -> None:
    """Fail unless `got` is `wanted`. A tuple of names gives one to each part of a tuple."""
    if isinstance(name, tuple):
        for part, wanted_part, label in zip(parts(got, *name), wanted, name, strict=True):
            expect(part, wanted_part, label, tolerance, hint, mistake)
        return
    agreed, goes_on = _tally.get(([], False))
    try:
        compare(got, wanted, name, tolerance)
        agreed.append(True)
    except Failure as failure:
        agreed.append(False)
        if not isinstance(failure, WrongForm):  # which the hint is not about
            failure.hint, failure.mistake = hint or failure.hint, mistake
        if not goes_on:
            raise


@contextlib.contextmanager
def tallying(goes_on: bool) -> Iterator[list[bool]]:
    """For the line finder: note whether each `expect` agrees, and perhaps go on when not."""
    agreed: list[bool] = []
    token = _tally.set((agreed, goes_on))
    try:
        yield agreed
    finally:
        _tally.reset(token)


def expect_answer(student: Student, reference: Student, name: str, why: Mapping[Any, str]) -> None:
    """Grade a concept answer. `why` explains each wrong choice, and under "else" any other."""
    got, wanted = getattr(student, name), getattr(reference, name)

    def same(one: Any, other: Any) -> bool:
        return one == other if isinstance(other, str) else close(one, other, 1e-3)

    if not same(got, wanted):
        reason = next((text for key, text in why.items() if same(got, key)), why.get("else", ""))
        fail(f"You answered {show(got)}; the answer is {show(wanted)}.", hint=reason)


@contextlib.contextmanager
def raises(error: type[Exception], hint: str = "", mistake: str = "") -> Iterator[None]:
    """Fail unless the student's call in this block raises `error`."""
    try:
        yield
    except Failure as failure:
        if failure.problem != RAISED:
            raise
        if failure.error != error.__name__:
            fail(f"expected a {error.__name__}, got:\n{failure.message}", hint, mistake)
    else:
        fail(f"expected a {error.__name__}, but nothing was raised", hint, mistake)
