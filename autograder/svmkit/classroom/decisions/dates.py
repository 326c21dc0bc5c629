"""A deadline, as someone typed it or a spreadsheet saved it."""

import re
from datetime import datetime, timedelta, timezone, tzinfo

from dateutil import parser

from svmkit.course.policies import LatePolicy

_EXAMPLE = "Write it as 2027-02-03T23:59, which a spreadsheet leaves as it is."


def read_deadline(text: str, policy: LatePolicy | None) -> datetime:
    """A date alone has the time of the policy's deadline. Raises `ValueError` if it is unclear."""
    starts_with_year = re.match(r"\d{4}", text)
    orders = [False] if starts_with_year else [True] if re.match(r"\d+\.", text) else [False, True]
    # Whatever the text leaves out is taken from the default, so two of them show what is missing.
    defaults = [datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1)]
    try:
        found = {
            parser.parse(text[:100], default=default, dayfirst=is_day_first, tzinfos=_fixed_offset)
            for default in defaults
            for is_day_first in orders
        }
    except (ValueError, OverflowError):
        raise ValueError(f"{text!r} under due is not a time that is clear. {_EXAMPLE}") from None
    due, has_time = min(found), len({one.time() for one in found}) == 1
    # A spreadsheet may add 0:00 to a date, and a person may mean the end of the day by it.
    is_midnight = has_time and due.time() == datetime.min.time() and not re.search(r"\dT0", text)
    is_one_day = len({one.date() for one in found}) == 1
    if not is_one_day or is_midnight or re.search(r"(?i)(utc|gmt) *[+-]", text):
        raise ValueError(f"{text!r} under due could be more than one day or time. {_EXAMPLE}")
    if not 1990 < due.year < 2200:
        raise ValueError(f"{text!r} under due is in the year {due.year}. {_EXAMPLE}")
    if policy and not has_time:
        due = datetime.combine(due.date(), policy.due.time())
    return policy.local(due) if policy else due


def _fixed_offset(name: str | None, seconds: int | None) -> tzinfo | None:
    if name and seconds is None:
        raise ValueError(name)  # such as CST, which several zones are called
    return None if seconds is None else timezone(timedelta(seconds=seconds))
