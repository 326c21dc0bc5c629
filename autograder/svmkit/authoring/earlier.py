"""The earlier releases, by which a course that has no record of its base can be known.

earlier.json has, for each release, the digest of each of its parts. A part is an assignment's
folder, or one file of solutions/common or datasets.
"""

import json
from collections import defaultdict
from pathlib import Path

from svmkit.authoring.merge import plain
from svmkit.authoring.release import Files
from svmkit.model.storage import digest


def part_of(name: str) -> str:
    """The part that a file belongs to."""
    steps = name.split("/")
    is_own = steps[0] == "solutions" and len(steps) > 2 and steps[1] != "common"
    return "/".join(steps[:2]) if is_own else name


def parts(files: Files) -> dict[str, Files]:
    """These files, by their parts."""
    found: dict[str, Files] = defaultdict(dict)
    for name, data in sorted(files.items()):
        found[part_of(name)][name] = data
    return dict(found)


def digest_of(part: Files) -> str:
    """It is the same whatever the seed, and however an editor ends its lines."""
    return digest([(name, plain(name, data)) for name, data in sorted(part.items())])


def releases() -> list[dict[str, str]]:
    """The digests of each, oldest first."""
    return list(json.loads(Path(__file__).with_name("earlier.json").read_bytes()).values())
