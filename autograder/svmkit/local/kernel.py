"""What a running kernel knows: the cells that were run, and which notebook they came from."""

import contextlib
import functools
import json
import os
import sys
import tempfile
from pathlib import Path
from typing import Any

from svmkit.local.kit import FOLDER
from svmkit.model.spec import Spec
from svmkit.upload.files import Cell, Refused, read_upload
from svmkit.upload.program import Program


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None


def history() -> list[Cell]:
    texts = _shell().history_manager.input_hist_raw if _shell() else []
    return [Cell(f"cell In[{n}]", text, "code") for n, text in enumerate(texts) if text]


def folders() -> list[Path]:
    """Where the notebook may be, likeliest first."""
    first = _shell().user_ns.get("_dh", [])[:1] if _shell() else []
    found = [*(path.parent for path in _named()), Path.cwd(), *map(Path, first), FOLDER.parents[1]]
    return list(dict.fromkeys(folder.resolve() for folder in found))


def _named() -> list[Path]:
    """The notebook that VS Code or Jupyter says is open, unless it has been renamed since."""
    names = _shell().user_ns if _shell() else {}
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
        with contextlib.suppress(Refused, OSError):
            cells = read_upload([(path.name, str(path))]).code.get(path.name, [])
            return len(ran & {cell.text.strip() for cell in cells})
        return 0

    saved, first = (
        [path for folder in folders() for path in folder.glob("*.ipynb")],
        file_at_start(),
    )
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
    except Exception:  # this is not Colab, or it has changed
        return None
    path = Path(tempfile.mkdtemp(), f"{spec.name}.ipynb")
    path.write_text(json.dumps(notebook), "utf-8")
    return path


def unsaved(ran: Program, saved: Program) -> tuple[list[str], list[str]]:
    """The names whose saved code is not what was last run, and those that only the kernel has."""
    texts = {"".join(statement.text.split()) for statement in saved.statements}
    statements = ran.own(ran.influencing(ran.homes)).get(ran.file, [])
    last = {s.binds[0]: s for s in statements if s.binds and not (s.imports or s.is_stub)}
    differing = [name for name, s in last.items() if "".join(s.text.split()) not in texts]
    known = {name for statement in saved.statements for name in statement.binds} | {*ran.homes}
    return [n for n in differing if n in known], [n for n in differing if n not in known]
