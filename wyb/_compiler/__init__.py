"""Python to typed C to a cached library. It knows nothing of games.

Compiled code gives Python's result or *traps*. It traps where Python would raise, where a number
outgrows its type, and at anything that the compiler cannot take. The caller then runs Python.
"""

import time

from wyb._base.errors import SettingError

# Every part of the engine imports this package, and before any module that Windows lacks.
if not hasattr(time, "clock_gettime"):
    raise SettingError("wyb needs Linux or macOS; on Windows, run it in WSL (`wsl --install`)")
