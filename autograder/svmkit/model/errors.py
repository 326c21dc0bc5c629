"""The failures that are not a student's."""


class CourseError(Exception):
    """Something is wrong in the instructor's files or arguments. The message is one line."""


class GraderFault(Exception):
    """The grader could not do its job, so no grade is given."""
