"""`--add`: which rows of another file are new to adjustments.csv."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.decisions.assign import not_replaced, whom
from svmkit.classroom.people.identity import plain_id
from svmkit.classroom.people.roster import Roster
from svmkit.model.show import clean
from svmkit.model.storage import digest


@dataclass
class Merge:
    """What one file adds."""

    new: list[Adjustment] = field(default_factory=list)
    known: int = 0  # how many of its rows were there already
    withdrawn: list[Adjustment] = field(default_factory=list)  # added once, and gone since
    keys: list[str] = field(default_factory=list)  # of all its rows, to know them again
    superseded: list[str] = field(default_factory=list)  # about marks that two markers agree on


def merge(
    old: Sequence[Adjustment],
    given: Sequence[Adjustment],
    roster: Roster,
    added: Collection[str],
    written: Collection[int],
) -> Merge:
    """The rows of `given` that `old` does not have. `assign.counting` finds those that disagree.

    One whose key is in `added` has since been changed or removed by the staff, and stays out. But
    the mark of a `written` question that now has none can only have been lost.
    """

    def subject(row: Adjustment) -> tuple:
        return frozenset(whom(row, roster)), row.question

    def identity(row: Adjustment) -> tuple:
        """The staff may mend the wording of a mark, or fill in its `replaces`."""
        return subject(row), (row.marked_at, row.set) if row.marked_at else row

    there, earlier, found = Counter(map(identity, old)), defaultdict(list), Merge()
    for row in old:
        earlier[subject(row)].append(row)
    marked = {subject(row) for row in old if row.set is not None}
    final = set(map(id, _not_replaced_in_their_file(given)))
    for key, row in _keyed(given):
        found.keys.append(key)
        if there[identity(row)]:
            there[identity(row)] -= not row.marked_at
            found.known += 1
            continue
        is_lost = row.question in written and row.set is not None and subject(row) not in marked
        if key in added and not is_lost:
            found.withdrawn.append(row)
            continue
        others = earlier[subject(row)]
        _refuse_another_amount(row, others)
        standing = not_replaced([other for other in others if other.set is not None])
        agrees = [other.set for other in standing] == [row.set] != [row.replaces]
        if row.marked_at and agrees and id(row) in final:
            [first] = standing
            if row.reason and first.reason not in ("", row.reason):
                found.superseded.append(clean(f"{row.student}: {first}", 400))
            row = replace(row, replaces=first.set, reason=row.reason or first.reason)
        there[identity(row)] += bool(row.marked_at)
        others.append(row)
        found.new.append(row)
    return found


def _keyed(rows: Sequence[Adjustment]) -> Iterator[tuple[str, Adjustment]]:
    times = Counter[str]()
    for row in rows:
        cells = repr([row.marked_at, row.set] if row.marked_at else row.cells())
        times[its := repr([plain_id(row.student), row.question, cells])] += 1
        yield digest(its, 1 if row.marked_at else times[its])[:12], row


def _not_replaced_in_their_file(rows: Sequence[Adjustment]) -> list[Adjustment]:
    theirs = defaultdict(list)
    for row in rows:
        theirs[row.student, row.question].append(row)
    return [row for own in theirs.values() for row in not_replaced(own)]


def _refuse_another_amount(row: Adjustment, others: Sequence[Adjustment]) -> None:
    """A file that is corrected and added again must not take the points off twice."""
    for other in others:
        are_adds = row.add is not None and other.add is not None
        if are_adds and other.source != row.source and other.reason == row.reason:
            raise row.fault(
                f"{other.where}, already adds to this for the same reason: {other}. Change it "
                "there, or give this row a reason of its own."
            )
