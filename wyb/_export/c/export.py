"""Writing a C export, once it has been built and held to the engine."""

import ctypes
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from wyb._base.errors import SettingError, UserCodeError
from wyb._base.files import PathLike, read_text
from wyb._base.outputs import Kind, check_output, write_output
from wyb._compiler import clang
from wyb._eval.weights import Weights
from wyb._export.c.source import Source, part
from wyb._export.fitting import Written, characters, fitted
from wyb._play.agent import SearchAgent
from wyb._protocols.engines.line import word_of
from wyb._rules.differential import difference
from wyb._rules.samples import random_steps

_KIND = Kind("an earlier export", r"/\* [\w ]+, made by `wyb export`")
_SUFFIXES, _LONGEST_MAIN = (".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"), 10_000_000
_PLIES, _SEARCHED_EVERY = 300, 20

# In place of clock.h and platform.h, for a library that needs no libc. Its clock counts calls.
_PLATFORM = """long wyb_site = -1;
static double wyb_now(void) { static double now; return now += 1e-4; }
static void wyb_complain(long site, long line) { wyb_site = site; }
static void wyb_advise(char *start, long size) {}
"""


def write_c(
    agent: SearchAgent,
    out: PathLike,
    inputs: Sequence[str],
    searches: bool,
    main: str | None,
    limit: int | None,
) -> Written:
    """`inputs` are files that it must not replace, and `limit` is in characters."""
    if Path(out).suffix.lower() not in _SUFFIXES:
        raise SettingError(f"this export is one C file, so --out must end in .c, and not be {out}")
    check_output(out, _KIND, [*inputs, *filter(None, [main])])
    loop = main and read_text(main, _LONGEST_MAIN, SettingError)
    heading = f"/* {'An engine' if searches else 'An evaluation'}, made by `wyb export`. */\n"

    def whole(weights: Weights, is_tight: bool = True) -> str:
        ending = loop if loop is not None else source.ugi(is_tight) if searches else ""
        core = source.text(replace(agent, weights=weights), is_tight)
        return "".join([heading, part("clock.h") * searches, part("platform.h"), core, ending])

    weights, has_narrow = agent.weights, searches and agent.game.guarded
    source = Source(agent, searches, has_narrow)
    if is_tight := characters(text := whole(weights, False)) > (limit := limit or sys.maxsize):
        try:
            weights, text = fitted(agent.weights, whole, limit)
        except SettingError:
            if not has_narrow:
                raise
            source = Source(agent, searches, False)
            weights, text = fitted(agent.weights, whole, limit)
    _check(source, replace(agent, weights=weights), is_tight, searches)
    write_output(out, text.encode())
    slower = "To fit, it keeps each state in whole words, which is slower."
    return Written(text, weights, [slower] * (has_narrow != source.has_narrow))


def _check(source: Source, agent: SearchAgent, is_tight: bool, searches: bool) -> None:
    """Random play must need no Python, and show the engine's moves and scores."""
    with tempfile.TemporaryDirectory(prefix="wyb-") as folder:
        text, flags = _PLATFORM + source.text(agent, is_tight), ["-O0", "-fno-sanitize=undefined"]
        Path(folder, "export").write_bytes(clang.build(text, more=["-DWYB_ANY_CPU", *flags]))
        export = ctypes.CDLL(str(Path(folder, "export")))
    export.wyb_evaluate.restype, model = ctypes.c_double, agent.weights.model
    site = ctypes.c_long.in_dll(export, "wyb_site")
    for ply, (position, _) in enumerate(random_steps(agent.game.start(), _PLIES)):
        state = (words := position.words()).ctypes.data_as(ctypes.c_void_p)
        found = [export.wyb_evaluate(state)]
        wanted = model.scores(position.side, words, np.array([position.side])).tolist()
        if searches:
            export.wyb_move.restype, moves = ctypes.c_char_p, position.moves()
            export.wyb_set_up(state)
            found += map(export.wyb_move, range(len(moves) + 1))
            wanted += [*(word_of(position, move).encode() for move in moves), None]
            if ply % _SEARCHED_EVERY == 0:
                export.wyb_think(ctypes.c_double(0.001))
        if site.value >= 0:
            raise source.refusal(site.value)
        if differs := difference(dict(enumerate(wanted)), dict(enumerate(found))):
            raise UserCodeError(
                f"cannot export this to C: it gives {differs.found!r} where the engine gives "
                f"{differs.expected!r}, on this board. Use no global that changes.\n{position}"
            )
