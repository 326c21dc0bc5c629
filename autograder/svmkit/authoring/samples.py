"""Generated submissions, made from an assignment's reference, mistakes and alternatives."""

import json
import random
from collections.abc import Iterator, Sequence

from svmkit.course.entries import Entry
from svmkit.grading.key import AnswerKey


def solution(key: AnswerKey, entries: Sequence[Entry] = (), loops: bool = False) -> str:
    """The reference with these entries in it, and with `loops`, its other functions in loops."""
    firsts = [entry for entry in key.assignment.live_entries[::-1] if loops and not entry.mistake]
    blocks = key.solution
    for entry in {entry.function: entry for entry in [*firsts, *entries]}.values():
        blocks = entry.put_into(blocks)
    return "\n\n\n".join(blocks) + "\n"


def as_notebook(*cells: str) -> str:
    """A notebook of these code cells, as JSON."""
    blank: dict = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    notebook = {"cells": [{**blank, "source": cell} for cell in cells], "metadata": {}}
    return json.dumps({**notebook, "nbformat": 4, "nbformat_minor": 4})


def _some_alternatives(key: AnswerKey, rng: random.Random) -> Iterator[Entry]:
    """For each function, the reference or any of its alternatives."""
    for name in [*key.spec.functions, *key.spec.variables]:
        right = [e for e in key.assignment.live_entries if e.function == name and not e.mistake]
        if entry := rng.choice([None, *right]):
            yield entry


def class_entries(key: AnswerKey, size: int) -> Iterator[list[Entry]]:
    """What each student writes in place of the reference: mixed styles, and a third a mistake."""
    rng, mistakes = random.Random(0), [e for e in key.assignment.live_entries if e.mistake]
    rng.shuffle(mistakes)
    weights = [1 / rank for rank in range(1, len(mistakes) + 1)]  # as in a class, a few are common
    for number in range(1, size + 1):
        wrong = rng.choices(mistakes, weights) if mistakes and number % 3 == 0 else []
        entries = [*_some_alternatives(key, rng), *wrong]
        yield list({entry.function: entry for entry in entries}.values())


def generated_class(key: AnswerKey, size: int) -> Iterator[tuple[str, str]]:
    """File names and contents, all different."""
    for number, entries in enumerate(class_entries(key, size), 1):
        text = f"# Generated submission {number}\n{solution(key, entries)}"
        if number % 4:
            yield f"generated{number:04}.ipynb", as_notebook(*text.split("\n\n\n"))
        else:
            yield f"generated{number:04}.py", text
