"""Zips that are the same, byte for byte, whenever their files are."""

import io
import zipfile
from collections.abc import Mapping


def zipped(files: Mapping[str, str | bytes], compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    """A zip of these files, in which those that begin with #! can be executed."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(files.items()):
            info = zipfile.ZipInfo(name, (2000, 1, 1, 0, 0, 0))
            info.create_system = 3  # Unix, so that the mode counts
            info.external_attr = (0o100755 if data[:2] in ("#!", b"#!") else 0o100644) << 16
            archive.writestr(info, data, compression)
    return buffer.getvalue()
