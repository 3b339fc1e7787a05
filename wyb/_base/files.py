"""Reading users' files within a size limit, and writing ours atomically."""

import io
import logging
import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from wyb._base.errors import SettingError, WybError

PathLike = str | os.PathLike[str]
DRAFT_PREFIX = ".wyb-"
_DRAFT = re.compile(rf"{re.escape(DRAFT_PREFIX)}(\w{{8}})-(\d{{1,9}})-[0-9a-f]{{12}}\.tmp")
_MACHINE = f"{zlib.crc32(os.fsencode(platform.node())):08x}"
_LONGEST_DRAFT_SECONDS = 3600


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
            size = os.fstat(file.fileno()).st_size if file.seekable() else 0  # a pipe has none
            data = b"" if size > limit else file.read(size or limit + 1)
    except OSError as cause:
        raise error(unreadable(path, cause)) from None
    if max(size, len(data)) > limit:
        raise error(f"{path}: larger than the limit of {limit:,} bytes; is it the right file?")
    return data


def unreadable(path: PathLike, cause: OSError) -> str:
    return f"{path}: cannot read it: {cause.strerror}; check the path"


def read_text(path: PathLike, limit: int, error: type[WybError], errors: str = "strict") -> str:
    """Lines end in `\\n`, whatever they end in on the disk."""
    data = io.BytesIO(read_bytes(path, limit, error))
    try:
        return io.TextIOWrapper(data, "utf-8-sig", errors).read()
    except UnicodeDecodeError:
        raise error(f"{path}: not UTF-8 text; save it as UTF-8") from None


def write_atomically(path: PathLike, data: bytes) -> None:
    """Replace `path` whole or not at all. For our own files: a user's go through `outputs`."""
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
    with writing(path):
        _refuse_special(path)
        target.parent.mkdir(parents=True, exist_ok=True)
        with new_draft(target.parent) as draft:
            write_new(draft, data)
            with suppress(OSError):  # the file may be new, or its disk may have no permissions
                shutil.copymode(target, draft)
            yield draft, target


@contextmanager
def new_draft(folder: Path) -> Iterator[Path]:
    """A hidden name for a passing file or folder, which says whose it is.

    What is left there is removed afterwards or, after a kill, by the next draft in this folder.
    """
    clear_drafts(folder)
    draft = folder / f"{DRAFT_PREFIX}{_MACHINE}-{os.getpid()}-{secrets.token_hex(6)}.tmp"
    try:
        yield draft
    finally:
        _remove(draft)


def clear_drafts(folder: Path) -> None:
    """Remove those whose process has gone. On a shared disk, only their age shows that."""
    for draft in folder.glob(f"{DRAFT_PREFIX}*"):
        if found := _DRAFT.fullmatch(draft.name):
            import psutil

            machine, process = found.groups()
            with suppress(OSError):  # it may be gone already, or be another user's
                is_old = time.time() - draft.lstat().st_mtime > _LONGEST_DRAFT_SECONDS
                is_orphan = machine == _MACHINE and not psutil.pid_exists(int(process))
                if is_old or is_orphan:
                    _remove(draft)


def _remove(draft: Path) -> None:
    if draft.is_dir():
        shutil.rmtree(draft, ignore_errors=True)
    else:
        draft.unlink(missing_ok=True)


def claim(file: IO[bytes]) -> bool:
    """Lock a file until it is closed or the process ends. False if another run holds it."""
    import fcntl  # Windows lacks it, and must get as far as being told of WSL

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    except OSError:  # many network disks have no locks
        message = "Warning: this disk cannot lock %s, so nothing stops a second run from using it"
        logging.getLogger("wyb").warning(message, file.name)
    return True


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
