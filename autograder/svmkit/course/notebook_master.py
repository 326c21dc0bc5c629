"""A master that is an .ipynb, as the percent-format text that the rest of svmkit reads."""

import json
import re
from pathlib import Path
from typing import Any

from svmkit.model.errors import CourseError
from svmkit.upload.cells import with_attachments

CELL = re.compile(r"# ?%%(\s|$)")

# In a cell's metadata: what Otter, nbgrader and Jupyter Book keep from students.
SECRET_METADATA = re.compile(
    r'(?i)"(solution|grade|task)": *true'
    r'|"[\w -]*(otter|solution|remove[-_]|instructor)[\w -]*"(?!: *false)'
)


def percent_text(path: Path) -> str:
    """The cells' sources, with their pictures. Outputs and metadata are left behind."""
    import jupytext
    from nbformat import v4

    make = {"code": v4.new_code_cell, "markdown": v4.new_markdown_cell, "raw": v4.new_raw_cell}
    try:
        cells = json.loads(path.read_text("utf-8-sig"))["cells"]
        bare = [make[cell["cell_type"]](_source(cell)) for cell in cells]
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CourseError(f"{path} is not a notebook. Open it in Jupyter, and save it.") from None
    for number, cell in enumerate(cells, 1):
        metadata = cell.get("metadata") or {}
        own = {key: metadata[key] for key in ("tags", "nbgrader", "otter") if key in metadata}
        own["more"] = metadata.get("metadata")
        if isinstance(own.get("nbgrader"), dict):
            own["nbgrader"] = {k: v for k, v in own["nbgrader"].items() if k != "grade_id"}
        if found := SECRET_METADATA.search(json.dumps(own)):
            raise CourseError(f"{path}, cell {number}: {metadata_fault(found[0])}.")
        if any(
            CELL.match(line) or CELL.match(f"# {line}")
            for line in bare[number - 1].source.split("\n")
        ):
            raise CourseError(
                f"{path}, cell {number}: a line begins with %% and a space. Remove that."
            )
    settings = {"notebook_metadata_filter": "-all", "cell_metadata_filter": "-all"}
    notebook = v4.new_notebook(cells=bare, metadata={"jupytext": settings})
    return jupytext.writes(notebook, "py:percent")


def _source(cell: dict[str, Any]) -> str:
    text = re.sub(r"\r\n?", "\n", "".join(cell["source"]))
    return with_attachments(text, cell.get("attachments") or {})


def metadata_fault(marker: str) -> str:
    """What to say of a cell with this in its metadata."""
    return (
        f"svmkit does not carry out {marker} in a cell's metadata, so students would get the cell. "
        "Put what is secret between # BEGIN SOLUTION and # END SOLUTION, move tests into "
        "hidden_checks.py, and remove that metadata"
    )


def cell_and_line(text: str, line: int) -> str:
    """Where in the notebook a line of its percent text is."""
    starts = [n for n, its in enumerate(text.split("\n")[:line], 1) if CELL.match(its)]
    return f"cell {len(starts)}, line {max(1, line - max(starts, default=0))}"
