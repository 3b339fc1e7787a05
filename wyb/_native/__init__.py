"""Turns plain Python kernels into cached machine code. Only this package knows about Numba."""

import time

from wyb._base.errors import SettingError

# Every part of the engine imports this package, and before any module that Windows lacks.
if not hasattr(time, "clock_gettime"):
    raise SettingError("wyb needs Linux or macOS; on Windows, run it in WSL (`wsl --install`)")
