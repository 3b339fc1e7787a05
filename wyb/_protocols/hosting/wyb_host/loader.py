"""Importing the guest."""

import contextlib
import importlib
import importlib.util
import io
import linecache
import os
import re
import sys
from importlib.machinery import ModuleSpec, SourceFileLoader
from itertools import takewhile
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, ClassVar

_RELATIVE_IMPORT = re.compile(rb"\bfrom +\.[\w.]* +import\b")


class Pinned(SourceFileLoader):
    """Imports the Player's modules as they were when the run began, and from no bytecode."""

    modules: ClassVar[dict[str, tuple[str, bytes]]] = {}  # each one's file and source

    @classmethod
    def install(cls, modules: dict[str, tuple[str, bytes]]) -> None:
        cls.modules = modules
        sys.meta_path.insert(0, cls)
        for file, source in cls.modules.values():
            with contextlib.suppress(SyntaxError, UnicodeError):  # importing it will say so
                lines = io.StringIO(importlib.util.decode_source(source)).readlines()
                linecache.cache[file] = len(source), None, lines, file

    @classmethod
    def find_spec(cls, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return cls.spec_of(name, cls.modules[name][0]) if name in cls.modules else None

    @classmethod
    def spec_of(cls, name: str, file: str) -> Any:
        return importlib.util.spec_from_file_location(name, file, loader=cls(name, file))

    @classmethod
    def source_of(cls, file: str) -> bytes:
        pinned = [source for known, source in cls.modules.values() if known == file]
        return pinned[0] if pinned else Path(file).read_bytes()

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.source_of(self.path), self.path)


def folder_of(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def import_from(home: Path, path: Path) -> Any:
    """As a referee that is run in `home` does: by its dotted name, with no other folder to help."""
    sys.path.insert(0, str(home))
    _forget_namesakes(home)
    module = importlib.import_module(".".join(path.relative_to(home).parts).removesuffix(".py"))
    if not Path(found := module.__file__ or "").resolve().is_relative_to(path):
        raise ImportError(f"the name {module.__name__} leads to {found} instead")
    return module


def _forget_namesakes(folder: Path, but: str = "") -> None:
    """Their token.py or resource/ is what they mean, though we have loaded one of that name."""
    theirs = {each.stem for each in folder.iterdir() if each.suffix == ".py" or _is_package(each)}
    theirs -= {"referee"} if hasattr(sys.modules.get("referee"), "game") else set()
    for name in list(sys.modules):
        if name.partition(".")[0] in theirs - {but, "__main__"}:
            del sys.modules[name]


def import_anyhow(path: Path) -> Any:
    """Wherever its author ran it from."""
    folder = folder_of(path)
    if path == folder:  # a package, whose members must not hide the standard library
        sys.path += [str(folder), str(folder.parent)]
        return _execute(_free_name(folder.name), folder / "__init__.py")
    packages = packages_of(folder)
    sys.path[:] = [str(folder), *sys.path, str(folder.parent), str(packages[0].parent)]
    _forget_namesakes(folder, but=path.stem)
    if not _RELATIVE_IMPORT.search(Pinned.source_of(str(path))):
        return _execute(_free_name(path.stem), path)
    name = ""
    for package in packages:
        name = f"{name}.{package.name}" if name else _free_name(package.name)
        if name not in sys.modules:
            _enter_package(name, package)
    return sys.modules.get(f"{name}.{path.stem}") or _execute(f"{name}.{path.stem}", path)


def packages_of(folder: Path) -> list[Path]:
    """The packages that hold this folder, the outermost first, and then the folder itself."""
    return [folder, *takewhile(_is_package, folder.parents)][::-1]


def _is_package(folder: Path) -> bool:
    return os.path.isfile(folder / "__init__.py")  # noqa: PTH113 (it never raises)


def _enter_package(name: str, folder: Path) -> None:
    if _is_package(folder):
        _execute(name, folder / "__init__.py")
    else:
        package = sys.modules[name] = ModuleType(name)
        package.__path__ = [str(folder)]


def _free_name(name: str) -> str:
    return "outside_player" if name in sys.stdlib_module_names or "." in name else name


def _execute(name: str, file: Path) -> Any:
    spec = Pinned.spec_of(name, str(file))
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
