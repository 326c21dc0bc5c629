"""The words of a failure: the calls that led to it, as the student could type them."""

from svmkit.checks.failure import Failure
from svmkit.checks.student import Call
from svmkit.model.outcome import BLANK, LIBRARY, LIMIT, MISPLACED, NOT_RUN, Runner
from svmkit.model.plain import Handle
from svmkit.model.request import APPLY, GET, METHOD, NEW, SET, VARIABLES, Request
from svmkit.model.show import show
from svmkit.model.spec import Spec
from svmkit.model.standin import StandIn

MAX_EARLIER = 4  # calls that are shown before the last, where they made or changed its object


def failure_text(failure: Failure, calls: list[Call], runner: Runner, spec: Spec) -> str:
    """All that a failed check says, but for its hint."""
    call = calls[-1]
    if call.name in spec.answers or failure.problem in (BLANK, LIBRARY, NOT_RUN, MISPLACED):
        return failure.message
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
    names = spec.parameters[request.name] if request.is_graded else []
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
