"""The libraries that graded code may import."""

import sys

PERMITTED = {"numpy", "scipy", "pandas", "matplotlib", "mpl_toolkits", "pylab", "tqdm"}

# What those import in their turn.
SUPPORT = {
    *("PIL", "bottleneck", "contourpy", "cycler", "dateutil", "fontTools", "kiwisolver"),
    *("numexpr", "packaging", "pillow", "pyarrow", "pyparsing", "pytz", "six"),
    *("typing_extensions", "tzdata"),
}


def is_library(module: str) -> bool:
    """Whether `module` is one of ours, which no uploaded file of that name can replace."""
    package = module.partition(".")[0]
    return package in sys.stdlib_module_names or package in PERMITTED or package in SUPPORT
