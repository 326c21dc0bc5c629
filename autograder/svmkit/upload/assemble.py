"""Put the chosen files, and the modules that they import, together as one program."""

from svmkit.model.spec import Spec, top
from svmkit.upload.influence import Influence
from svmkit.upload.libraries import find_script, is_library
from svmkit.upload.program import Program
from svmkit.upload.project import Project
from svmkit.upload.python.translate import Translated


def assemble(
    project: Project, homes: dict[str, str], spec: Spec, with_figures: bool = False
) -> Program:
    """`homes` gives the file from which each graded name is taken.

    The handout's figures are half of all the code, so they are left out unless a name needs them.
    """
    program = Program(homes=homes)
    numbers: dict[int, int] = {}  # by identity: the versions of a written file share statements
    for home in dict.fromkeys(homes.values()):
        reached: dict[int, Translated] = {}
        for file in project.reachable(home, with_figures):
            for one in project.module(file):
                if id(one) not in numbers:
                    numbers[id(one)] = len(program.statements)
                    program.statements.append(one.statement)
                reached[numbers[id(one)]] = one
            program.files[file] = [numbers[id(one)] for one in project.module(file)]
        for path in {path for one in reached.values() for path in one.names.scripts}:
            if cells := project.code.get(find_script(path, home, project.code)):
                program.scripts[path] = cells[0].text
        names = [name for name in homes if homes[name] == home]
        _add_estimates(program, reached, names, spec)
        needed = (project.helpers(reached[number], home) for number in program.influencing(names))
        if not with_figures and any(project.draws(file) for files in needed for file in files):
            return assemble(project, homes, spec, with_figures=True)
    return program


def _add_estimates(
    program: Program, reached: dict[int, Translated], names: list[str], spec: Spec
) -> None:
    influence, read = Influence(reached, set(map(top, spec.functions))), set[str]()
    for name in names:
        statements, mentioned = influence.on(top(name))
        program.influences[name] = sorted(statements)
        program.mentions[name] = [
            n for n in spec.functions if n != name and set(n.split(".")) <= mentioned
        ]
        read |= mentioned
    program.overriding += sorted(influence.overriding(read))
    needed = [reached[number].names for number in program.influencing(names)]
    late = {
        module for used in needed for module in used.modules_later if not is_library(module, spec)
    }
    program.late_imports += sorted(late)
    program.global_names += sorted({n for one in reached.values() for n in one.names.global_names})
