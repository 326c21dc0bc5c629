"""The shape of a gradebook or roster: who each row is, and which columns can take a grade."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from svmkit.classroom.people.identity import EMAIL, LOGIN, NUMBER, Person, words
from svmkit.classroom.sheets.table import SheetTable


def _titles(text: str) -> list[str]:
    return text.split(", ")


# Titles as `words` spells them: in English, German, French, Spanish, Portuguese, Italian and Dutch.
KINDS = {
    LOGIN: _titles(
        "username, user name, login, login id, sis login id, netid, net id, benutzername, "
        "anmeldename, nom dutilisateur, nombre de usuario, nome de usuario, nome de utilizador, "
        "nome utente, gebruikersnaam"
    ),
    NUMBER: _titles(
        "sid, student id, studentid, student number, student no, sis user id, id number, "
        "orgdefinedid, org defined id, matrikelnummer, matrikelnr, id nummer, teilnehmer id, "
        "numero didentification, numero etudiant, code etudiant, numero de id, id de alumno, "
        "id de estudiante, numero de identificacao, matricula, matricola, codice identificativo, "
        "studentnummer, id, identifier"
    ),
    EMAIL: _titles(
        "email, e mail, email address, e mail address, mail, e mail adresse, courriel, "
        "adresse de courriel, adresse e mail, correo, correo electronico, direccion de correo, "
        "endereco de email, endereco de e mail, indirizzo email, e mailadres"
    ),
}
FIRST = _titles("first name, firstname, given name, vorname, prenom, nombre, nome, voornaam")
LAST = _titles(
    "last name, lastname, surname, family name, nachname, nom de famille, nom, apellidos, "
    "apellido, apellido s, sobrenome, apelido, cognome, achternaam"
)
FULL = _titles(
    "full name, student name, student, name, vollstandiger name, nom complet, nombre completo, "
    "nome completo, volledige naam, naam"
)
TEAM = _titles(
    "group, group name, group code, team, team name, gruppe, groupe, equipe, grupo, equipo, "
    "gruppo, groep"
)
MAXIMUM = _titles("max points, maximum points, maximum grade, points possible, out of, maximum")
WHO = {*FIRST, *LAST, *FULL, *(title for titles in KINDS.values() for title in titles)}

_NOT_A_GRADE = re.compile(
    r"sections?|status|notes?|availability|last (access|modified.*|downloaded.*)|feedback.*"
    r"|comments?|remarks?|integration id|root account|canvas (user|group) id|group id"
)


@dataclass
class Column:
    at: int
    title: str  # without what the LMS adds to it
    out_of: list[str] = field(default_factory=list)  # what the file says, in any of its rows
    needs_out_of: bool = False  # the points of the assignment must not be assumed
    objection: str = ""  # why it cannot take a number of points
    is_the_one: bool = False  # the file is for one assignment, and this is its grade
    comment: int | None = None  # the column of its feedback
    comment_format: int | None = None


@dataclass
class Layout:
    people: dict[int, Person]  # by row
    columns: list[Column]
    waiting: str = "-*"  # a pattern for a cell that means "no grade yet"
    takes_text: bool = True  # such as EX, in place of a score
    has_ceiling: bool = False  # the LMS skips a grade above the maximum


def read_people(
    table: SheetTable, own: Mapping[str, int | None] | None = None, teams: Sequence[int] = ()
) -> dict[int, Person]:
    """Who each row is. `own` gives the columns of kinds that their titles do not tell."""
    columns = {kind: at for kind, at in (own or {}).items() if at is not None}
    for kind, titles in KINDS.items():
        found = (table.titles.index(title) for title in titles if title in table.titles)
        if free := [at for at in found if at not in columns.values()]:
            columns.setdefault(kind, free[0])
    first, last, full = table.find(*FIRST), table.find(*LAST), table.find(*FULL)
    if first is not None and (last is not None or table.find("name", "naam") is not None):
        names = [first, table.find(*LAST, "name", "naam")]
    else:
        names = [full] if full is not None else [first, last]
    team_columns = [at for at, title in enumerate(table.titles) if title in TEAM] or teams
    people = {
        row: Person(
            " ".join(table.cell(row, at) for at in names),
            {kind: table.cell(row, at).lstrip("#") for kind, at in columns.items()},
            [table.cell(row, at) for at in team_columns],
        )
        for row in table.rows
    }
    return {row: person for row, person in people.items() if _is_somebody(person)}


def _is_somebody(person: Person) -> bool:
    """Not so a row that sums up the others."""
    text = " ".join(words(" ".join([person.name, *person.ids.values()])))
    return text not in ("", "total", "sum", "average", "mean", "median", *MAXIMUM)


def other_columns(table: SheetTable, taken: Collection[int | None] = ()) -> list[int]:
    """The columns that are not known to hold something other than a grade."""
    known = {"", "max", *WHO, *TEAM, *MAXIMUM}
    return [
        at
        for at, title in enumerate(table.titles)
        if at not in taken and title not in known and not _NOT_A_GRADE.fullmatch(title)
    ]


def points_rows(table: SheetTable, people: dict[int, Person]) -> list[int]:
    """The rows that say what each column is out of, wherever sorting has put them."""
    students = {row for row, person in people.items() if person.name and person.ids}
    return [
        row
        for row in table.rows
        if row not in students and any(map(_is_maximum, table.sheet.rows[row]))
    ]


def _is_maximum(cell: str) -> bool:
    return " ".join(words(cell[:100])) in MAXIMUM
