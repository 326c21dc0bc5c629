"""Small edits of a function, likeliest first. They know nothing of any assignment.

The line finder tries them on a student's code. `verify` tries the slips on the reference.
"""

import ast
from collections.abc import Iterator

from svmkit.checks.lines import expressions, statements
from svmkit.checks.lines.sites import Edit, Variables, sites

# In the order in which they are tried. The first kind replaces or drops what is there.
KINDS = (
    (expressions.slips, statements.slips),
    (expressions.rearranged, statements.moved, statements.returns),
    (expressions.other_variables,),
    (expressions.likely_additions, statements.copies),
    (expressions.other_additions,),
)


def edits(function: ast.AST, kinds: range, lines: set[int] | None = None) -> Iterator[Edit]:
    """The edits of these KINDS. With `lines`, only in code that begins on one of those."""
    variables = Variables(function)
    found = [site for site in sites(function) if lines is None or site.is_on(lines)]
    for kind in kinds:
        for make in KINDS[kind]:
            for site in found:
                if isinstance(site.node, ast.stmt) == (make.__module__ == statements.__name__):
                    yield from make(site, variables)
