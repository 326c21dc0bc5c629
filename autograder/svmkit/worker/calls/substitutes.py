"""Substitutes: the reference's functions, made to fit where a student's wrong ones stand."""

import copy
import dis
import inspect
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from svmkit.worker.proxies import GradedCalls

_AN_ARRAY = re.compile(r"(?i)(<class ')?[\w.]*ndarray")


def substitute(reference: Callable, theirs: Any, is_method: bool, calls: GradedCalls) -> Callable:
    """`reference`, callable with the student's own parameter names and extra parameters.

    Where it cannot do all that theirs is asked for, it notes that in `calls`.
    """
    try:
        signature = inspect.signature(theirs)
    except (TypeError, ValueError):
        signature = inspect.signature(reference)
    parameters = inspect.signature(reference).parameters.values()
    wants_array = [bool(_AN_ARRAY.match(str(p.annotation))) for p in parameters]

    def call(*args: Any, **kwargs: Any) -> Any:
        bound = signature.bind(*args, **kwargs) if kwargs else None
        given = bound.args if bound else args
        if len(given) > len(wants_array) or (bound and bound.kwargs):
            calls.is_inexact = True
        return reference(*map(_as_declared, given, wants_array))

    if not is_method:
        return call
    return _with_their_attributes(call, inspect.unwrap(reference), theirs, calls)


def _as_declared(value: Any, wants_array: bool) -> Any:
    return np.asarray(value) if wants_array and isinstance(value, list | tuple) else value


def _with_their_attributes(
    call: Callable, reference: Callable, theirs: Any, calls: GradedCalls
) -> Callable:
    """`call`, which then also sets the attributes that only the student's method does.

    Their `fit` may keep a flag or a cache for `predict`, which the reference has no use for.
    """
    if not (inspect.isfunction(theirs) and inspect.isfunction(reference)):
        return call
    sets = {step.argval for step in dis.get_instructions(theirs) if step.opname == "STORE_ATTR"}
    further = sets - set(reference.__code__.co_names)

    def run(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = call(self, *args, **kwargs)
        if needed := further & _read_elsewhere(type(self), theirs):
            calls.is_inexact = True
            attributes = _attributes_after(theirs, further, (self, args, kwargs))
            vars(self).update({name: attributes[name] for name in needed & attributes.keys()})
        return result

    return run if further else call


def _attributes_after(method: Callable, free: set[str], call: tuple) -> dict[str, Any]:
    """The attributes of a copy of the object after `method`, which may set only the `free` ones."""
    attributes: dict[str, Any] = {}
    try:
        twin, args, kwargs = copy.deepcopy(call)
        attributes = vars(twin)
        _pin(twin, attributes.keys() - free)
        method(twin, *args, **kwargs)
    except Exception:
        return attributes  # the method is known to be wrong, so take what it has set so far
    return attributes


def _read_elsewhere(kind: type, method: Callable) -> set[str]:
    others = [
        getattr(other, "__code__", None) for name, other in vars(kind).items() if name != "__init__"
    ]
    return {
        name for code in others if code and code is not method.__code__ for name in code.co_names
    }


def _pin(twin: Any, names: set[str]) -> None:
    """These attributes keep the reference's values, so that what is made from them is right."""

    def set_others(self: Any, name: str, value: Any) -> None:
        own = vars(self)
        if name not in names:
            own[name] = value
            return
        for alias in [other for other in own.keys() - names if own[other] is value]:
            own[alias] = own[name]  # as after `self.coef_ = self.w`

    twin.__class__ = type(type(twin).__name__, (type(twin),), {"__setattr__": set_others})
