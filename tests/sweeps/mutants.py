"""List the mutants that keep full marks, and that equivalent.toml does not explain, or get a
hint that may be false.

Usage: mutants.py [ASSIGNMENT]
"""

import sys
from pathlib import Path

import tomli

from svmkit.authoring.verify.run import verify
from svmkit.course.folders import assignment_folders
from svmkit.grading.prepare import open_key


def main(name=None):
    equivalent = tomli.loads(Path(__file__).with_name("equivalent.toml").read_text())
    unexplained = 0
    for folder in assignment_folders(name):
        found = verify(open_key(folder))
        explained = [line for lines in equivalent.get(folder.name, {}).values() for line in lines]
        new = [line for line in found.survivors if line not in explained]
        print(f"{folder.name}: {found.mutants} mutants, {len(found.survivors)} survive", end="")
        print(f", {len(new)} unexplained", *new, *found.misnamed, sep="\n  ")
        unexplained += len(new) + len(found.misnamed)
    sys.exit(bool(unexplained))


if __name__ == "__main__":
    main(*sys.argv[1:])
