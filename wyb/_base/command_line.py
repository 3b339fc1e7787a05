"""The `wyb` commands that repeat and resume a run, for the files that record one."""

import shlex
from collections.abc import Iterable, Mapping


def command_line(words: Iterable[str], options: Mapping[str, object]) -> str:
    """None and False leave an option out, True gives the bare flag, and a list repeats it."""
    (command, *arguments), flags = words, []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        for each in value if isinstance(value, list) else [value]:
            if each is not None and each is not False:
                flags += [flag] if each is True else [flag, str(each)]
    if any(each.startswith("-") for each in arguments):  # a file's name would pass for a flag
        return shlex.join(["wyb", command, *flags, "--", *arguments])
    return shlex.join(["wyb", command, *arguments, *flags])


def resuming(line: str, run_dir: object) -> str:
    """The command that continues the run of `line` in its folder, or "" if that is no command."""
    try:
        program, command, *rest = shlex.split(line)
    except ValueError:
        return ""
    if "--init" in rest:  # the folder has its own copy, and the original may have changed
        del rest[rest.index("--init") : rest.index("--init") + 2]
    return shlex.join([program, command, "--resume", "--run-dir", str(run_dir), *rest])
