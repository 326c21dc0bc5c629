"""The errors that pass from one part of the engine to another."""


class CourseError(Exception):
    """Something is wrong in the instructor's files or arguments.

    Its arguments are the message, and then a line for each case if there are several.
    """

    def __str__(self) -> str:
        return "\n".join(map(str, self.args))


class GraderFault(Exception):
    """The grader could not do its job, so no grade is given. The message is for the staff."""

    def __init__(self, message: str, for_student: str = "") -> None:
        super().__init__(message)
        self.for_student = for_student


class WorkerLost(Exception):
    """A worker ended, or was ended, before it replied. The message is for the student."""


class OutOfTime(WorkerLost):
    """A worker was ended because it used up its time."""
