"""Which statements could bind or change what a graded name reads.

This goes by names alone, and errs on the side of "could". It keeps no statement from running. It
says whether a stopped one is worth a second load, and what belongs in code.py.
"""

from collections import defaultdict
from collections.abc import Collection

from svmkit.upload.program import ANYTHING
from svmkit.upload.python.translate import Translated


class Influence:
    def __init__(self, statements: dict[int, Translated], functions: Collection[str]) -> None:
        self.statements, self.functions = statements, set(functions)
        self._binding: dict[str, list[int]] = defaultdict(list)
        self._binding_later: dict[str, list[int]] = defaultdict(list)
        self._mentioning: dict[str, list[int]] = defaultdict(list)
        self._changing: dict[str, set[int]] = {}
        for number, one in statements.items():
            for index, names in (
                (self._binding, one.names.binds),
                (self._binding_later, one.names.binds_later),
                (self._mentioning, one.names.mentions),
            ):
                for name in names:
                    index[name].append(number)

    def on(self, name: str) -> tuple[set[int], set[str]]:
        """The statements, and the names that they mention."""
        found: set[int] = set()
        todo, seen = [name, ANYTHING], {name, ANYTHING}
        while todo:
            for number in self.changing(todo.pop()) - found:
                found.add(number)
                todo += (new := self.statements[number].names.mentions - seen)
                seen |= new
        return found, seen

    def changing(self, name: str) -> set[int]:
        """The statements that bind `name`, or that act on something that leads to it."""
        if name not in self._changing:
            binders = self._binding.get(name, [])
            holders = list(self._binding_later.get(name, []))
            if name != ANYTHING and not all(self._is_constant(number) for number in binders):
                holders += binders
            self._changing[name] = {*binders, *self._acting_through(holders)}
        return self._changing[name]

    def _is_constant(self, number: int) -> bool:
        one = self.statements[number]
        return one.names.is_constant or bool(one.statement.error)

    def _acting_through(self, holders: list[int]) -> set[int]:
        """A graded function leads nowhere: it must work without having been called before."""
        reached, seen = set[int](), set[str]()
        while holders:
            names = self.statements[holders.pop()].names.binds - self.functions - seen
            seen |= names
            users = {number for name in names for number in self._mentioning.get(name, ())}
            holders += users - reached
            reached |= users
        return {number for number in reached if self.statements[number].names.acts}

    def overriding(self, read: set[str]) -> set[int]:
        """The statements that may only add names, and could change one of those `read`."""
        found = set()
        for name in read - {ANYTHING}:
            others = (self.statements[number].statement for number in self._binding.get(name, ()))
            if any(not (other.only_adds or other.is_stub) for other in others):
                for number in self.changing(name):
                    one = self.statements[number]
                    if one.statement.only_adds and (name in one.names.binds or not one.names.binds):
                        found.add(number)
        return found
