"""A user's game. It can have all that a shipped one has, but each of its answers is checked."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from wyb._compiler.cache import remembered
from wyb._compiler.fingerprints import fingerprint
from wyb._rules.conformance.rehearsal import rehearse
from wyb._rules.form import declared
from wyb._rules.game import Game, Source
from wyb._rules.spec import KERNELS
from wyb._rules.usercode.breach import Fault
from wyb._rules.usercode.files import blaming
from wyb._rules.usercode.inspector import Inspector
from wyb._rules.usercode.watchdog import bounded
from wyb.kernel import ONGOING


class GuardedGame(Game):
    guarded = True
    rules: Inspector

    def __init__(self, source: Source, options: Mapping[str, int]) -> None:
        super().__init__(source, options)
        if (first := self.start()).outcome != ONGOING:
            fault = Fault("says that the game is over at its start", "return ONGOING until it ends")
            raise self.rules.breach("outcome", first.state, fault)

    def _caller(self) -> Inspector:
        return Inspector(self.spec, watching=False)

    def call(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        with blaming(self.source.label):
            return bounded(partial(function, *arguments, **keywords))

    def rehearse(self) -> None:
        own = [declared(getattr(self.spec, name)) for name in KERNELS if self.spec.declares(name)]
        subject = fingerprint(own, self.start().state, self.spec.max_moves)
        remembered(f"{subject}.passed", partial(rehearse, self))
