"""The decorators of mistakes.py and alternatives.py.

They only label a function. svmkit reads those files as text and turns each entry into a submission.
"""

from collections.abc import Callable


def mistake(
    function: str, like: Callable | None = None, diagnose: bool = True
) -> Callable[[Callable], Callable]:
    """Label a wrong solution. Its name is the mistake's id, and its docstring the hint.

    Args:
        function: The graded function or method that it is a version of.
        like: Another entry, if this is a form of that mistake, and shares its id and hint.
        diagnose: Whether it is recognised by what it returns. If not, a check must name it.

    Example:
        @mistake("mean")
        def median_for_mean(x):
            "You return the middle number. How does a very large one move the mean?"
            return np.median(x)
    """
    return lambda entry: entry


def alternative(function: str) -> Callable[[Callable], Callable]:
    """Label a correct solution, which `svmkit verify` makes sure gets full marks.

    Args:
        function: The graded function or method that it is a version of.

    Example:
        @alternative("mean")
        def mean_from_the_library(x):
            return statistics.fmean(x)
    """
    return lambda entry: entry
