"""The words of a failure: the calls that led to it, as the student could type them."""

from typing import Any

from svmkit.checks.failure import Failure
from svmkit.checks.student import Call
from svmkit.model.outcome import BLANK, LIBRARY, LIMIT, MISPLACED, NOT_RUN, Runner
from svmkit.model.plain import Handle
from svmkit.model.request import APPLY, GET, METHOD, NEW, READ, SET, VARIABLES, WHERE, Request
from svmkit.model.show import show
from svmkit.model.spec import Spec
from svmkit.model.standin import StandIn

MAX_EARLIER = 4  # calls that are shown before the last, where they made or changed its object


def failure_text(failure: Failure, calls: list[Call], runner: Runner, spec: Spec) -> str:
    """All that a failed check says, but for its hint."""
    call = calls[-1]
    if call.name in spec.answers or failure.problem in (BLANK, LIBRARY, NOT_RUN, MISPLACED):
        return failure.message
    if call.name in spec.variables:
        return _of_a_variable(failure, calls, runner)
    lines = [spell(calls, spec), failure.message]
    if call.outcome.changed:
        lines.append(f"The call also changed {changed_names(call, spec)}, which it must not.")
    if failure.problem != LIMIT and (variables := _variables_read(calls, runner)):
        lines.append(
            f"{call.name} reads the notebook variable {', '.join(variables)}. "
            "Did you mean one of its arguments?"
        )
    if printed := call.outcome.printed.strip():
        lines.append("It printed:\n    " + "\n    ".join(printed.splitlines()[:6]))
    return "\n".join(lines)


def _of_a_variable(failure: Failure, calls: list[Call], runner: Runner) -> str:
    """The last use of its object, if that is a call; the message; and where it is made."""
    name, lines = calls[-1].name, [failure.message]
    request = calls[-1].request
    is_a_call = request.task == METHOD or (request.task == APPLY and len(request.args) > 2)
    if is_a_call or (failure.problem and len(calls) > 1):
        lines.insert(0, _expression(calls))
    moment = next(c.request.detail for c in calls if (c.name, c.request.task) == (name, READ))
    where = runner.call(Request(name, task=WHERE, detail=moment, serial=len(calls))).value
    if where and where not in failure.message:
        lines.append(f"{name} is made in {where}.")
    return "\n".join(lines)


def _expression(calls: list[Call]) -> str:
    """The last request, as the student could type it."""
    *earlier, last = calls
    request = last.request
    if request.task == READ:
        return request.name

    def spelled(argument: Any) -> str:
        if type(argument) is not Handle:
            return show(argument)
        made = (
            n
            for n, call in enumerate(earlier, 1)
            if type(call.outcome.value) is Handle and call.outcome.value == argument
        )
        return _expression(earlier[:n]) if (n := next(made, 0)) else _variable(argument)

    owner, *given = [
        *map(spelled, request.args),
        *(f"{k}={spelled(v)}" for k, v in request.kwargs.items()),
    ]
    if request.task == APPLY:
        return f"{request.args[1].name}({', '.join([owner, *given[1:]])})"
    if request.detail == "__getitem__":
        return f"{owner}[{given[0]}]"
    called = f"({', '.join(given)})" if request.task == METHOD else ""
    return f"{owner}.{request.detail}{called}".replace(".__call__", "")


def _variables_read(calls: list[Call], runner: Runner) -> list[str]:
    """The top-level variables that the last function reads."""
    names = runner.call(Request(calls[-1].name, task=VARIABLES, serial=len(calls))).value
    return [name for name in names if isinstance(name, str)] if isinstance(names, list) else []


def changed_names(call: Call, spec: Spec) -> str:
    """The parameters whose arguments a call has changed."""
    names = [*_parameters(call.request, spec), *call.request.kwargs]
    return " and ".join(names[at] or "an argument" for at in call.outcome.changed)


def spell(calls: list[Call], spec: Spec) -> str:
    """The last call, after those that led to its objects, and what its stand-ins do."""
    *earlier, last = calls
    objects = {argument for argument in last.request.arguments if type(argument) is Handle}
    shown = [call for call in earlier if objects & _objects(call) and call.request.task != GET]
    if len(shown) > MAX_EARLIER:
        shown = [shown[0], *shown[1 - MAX_EARLIER :]]
    lines = [_line(call, spec, is_last=call is last) for call in [*shown, last]]
    for call in [*shown, last]:
        names = [*_parameters(call.request, spec), *call.request.kwargs]
        for name, argument in zip(names, call.request.arguments, strict=True):
            if isinstance(argument, StandIn) and (about := argument.function.__doc__):
                settings = "".join(f" {k} = {show(v)}." for k, v in argument.settings.items())
                lines.append(f"Here {name or argument.name} {' '.join(about.split())}{settings}")
    return "\n".join(dict.fromkeys(lines))


def _objects(call: Call) -> set[Handle]:
    return {item for item in [*call.request.arguments, call.outcome.value] if type(item) is Handle}


def _parameters(request: Request, spec: Spec) -> list[str]:
    """A name, or "", for each positional argument."""
    names = spec.parameters.get(request.name, []) if request.is_graded else []
    return [*names, *[""] * len(request.args)][: len(request.args)]


def _line(call: Call, spec: Spec, is_last: bool) -> str:
    request = call.request
    values = [_variable(a) if type(a) is Handle else show(a) for a in request.arguments]
    names = [*_parameters(request, spec), *request.kwargs]
    given = [
        f"{name}={value}" if name else value for name, value in zip(names, values, strict=True)
    ]
    if request.task == GET:
        return f"{values[0]}.{request.detail}"
    if request.task == SET:
        return f"{values[0]}.{request.detail} = {values[1]}"
    if request.task == METHOD:
        return f"{values[0]}.{request.detail}({', '.join(given[1:])})"
    if request.task == APPLY:
        return f"{request.args[1].name}({', '.join([values[0], *given[2:]])})"
    text = f"{request.detail if request.task == NEW else request.name}({', '.join(given)})"
    is_kept = type(call.outcome.value) is Handle and not is_last
    return f"{_variable(call.outcome.value)} = {text}" if is_kept else text


def _variable(handle: Handle) -> str:
    return handle.kind.lower() if handle.kind.lower() != handle.kind else f"the_{handle.kind}"
