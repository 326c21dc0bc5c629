"""Where a program's graded variables are made and read. This goes by names, and runs nothing.

It fills these fields of a `Program`:

    read_at        by variable, the last statement that checks its question. It is copied there
    first_read_at  likewise the first below its code, if that is another. It is copied there too
    made_by        by variable, the statement to name for its copy, and for the value at the end
    leading_up     by question, the statements that have its `seconds` on top of the run's limits
    untouched      the variables to which the student has added nothing
"""

from collections.abc import Collection

from svmkit.model.spec import Question, Spec
from svmkit.upload.program import Program


def locate_variables(program: Program, spec: Spec) -> None:
    """Fill in those fields, and tell the student of a check that is missing."""
    for question in (question for question in spec.questions if question.variables):
        for name in question.variables:
            numbers = program.files[program.homes[name]]
            if checks := [n for n in numbers if _checks(program, n, question, spec)]:
                program.read_at[name] = checks[-1]
                program.behind[name] = sorted({*program.behind[name], checks[-1]})
                if early := [
                    n
                    for n in checks[:-1]
                    if _are_set(program, question, numbers[: numbers.index(n)])
                ]:
                    program.first_read_at[name] = early[0]
                    program.behind[name] = sorted({*program.behind[name], early[0]})
            end = program.first_read_at.get(name, program.read_at.get(name))
            before = numbers if end is None else numbers[: numbers.index(end)]
            program.made_by[name] = [_maker(program, name, own) for own in (before, numbers)]
            if _is_untouched(program, name, spec):
                program.untouched.append(name)
        program.leading_up[str(question.number)] = _leading_up(program, question)
    unread = set(spec.variables) - program.read_at.keys() - set(program.untouched)
    if lacking := sorted({spec.question_of[name].number for name in unread}):
        calls = ", ".join(f'grader.check("q{number}")' for number in lacking)
        program.notes.append(
            f"There is no {calls}. So those variables are read at the end, and a mistake in them "
            "also costs the later questions that use them. Put each call after its question's code."
        )


def _checks(program: Program, number: int, question: Question, spec: Spec) -> bool:
    return question in map(spec.question_meant, program.statements[number].checks)


def _are_set(program: Program, question: Question, numbers: list[int]) -> bool:
    statements = [program.statements[number] for number in numbers]
    bound = {name for s in statements if not s.is_stub for name in s.names.binds}
    return bound >= set(question.variables)


def is_set_again(program: Program, name: str) -> bool:
    """Whether the student's own code sets or changes a variable after its first check."""
    at = program.first_read_at.get(name, program.read_at.get(name, len(program.statements)))
    later = (program.statements[number] for number in program.behind.get(name, ()) if number > at)
    return any(name in s.names.binds | s.names.changes for s in later if not s.is_given)


def made_too_early(program: Program, name: str, wrong: Collection[str]) -> set[str]:
    """The student's own variables through which `name` may have a value from before a check.

    Replacing a `wrong` variable at its check does not reach those.
    """
    found = set()
    for variable in (variable for variable in wrong if variable in program.read_at):
        at = program.first_read_at.get(variable, program.read_at[variable])
        later = (program.statements[n].names for n in program.behind[name] if n > at)
        read = {its for names in later for its in names.reads | names.reads_later}
        for number in (number for number in program.behind[name] if number < at):
            statement = program.statements[number]
            is_tied = number in program.behind[variable] or variable in statement.names.reads
            if is_tied and not (statement.is_given or statement.imports or statement.names.defines):
                found |= (statement.names.binds | statement.names.changes) & read
    return found - set(wrong)


def _maker(program: Program, name: str, numbers: list[int]) -> int:
    """The last statement that sets it, and the student's own if there is one. -1 for none."""
    ranked = [
        (not (statement.is_given or statement.is_stub), name in statement.names.binds, number)
        for number in numbers
        if name in (statement := program.statements[number]).names.binds | statement.names.changes
    ]
    return max(ranked)[-1] if ranked else -1


def _is_untouched(program: Program, name: str, spec: Spec) -> bool:
    """Whether all its code is the handout's, but for that of earlier questions."""
    earlier = program.behind_all(spec.earlier(name, spec.question_of))
    own = {*program.behind[name]}.difference(earlier) | {*program.made_by[name]} - {-1}
    statements = [program.statements[number] for number in own]
    return all(s.is_given or s.is_stub or s.checks or s.imports for s in statements)


def _leading_up(program: Program, question: Question) -> list[int]:
    """Those since the check of the question before, and any others that are behind its names."""
    found = set(program.behind_all(question.variables))
    for name in (name for name in question.variables if name in program.read_at):
        firsts = program.read_at | program.first_read_at
        end = firsts[name]
        start = max((n for n in firsts.values() if n < end), default=-1)
        found.update(n for n in program.files[program.homes[name]] if start < n <= end)
    return sorted(found)
