"""Have a worker search for a line, and believe only the numbers that it gives."""

import logging
import re
from collections.abc import Mapping
from typing import Any

from svmkit.model.errors import OutOfTime
from svmkit.model.limits import SUBMISSION_SECONDS
from svmkit.model.outcome import BLANK, LIBRARY, MISPLACED, NOT_RUN
from svmkit.model.result import CheckResult, Line, Value
from svmkit.model.show import clean
from svmkit.model.spec import Spec, top
from svmkit.sandbox.session import Session
from svmkit.upload.program import Program
from svmkit.worker.search.search import STEPS
from svmkit.worker.search.trials import PASSED
from svmkit.worker.search.values import MAX_VALUES

# A search ends by its count of steps, in about a second. These limits are only for compiled code.
SECONDS = 8
ALL_SECONDS = 20  # for one submission
MAX_EXPLAINED = 3  # checks of one function that get values
ALL_STEPS = 3 * STEPS

log = logging.getLogger(__name__)


def is_worth_a_search(results: list[CheckResult], spec: Spec) -> bool:
    """Whether a function fails in a way that an edit could mend."""
    failed = [r for r in results if not r.passed and r.function in spec.functions]
    return any(result.problem not in (BLANK, LIBRARY, MISPLACED, NOT_RUN) for result in failed)


def own_statements(name: str, program: Program, spec: Spec) -> list[int]:
    """Those behind a function, with its own first, and without other graded functions."""
    others = set(map(top, spec.functions)) - {top(name)}
    numbers = [n for n in program.behind[name] if not others & program.statements[n].names.binds]
    return sorted(numbers, key=lambda n: top(name) not in program.statements[n].names.binds)


class LineFinder:
    """Finds lines for one submission. `sources` has the public checks, and their modules."""

    def __init__(self, sources: Mapping[str, str], seconds: float = ALL_SECONDS) -> None:
        self._sources, self._seconds = sources, seconds
        self.ran_out: list[str] = []  # the functions whose search had too little time

    def add_lines(self, session: Session, results: list[CheckResult], names: list[str]) -> None:
        """Give lines, or else values, to these functions' failures among the public `results`."""
        own = {name: [result for result in results if result.function == name] for name in names}
        own = {name: its for name, its in own.items() if is_worth_a_search(its, session.spec)}
        for its in own.values():
            bare = [r for r in its if not (r.passed or r.hint or r.problem)][:MAX_EXPLAINED]
            # The values come first, since an edit can lose the worker.
            values = self._values(session, bare) if bare else {}
            lines = self.find(session, its, min(STEPS, ALL_STEPS // len(own)))
            for result in its:
                result.lines = [] if result.passed else lines
                result.values = [] if lines else values.get(result.name, [])
        session.forget_edits()

    def find(self, session: Session, results: list[CheckResult], steps: int = STEPS) -> list[Line]:
        """The lines for one function, given its public results."""
        name, program, spec = results[0].function, session.program, session.spec
        if not is_worth_a_search(results, spec) or name not in program.behind:
            return []
        numbers = own_statements(name, program, spec)
        if any("SyntaxError" in result.output for result in results):
            return _syntax_errors(program, numbers, results)
        request = {
            "name": name,
            "sources": self._sources,
            "verdicts": {r.name: PASSED if r.passed else r.problem for r in results},
            "responses": {n: responses for n, responses in spec.responses.items() if n == name},
            "statements": numbers,
            "steps": steps,
        }
        lines = [_checked(place, program, numbers) for place in self._search(session, request)]
        return sorted({(x.place, x.line): x for x in lines if x}.values(), key=lambda x: x.line)

    def _values(self, session: Session, results: list[CheckResult]) -> dict[str, list[Value]]:
        """By check. They are the student's own text, from public inputs."""
        name, program = results[0].function, session.program
        if name not in program.behind:
            return {}
        numbers = own_statements(name, program, session.spec)
        verdicts = {result.name: result.problem for result in results}
        request = {
            "name": name,
            "sources": self._sources,
            "verdicts": verdicts,
            "statements": numbers,
        }
        reply = self._ask(session, "values", request)
        rows = reply if isinstance(reply, dict) else {}
        return {check: _believed(rows.get(check), numbers) for check in verdicts}

    def _search(self, session: Session, request: dict[str, Any]) -> list[Any]:
        reply = self._ask(session, "find", request)
        return reply[:2] if isinstance(reply, list) else []

    def _ask(self, session: Session, task: str, request: dict[str, Any]) -> Any:
        """A worker's reply, or None. A search must leave time for the hidden checks."""
        seconds = min(SECONDS, self._seconds)
        try:
            if seconds <= 0 or session.launcher.left < 0.7 * SUBMISSION_SECONDS:
                raise OutOfTime
            reply, spent = session.search(task, request, seconds)
        except OutOfTime:
            self.ran_out.append(request["name"])
            reply, spent = None, seconds
        self._seconds -= spent
        log.debug("the search (%s) in %s took %.2f s", task, request["name"], spent)
        return reply


def _believed(rows: Any, numbers: list[int]) -> list[Value]:
    """The values among what a worker has sent, made short and harmless."""
    return [
        Value(row[1] % 10**6, *(" ".join(clean(text, 200).split()) for text in row[2:]))
        for row in (rows[:MAX_VALUES] if isinstance(rows, list) else [])
        if isinstance(row, list)
        and list(map(type, row)) == [int, int, str, str]
        and row[0] in numbers
    ]


def _syntax_errors(program: Program, numbers: list[int], results: list[CheckResult]) -> list[Line]:
    """The lines that do not parse, and that these results complain of."""
    said, lines = "\n".join(result.output for result in results), []
    for number in numbers:
        statement = program.statements[number]
        if re.search(rf"{re.escape(statement.place)}, line {statement.error_line}\b", said):
            lines.append(_checked([number, statement.error_line, 0, -1], program, numbers))
    return [line for line in lines if line][:2]


def _checked(place: Any, program: Program, numbers: list[int]) -> Line | None:
    """The line that a worker's four numbers stand for, if it is one of these statements'."""
    if not (isinstance(place, list) and [type(item) for item in place] == [int] * 4):
        return None
    number, line, start, end = place
    if number not in numbers:
        return None
    statement = program.statements[number]
    texts = dict(enumerate(statement.text.split("\n"), statement.line))
    if line not in texts:
        return None
    whole = texts[line].rstrip().encode()  # Python counts columns in bytes
    start, end = (len(whole[:at].decode(errors="ignore")) for at in (max(start, 0), end % 10**6))
    text = clean(whole.decode().replace("\t", " "), 300)
    start = min(start, max(len(text) - 1, 0))
    end = max(start + 1, min(end, len(text)))
    above = "\n".join(texts[at] for at in range(statement.line, line + 1))
    functions = re.findall(
        r"(?m)^ {0,4}def +(\w+)" if above[:5] == "class" else r"(?m)^def +(\w+)", above
    )
    return Line(clean(statement.place, 300), line, text, start, end, "".join(functions[-1:])[:100])
