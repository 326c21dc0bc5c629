"""Small edits of a function, likeliest first. They know nothing of any assignment.

The line finder tries them on a student's code. `verify` tries the slips on the reference.
"""

import ast
from collections.abc import Iterator

from svmkit.worker.search import calls, expressions, statements
from svmkit.worker.search.sites import Edit, Site, Variables

# In the order in which they are tried.
KINDS = (
    (expressions.slips, statements.slips),
    (
        calls.likely_keywords,
        expressions.rearranged,
        statements.moved,
        statements.returns,
        statements.copies,
    ),
    (
        calls.other_keywords,
        expressions.other_functions,
        expressions.other_pairs,
        statements.forgotten,
    ),
    (expressions.other_variables, expressions.nudges),
    (expressions.likely_additions,),
    (calls.any_keywords, expressions.other_additions),
)
SLIPS = 0  # the kind that only replaces or drops what is there
LUCKY = 3  # the kind that most often mends one check by chance


def edits(sites: list[Site], variables: Variables, kind: int) -> Iterator[Edit]:
    """The edits of one of KINDS that can be made at these sites."""
    for make in KINDS[kind]:
        for site in sites:
            if isinstance(site.node, ast.stmt) == (make.__module__ == statements.__name__):
                yield from make(site, variables)
