"""Comparisons that accept what is right in substance, and say what differs."""

import contextlib
from collections.abc import Iterator, Mapping
from contextvars import ContextVar
from typing import Any

import numpy as np

from svmkit.checks.student import Failure, Student, fail
from svmkit.model.outcome import RAISED
from svmkit.model.plain import plain
from svmkit.model.show import MAX_SHOWN, show

TOLERANCE = 1e-8

_tally: ContextVar[tuple[list[bool], bool]] = ContextVar("tally")


def parts(value: Any, *names: str) -> list[Any]:
    """The items of a returned tuple, one for each of `names`."""
    if not isinstance(value, list | tuple | np.ndarray) or len(value) != len(names):
        fail(f"expected ({', '.join(names)}), got {show(value)}", hint=_no_return(value))
    return list(value)


def numbers(value: Any, shape: tuple[int, ...] | None, name: str = "the result") -> Any:
    """`value` as a float array of this shape. Shape () gives a float; None, any vector."""
    try:
        array = np.asarray(value)
    except ValueError:  # ragged, as in [0, array([1.5])]
        array = np.asarray(None)
        with contextlib.suppress(ValueError):
            array = np.array([np.asarray(item).item() for item in value])
    if array.dtype.kind not in "biuf":
        kind = "a number" if shape == () else "an array of numbers"
        fail(f"expected {name} to be {kind}, got {show(value)}", hint=_no_return(value))
    if shape == () and array.size == 1:
        return float(array.item())
    if array.shape != shape and (shape is not None or array.ndim != 1):
        wanted = "one number" if shape == () else f"of shape {shape or '(n,)'}"
        got = f"shape {array.shape}" if array.ndim else "one number"
        fail(f"expected {name} to be {wanted}, got {got}: {show(array)}")
    return array.astype(float)


def close(got: Any, wanted: Any, tolerance: float = TOLERANCE) -> bool:
    """Whether numbers of one shape agree, relative to their size or, below 1, absolutely."""
    return np.shape(got) == np.shape(wanted) and bool(_agree(got, wanted, tolerance).all())


def _agree(got: Any, wanted: Any, tolerance: float) -> np.ndarray:
    return np.abs(np.subtract(got, wanted)) <= tolerance * np.maximum(1, np.abs(wanted))


def expect(
    got: Any,
    wanted: Any,
    name: str | tuple[str, ...] = "the result",
    tolerance: float = TOLERANCE,
    hint: str = "",
    mistake: str = "",
) -> None:
    """Fail unless `got` is `wanted`: numbers, text or, with a tuple of names, a tuple."""
    if isinstance(name, tuple):
        for part, wanted_part, label in zip(parts(got, *name), wanted, name, strict=True):
            expect(part, wanted_part, label, tolerance, hint, mistake)
        return
    agreed, goes_on = _tally.get(([], False))
    try:
        _compare(got, wanted, name, tolerance, hint, mistake)
        agreed.append(True)
    except Failure:
        agreed.append(False)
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


def _compare(got: Any, wanted: Any, name: str, tolerance: float, hint: str, mistake: str) -> None:
    if np.asarray(wanted).dtype.kind not in "biuf":  # text, or a dict
        if isinstance(got, np.ndarray) or got != plain(wanted):
            fail(f"expected {show(wanted)}, got {show(got)}", hint, mistake)
        return
    wanted = np.asarray(wanted, dtype=float)
    got = numbers(got, wanted.shape, name)
    agree = _agree(got, wanted, tolerance)
    if agree.all():
        return
    if _tally.get(None):  # nobody will read the message
        fail("")
    if np.isnan(got).any():
        hint = hint or "nan means 'not a number'. It comes from 0 / 0, inf - inf and the like."
    if any(close(got, wanted.round(digits), 1e-12) for digits in range(1, 8)):
        hint = hint or "Your result looks rounded. Return it with all its digits."
    label = "" if name == "the result" else f"{name} = "
    if wanted.size > MAX_SHOWN:
        at = tuple(np.argwhere(~agree)[0].tolist())
        got, wanted, label = got[at], wanted[at], f"{name} at {list(at)} = "
    fail(f"expected {label}{show(wanted)}, got {show(got)}", hint, mistake)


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


def _no_return(value: Any) -> str:
    return "A function that ends without `return` gives None." if value is None else ""
