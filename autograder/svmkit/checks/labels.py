"""The decorators of mistakes.py and alternatives.py.

They only label a function. svmkit reads those files as text and turns each entry into a submission.
"""

from collections.abc import Callable


def mistake(
    function: str, like: Callable | None = None, diagnose: bool = True
) -> Callable[[Callable], Callable]:
    """Label a wrong version of `function`. Its name is the mistake's id, its docstring the hint.

    With `like=other`, it is another form of that mistake, and shares its id and hint. With
    `diagnose=False`, it is not recognised by what it returns, so a check must name it.
    """
    return lambda entry: entry


def alternative(function: str) -> Callable[[Callable], Callable]:
    """Label a correct version of `function`."""
    return lambda entry: entry
