"""A user's file and its helpers, run apart from every other file and every other version.

Python imports the helpers as members of a package that is made for the purpose. So relative and
circular imports mean what they always do, and two programs may each have a `board.py`.
"""

import builtins
import importlib
import importlib.util
import io
import itertools
import linecache
import sys
import threading
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FrameType, ModuleType
from typing import Any, NamedTuple

from wyb._base.digests import digest_of
from wyb._base.errors import UserCodeError
from wyb._rules.usercode.data_files import DataFiles, differences, readers, watch
from wyb._rules.usercode.import_path import ImportPath
from wyb._rules.usercode.source_bundle import ROOT, Module, Place, SourceBundle

PREFIX = "wyb_user_"
PROGRAM = "_wyb_program"  # a global of each module that a program runs

_loading = threading.RLock()
_by_package: dict[str, "Program"] = {}
_versions: dict[Path, list["Program"]] = defaultdict(list)
_first_seen: dict[int, tuple[ModuleSpec, bytes]] = {}  # of the modules that the process shares
_lent: ContextVar[tuple[str, str] | None] = ContextVar("lent", default=None)


@contextmanager
def lending(name: str, package: str) -> Iterator[None]:
    """Within this, a user's function that imports `name` gets the package of another name."""
    token = _lent.set((name, package))
    try:
        yield
    finally:
        _lent.reset(token)


class Parcel(NamedTuple):
    """What another process needs, beside the file itself."""

    real: Path
    modules: Mapping[str, Module | None]
    digests: Mapping[str, str]


class Program:
    """There is one for each file and version of its source bundle, so they compare by identity."""

    def __init__(self, path: str, real: Path, source: bytes, package: str) -> None:
        self.path, self.real, self._source, self._package = path, real, source, package
        self.link_names: set[str] = set()
        self._digests: Mapping[str, str] = {}
        self._data = DataFiles()
        self.texts: dict[str, str] = {}  # of what has run, by the name that messages give it
        self._import_path = ImportPath(path, real, package)
        self._bundle = SourceBundle(self._find, self._import_path.beside)
        self._bundle.modules[ROOT] = Module(Place(str(real), None), source, own=True)
        self._importlib = ModuleType("importlib")
        vars(self._importlib).update(
            import_module=self._import_module, __getattr__=lambda name: getattr(importlib, name)
        )

    @property
    def digests(self) -> Mapping[str, str]:
        """Of each module, and of each data file that it has read so far."""
        return {**self._digests, **self._data.digests()}

    def parcel(self) -> Parcel:
        return Parcel(self.real, dict(self._bundle.modules), self.digests)

    def quote(self) -> None:
        """Messages and `inspect` must see the source that ran, even if the files change."""
        for path, text in list(self.texts.items()):
            linecache.cache[path] = len(text), None, _lines(text), path

    def _run(self) -> None:
        # The name is part of some kernels' fingerprints, so it is the same in each new process.
        names = (f"{PREFIX}{digest_of(self._source)}_{copy}" for copy in itertools.count())
        self._name = next(name for name in names if name not in _by_package)
        if not _by_package:
            watch(PROGRAM, _note_data)
        _by_package[self._name] = self
        if _Finder not in sys.meta_path:
            sys.meta_path.insert(0, _Finder)
        package = ModuleSpec(self._name, None, is_package=True)
        sys.modules[self._name] = importlib.util.module_from_spec(package)
        self.module = sys.modules[f"{self._name}.{ROOT}"] = ModuleType(f"{self._name}.{ROOT}")
        self.module.__file__, self.module.__package__ = str(self.real), self._package
        with self._import_path.noting_additions():
            self._execute(self.module, self._source, self.path)

    def _execute(self, module: ModuleType, source: bytes, path: str) -> None:
        vars(module)["__builtins__"] = vars(builtins) | {"__import__": self._import}
        vars(module)[PROGRAM] = self
        try:
            self.texts[path] = vars(module)["__source__"] = importlib.util.decode_source(source)
        except (SyntaxError, UnicodeError) as failure:
            line = source[: getattr(failure, "start", 0)].count(b"\n") + 1
            raise SyntaxError(f"{failure}; save it as UTF-8", (path, line, 0, "")) from None
        self.quote()
        try:
            exec(compile(source, path, "exec", dont_inherit=True), vars(module))
        except SyntaxError as failure:
            failure.filename = failure.filename or path
            raise

    def _find(self, name: str, import_path: ImportPath | None = None) -> Module | None:
        sources = [module.source for module in list(self._bundle.modules.values()) if module]
        return (import_path or self._import_path).find(name, sources)

    def _as_it_is_now(self, import_path: ImportPath) -> SourceBundle:
        return SourceBundle(lambda name: self._find(name, import_path), import_path.beside)

    def _is_current(self, path: str, source: bytes, package: str) -> bool:
        now = self._as_it_is_now(ImportPath(path, self.real, package))
        known = [each for each in list(self._bundle.modules.items()) if each[0] != ROOT]
        return (
            (source, package) == (self._source, self._package)
            and all(now.module(name) == module for name, module in known)
            and self._data.are_current()
        )

    def _shared(self) -> dict[str, Module]:
        """The user's modules that Python itself imports, once for the whole process."""
        modules = list(self._bundle.modules.items())
        return {name: each for name, each in modules if each and each.place.file and not each.own}

    def _refuse_outdated(self) -> None:
        for name, module in self._shared().items():
            if spec := getattr(sys.modules.get(name), "__spec__", None):  # reloading replaces it
                if id(spec) not in _first_seen:
                    _first_seen[id(spec)] = (
                        spec,
                        (Place.of(spec) or module.place).read(False).source,
                    )
                if _first_seen[id(spec)][1] != module.source:
                    raise UserCodeError(
                        f"{module.place.file} has changed since this process imported it; "
                        f"restart the process, or keep that file beside {self.path}"
                    )

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> ModuleType:
        top, dot, rest = name.partition(".")
        if level == 0 and (lent := _lent.get()) and top == lent[0]:
            return __import__(lent[1] + dot + rest, fromlist=fromlist)
        if level == 0 and self._is_own(name):
            __import__(f"{self._name}.{name}", fromlist=fromlist)
            return sys.modules[f"{self._name}.{name if fromlist else name.partition('.')[0]}"]
        module = __import__(name, globals, locals, fromlist, level)
        self._refuse_outdated()
        return self._importlib if module is importlib else module

    def _import_module(self, name: str, package: str | None = None) -> ModuleType:
        name = importlib.util.resolve_name(name, package)
        return importlib.import_module(f"{self._name}.{name}" if self._is_own(name) else name)

    def _is_own(self, name: str) -> bool:
        top = name.partition(".")[0]
        if top in ("", ROOT, self._name):
            return False
        self._bundle.module(name)  # a name that was worked out is in no import statement
        module = self._bundle.module(top)
        return module is not None and module.own

    # With _Finder, these three are Python's protocol for importers.

    def find_spec(self, name: str) -> ModuleSpec | None:
        if (module := self._bundle.module(name.partition(".")[2])) is None:
            return None
        file, folders = module.place
        if file and not file.endswith(".py"):
            return importlib.util.spec_from_file_location(name, file)
        spec = ModuleSpec(name, self, origin=file, loader_state=module)  # type: ignore[arg-type]
        spec.has_location = file is not None
        spec.submodule_search_locations = list(folders) if folders else None
        return spec

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        if file := module.__spec__.origin:
            path, folder = Path(file), self._import_path.beside[-1:]
            if folder and path.is_relative_to(folder[0]):  # spelled as the user spelled the first
                path = Path(self.path).parent / path.relative_to(folder[0])
            self._execute(module, module.__spec__.loader_state.source, str(path))


class _Finder:
    @staticmethod
    def find_spec(name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        program = _by_package.get(name.partition(".")[0])
        return program.find_spec(name) if program else None


def _note_data(path: Path, frame: FrameType, program: Program) -> None:
    scopes, shared = [each.f_globals for each in readers(frame)], program._shared()
    if any(PROGRAM in scope or scope.get("__name__") in shared for scope in scopes):
        program._data.note(path)


def load_program(path: str, source: bytes, package: str) -> Program:
    """The file with its helpers as they are now. It runs again only if any of them has changed."""
    real = Path(path).resolve()
    with _loading:
        current = (each for each in _versions[real] if each._is_current(path, source, package))
        if (program := next(current, None)) is None:
            program = Program(path, real, source, package)
            program._run()
            program._bundle.complete(package)
            program._digests = program._bundle.digests()
            program._refuse_outdated()
            if known := _known(real, program.digests):  # only a helper's place has changed
                program = known
            else:
                _versions[real].append(program)
        program._refuse_outdated()
        program.link_names |= {Path(path).stem} - {real.stem}
        return program


def receive_program(path: str, source: bytes, package: str, parcel: Parcel) -> Program:
    """Its own helpers have come with it. What it shares with a process must be the same here."""
    with _loading:
        if known := _known(parcel.real, parcel.digests):
            return known
        program = Program(path, parcel.real, source, package)
        program._bundle.modules.update(parcel.modules)
        program._digests = parcel.digests
        program._run()
        for name in differences(parcel.digests, program.digests):
            raise UserCodeError(f"it has a different {name}")
        here = program._as_it_is_now(program._import_path)
        for name, sent in program._shared().items():
            if (found := here.module(name)) is None or found.source != sent.source:
                raise UserCodeError(f"it has {'a different' if found else 'no'} module {name}")
        program._refuse_outdated()
        _versions[program.real].append(program)
        return program


def _known(real: Path, digests: Mapping[str, str]) -> Program | None:
    return next((each for each in _versions[real] if not differences(each.digests, digests)), None)


@lru_cache(maxsize=256)
def _lines(text: str) -> list[str]:
    return io.StringIO(text).readlines()
