"""quiz.html, with a page for each student, and quiz-key.html for the staff."""

import ast

from svmkit.classroom.graded import GradedClass, Notice
from svmkit.course.assignment import Assignment
from svmkit.course.blanks import definitions
from svmkit.model import quiz
from svmkit.model.show import count
from svmkit.model.storage import digest
from svmkit.views.pages import render


def quiz_pages(graded: GradedClass) -> dict[str, bytes]:
    """Both files, by their names."""
    rows = sorted(
        (r for r in graded.rows if r.findings.quiz), key=lambda r: r.student.title.casefold()
    )
    values = {
        "spec": graded.assignment.spec,
        "rows": rows,
        "kinds": quiz,
        "purposes": _purposes(graded.assignment),
        "code_of": lambda questions: digest(questions)[:4].upper(),
    }
    return {
        name: render("quiz.html", is_key=is_key, **values).encode(errors="replace")
        for name, is_key in [("quiz.html", False), ("quiz-key.html", True)]
    }


def _purposes(assignment: Assignment) -> dict[str, str]:
    """The first paragraph of each function's docstring in the handout."""
    defined = definitions(assignment.files.tree(assignment.files.master))
    return {
        name: (ast.get_docstring(node) or "").partition("\n\n")[0]
        for name, node in defined.items()
        if isinstance(node, ast.FunctionDef)
    }


def short_quizzes(graded: GradedClass) -> Notice:
    """Those who get fewer than three questions."""
    items = [
        ([row.student], row.findings.no_quiz or count(len(row.findings.quiz), "question"))
        for row in graded.rows
        if row.student.submission and len(row.findings.quiz) < len(quiz.KINDS)
    ]
    advice = "A question needs a short function with full marks. This says nothing about them."
    return Notice("With a shorter quiz, or none", items, advice)
