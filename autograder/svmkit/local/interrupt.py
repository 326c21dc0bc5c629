"""What a student is told when they interrupt a check."""

import ast
import linecache
import traceback

from svmkit.worker.errors import place_of
from svmkit.worker.functions import is_students, source_of


def interrupted(interrupt: KeyboardInterrupt) -> str:
    """The message. It names a loop, since the line that was reached is mostly a right helper's."""
    loops = []
    for frame, line in traceback.walk_tb(interrupt.__traceback__):
        source = source_of(frame.f_code) if is_students(frame.f_code.co_filename) else None
        for node in ast.walk(source) if source else ():
            if isinstance(node, ast.While | ast.For) and node.lineno <= line <= (
                node.end_lineno or 0
            ):
                loops.append((node, frame.f_code))
    if not loops:
        return "The check was interrupted."
    loop, code = next((pair for pair in loops if isinstance(pair[0], ast.While)), loops[0])
    return (
        f"The check was interrupted in {code.co_name} "
        f"({place_of(code.co_filename)}, line {loop.lineno}):\n"
        f"    {linecache.getline(code.co_filename, loop.lineno).strip()}\n"
        "Is there a loop that never ends?"
    )
