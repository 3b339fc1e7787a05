"""The text of an export.

The search is compiled once. It calls the rules and the evaluation of two builds: the engine's own,
and one with whole words and wide arithmetic. That one takes over if a number outgrows the first.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from types import FunctionType
from typing import Any

import numpy as np

from wyb._base.errors import UserCodeError
from wyb._base.version import __version__
from wyb._compiler import clang
from wyb._compiler.memory import signature
from wyb._compiler.primitives import in_c_and_may_fail
from wyb._compiler.program import NARROW
from wyb._compiler.translation import Translation, translate
from wyb._compiler.traps import Cause, Site
from wyb._eval import evaluator
from wyb._export.c import driver, image
from wyb._export.c.coder import ASCII_BITS, ODDS, SIGN_BITS, encoded
from wyb._export.c.layers import layers_of
from wyb._export.c.syntax import Unit, joined, tokens
from wyb._play.agent import SearchAgent
from wyb._protocols.engines.line import white_of
from wyb._rules import calls, inlined
from wyb._rules.builds import WIDEST, call_of
from wyb._rules.form import declared
from wyb._rules.guards import Amount, Call, Question
from wyb._rules.spec import LARGEST_WORD, move_itself
from wyb._search.nodes import Search
from wyb._search.searcher import ORDERING_KINDS

_RULES = """outcome generate_moves candidate_moves noisy_moves make_move play pack unpack
exact_result move_score clock_share heuristic identity_key position_key whole_key"""
_DRIVER = """new_game set_up legal_moves play side outcome set_limits choose name_move"""
_CONSTRUCTOR = "__attribute__((constructor)) static void wyb_begin(void)"
_FUNCTION = re.compile(r"\bf\d+_\w*")
_SHORT_TABLE = 128  # a longer one is packed with the weights


def part(name: str) -> str:
    return Path(__file__).with_name(name).read_text()


class Source:
    """It serves any agent that differs from this one only in the numbers of its weights."""

    def __init__(self, agent: SearchAgent, searches: bool, has_narrow: bool) -> None:
        self._searches, self._game, self.has_narrow = searches, agent.game, has_narrow
        rules = {name: getattr(inlined, name) for name in _RULES.split() if searches}
        rules |= {"side_to_move": inlined.side_to_move, "evaluate": evaluator.score}
        outside = {"spell": driver.spell, "scripted_move": driver.scripted_move} if searches else {}
        self._made = self._translated(agent, rules, outside)
        self._switches = [
            _switch(name, each, has_narrow and name in rules)
            for name, each in (rules | outside).items()
        ]
        self._lines = np.array([0, *map(_own_line, self._made.sites)])
        self._tables = {x: y for x, y in self._made.tables.items() if len(y) > _SHORT_TABLE}
        self._image = self._image_of(driver.new_entrant(agent), True)

    def _translated(
        self, agent: SearchAgent, rules: dict[str, Any], outside: dict[str, Any]
    ) -> Translation:
        """`outside` is what no search calls."""
        known, build = _known(agent), agent.game.build
        own = {name: getattr(driver, name) for name in ["score", *_DRIVER.split() * self._searches]}
        stubs: dict[Any, Any] = {y: _stub(x, y) for x, y in (rules | outside).items()}
        stubs |= {evaluator.evaluate: stubs[evaluator.score], calls: inlined}
        wide, narrow = (build.substitutes(width, known) for width in (8, build.width))
        # The compiler takes a little less of Python in the widest arithmetic.
        for wideness in [WIDEST] * self.has_narrow + [build.wideness]:
            made = translate(
                (own | {"unpack": image.unpack}, stubs, 0),
                (_named("narrow", rules if self.has_narrow else {}), narrow, build.wideness),
                (_named("wide", outside), wide, build.wideness),
                (_named("wide", rules), wide, wideness),
            )
            reached = (made.sites[x - 1] for each in made.reached.values() for x in each)
            if not (left := [site for site in reached if site.cause is Cause.UNSUPPORTED]):
                return made
        raise _refusal(min(left))

    def refusal(self, site_number: int) -> UserCodeError:
        return _refusal(self._made.sites[site_number - 1])

    def text(self, agent: SearchAgent, is_tight: bool) -> str:
        """It needs `clock.h`, if it searches, and `platform.h` before it."""
        entrant, model = driver.new_entrant(agent), agent.weights.model
        layers: dict[int, Any] = {}
        for side, seat in enumerate((entrant.first, entrant.second)[: len(model.vectors)]):
            layers |= layers_of(model, side, seat.search.evaluator)
        memory = self._image_of(entrant, is_tight)
        message, most = memory.message(layers)
        bits, row = (SIGN_BITS, 1000) if is_tight else (ASCII_BITS, 96)
        rows = re.findall(f".{{1,{row}}}", encoded(message, bits))
        api = part("api.h").splitlines()[: None if self._searches else 1]
        lines = [
            '#ifdef __cplusplus\nextern "C" {\n#endif',
            *api,
            "#ifdef __cplusplus\n}\n#endif",
            f"#define WYB_DIGIT_BITS {bits}",
            f"static char wyb_image[{memory.size + 64}] __attribute__((aligned(4096)));",
            f"static long wyb_room[{3 * most}], wyb_odds[{ODDS}];",
            "static const char wyb_packed[] =",
            *('"{}"'.format(re.sub(r"[\\?]", r"\\\g<0>", each)) for each in rows),
            ";",
            part("fast.h").replace("/* ... */\n", self._tight if is_tight else self._plain),
        ]
        return "\n".join(lines)

    def ugi(self, is_tight: bool) -> str:
        first, white = self._game.start().side, white_of(self._game, True)
        facts = {"FIRST": first, "WHITE": white, "VERSION": f'"{__version__}"'}
        text = "".join(f"#define WYB_{x} {y}\n" for x, y in facts.items()) + part("ugi.c")
        return joined(tokens(text)) + "\n" if is_tight else text

    def _image_of(self, entrant: driver.Entrant, is_tight: bool) -> image.Image:
        for seat in () if self._searches else (entrant.first, entrant.second):
            seat.search = Search(evaluator=seat.search.evaluator)
        return image.Image(entrant, [self._lines, *(self._tables.values() if is_tight else ())])

    @cached_property
    def _plain(self) -> str:
        return Unit(self._code({})).plain()

    @cached_property
    def _tight(self) -> str:
        return Unit(self._code(self._tables)).tight()

    def _code(self, packed: Mapping[str, np.ndarray]) -> str:
        """The `packed` tables are read from the image."""
        text = re.sub(r"\bstruct (Entrant|Coder)\d+", r"struct \1", _inlined(self._made.text))
        text = re.sub(rf"(?m)^static const \w+ ({'|'.join(packed)})\[.*", "", text)
        text = re.sub(rf"(?m)^(?=W k_{'narrow' if self.has_narrow else 'wide'}_)", "INLINE ", text)
        text = re.sub(r"(?m)^(?=W k_)", "static __attribute__((noinline)) ", text)
        tables = (
            f"#define {name} ((const {NARROW[x.itemsize]}*)(wyb_image+{self._image.place_of(x)}))"
            for name, x in {**packed, "LINES": self._lines}.items()
        )
        runtime = clang.header("runtime.h").replace("long W;", "long __attribute__((may_alias)) W;")
        start = "wyb_advise(wyb_image, sizeof wyb_image), unpack(), wyb_new_game();"
        start = f"{_CONSTRUCTOR} {{ {start if self._searches else 'unpack();'} }}"
        glue = part("evaluation.h"), part("engine.h") * self._searches, start
        return "\n".join([runtime, part("host.h"), *self._switches, *tables, text, *glue])


def _inlined(text: str) -> str:
    """With no `-O`, gcc does not inline a long function into its only caller."""
    mentions = Counter(_FUNCTION.findall(text))  # two are its declaration and its definition
    bodies = "".join(re.findall(r"(?ms)^static [^\n]*\{$(.*?)^\}$", text))
    once = "|".join(name for name in _FUNCTION.findall(bodies) if mentions[name] == 3)
    return re.sub(rf"(?m)^static(?= [^(]* (?:{once})\()", "INLINE", text)


def _refusal(site: Site) -> UserCodeError:
    return UserCodeError(
        f"{site.file}, line {site.line}: cannot export this to C, since it would run in Python "
        f"where it {site.reason}; write that another way, or export to Python"
    )


def _known(agent: SearchAgent) -> dict[str, Any]:
    """What the search, the evaluation and the driver need in GAME."""
    game, spec, model = agent.game, agent.game.spec, agent.weights.model
    known = dict(evaluator.link(model.evaluator(0), model.inputs, game.build).known)
    if (name := agent.settings.ordering_for(game)) not in ORDERING_KINDS:
        known["heuristic"] = call_of(game, Amount, name, spec.orderings()[name], takes="number")
    is_own_action = spec.action_of in (move_itself, spec.form.own_action)
    script = Call(
        Question, "random_move", driver.follow_script, True, 0, -1, LARGEST_WORD, "number"
    )
    return known | {
        "action_of": None if is_own_action else declared(spec.action_of),
        "speller": Call(Question, "action_of", driver.write_action, True, takes="move"),
        "book_move": spec.book_move and declared(spec.book_move),
        "script": script if agent.book and agent.book.scripted else None,
    }


def _named(build: str, functions: Mapping[str, Any]) -> dict[str, Any]:
    return {f"{build}_{name}": each for name, each in functions.items()}


def _stub(name: str, function: Any) -> Callable[..., Any]:
    """A call of it is one of the macro that `_switch` writes."""
    stub = FunctionType(
        function.__code__, function.__globals__, f"call_{name}", function.__defaults__
    )
    stub.__annotations__ = {
        **function.__annotations__,
        "return": function.__annotations__["return"] or int,
    }
    return in_c_and_may_fail(stub)


def _switch(name: str, function: Any, has_narrow: bool) -> str:
    given = ",".join(f"p{at}" for at in range(len(signature(function)[0]) + 2))
    call = f"k_wide_{name}({given})"
    call = f"(NO(is_wide)?{call}:k_narrow_{name}({given}))" if has_narrow else call
    return f"#define call_{name}({given}) {call}\n"


def _own_line(site: Site) -> int:
    return 0 if Path(site.file).is_relative_to(Path(__file__).parents[2]) else site.line
