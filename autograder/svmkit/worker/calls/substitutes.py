"""A method that stands in for the student's still sets the further attributes that theirs does."""

import contextlib
import copy
import dis
import inspect
from collections.abc import Callable
from typing import Any


def with_their_attributes(stand_in: Callable, reference: Callable, theirs: Any) -> Callable:
    """As when `fit` keeps a flag or a cache for `predict`, which the reference has no use for."""
    if not (
        inspect.isfunction(theirs) and inspect.isfunction(reference := inspect.unwrap(reference))
    ):
        return stand_in
    sets = {step.argval for step in dis.get_instructions(theirs) if step.opname == "STORE_ATTR"}
    further = sets - set(reference.__code__.co_names)

    def run(self: Any, /, *args: Any, **kwargs: Any) -> Any:
        result = stand_in(self, *args, **kwargs)
        if needed := further & _read_elsewhere(type(self), theirs):
            with contextlib.suppress(Exception):
                twin, own_args, own_kwargs = copy.deepcopy((self, args, kwargs))
                _pin(twin, vars(twin).keys() - further)
                with contextlib.suppress(Exception):
                    theirs(twin, *own_args, **own_kwargs)
                vars(self).update({name: vars(twin)[name] for name in needed & vars(twin).keys()})
        return result

    return run if further else stand_in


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
        if name not in names:
            vars(self)[name] = value

    twin.__class__ = type(type(twin).__name__, (type(twin),), {"__setattr__": set_others})
