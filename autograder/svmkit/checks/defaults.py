"""The checks that a variable gets if its question has none that reads it."""

from typing import Any

import numpy as np

from svmkit.checks.check import Check
from svmkit.checks.compare import ToScale, as_numbers, numbers
from svmkit.checks.expect import expect
from svmkit.checks.failure import fail
from svmkit.checks.student import class_name
from svmkit.model.coerce import exact
from svmkit.model.plain import Table
from svmkit.model.show import count, show
from svmkit.model.spec import Spec

SIX_DIGITS = ToScale(1e-6)  # another right route to a float agrees this far

ANY, AN_OBJECT = "set", "an object"  # the kinds that say no more than that

Form = tuple[str, list[int]]  # a kind, and its shape


def form_of(value: Any) -> Form:
    """The kind and the shape of a value, as a check gets it. They say nothing of what is in it."""
    whole = exact(value)
    if class_name(value):
        return AN_OBJECT, []
    if isinstance(whole, Table):
        kind = "a Series" if whole.columns is None else "a DataFrame"
        if any(its != list(range(len(its))) for its in (whole.index, whole.columns or [])):
            return kind, _shape(whole)
    if isinstance(whole, set | dict):
        return f"a {type(whole).__name__}", [len(whole)]
    if (array := as_numbers(value)) is not None:
        single = "True or False" if isinstance(value, bool) else "a number"
        return "an array" if array.ndim else single, list(array.shape)
    if isinstance(value, list | np.ndarray):
        return "a list", [len(value)]
    return "a text" if isinstance(value, str) else ANY, []


def _shape(table: Table) -> list[int]:
    return [len(table.index), *([] if table.columns is None else [len(table.columns)])]


def _described(form: Form) -> str:
    kind, shape = form
    if kind in ("a list", "a set", "a dict"):
        return f"{kind} of {count(shape[0], 'item')}"
    return f"{kind} of shape {tuple(shape)}" if shape else kind


def _expect_form(got: Any, form: Form, name: str) -> None:
    """Whatever `expect` could find equal to a value of this form passes."""
    kind, shape = form
    if kind in ("an array", "a number", "True or False"):
        is_complex = isinstance(got, np.ndarray | np.generic) and got.dtype.kind == "c"
        numbers(got.real if is_complex else got, tuple(shape), name)
        return
    whole, has = exact(got), form_of(got)
    if isinstance(whole, Table) and kind in ("a DataFrame", "a Series"):
        fits = _shape(whole) == shape
    elif kind in ("a list", "a set"):
        fits = isinstance(got, list | np.ndarray) and [len(got)] == shape
    elif kind == AN_OBJECT:
        fits = bool(class_name(got))
    else:
        fits = kind == ANY or has == (kind, shape)
    if not fits:
        said = _described(has) if has[1] else show(got)
        fail(f"expected {name} to be {_described(form)}, got {said}")


def public_default(name: str, spec: Spec) -> Check:
    """It compares the kind and the shape with `spec.forms`."""
    form = spec.forms[name]
    title = f"{name} is {_described(form)} (whether it is right is graded later)."

    def has_its_form(student: Any) -> None:
        _expect_form(getattr(student, name), form, name)

    return Check(has_its_form, name, title, spec.question_of[name].number, diagnose=False)


def hidden_default(name: str, spec: Spec) -> Check:
    """It compares with the reference's value."""

    def is_right(student: Any, reference: Any) -> None:
        got, wanted = getattr(student, name), getattr(reference, name)
        _expect_form(got, form_of(wanted), name)
        expect(got, wanted, name, SIX_DIGITS)

    return Check(is_right, f"{name}_is_right", f"{name} is right.", spec.question_of[name].number)
