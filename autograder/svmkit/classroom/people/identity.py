"""Who is who. An identifier has a kind, and matches only its own kind."""

import functools
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from svmkit.model.show import clean

# The kinds that every system shares. An LMS's own numbers are a kind named in its module.
NUMBER = "number"  # the university's, for a student
LOGIN = "login"
EMAIL = "email"
ANY = "any"  # what a person called a file: a name, or an identifier of an unknown kind

MAX_LENGTH = 200
# Letters that Unicode does not split into a plain one and an accent.
PLAIN_LETTERS = {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "þ": "th"}
PLAIN_LETTERS |= {"æ": "ae", "œ": "oe", "ß": "ss"}


@dataclass(eq=False)
class Person:
    name: str = ""
    ids: dict[str, str] = field(default_factory=dict)  # by kind
    teams: list[str] = field(default_factory=list)
    is_loose: bool = False  # the name's words may be in any order, or run together

    def __post_init__(self) -> None:
        self.name = one_line(self.name)
        self.ids = {kind: one_line(value) for kind, value in self.ids.items() if value.strip()}

    @property
    def id(self) -> str:
        return next((value for kind, value in self.ids.items() if kind not in (EMAIL, ANY)), "")

    @property
    def email(self) -> str:
        return self.ids.get(EMAIL, "")


def called(text: str) -> Person:
    """Someone who is known only by what a file or folder is called."""
    return Person(text, {ANY: text}, is_loose=True)


def merged(first: Person, second: Person) -> Person:
    """One person from two accounts of them. It has the better name, and `first`'s ID first."""
    named = second if second.name and not second.is_loose or not first.name else first
    ids = first.ids | {kind: value for kind, value in second.ids.items() if kind not in first.ids}
    return Person(named.name, ids, first.teams + second.teams, named.is_loose)


def one_line(text: str) -> str:
    return clean(" ".join(text[: 4 * MAX_LENGTH].split()), MAX_LENGTH)


@functools.lru_cache(2**15)
def words(text: str) -> tuple[str, ...]:
    """Without case, accents or punctuation."""
    letters = re.sub("[\u0300-\u036f'’‘ʼ`´]", "", unicodedata.normalize("NFKD", text).casefold())
    letters = letters.translate(str.maketrans(PLAIN_LETTERS))
    return tuple(
        "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split()
    )


@functools.lru_cache(2**15)
def plain_id(text: str) -> str:
    """As it is after Excel, which drops leading zeros, and without Brightspace's #."""
    text = unicodedata.normalize("NFKC", text).strip().lstrip("'#").casefold()
    return re.sub(r"^0*(\d+)([.,]0+)?$", r"\1", text)


def in_order(name: str) -> tuple[str, ...]:
    """The words of a name, with a surname that stands before a comma moved to the end."""
    last, _, first = name.partition(",")
    return words(first) + words(last)


def _run_together(parts: Sequence[str]) -> set[tuple[str, ...]]:
    """A name as one word, starting from each of its parts."""
    return {("".join([*parts[at:], *parts[:at]]),) for at in range(len(parts))}


def names_agree(one: str, other: str) -> bool:
    """Whether two names are the same but for order, spacing, or words that one of them adds."""
    shorter, longer = sorted([in_order(one), in_order(other)], key=len)
    is_part = len(shorter) > 1 and set(shorter) <= set(longer)
    return is_part or bool(_run_together(shorter) & _run_together(longer))


def differ(one: Person, other: Person) -> bool:
    """Whether an identifier of any kind shows that these are two people."""
    kinds = (one.ids.keys() & other.ids.keys()) - {ANY}
    return any(plain_id(one.ids[kind]) != plain_id(other.ids[kind]) for kind in kinds)


def _addresses_differ(one: Person, other: Person) -> bool:
    ours, theirs = ({plain_id(v) for v in p.ids.values() if "@" in v} for p in (one, other))
    return bool(ours and theirs and not ours & theirs)


def _are_strangers(one: Person, other: Person) -> bool:
    if not (one.name and other.name) or one.is_loose or other.is_loose:
        return False
    return not set(words(one.name)) & set(words(other.name))


@dataclass
class Match:
    people: list[Person]  # all who could be meant
    kinds: set[str] = field(default_factory=set)  # of the identifiers that matched, if any did


class Directory:
    """People, to be found by what another source says of them."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self._ids: dict[str, list[tuple[str, Person]]] = defaultdict(list)
        self._ordered: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        self._sorted: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        self._joined: dict[tuple[str, ...], list[Person]] = defaultdict(list)
        self._teams: dict[str, dict[str, list[Person]]] = defaultdict(dict)
        for person in self.people:
            self._add(person)

    def _add(self, person: Person) -> None:
        for kind, value in person.ids.items():
            self._ids[plain_id(value)].append((kind, person))
        for team in filter(words, dict.fromkeys(person.teams)):
            self._teams["".join(words(team))].setdefault(team, []).append(person)
        if name := in_order(person.name):
            # Some sites put the login or the student number before the name.
            for prefix in ("", person.ids.get(LOGIN, ""), person.ids.get(NUMBER, "")):
                self._ordered[words(prefix) + name].append(person)
                self._sorted[tuple(sorted(words(prefix) + name))].append(person)
            for joined in _run_together(name):
                self._joined[joined].append(person)

    def having(self, kind: str, value: str) -> list[Person]:
        """Those with this identifier. A login can be an email address, which is never another's."""
        found = self._ids.get(plain_id(value), [])
        return [person for its, person in found if its == kind or kind == ANY or "@" in value]

    def teams(self, name: str) -> list[list[Person]]:
        """The members of each team that `name` could mean."""
        alike = self._teams.get("".join(words(name)), {})
        exact = [members for team, members in alike.items() if words(team) == words(name)]
        return exact or list(alike.values())

    def named(self, name: str, is_loose: bool) -> list[Person]:
        parts = in_order(name)
        if not is_loose:
            return list(dict.fromkeys(self._ordered.get(parts, [])))
        found = self._sorted.get(tuple(sorted(parts)), []) + self._joined.get(parts, [])
        found += [person for one in _run_together(parts) for person in self._sorted.get(one, [])]
        return list(dict.fromkeys(found))

    def find(self, claim: Person) -> Match:
        """Who `claim` could be. A conflict on any kind vetoes a match on another."""
        typed = {kind: value for kind, value in claim.ids.items() if kind != ANY}
        hits = [(kind, p) for kind, value in typed.items() for p in self.having(kind, value)]
        if hits:
            # A student number is often typed by hand, so it needs a name that is not a stranger's.
            hits = [(k, p) for k, p in hits if k != NUMBER or not _are_strangers(claim, p)]
        elif ANY in claim.ids:
            hits = self._ids.get(plain_id(claim.ids[ANY]), [])
            hits = hits + [("", person) for person in self.named(claim.ids[ANY], is_loose=True)]
        else:
            namesakes = self.named(claim.name, claim.is_loose)
            hits = [("", person) for person in namesakes if not _addresses_differ(claim, person)]
        hits = [(kind, person) for kind, person in hits if not differ(claim, person)]
        people = list(dict.fromkeys(person for _, person in hits))
        return Match(people, {kind for kind, _ in hits if kind})

    def find_all(self, claims: Sequence[Person]) -> list[Match]:
        """As `find`, but bare numbers count only as the kind that most of them are of."""
        matches = [self.find(claim) for claim in claims]
        pairs = zip(claims, matches, strict=True)
        numbered = [match for claim, match in pairs if claim.ids.get(ANY, "").isdecimal()]
        counts = Counter(kind for match in numbered for kind in match.kinds)
        needed = max([len(numbered) / 2, *counts.values()])
        for match in numbered:
            if match.kinds and all(counts[kind] < needed for kind in match.kinds):
                match.people = []
        return matches
