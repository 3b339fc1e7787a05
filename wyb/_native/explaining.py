"""Numba's pages of output, cut down to a line of the user's file, a cause and a remedy."""

import dis
import linecache
import re
from pathlib import Path
from types import CodeType

from wyb._base.errors import UserCodeError
from wyb._native.graph import Node, codes_within

_NOISE = ("Failed in ", "During:", "File ", "Pass ")
_SUBSET = (
    "Compiled code can use numbers, tuples, lists of one type, loops, `math`, global tables of "
    "numbers and other such functions."
)

# The first pattern that Numba's cause matches gives our cause, and a remedy if there is a better
# one than _SUBSET.
_TRANSLATIONS = (
    (r"name '(\w+)' is not defined", "{} is not defined", "Define it, or mend its spelling."),
    (r"name 'bin'", "bin is not available", "Count bits with wyb.kernel.popcount."),
    (r"name '(\w+)'.*TooLarge", "{} holds a number too large for a word", "Keep them below 2**63."),
    (
        r"name '(\w+)'.*class 'dict'",
        "{} is a dict",
        "Make it a list, indexed by whole numbers.",
    ),
    (r"Untyped global name '(\w+)'", "{} is not a number, a table or a plain function", ""),
    (
        r"setitem\(readonly",
        "it changes the state or a global table",
        "Only play may change the state, and nothing may change a global. Work on a .copy().",
    ),
    (r"yield in a closure", "a generator cannot be used here", "Write a list, in square brackets."),
    (r"STORE_GLOBAL", "it changes a global", "Keep all that changes in the state."),
    (r"IMPORT_NAME", "an import inside a function", "Move it to the top of the file."),
    (r"etitem\(.*?[)>], float64", "an index is a float", "Divide with //."),
    (
        r"\(.*array\(.*(?:list|Tuple)|\((?:list|\w*Tuple).*array\(|array\(readonly list<",
        "a NumPy array meets a list",
        "Make a table an array at the top of the file. Elsewhere use np.array(...) or list(...).",
    ),
    (
        r"Cannot unify .* for '([A-Za-z]\w*)",
        "{} holds two kinds of value",
        "Use a variable for each kind.",
    ),
    (r"unify return type", "it returns two kinds of value", "Return the same kind on every path."),
    (r"variable '(\w+)', have imprecise", "nothing is ever put in the list {}", ""),
    (r'Cannot bind .*"TypeError: (.*?)"', "a call does not fit its function: {}", ""),
    (r"Unknown attribute '(\w+)'", "this value has no .{} once it is compiled", ""),
    (
        r"(?:mul|le)\((?:float64|int64), (?:none|.*str|unicode|.*Tuple|list)",
        "it does not return a number",
        "Return one on every path.",
    ),
)


def refuse_recursion(users: list[Node]) -> None:
    """Too deep a recursion would overflow the stack and end the process without a word."""
    for node in users:
        if node.recursive:
            code = node.function.__code__
            raise _error(
                code.co_filename,
                code.co_firstlineno,
                f"{code.co_name} calls itself",
                "Write it as a loop, with a list of what is left to do.",
            )


def explained(failure: Exception, users: list[Node]) -> UserCodeError:
    report = re.sub(r"\x1b\[[0-9;]*m", "", str(failure))
    lines = (text.strip() for text in report.splitlines())
    causes = [text for text in lines if text and not text.startswith(_NOISE)]
    cause = causes[0] if causes else "unsupported code"
    if cause.startswith("No implementation") and len(causes) > 1:
        cause = f"unsupported operation {causes[1].removeprefix('>>> ')}"
    file, line = _place(report, _own_codes(users))
    if refused := re.search(r"Refused: (.*) Remedy: (.*)", cause):
        return _error(file, line, *refused.groups())
    for pattern, translation, remedy in _TRANSLATIONS:
        if found := re.search(pattern, cause):
            return _error(file, line, translation.format(*found.groups()), remedy or _SUBSET)
    return _error(file, line, cause[:200], _SUBSET)


def _error(file: str, line: int, cause: str, remedy: str) -> UserCodeError:
    source = linecache.getline(file, line).strip()
    return UserCodeError(
        f"{file}, line {line}: cannot compile this: {cause}\n    {source}\n{remedy}"
    )


def _own_codes(users: list[Node]) -> list[CodeType]:
    codes = [code for node in users for code in codes_within(node.function.__code__)]
    package = Path(__file__).parents[1]
    return [code for code in codes if package not in Path(code.co_filename).parents] or codes


def _place(report: str, codes: list[CodeType]) -> tuple[str, int]:
    """The innermost of the user's lines that the report names."""
    if undefined := re.search(r"name '(\w+)' is not defined", report):  # this comes with no line
        for code in codes:
            for step in dis.get_instructions(code):
                if step.opname == "LOAD_GLOBAL" and step.argval == undefined[1] and step.positions:
                    return code.co_filename, step.positions.lineno or code.co_firstlineno
    by_name = {Path(code.co_filename).name: code.co_filename for code in codes}
    for found in re.finditer(r'File "(.+?)", line (\d+)|Raised from (.+?) \((\d+)\)', report):
        path, number = filter(None, found.groups())
        if Path(path).name in by_name:
            return by_name[Path(path).name], int(number)
    return codes[0].co_filename, codes[0].co_firstlineno
