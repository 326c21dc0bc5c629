"""Grade a whole class: from an LMS download to grades, feedback and a report."""
