"""Where a game or features file finds a top-level module: where `python FILE` would."""

import importlib.util
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path

from wyb._rules.usercode.import_names import names_defined, names_imported
from wyb._rules.usercode.source_bundle import Module, Place, find, is_library, is_reserved

_added: dict[Path, set[str]] = defaultdict(set)
"""What each file has put on `sys.path`. It stays there, but is not searched for other files."""


class ImportPath:
    def __init__(self, path: str, real: Path, package: str) -> None:
        self._real, self._package = real, package.partition(".")[0]
        self._before: Counter[str] | None = None
        # Python looks beside the file that a link leads to. Its user may mean beside the link.
        folders = () if package else (real.parent, Path(path).parent.resolve())
        self.beside = list(dict.fromkeys(map(str, folders)))

    @contextmanager
    def noting_additions(self) -> Iterator[None]:
        self._before = Counter(_entries())
        try:
            yield
        finally:
            self._own_entries()
            self._before = None

    def find(self, name: str, importers: Iterable[bytes]) -> Module | None:
        """`importers` are the sources that may have asked for it."""
        if is_reserved(name):
            return None
        own = self._own_entries()
        others = set().union(*_added.values()) - own
        entries = [entry for entry in _entries() if entry not in others]
        place = find(name, [*takewhile(own.__contains__, entries), *self.beside, *entries])
        if place and place.path == self._real:  # a chess.py that imports the library chess
            place = find(name, entries) or place
        homes = {Path(folder).resolve() for folder in (*self.beside, *own)}
        if place and place.path.parent in homes and not is_library(name, place, self._real.parent):
            module = place.read(own=True)
            if name not in sys.stdlib_module_names or _serves(name, module, importers):
                return module
        return None if name in sys.stdlib_module_names else self._elsewhere(name)

    def _elsewhere(self, name: str) -> Module | None:
        with suppress(ImportError, ValueError):
            place = Place.of(importlib.util.find_spec(name))
            if place and (name == self._package or not is_library(name, place, self._real)):
                return place.read(own=False)
        return None

    def _own_entries(self) -> set[str]:
        if self._before is not None:
            _added[self._real].update(Counter(_entries()) - self._before)
        return _added.get(self._real, set())


def _entries() -> list[str]:
    return [entry for entry in sys.path if isinstance(entry, str)]


def _serves(name: str, module: Module, importers: Iterable[bytes]) -> bool:
    """A file with a standard module's name hides it only if it has what is asked of it.

    So a helper statistics.py is found, and a Player in random.py is not taken for `random`.
    """
    names = (each.split(".") for source in importers for each in names_imported(source, ""))
    asked = {parts[1] for parts in names if parts[0] == name and parts[1:]}
    lacking = asked - names_defined(module.source) - {"__all__"}
    return bool(asked) and all(find(each, module.place.folders or ()) for each in lacking)
