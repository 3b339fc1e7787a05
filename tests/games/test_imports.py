"""What a user's file can import, and when two files are the same code."""

import importlib
import pickle
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import wyb
from tests.support import ROOT
from wyb._rules.usercode.files import UserFile

EXAMPLE = ROOT / "docs" / "examples" / "connect_four.py"
MARKED = "from wyb.kernel import feature\n{}\n@feature\ndef mine(state, side):\n    return {}\n"


@pytest.fixture(autouse=True)
def own_folder_and_path(cli, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", [entry for entry in sys.path if entry])
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    yield
    sys.modules.pop("afar", None)


def write(files, folder="."):
    for name, text in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(text + "\n")


def score(features):
    weights = wyb.Weights.create({"mine": 1}, features=f"material+{features}")
    return wyb.evaluate(weights.game.start(), weights)


# Each my.py has a function `value`, whose answer comes from the one file that holds 1000.
LAZY = "def value():\n    {}\n    return K"
ON_TOP = "{}\ndef value(): return {}"
LAYOUTS = {
    "module": (ON_TOP.format("import a", "a.K"), {"a.py": "from b import K", "b.py": "K = 1000"}),
    "package": (
        ON_TOP.format("import lib.a", "lib.a.K + lib.J"),
        {"lib/__init__.py": "J = 1", "lib/a.py": "K = 1000"},
    ),
    "namespace": (ON_TOP.format("import lib.sub.a as a", "a.K"), {"lib/sub/a.py": "K = 1000"}),
    "package before module": (
        ON_TOP.format("from lib import K", "K"),
        {"lib/__init__.py": "K = 1000", "lib.py": "K = 1"},
    ),
    "relative": (
        ON_TOP.format("from lib.sub import K", "K"),
        {
            "lib/sub/__init__.py": "from .a import K",
            "lib/sub/a.py": "from ..b import K",
            "lib/b.py": "K = 1000",
        },
    ),
    "circular": (
        ON_TOP.format("import a", "a.f()"),
        {"a.py": "import b\nK = 1000\ndef f(): return b.g()", "b.py": "import a\ng = lambda: a.K"},
    ),
    "back to the first file": (
        ON_TOP.format("import a\nJ = 1", "a.K"),
        {"a.py": "from my import J\nK = J + 1000"},
    ),
    "optional": (
        ON_TOP.format("try:\n    from a import K\nexcept ImportError:\n    from b import K", "K"),
        {"a.py": "import not_installed", "b.py": "K = 1000"},
    ),
    "a standard name": (
        ON_TOP.format("from statistics import mean", "mean([2])"),
        {"statistics.py": "def mean(numbers): return 1000"},
    ),
    "a folder with a library's name": (
        ON_TOP.format("import json, psutil, a", "a.K + json.loads('1') + psutil.POSIX"),
        {"json/x.py": "", "psutil/x.py": "", "a.py": "K = 1000"},
    ),
    "a dataclass": (
        ON_TOP.format("from a import Box", "Box().k"),
        {"a.py": "import dataclasses\n@dataclasses.dataclass\nclass Box:\n    k: 'int' = 1000"},
    ),
    "sys.path": (
        ON_TOP.format("import sys\nsys.path.append(__file__[:-5] + 'lib')\nimport a", "a.K"),
        {"lib/a.py": "K = 1000"},
    ),
    "in a function": (
        LAZY.format("from lib.a import K"),
        {"lib/a.py": "from . import b\nK = b.K", "lib/b.py": "K = 1000"},
    ),
    "__all__": (
        LAZY.format("from a import K"),
        {
            "a.py": "from lib import *\nK = b.K",
            "lib/__init__.py": "__all__ = ['b']",
            "lib/b.py": "K = 1000",
        },
    ),
    "import_module": (
        LAZY.format("import importlib; K = importlib.import_module('a').K"),
        {"a.py": "K = 1000"},
    ),
    "a name worked out": (
        LAZY.format("from importlib import import_module; K = import_module(f'lib.v{1 + 1}').K"),
        {"lib/v2.py": "K = 1000"},
    ),
}


def edited(files):
    return {name: text.replace("1000", "2000") for name, text in files.items()}


@pytest.mark.parametrize(("main", "helpers"), LAYOUTS.values(), ids=LAYOUTS)
def test_each_version_of_each_folder_keeps_the_helpers_that_python_finds(main, helpers):
    main += "\nif __name__ == '__main__':\n    print(value())"
    write({"my.py": main, **helpers}, "one")
    write({"my.py": main, **edited(helpers)}, "two")
    expected = int(subprocess.check_output([sys.executable, "-B", "one/my.py"]))

    first, other = UserFile.read("one/my.py"), UserFile.read("two/my.py")
    assert UserFile.read(Path("one/my.py").resolve()) == first
    write(edited(helpers), "one")
    second = UserFile.read("one/my.py")
    assert first.program.digests != second.program.digests == other.program.digests
    values = [file.module.value() - expected for file in (first, other, second)]
    assert values == [0, 1000, 1000]
    assert not {"a", "b", "lib"} & set(sys.modules)


def test_helpers_travel_to_a_process_that_has_none_of_the_files():
    files = []
    for number, (main, helpers) in enumerate(LAYOUTS.values()):
        write({"my.py": main, **helpers}, f"sent/{number}")
        files.append(UserFile.read(f"sent/{number}/my.py"))
    parcel = pickle.dumps(files)
    shutil.rmtree("sent")
    code = "import pickle, sys; print([f.module.value() for f in pickle.load(sys.stdin.buffer)])"
    answer = subprocess.check_output([sys.executable, "-c", code], input=parcel, cwd=ROOT)
    assert answer.decode().strip() == str([file.module.value() for file in files])


def test_what_is_never_imported_is_no_part_of_a_file():
    write({"my.py": "import random\nK = random.Random\nif __name__ == '__main__': import plot"})
    before = UserFile.read("my.py")
    write({"plot.py": "", "notes.py": "", "random.py": "class Player: pass"})
    assert UserFile.read("my.py") == before
    assert before.module.K is runpy.run_path("my.py")["K"]


def test_installed_libraries_stay_pythons_own(tmp_path):
    write({"site-packages/my.py": "import afar", "site-packages/afar/__init__.py": ""})
    sys.path.append(str(tmp_path / "site-packages"))
    file = UserFile.read("site-packages/my.py")
    assert file.module.afar is sys.modules["afar"] and "afar" not in file.program.digests


def test_a_helper_that_appears_later_is_noticed():
    write({"my.py": "try:\n    from local import K\nexcept ImportError:\n    K = 1"})
    assert UserFile.read("my.py").module.K == 1
    write({"local.py": "K = 2"})
    assert UserFile.read("my.py").module.K == 2


def test_compiled_code_follows_an_edit_to_a_package():
    write({"my.py": MARKED.format("import lib.a", "lib.a.f()"), "lib/__init__.py": ""})
    for value in (1, 2, 1):
        write({"lib/a.py": f"import lib\ndef f(): return lib.a.K\nK = {value}"})
        assert score("my.py") == value


def test_a_module_on_the_path_of_the_process_is_shared_and_checked(tmp_path):
    write({"elsewhere/afar.py": "K = 1", "my.py": "from afar import K"})
    sys.path.append(str(tmp_path / "elsewhere"))
    afar = importlib.import_module("afar")
    afar.K = 5
    assert UserFile.read("my.py").module.K == 5
    write({"elsewhere/afar.py": "K = 2"})
    with pytest.raises(wyb.UserCodeError, match=r"afar\.py has changed since .* restart"):
        UserFile.read("my.py")
    importlib.reload(afar)
    assert UserFile.read("my.py").module.K == 2


@pytest.mark.parametrize(
    ("helper", "message"),
    [
        (b"\nK = 1 / 0", "lib/a.py, line 2: ZeroDivisionError"),
        (b"\nK = (", "lib/a.py, line 2: '(' was never closed"),
        (b"\n\nK = '\xe9'", "lib/a.py, line 3: "),
        (b"from . import b", "lib/a.py, line 1: ImportError: cannot import name 'b' from 'lib'"),
        (b"import lib.b", "lib/a.py, line 1: ModuleNotFoundError: No module named 'lib.b'"),
    ],
)
def test_a_helpers_mistake_gets_its_own_file_and_line(helper, message):
    write({"my.py": "from lib.a import K", "lib/__init__.py": ""})
    Path("lib/a.py").write_bytes(helper)
    with pytest.raises(wyb.UserCodeError) as raised:
        UserFile.read("my.py")
    assert str(raised.value).startswith(message)


def test_one_file_is_one_game_by_any_path():
    write({"games/four.py": EXAMPLE.read_text().replace("\nNAME =", "\n_ =") + "import a"})
    write({"games/a.py": "K = 1"})
    Path("link.py").symlink_to("games/four.py")
    Path("folder").symlink_to("games")
    game = wyb.load_game("link.py")
    assert game.name == "four"
    for path in ("games/four.py", "./games/../folder/four.py", Path("games/four.py").resolve()):
        assert wyb.load_game(path) is game

    weights = wyb.Weights.create({"centre": 1}, game)
    weights.save("new.xml")
    write({"old.xml": Path("new.xml").read_text().replace(">four<", ">link<")})
    assert wyb.Weights.load("old.xml", "link.py") == weights  # as version 1.0 named it

    write({"games/a.py": "K = 2"})
    with pytest.raises(wyb.WeightsError, match="another version of four"):
        wyb.evaluate(wyb.load_game("link.py").start(), weights)


def test_a_suffix_may_be_in_capitals():
    shutil.copy(EXAMPLE, "FOUR.PY")
    assert len(wyb.load_game("FOUR.PY").start().legal_actions()) == 7
    write({"A.PY": MARKED.format("", 1), "b.Py": MARKED.format("", 1).replace("mine", "yours")})
    assert list(wyb.Weights.create(features="material+A.PY+b.Py").values)[1:] == ["mine", "yours"]
