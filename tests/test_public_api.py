"""public_api.txt lists what the manual shows, itself or through `--help` and `help()`, and no more.

To write the list again, after a change that the changelog gives:

    python -m tests.test_public_api
"""

import dataclasses
import graphlib
import importlib
import inspect
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import grimp
import typer

import wyb
from learning._options import COMMANDS
from tests.support import ROOT
from wyb._arena.standings import Standing
from wyb._cli import build_app
from wyb._play.agent_spec import _SETTINGS
from wyb._play.forfeit import Forfeit

LISTING = Path(__file__).with_name("public_api.txt")
DESCRIBED_BY_HELP = ("$ wyb", "learning", *(f"wyb.{n}" for n in ("games", "kernel", *wyb.__all__)))


def public_modules():
    for file in sorted([*ROOT.glob("wyb/**/*.py"), *ROOT.glob("learning/**/*.py")]):
        name = ".".join(file.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        if "._" not in name:
            yield importlib.import_module(name)


def parameters_of(function):
    """Names, kinds and defaults: what a call depends on."""
    kept = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in kept if each.name != "self"]
    return re.sub(r" at 0x\w+", "", str(inspect.Signature(bare)))


def class_lines(name, kind):
    if issubclass(kind, Exception):
        yield f"{name}: {kind.__base__.__name__}"
        return
    # Users build the values of `wyb.kernel`. They get all others from functions.
    is_data = dataclasses.is_dataclass(kind)
    built = name == "wyb.player.Player" or (is_data and name.startswith("wyb.kernel"))
    yield name + (parameters_of(kind) if built else "")
    members = {*dir(kind), *(each.name for each in (dataclasses.fields(kind) if is_data else ()))}
    if name == "wyb.Game":
        members |= set(vars(importlib.import_module("wyb").load_game()))
    for member in sorted(members - set(dir(tuple))):
        if not member.startswith("_"):
            value = getattr(kind, member, None)
            yield f"{name}.{member}{parameters_of(value) if callable(value) else ''}"


def python_lines():
    for module in public_modules():
        yield module.__name__
        for member in sorted(getattr(module, "__all__", ())):
            name, value = f"{module.__name__}.{member}", getattr(module, member)
            if inspect.isclass(value):
                yield from class_lines(name, value)
            elif inspect.isfunction(value):
                yield name + parameters_of(value)
            else:
                yield f"{name} = {value}" if isinstance(value, int) else name
    yield from class_lines("wyb.MatchResult.forfeits[]", Forfeit)
    yield from class_lines("wyb.TournamentResult.ratings[]", Standing)
    yield from (f"agent setting {name.replace('_', '-')}" for name in _SETTINGS)


def command_lines(name, command):
    arguments = [each for each in command.params if each.param_type_name == "argument"]
    shapes = ("{}" if each.required else "[{}]" for each in arguments)
    names = (each.name.upper() + "..." * (each.nargs < 0) for each in arguments)
    yield " ".join([name, *map(str.format, shapes, names)])
    options = [each for each in command.params if each not in arguments]
    for flag in sorted(flag for each in options for flag in each.opts + each.secondary_opts):
        yield f"{name} {flag}"
    for child, each in sorted(getattr(command, "commands", {}).items()):
        yield from command_lines(f"{name} {child}", each)


def current_lines():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    yield from (f"program {name}" for name in project["scripts"])
    yield from (f"extra {name}" for name in project["optional-dependencies"])
    yield from python_lines()
    yield from command_lines("$ wyb", typer.main.get_command(build_app()))


def manuals_code():
    pages = [ROOT / "README.md", *(set(ROOT.glob("docs/*.md")) - {ROOT / "docs/design.md"})]
    manual = "\n".join(page.read_text() for page in pages)
    return " ".join(re.findall(r"```.*?```|`.*?`", manual, re.DOTALL))


def shown_lines():
    code = manuals_code()
    for line in current_lines():
        name = re.findall(r"[\w-]+", re.split(r"\(| = ", line)[0])[-1]
        written = rf"\.{name}\b" if line.endswith(f".{name}") else rf"\b{name}\b"
        if line.startswith(DESCRIBED_BY_HELP) or re.search(written, code):
            yield line


def test_the_public_interface_is_the_listed_one():
    listed, shown = set(LISTING.read_text().splitlines()), set(shown_lines())
    assert sorted(listed - shown) == [], "these were promised, and have gone or changed"
    assert sorted(shown - listed) == [], "these are new: make them private, or list them"


def test_every_flag_in_the_manual_exists():
    of_other_programs = [
        "help",
        "logdir",
        "by-cpu",
        "nthreads",
        "nworkers",
        "dashboard-address",
        "level",
    ]
    written = set(re.findall(r"(?<![\w-])--([a-z][a-z-]*[a-z])(?![\w-])", manuals_code()))
    ours = {line.rpartition(" --")[2] for line in current_lines() if line.startswith("$ wyb")}
    assert written - ours - set(of_other_programs) == set()


def test_every_option_of_a_learner_is_a_flag_with_help():
    for name, options in COMMANDS.items():
        flags = typer.main.get_command(build_app()).commands[name].params
        assert set(options.model_fields) - {flag.name for flag in flags if flag.help} == {
            "progress"
        }


def test_no_modules_import_each_other():
    """import-linter compares siblings, so it misses a package that its own members import."""
    graph = grimp.build_graph("wyb", "learning", exclude_type_checking_imports=True, cache_dir=None)
    imports = {name: graph.find_modules_directly_imported_by(name) for name in graph.modules}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(imports)


def test_a_plain_import_reaches_the_public_modules():
    code = "import wyb; print(wyb.kernel.DRAW)"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b"2"


def test_public_modules_say_what_they_export():
    assert [m.__name__ for m in public_modules() if not hasattr(m, "__all__")] == ["wyb.games"]


if __name__ == "__main__":
    LISTING.write_text("".join(f"{line}\n" for line in shown_lines()))
