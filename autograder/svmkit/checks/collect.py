"""Find the checks in an assignment's modules."""

from collections.abc import Iterable
from types import ModuleType

from svmkit.checks.check import Check
from svmkit.checks.defaults import public_default
from svmkit.model.spec import Spec, top


def is_public(module: str) -> bool:
    """Whether a module of an assignment holds public checks."""
    return top(module) == "public_checks"


def checks_in(modules: Iterable[ModuleType]) -> list[Check]:
    """The checks in these modules, in their order."""
    values = [value for module in modules for value in vars(module).values()]
    return list(dict.fromkeys(value for value in values if isinstance(value, Check)))


def public_checks(modules: Iterable[ModuleType], spec: Spec) -> list[Check]:
    """The checks in `modules`, and one of the form of each answer and each of `spec.forms`."""
    forms = [public_default(name, spec) for name in spec.variables if name in spec.forms]
    return forms + checks_in(modules) + [_form_check(name, spec) for name in spec.answers]


def _form_check(name: str, spec: Spec) -> Check:
    title = f"{name} has an answer (whether it is right is graded later)."
    return Check(lambda student: getattr(student, name), name, title, spec.question_of[name].number)
