"""`--add`: which rows of another file are new to adjustments.csv."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.assign import not_replaced, whom
from svmkit.classroom.people.roster import Roster
from svmkit.model.show import clean


@dataclass
class Merge:
    """What one file adds."""

    new: list[Adjustment] = field(default_factory=list)
    known: int = 0  # how many of its rows were there already
    superseded: list[str] = field(default_factory=list)  # about marks that two markers agree on


def merge(old: Sequence[Adjustment], given: Sequence[Adjustment], roster: Roster) -> Merge:
    """The rows of `given` that `old` does not have. `assign.counting` finds those that disagree."""

    def subject(row: Adjustment) -> tuple:
        return frozenset(whom(row, roster)), row.question

    def identity(row: Adjustment) -> tuple:
        """The staff may mend the wording of a mark, or fill in its `replaces`."""
        return subject(row), (row.marked_at, row.set) if row.marked_at else row

    there, earlier, found = Counter(map(identity, old)), defaultdict(list), Merge()
    for row in old:
        earlier[subject(row)].append(row)
    for row in given:
        if there[identity(row)]:
            there[identity(row)] -= not row.marked_at
            found.known += 1
            continue
        others = earlier[subject(row)]
        _refuse_another_amount(row, others)
        standing = not_replaced([other for other in others if other.set is not None])
        if row.marked_at and [other.set for other in standing] == [row.set] != [row.replaces]:
            [first] = standing
            if row.reason and first.reason not in ("", row.reason):
                found.superseded.append(clean(f"{row.student}: {first}", 400))
            row = replace(row, replaces=first.set, reason=row.reason or first.reason)
        there[identity(row)] += bool(row.marked_at)
        others.append(row)
        found.new.append(row)
    return found


def _refuse_another_amount(row: Adjustment, others: Sequence[Adjustment]) -> None:
    """A file that is corrected and added again must not take the points off twice."""
    for other in others:
        are_adds = row.add is not None and other.add is not None
        if are_adds and other.source != row.source and other.reason == row.reason:
            raise row.fault(
                f"{other.where}, already adds to this for the same reason: {other}. Change it "
                "there, or give this row a reason of its own."
            )
