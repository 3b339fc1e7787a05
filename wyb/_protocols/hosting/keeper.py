"""A script that runs a command, and then ends all that the command has started.

The lifeline is a pipe from the arena. It closes however the run ends, and that ends the command.
"""

import ctypes
import os
import signal
import sys
import threading
from contextlib import suppress

_SET_CHILD_SUBREAPER = 36


def _keep(lifeline: int, command: list[str]) -> int:
    """Returns how the command ended, as a shell would give it."""
    if sys.platform == "linux":  # adopt whatever leaves the command's process group
        ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    os.set_inheritable(lifeline, False)
    try:
        pipe = [signal.SIGPIPE]  # which Python ignores
        child = os.posix_spawnp(command[0], command, os.environ, setpgroup=0, setsigdef=pipe)
    except OSError as cause:
        sys.exit(f"wyb cannot start {command[0]}: {cause.strerror}")
    os.closerange(0, 3)

    def end_with_the_arena() -> None:
        os.read(lifeline, 1)
        os.kill(child, signal.SIGKILL)

    threading.Thread(target=end_with_the_arena, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child, signal.SIGKILL)
    with suppress(ChildProcessError):
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                import psutil

                for adopted in psutil.Process().children():
                    with suppress(psutil.Error):
                        adopted.kill()
    return status if status >= 0 else 128 - status


if __name__ == "__main__":
    os._exit(_keep(int(sys.argv[1]), sys.argv[2:]))
