"""What the staff had seen when they wrote each row. A decision holds for that work alone."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from svmkit.classroom.decisions.adjustments import Adjustment
from svmkit.classroom.sheets.files import Value, spelled
from svmkit.model.spec import Spec
from svmkit.model.storage import digest

WHOLE = 0  # in place of a question's number


@dataclass
class Work:
    """One version of the work on a question, or of all of it."""

    score: float | None = None  # by the checks
    digest: str = ""  # older folders have none, or only its start

    def is_still(self, now: "Work") -> bool:
        return now.digest.startswith(self.digest) if self.digest else self.score == now.score


@dataclass
class Shown:
    """What one run showed the staff of one student."""

    work: dict[int, Work] = field(default_factory=dict)  # by question; empty if the grader failed
    looks: list[str] = field(default_factory=list)
    kept: Value = None  # a score in the gradebook that svmkit never gave


def settles(row: Adjustment) -> bool:
    """Whether a row shows that someone has looked. A late penalty or an extension does not."""
    if row.file:
        return True
    return row.question is None and row.add is None and (row.set is not None or not row.due)


def changed_answer(number: int) -> str:
    """The look at a written answer that is not the one that was marked."""
    return f"The answer to question {number} changed after it was marked."


def keyed(rows: Sequence[Adjustment]) -> Iterator[tuple[str, Adjustment]]:
    """Each row with a key, which stays the same until the row is edited."""
    times = Counter[Adjustment]()
    for row in rows:
        times[row] += 1
        cells = [
            cell for title, cell in row.cells().items() if title not in {"student", *row.private}
        ]
        yield digest(cells, times[row])[:12], row


class Review:
    """Compares one student's work with what the staff saw of it when they wrote each row.

    A row that is new was written on sight of the `last` run. `seen` is kept for the next run.
    """

    def __init__(
        self, rows: Sequence[Adjustment], seen: Mapping[str, Shown], last: Shown, now: Shown
    ) -> None:
        self._rows, self._now = dict(keyed(rows)), now
        # Choosing a file changes the work, and the staff have looked at the one that they chose.
        chooses = any(row.file for key, row in self._rows.items() if key not in seen)
        self.seen = {
            key: seen.get(key) or self._first_seen(row, last, chooses)
            for key, row in self._rows.items()
        }
        for key, row in self._rows.items():
            number, work = row.question or WHOLE, self.seen[key].work
            if number in now.work and not self._has_changed(key):
                work[number] = now.work[number]  # which may be known better than before

    def _first_seen(self, row: Adjustment, last: Shown, chooses: bool) -> Shown:
        number = row.question or WHOLE
        if row.answer_read:
            return Shown({number: Work(digest=row.answer_read)})
        is_on_the_total = number == WHOLE and row.set is None and not settles(row)
        is_of_this_work = chooses or is_on_the_total or not (last.work or last.looks)
        work = {} if is_of_this_work else {n: w for n, w in last.work.items() if n == number}
        looks = last.looks + (self._now.looks if is_of_this_work else [])
        return Shown(work, looks if settles(row) else [], last.kept)

    def _has_changed(self, key: str) -> bool:
        number = self._rows[key].question or WHOLE
        then, now = self.seen[key].work.get(number), self._now.work.get(number)
        return then is not None and now is not None and not then.is_still(now)

    def outdated(self) -> list[Adjustment]:
        """The rows with points whose work has changed since."""
        return [r for key, r in self._rows.items() if r.has_points and self._has_changed(key)]

    def looks(self, spec: Spec) -> list[str]:
        """A reason for a look at each question of those."""
        found, written = [], {question.number for question in spec.written}
        for number in sorted({row.question or WHOLE for row in self.outdated()}):
            what = f"The work on question {number}" if number else "The work"
            score = spelled(self._now.work[number].score) or "no score"
            found.append(
                changed_answer(number)
                if number in written
                else f"{what} changed after the staff decided on it. The checks now give {score}."
            )
        return found

    def settled(self) -> list[str]:
        """The looks that the staff have seen at this work, and answered with a row."""
        keys = [key for key in self._rows if not self._has_changed(key)]
        return [look for key in keys for look in self.seen[key].looks]

    def overrules(self, score: Value) -> bool:
        """Whether the staff set the total after they were shown this score in the gradebook."""
        totals = (k for k, row in self._rows.items() if row.set is not None and not row.question)
        return any(self.seen[key].kept == score for key in totals)
