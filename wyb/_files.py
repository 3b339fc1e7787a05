"""Reading users' files within a size limit, and writing ours atomically."""

import io
import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from wyb._errors import SettingError, WybError

PathLike = str | os.PathLike[str]
DRAFT_PREFIX = ".wyb-"


def exists(path: PathLike) -> bool:
    """Unlike `Path.exists`, this never raises, so it suits text that may not be a path at all."""
    return os.path.exists(path)  # noqa: PTH110


def is_python(path: PathLike) -> bool:
    return os.fspath(path).lower().endswith(".py")


def check_name(path: PathLike, error: type[WybError]) -> None:
    with suppress(UnicodeEncodeError):
        if (name := os.fsencode(path)) and b"\0" not in name:
            return
    raise error(f"{os.fspath(path)!r} is not a file's name; name a file")


def read_bytes(path: PathLike, limit: int, error: type[WybError]) -> bytes:
    check_name(path, error)
    try:
        with Path(path).open("rb") as file:
            data = file.read(limit + 1)
    except OSError as cause:
        raise error(unreadable(path, cause)) from None
    if len(data) > limit:
        raise error(f"{path}: larger than the limit of {limit:,} bytes; is it the right file?")
    return data


def unreadable(path: PathLike, cause: OSError) -> str:
    return f"{path}: cannot read it: {cause.strerror}; check the path"


def read_text(path: PathLike, limit: int, error: type[WybError]) -> str:
    """Lines end in `\\n`, whatever they end in on the disk."""
    try:
        return io.TextIOWrapper(io.BytesIO(read_bytes(path, limit, error)), "utf-8-sig").read()
    except UnicodeDecodeError:
        raise error(f"{path}: not UTF-8 text; save it as UTF-8") from None


def write_atomically(path: PathLike, data: bytes) -> None:
    """Replace `path` whole or not at all. For our own files: a user's go through `_outputs`."""
    with drafted(path, data) as (draft, target):
        draft.replace(target)


def check_writable(path: PathLike) -> None:
    """Fail now, before any long work, if `write_atomically` would fail later."""
    with drafted(path, b""):
        pass


@contextmanager
def drafted(path: PathLike, data: bytes) -> Iterator[tuple[Path, Path]]:
    """A passing file that holds `data`, and the file beside it whose place it can take."""
    check_name(path, SettingError)
    target = Path(os.path.realpath(path))  # write through a link rather than replace it
    draft = target.parent / f"{DRAFT_PREFIX}{secrets.token_hex(6)}.tmp"
    with writing(path):
        _refuse_special(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            write_new(draft, data)
            with suppress(OSError):  # the file may be new, or its disk may have no permissions
                shutil.copymode(target, draft)
            yield draft, target
        finally:
            draft.unlink(missing_ok=True)


def write_new(path: Path, data: bytes) -> None:
    """All the way to the disk, so that a rename cannot outlast the content in a power cut."""
    with path.open("xb") as file:
        if data:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())


@contextmanager
def writing(path: PathLike) -> Iterator[None]:
    try:
        yield
    except OSError as cause:
        raise unwritable(path, cause) from None


def _refuse_special(path: PathLike) -> None:
    if os.fspath(path).endswith(os.sep) or (Path(path).exists() and not Path(path).is_file()):
        raise SettingError(f"cannot write {path}: it is a folder or a device; name a file")


def unwritable(path: PathLike, cause: OSError) -> SettingError:
    reason = "part of the path is a file" if isinstance(cause, FileExistsError) else cause.strerror
    return SettingError(f"cannot write {path}: {reason}; choose another path or make room")
