"""The libraries that graded code may import, and the student's own modules."""

import os
import re
import sys
from collections.abc import Collection, Iterable

from svmkit.model.spec import Spec, top

PERMITTED = {"numpy", "scipy", "pandas", "matplotlib", "mpl_toolkits", "pylab", "tqdm"}

# What those import in their turn.
SUPPORT = {
    *("PIL", "bottleneck", "colorama", "contourpy", "cycler", "dateutil", "fontTools"),
    *("kiwisolver", "numexpr", "packaging", "pillow", "pyarrow", "pyparsing", "pytz", "six"),
    *("typing_extensions", "tzdata"),
}

# What only a notebook has a use for. On the grader all of it is there, and does nothing.
IDLE = {"IPython", "ipywidgets", "otter", "svmkit"}

# Imports that take time, or that need system libraries which a confined process cannot read. A
# worker starts with none of them. When it asks for one, it is replaced by a worker that has had
# that layer and those before it imported. So its libraries depend on its own program alone, and
# their import is never on the student's time.
LAYERS = (
    "multiprocessing multiprocessing.pool tqdm tqdm.auto asyncio "
    "_bz2 _ctypes _hashlib _lzma _sqlite3 _ssl _uuid pyexpat zlib",
    "scipy scipy.linalg scipy.special scipy.sparse scipy.spatial scipy.optimize",
    "scipy.stats scipy.interpolate scipy.integrate scipy.ndimage scipy.signal scipy.cluster "
    "pandas matplotlib matplotlib.pyplot matplotlib.backends.backend_agg "
    "pandas.plotting._matplotlib",
)
LAST_LAYER = len(LAYERS) + 1
_LAYER_OF = {module: n for n, layer in enumerate(LAYERS, 1) for module in layer.split()}


def is_library(module: str, spec: Spec) -> bool:
    """Whether graded code may import `module`. No uploaded file of that name can replace it."""
    groups = sys.stdlib_module_names, PERMITTED, SUPPORT, spec.libraries
    return any(top(module) in group for group in groups)


def layer_of(module: str, libraries: Collection[str]) -> int:
    """How many layers a worker needs for `module`. The assignment's own `libraries` come last."""
    return LAST_LAYER if top(module) in libraries else _LAYER_OF.get(module, 0)


def first_layers(spec: Spec) -> int:
    """Those that every worker starts with, since the reference needs them."""
    return max((layer_of(module, spec.libraries) for module in spec.imports), default=0)


def with_requirements(libraries: Collection[str]) -> set[str]:
    """These packages, and all that they need, by the names under which they are imported."""
    if not libraries:
        return set()
    from importlib import metadata

    def key(requirement: str) -> str:
        return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement)[0]).lower()

    owners = metadata.packages_distributions()
    todo = [key(owner) for library in libraries for owner in owners.get(library, ())]
    for name in todo:
        try:
            required = metadata.requires(name) or []
        except metadata.PackageNotFoundError:
            continue  # it is for another system
        todo += {key(line) for line in required if "extra" not in line} - set(todo)
    found = {package for package, names in owners.items() if set(map(key, names)) & set(todo)}
    return {*libraries, *(package for package in found if package.isidentifier())} - {"__pycache__"}


def find_file(module: str, importer: str, files: Iterable[str]) -> str:
    """The one of `files` that is this dotted module, nearest to the file `importer`; or ""."""
    path = re.sub(r"^ipynb\.fs\.(full|defs)\.", "", module).replace(".", "/")
    endings = [f"/{path}.py", f"/{path}/__init__.py", f"/{path}.ipynb"]
    found = []
    for file in files:  # in any letter case, as on Windows and macOS
        shared = len(os.path.commonprefix([file.split("/")[:-1], importer.split("/")[:-1]]))
        for rank, ending in enumerate(endings):
            if f"/{file}".lower().endswith(ending.lower()):
                is_exact = f"/{file}".endswith(ending)
                found.append((-shared, file.count("/"), rank, not is_exact, file))
    return min(found)[-1] if found else ""


def find_script(path: str, importer: str, files: Iterable[str]) -> str:
    """As `find_file`, for a path on the student's own machine, as `%run` is given."""
    name = re.sub(r"(?i)\.(py|ipynb)$", "", path.replace("\\", "/").rpartition("/")[2])
    same_kind = [file for file in files if file.lower().endswith(path.lower()[len(path) - 3 :])]
    return find_file(name, importer, same_kind) or find_file(name, importer, files)
