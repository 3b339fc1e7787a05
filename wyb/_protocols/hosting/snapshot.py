"""A Player's code, read once. Each game gets this copy, whatever has been saved since."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from wyb._base.digests import digest_of
from wyb._base.files import is_python
from wyb._rules.usercode.source_bundle import (
    ROOT,
    Module,
    Place,
    SourceBundle,
    find,
    is_library,
    is_reserved,
)

_EXPORTS_DATA = ("agent.json", "weights.xml")


class Snapshot:
    def __init__(self) -> None:
        self.digests: dict[str, str] = {}  # empty until it is taken
        self.sources: dict[str, tuple[str, bytes]] = {}  # each module's file and source
        self.export: Mapping[str, Any] | None = None  # the `clock` and `limit` of one of ours
        self._data: dict[Path, str | None] = {}

    def take(self, path: Path, survey: Mapping[str, Any]) -> None:
        """`survey` is a host's word on what importing the Player at `path` did in fact import."""
        self.export = survey["export"]
        bundle = _bundle(path if path.is_dir() else path.parent, survey)
        self.sources = {
            name: (module.place.file, module.source)
            for name, module in bundle.modules.items()
            if module and module.place.file and is_python(module.place.file)
        }
        # Other Players may learn as they play, and rewrite the files that they read.
        data = {path / name: _digest_of_file(path / name) for name in _EXPORTS_DATA}
        self._data = data if all(data.values()) else {}
        own = {str(path), str(path / "__init__.py")}
        roots = {name for name, (file, _) in self.sources.items() if file in own}
        digests = bundle.digests().items()
        self.digests = {ROOT if name in roots else name: digest for name, digest in digests}
        self.digests |= {file.name: str(digest) for file, digest in self._data.items()}

    def replaced_data(self) -> Path | None:
        """An export's weights and settings are part of it, but it reads them from the disk."""
        return next(
            (file for file, was in self._data.items() if _digest_of_file(file) != was), None
        )


def _bundle(home: Path, survey: Mapping[str, Any]) -> SourceBundle:
    def users(name: str, place: Place | None) -> Module | None:
        if place is None or is_library(name, place, home):
            return None
        return place.read(own=place.path.is_relative_to(home))

    def find_top(name: str) -> Module | None:
        is_ours = is_reserved(name) or name in survey["ours"]
        return None if is_ours else users(name, find(name, survey["path"]))

    bundle = SourceBundle(find_top, [str(home)])
    for name, (file, folders) in survey["modules"].items():
        bundle.modules[name] = users(name, Place(file, tuple(folders) or None))
    bundle.complete()
    return bundle


def _digest_of_file(file: Path) -> str | None:
    try:
        return digest_of(file.read_bytes())
    except OSError:
        return None
