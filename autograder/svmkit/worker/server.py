"""The worker's side of the conversation with sandbox/launcher.py.

A request is a list: the name of a method of `Server`, and then its arguments.
"""

from collections.abc import Callable
from typing import Any

from svmkit.model.encoding import encode
from svmkit.model.plan import Plan
from svmkit.model.request import Request
from svmkit.model.spec import Spec
from svmkit.upload.program import Program
from svmkit.worker.run import ProgramRun
from svmkit.worker.search.find import find_places, find_values, make_question
from svmkit.worker.supervisor import Allowance, Supervisor


class Server:
    """Runs one program in `folder`, and then answers calls. `memory` gives the process's size."""

    def __init__(self, send: Callable[[Any], None], folder: str, memory: Callable[[], int]) -> None:
        self._send, self._folder, self._memory = send, folder, memory

    def answer(self, request: list[Any]) -> None:
        task, *details = request
        self._send({"reply": getattr(self, task)(*details)})

    def run(self, request: dict[str, Any]) -> dict[str, Any]:
        """Run the top-level statements. Replies with their errors, and the graded calls made."""
        spec, program = Spec.from_json(request["spec"]), Program.from_json(request["program"])
        substitutes = {}
        if request["substitutes"]:
            reference = ProgramRun(Program.from_json(request["substitutes"]), spec, self._folder)
            substitutes = {name: reference.caller.fetch(name) for name in reference.program.homes}
        allowances = [
            Allowance(set(program.leading_up.get(str(question.number), ())), question.seconds)
            for question in spec.questions
            if question.variables
        ]
        plan = Plan.from_json(request["plan"])
        supervisor = Supervisor(plan, allowances, self._send, self._memory)
        self._run = ProgramRun(
            program, spec, self._folder, substitutes, supervisor, request["replaced"]
        )
        errors = [(number, text[-500:]) for number, text in self._run.errors.items()]
        return {
            "errors": errors[:2_000],
            "held_back": sorted(self._run.held_back),
            "slow": supervisor.slow,
            "called": sorted(self._run.graded.calls.made),
        }

    def call(self, request: list[Any], refused: dict[str, str]) -> Any:
        """Carry out a check's request. The functions in `refused` have been given up on."""
        self._run.graded.calls.refused = refused
        outcome = vars(self._run.call(Request.from_json(request)))
        return encode({key: item for key, item in outcome.items() if key == "value" or item})

    def find(self, request: dict[str, Any]) -> list[list[int]]:
        """Search for the line of a mistake."""
        self._run.graded.calls.refused = {}
        return find_places(self._run, request)

    def values(self, request: dict[str, Any]) -> dict[str, list[list[Any]]]:
        """Follow a function's variables through the checks that it fails."""
        self._run.graded.calls.refused = {}
        return find_values(self._run, request)

    def quiz(self, request: dict[str, Any]) -> dict[str, Any] | None:
        """Make a question on a function that passes."""
        return make_question(self._run, request)
