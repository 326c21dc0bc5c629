"""The package that runs the checks. Its modules are in svmkit.zip."""

from pathlib import Path

__path__ = [str(Path(__file__).with_suffix(".zip"))]
