"""The settings that only the staff's marking uses: rubrics, and the policy on late work."""

import re
import zoneinfo
from dataclasses import dataclass
from datetime import datetime, timedelta, tzinfo
from typing import Annotated

from msgspec import Meta, Struct

MAX_RUBRIC_ITEMS = 9  # one for each digit key


class RubricItem(Struct, frozen=True):
    """Something that a written answer does, and the points that it gives or costs."""

    points: Annotated[float, Meta(ge=-1e9, le=1e9)]
    text: Annotated[str, Meta(pattern=r"\S", max_length=1_000)]


def checked_rubric(items: list[RubricItem], points: float, where: str) -> list[RubricItem]:
    """The items, each on one line. Raises `ValueError` if a mark could not be given by them."""
    items = [RubricItem(item.points, " ".join(item.text.split())) for item in items]
    if len(items) > MAX_RUBRIC_ITEMS or len({item.text for item in items}) < len(items):
        raise ValueError(f"a rubric has up to {MAX_RUBRIC_ITEMS} different items,{where}")
    most = round(sum(item.points for item in items if item.points > 0), 2)
    if 0 < most < points:
        raise ValueError(
            f"the rubric{where} gives at most {most:g} of its {points:g} points; raise its items'"
        )
    return items


class LateTable(Struct):
    """`[late]`, as it is written."""

    due: datetime
    per_day: str | float
    grace_minutes: Annotated[int, Meta(ge=0, le=10**6)] = 0
    zone: str = ""


@dataclass(frozen=True)
class LatePolicy:
    """What late work costs."""

    due: datetime
    per_day: float
    is_percent: bool  # of the points earned; or else `per_day` is in points
    grace: timedelta
    zone: tzinfo  # in which a time without an offset is read, and days are counted

    def local(self, time: datetime) -> datetime:
        """A time as the course's clocks show it."""
        return time.astimezone(self.zone) if time.tzinfo else time.replace(tzinfo=self.zone)


def late_policy(table: LateTable) -> LatePolicy:
    """Raises `ValueError` with the key and the remedy."""
    amount = re.fullmatch(r" *(\d+(?:\.\d+)?) *(%?) *", str(table.per_day))
    if not amount:
        raise ValueError('per_day in [late] is what a day costs, such as "10%" or 5')
    try:
        zone = zoneinfo.ZoneInfo(table.zone) if table.zone else table.due.tzinfo
    except (LookupError, ValueError, OSError):
        raise ValueError('zone in [late] must be a name such as "America/New_York"') from None
    if zone is None:
        raise ValueError(
            "due in [late] needs an offset, as in 2027-02-01T23:59:00-05:00, or a zone"
        )
    due = table.due.astimezone(zone) if table.due.tzinfo else table.due.replace(tzinfo=zone)
    grace = timedelta(minutes=table.grace_minutes)
    return LatePolicy(due, float(amount[1]), bool(amount[2]), grace, zone)
