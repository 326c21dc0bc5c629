"""What Python's and numpy's commonest errors usually mean in a student's code."""

import re

# The first pattern that matches "ErrorClass: message" gives the advice.
_ADVICE = {
    "^EOFError": "A graded function cannot ask for input().",
    "^SystemExit": "A graded function must return its result, not exit the program.",
    "^RecursionError": "The function keeps calling itself. Is there a case in which it stops?",
    "^MemoryError": "It needs more memory than the limit. Does a list or array grow without end?",
    "^PermissionError": "Graded code cannot start processes, use the network or reach other files.",
    "^FileNotFoundError": "The grader has the handout's data files, and none of your own.",
    "truth value of an array": "`if`, `or`, max() and min() work on one number, and this is an "
    "array. np.where, np.maximum and np.minimum work on each element; to test for None, use `is`.",
    "only integer scalar arrays": "An array is used where one integer is needed: as an index into "
    "a list, or as the second argument of np.max, which is an axis (unlike np.maximum's).",
    "bitwise_xor|operand type.* for \\^": "In Python a power is written **. The ^ sign is not one.",
    "indices must be integers|interpreted as an integer|must be of integer": "An index or a count "
    "must be an int. The / sign and np.ceil give floats, also when the value is whole.",
    "'NoneType'": "A value is None. Functions that work in place (shuffle, sort) return None, and "
    "so does a function that ends without `return`.",
    "'(str|int|float)' object is not callable": "A function's name has been given a value, as by "
    "`plt.xlabel = ...` or `sum = 0`. Mend that line, and in a notebook restart the kernel.",
    "mismatch in its core dim|not aligned|could not be broadcast": "Two arrays have shapes that do "
    "not fit. Print the shape of each, from where it is made: which is by rows, which by columns?",
    "inhomogeneous|with a sequence|operand type.*'tuple'": "A list or tuple is used where a number "
    "is needed. Does a function that you call return several results, which need unpacking?",
}


def advice(kind: str, message: str) -> str:
    """A sentence on an error of this class and message, or ""."""
    text = f"{kind}: {message}"
    return next((words for pattern, words in _ADVICE.items() if re.search(pattern, text)), "")
