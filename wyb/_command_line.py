"""The `wyb` command that repeats a run, for the files that record one."""

import shlex
from collections.abc import Iterable, Mapping


def command_line(words: Iterable[str], options: Mapping[str, object]) -> str:
    """None and False leave an option out, True gives the bare flag, and a list repeats it."""
    line = ["wyb", *words]
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for each in value if isinstance(value, list) else [value]:
            if each is not None and each is not False:
                line += [flag] if each is True else [flag, str(each)]
    return shlex.join(line)
