"""Merge two sets of edits to one file."""

import re
from collections.abc import Sequence

from merge3 import Merge3

from svmkit.authoring.release import SEED, with_seed
from svmkit.course.folders import CONFLICT

YOURS, BETWEEN, THEIRS = CONFLICT + b"\n", b"=======\n", b">>>>>>> the new release\n"
_BOM = b"\xef\xbb\xbf"

Lines = Sequence[bytes]


def is_text(data: bytes) -> bool:
    """Whether a file can be merged line by line."""
    return b"\0" not in data


def plain(name: str, data: bytes) -> bytes:
    """Without what is no edit: the seed, and how an editor ends lines and begins a file."""
    if not is_text(data):
        return data
    text = data.removeprefix(_BOM).replace(b"\r\n", b"\n").removesuffix(b"\n") + b"\n"
    return with_seed(name, text, b'seed = ""')


def merged(name: str, base: bytes, yours: bytes, theirs: bytes) -> tuple[bytes, bool]:
    """The text with both sets of edits, saved as `yours` is, and whether it has a conflict."""
    was, own, new = (plain(name, side).splitlines(keepends=True) for side in (base, yours, theirs))
    lines, has_conflict = list[bytes](), False
    for kind, *groups in Merge3(was, own, new).merge_groups():
        if kind != "conflict":
            lines += groups[0]
        elif name.endswith(".toml") and (both := _key_by_key(*groups)) is not None:
            lines += both
        else:
            lines += [YOURS, *groups[1], BETWEEN, *groups[2], THEIRS]
            has_conflict = True
    text = b"".join(lines)
    if name.endswith("assignment.toml") and (seed := SEED.search(yours.removeprefix(_BOM))):
        text = text.replace(b'seed = ""', seed[0])
    text = text.replace(b"\n", b"\r\n") if b"\r\n" in yours else text
    return _BOM * yours.startswith(_BOM) + text, has_conflict


def _key_by_key(base: Lines, yours: Lines, theirs: Lines) -> Lines | None:
    """Neighbouring settings, such as a question's points and its seconds, do not conflict."""
    keys = [[re.match(rb"(\w+) *= ", line) for line in side] for side in (base, yours, theirs)]
    if not all(key for side in keys for key in side):
        return None
    tables = [{key[1]: key.string for key in side if key} for side in keys]
    if list(map(len, tables)) != list(map(len, keys)):
        return None
    lines = []
    for key in tables[1] | tables[2]:
        old, own, new = (table.get(key, b"") for table in tables)
        if len({old, own, new}) == 3:
            return None
        lines.append(new if own == old else own)
    return lines
