"""All of a user's code that a file can import. Each module is read once, so no edit reaches it."""

import fnmatch
import glob
import pkgutil
import sysconfig
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib import machinery
from pathlib import Path
from typing import NamedTuple

from wyb._base.digests import digest_of
from wyb._base.errors import UserCodeError
from wyb._base.files import read_bytes
from wyb._rules.usercode.import_names import names_imported

MAX_MODULE_BYTES = 64_000_000
ROOT = "__main__"  # what a bundle calls the file that it starts from

_OURS = {"wyb", "numpy", ROOT}
_LEARNING = Path(__file__).resolve().parents[3] / "learning"
_STANDARD_LIBRARY = Path(sysconfig.get_path("stdlib")).resolve()
_LOADERS = (
    (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
    (machinery.SourceFileLoader, machinery.SOURCE_SUFFIXES),
    (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
)


class Place(NamedTuple):
    file: str | None  # a namespace package has none
    folders: tuple[str, ...] | None  # where a package keeps its members

    @classmethod
    def of(cls, spec: machinery.ModuleSpec | None) -> "Place | None":
        """None for a module that is not on the disk."""
        if spec is None:
            return None
        file = spec.origin if spec.origin and Path(spec.origin).is_file() else None
        folders = tuple(spec.submodule_search_locations or ()) or None
        return cls(file, folders) if file or folders else None

    @property
    def path(self) -> Path:
        """A module's file, or a package's folder."""
        return Path(self.folders[0] if self.folders else str(self.file))

    def read(self, own: bool) -> "Module":
        source = read_bytes(self.file, MAX_MODULE_BYTES, UserCodeError) if self.file else b""
        return Module(self, source, own)


class Module(NamedTuple):
    place: Place
    source: bytes
    own: bool  # in a folder of the program's own, and not on the path of the whole process


class SourceBundle:
    """`find_top` finds a top-level module, and gives None for a library."""

    def __init__(self, find_top: Callable[[str], Module | None], beside: Sequence[str]) -> None:
        self.modules: dict[str, Module | None] = {}
        self._find_top, self._beside = find_top, beside

    def module(self, name: str) -> Module | None:
        if name not in self.modules:
            parent, _, last = name.rpartition(".")
            if not parent:
                found = self._find_top(name)
            elif (package := self.module(parent)) and package.place.folders:
                place = find(last, package.place.folders)
                found = place.read(package.own) if place else None
            else:
                return None
            self.modules.setdefault(name, found)
        return self.modules[name]

    def complete(self, root_package: str = "") -> None:
        """Add whatever the modules so far may yet import, as from inside a function."""
        scanned: set[str] = set()
        while waiting := sorted(self.modules.keys() - scanned):
            scanned.update(waiting)
            for name in waiting:
                if module := self.modules[name]:
                    for wanted in self._imported_by(name, module, root_package):
                        self.module(wanted)

    def digests(self) -> dict[str, str]:
        """By name and content alone, so that a move to another folder or machine is no change."""
        return {
            name: digest_of(module.source)
            for name, module in sorted(self.modules.items())
            if module and module.place.file
        }

    def _imported_by(self, name: str, module: Module, root_package: str) -> Iterator[str]:
        package = name if module.place.folders else name.rpartition(".")[0]
        for wanted in names_imported(module.source, root_package if name == ROOT else package):
            parent, dot, last = wanted.rpartition(".")
            if "*" not in wanted:
                yield wanted
            if "*" not in parent and (last == "__all__" or ("*" in last and module.own)):
                members = (each.name for each in pkgutil.iter_modules(self._folders_of(parent)))
                for member in fnmatch.filter(members, last.replace("__all__", "*")):
                    if last != "__all__" or self._is_named_by(parent, member):
                        yield parent + dot + member

    def _folders_of(self, package: str) -> Sequence[str]:
        if not package:
            return self._beside
        module = self.module(package)
        return (module.place.folders or ()) if module else ()

    def _is_named_by(self, package: str, member: str) -> bool:
        """`from package import *` loads the members that its `__all__` lists."""
        module = self.module(package)
        return module is not None and member.encode() in module.source


def find(name: str, folders: Iterable[str]) -> Place | None:
    """As Python does, but with no memory of what a folder held a moment ago."""
    portions: list[str] = []
    for folder in folders:
        finder = machinery.FileFinder(str(Path(folder).resolve()), *_LOADERS)
        if place := Place.of(finder.find_spec(name)):
            if place.file:
                return place
            portions += place.folders or ()
    return Place(None, tuple(dict.fromkeys(portions))) if portions else None


def is_reserved(name: str) -> bool:
    """Whether no file of a user's can stand for this top-level module."""
    importers = machinery.BuiltinImporter, machinery.FrozenImporter
    return name in _OURS or any(importer.find_spec(name) for importer in importers)


def is_library(name: str, place: Place, home: Path) -> bool:
    """Whether it came with Python or from an installer. The user's own `home` may be anywhere."""
    path, top = place.path.resolve(), name.partition(".")[0]
    at_home = path.is_relative_to(home)
    parts = path.relative_to(home.parent).parts if at_home else path.parts
    if is_reserved(top) or {"site-packages", "dist-packages"} & set(parts):
        return True
    if path.is_relative_to(_STANDARD_LIBRARY):
        return not (at_home and home.is_relative_to(_STANDARD_LIBRARY))
    holder = Path(*path.parts[: -len(name.split("."))])
    return path.is_relative_to(_LEARNING) or any(holder.glob(f"{glob.escape(top)}-*.dist-info"))
