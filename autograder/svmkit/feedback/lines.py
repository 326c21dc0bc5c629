"""Have a worker search for a line, and believe only the numbers that it gives."""

from collections.abc import Mapping
from typing import Any

from svmkit.model.outcome import BLANK, LIBRARY, MISPLACED, NOT_RUN
from svmkit.model.result import CheckResult, Line
from svmkit.model.show import clean
from svmkit.model.spec import Spec, top
from svmkit.sandbox.session import Session
from svmkit.upload.program import Program
from svmkit.worker.search.search import STEPS
from svmkit.worker.search.trials import PASSED

SECONDS = 1.8  # for one search. If the clock ends it, no line is shown
ALL_SECONDS = 4  # for one submission
ALL_STEPS = 3 * STEPS


def is_worth_a_search(results: list[CheckResult], spec: Spec) -> bool:
    failed = [r for r in results if not r.passed and r.function in spec.functions]
    return any(result.problem not in (BLANK, LIBRARY, MISPLACED, NOT_RUN) for result in failed)


class LineFinder:
    def __init__(self, sources: Mapping[str, str], seconds: float = ALL_SECONDS) -> None:
        """`sources` has the public checks, and the modules that they import."""
        self._sources, self._seconds = sources, seconds

    def add_lines(self, session: Session, results: list[CheckResult], names: list[str]) -> None:
        """Give lines to the failures of these functions among the public `results`."""
        names = [
            n
            for n in names
            if is_worth_a_search([r for r in results if r.function == n], session.spec)
        ]
        for name in names:
            own = [result for result in results if result.function == name]
            lines = self.find(session, own, min(STEPS, ALL_STEPS // len(names)))
            for result in (result for result in own if not result.passed):
                result.lines = lines
        if names:
            session.launcher.close()  # edited code has run there

    def find(self, session: Session, results: list[CheckResult], steps: int = STEPS) -> list[Line]:
        """The lines for one function, given its public results."""
        name, program, spec = results[0].function, session.program, session.spec
        if not is_worth_a_search(results, spec) or name not in program.influences:
            return []
        own = {n for file, ns in program.files.items() if file not in program.provided for n in ns}
        others = set(map(top, spec.functions)) - {top(name)}
        numbers = [
            number
            for number in program.influences[name]
            if number in own and not others & {*program.statements[number].binds}
        ]
        numbers.sort(key=lambda number: top(name) not in program.statements[number].binds)
        request = {
            "name": name,
            "sources": self._sources,
            "verdicts": {r.name: PASSED if r.passed else r.problem for r in results},
            "probes": {n: probes for n, probes in spec.probes.items() if n == name},
            "statements": numbers,
            "steps": steps,
        }
        reply, spent = session.aside(name, ["find", request], min(SECONDS, self._seconds))
        self._seconds -= spent
        places = reply[:2] if isinstance(reply, list) else []
        lines = [_checked(place, program, numbers) for place in places]
        return sorted({(x.place, x.line): x for x in lines if x}.values(), key=lambda x: x.line)


def _checked(place: Any, program: Program, numbers: list[int]) -> Line | None:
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
    return Line(clean(statement.place, 300), line, text, start, max(start + 1, min(end, len(text))))
