"""What a running kernel knows: the cells that were run, and which notebook they came from."""

import functools
import glob
import json
import logging
import os
import sys
import tempfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

from svmkit.local.kit import FOLDER
from svmkit.model.spec import Spec
from svmkit.upload.cells import Cell
from svmkit.upload.files import Refused, read_upload
from svmkit.upload.program import Program, Statement
from svmkit.upload.python.translate import Handout, translate

log = logging.getLogger(__name__)


def shell() -> Any:
    """IPython's, or None outside a notebook."""
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def has_a_person() -> bool:
    """Whether the cell was sent by a front end that someone types in, and not by a batch run."""
    return bool(getattr(shell(), "parent_header", {}).get("content", {}).get("allow_stdin"))


def history() -> list[Cell]:
    """The cells that have been sent to this kernel."""
    texts = shell().history_manager.input_hist_raw if shell() else []
    return [Cell(f"cell In[{n}]", text, "code") for n, text in enumerate(texts) if text]


def cells_that_ran() -> list[Cell]:
    """A kernel runs no part of a cell that has a syntax error."""
    return [cell for cell in history() if not _broken(cell)]


def _broken(cell: Cell) -> list[Statement]:
    return [statement for statement in translate(cell.text, Handout()) if statement.error_line]


def syntax_errors(names: Collection[str]) -> list[str]:
    """A message for each of these names whose latest cell did not run, for a syntax error."""
    messages = []
    for name in names:
        for cell in (cell for cell in reversed(history()) if name in cell.text):
            if any(name in statement.names.binds for statement in translate(cell.text, Handout())):
                if broken := _broken(cell):
                    number = broken[0].error_line
                    messages.append(
                        f"Your latest version of {name} has not been run or checked, because "
                        f"{cell.place} has a syntax error in line {number}:\n"
                        f"    {cell.text.split(chr(10))[number - 1].strip()}"
                    )
                break
    return messages


def folders() -> list[Path]:
    """Where the notebook may be, likeliest first."""
    first = shell().user_ns.get("_dh", [])[:1] if shell() else []
    found = [*(path.parent for path in _named()), Path.cwd(), *map(Path, first), FOLDER.parents[1]]
    return list(dict.fromkeys(folder.resolve() for folder in found))


def _named() -> list[Path]:
    """The notebook that VS Code or Jupyter says is open, unless it has been renamed since."""
    names = shell().user_ns if shell() else {}
    told = [names.get("__vsc_ipynb_file__"), names.get("__session__")]
    told.append(os.environ.get("JPY_SESSION_NAME") if names else None)
    return [Path(name) for name in told if isinstance(name, str) and os.path.isfile(name)]


@functools.cache
def file_at_start() -> os.stat_result | None:
    """Ask in the first cell. By this the notebook is known again after it has been renamed."""
    return next((path.stat() for path in _named()), None)


def open_notebook(spec: Spec) -> Path | None:
    """The saved file of the notebook that is open: the one that has most of the cells that ran."""
    ran = {cell.text.strip() for cell in history()}

    def shared(path: Path) -> int:
        try:
            cells = read_upload([(path.name, str(path))]).code.get(path.name, [])
        except (Refused, OSError):
            return 0
        return len(ran & {cell.text.strip() for cell in cells})

    saved = [
        folder / name for folder in folders() for name in glob.glob("*.ipynb", root_dir=folder)
    ]
    first = file_at_start()
    same = [
        path for path in saved if first and first.st_ino and os.path.samestat(path.stat(), first)
    ]
    if named := [path for path in same + _named() if shared(path)]:
        return named[0]
    if live := _from_colab(spec):
        return live
    return max(
        saved, key=lambda p: (shared(p), p.stem == spec.name, p.stat().st_mtime), default=None
    )


def _from_colab(spec: Spec) -> Path | None:
    """Colab keeps the notebook elsewhere, and hands it over on request."""
    try:
        ask = sys.modules["google.colab"]._message.blocking_request
        notebook = ask("get_ipynb", timeout_sec=30)["ipynb"]
    except Exception as error:
        log.debug("this is not Colab, or Colab has changed: %r", error)
        return None
    path = Path(tempfile.mkdtemp(), f"{spec.name}.ipynb")
    path.write_text(json.dumps(notebook), "utf-8")
    return path


def unsaved(ran: Program, saved: Program) -> tuple[list[str], list[str]]:
    """The names whose saved code is not what was last run, and those that only the kernel has."""
    texts = {"".join(statement.text.split()) for statement in saved.statements}
    statements = ran.by_file(ran.behind_all(ran.homes)).get(ran.file, [])
    last = {name: s for s in statements if not s.is_stub for name in sorted(s.names.binds)}
    differing = [name for name, s in last.items() if "".join(s.text.split()) not in texts]
    known = {name for statement in saved.statements for name in statement.names.binds} | {
        *ran.homes
    }
    broken = {name for s in saved.statements if s.error_line for name in s.names.binds}
    changed = [name for name in differing if name in known - broken and not last[name].imports]
    return changed, [name for name in differing if name not in known]
