"""The worker's side of the conversation with launcher.py: load a program, and answer calls."""

from collections.abc import Callable
from typing import Any

from svmkit.model.encoding import encode
from svmkit.model.request import Request
from svmkit.model.spec import Spec
from svmkit.upload.program import Program
from svmkit.worker.errors import HeldUp
from svmkit.worker.plan import Plan
from svmkit.worker.run import Loaded


class Server:
    def __init__(self, send: Callable[[Any], None]) -> None:
        self._send = send

    def answer(self, request: list[Any]) -> None:
        task, *details = request
        self._send({"reply": getattr(self, task)(*details)})

    def load(self, request: dict[str, Any]) -> dict[str, Any]:
        spec, program = Spec.from_json(request["spec"]), Program.from_json(request["program"])
        stand_ins = {name: _held_up(name) for name in request["hung"]}
        if request["reference"]:
            reference = Loaded(Program.from_json(request["reference"]), spec, Plan(is_fixed=True))
            stand_ins |= {name: reference.fetch(name) for name in reference.program.homes}
        plan = Plan.from_json(request["plan"])
        self.loaded = Loaded(program, spec, plan, stand_ins, lambda at: self._send({"at": at}))
        return {
            "stopped": list(self.loaded.stopped.items()),
            "rescued": list(self.loaded.rescued),
            "unfinished": list(self.loaded.unfinished),
        }

    def call(self, request: list[Any]) -> Any:
        outcome = vars(self.loaded.call(Request.from_json(request)))
        return encode({key: item for key, item in outcome.items() if key == "value" or item})


def _held_up(name: str) -> Callable:
    def stand_in(*args: Any, **kwargs: Any) -> Any:
        raise HeldUp(name)

    return stand_in
