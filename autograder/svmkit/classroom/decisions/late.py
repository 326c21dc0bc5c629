"""How late a student's work is, by the policy in assignment.toml and their extensions."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.course.policies import LatePolicy
from svmkit.model.show import count


@dataclass(frozen=True)
class Lateness:
    """When work was handed in, against its own deadline."""

    policy: LatePolicy
    handed_in: datetime
    due: datetime
    days: int  # that were begun; 0 if it is on time

    def deduction(self, earned: float) -> float:
        """The points that it costs, which are never more than those earned."""
        cost = self.policy.per_day * self.days
        return round(min(earned * cost / 100 if self.policy.is_percent else cost, earned), 2)

    def __str__(self) -> str:
        minutes = self.policy.grace / timedelta(minutes=1)
        grace = f", with {minutes:g} minutes' grace" if minutes else ""
        return (
            f"Handed in {shown(self.handed_in)}, {count(self.days, 'day')} late "
            f"(due {shown(self.due)}{grace})"
        )


def shown(time: datetime) -> str:
    """A time to the minute, with its zone."""
    return f"{time:%Y-%m-%d %H:%M %Z}".strip()


def extension(rows: Sequence[Adjustment]) -> Adjustment | None:
    """The row whose `due` counts. Of a team's and a student's own, say, that is the later."""
    dated = [(row.due.timestamp(), at) for at, row in enumerate(rows) if row.due]
    return rows[max(dated)[1]] if dated else None


def lateness(policy: LatePolicy, handed_in: datetime, rows: Sequence[Adjustment]) -> Lateness:
    """The whole minute of the deadline is on time, since some systems give no seconds."""
    row = extension(rows)
    due = max(policy.due, row.due if row and row.due else policy.due, key=datetime.timestamp)
    handed_in = policy.local(handed_in).replace(second=0, microsecond=0)
    end = policy.local(due.astimezone(timezone.utc) + policy.grace)
    if handed_in.timestamp() <= end.timestamp():
        return Lateness(policy, handed_in, due, 0)
    # A day ends when the clock shows the deadline's time again, also if the clocks were changed.
    by_the_clock = handed_in.replace(tzinfo=None) - end.replace(tzinfo=None)
    return Lateness(policy, handed_in, due, max(1, math.ceil(by_the_clock / timedelta(days=1))))
