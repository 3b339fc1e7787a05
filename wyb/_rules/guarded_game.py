"""A user's game. It can have all that a shipped one has, but each of its answers is checked."""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, lru_cache, partial
from typing import Any

from wyb._base.errors import UserCodeError
from wyb._compiler.cache import remembered
from wyb._compiler.fingerprints import fingerprint
from wyb._rules.conformance.rehearsal import rehearse
from wyb._rules.form import declared
from wyb._rules.game import Game, Source
from wyb._rules.position import canonical
from wyb._rules.spec import KERNELS, Action
from wyb._rules.spec_reader import code_of
from wyb._rules.usercode.breach import Fault
from wyb._rules.usercode.files import describe_failure
from wyb._rules.usercode.inspector import Inspector, check_state
from wyb._rules.usercode.pictures import check_path, check_picture
from wyb._rules.usercode.watchdog import RanTooLong, bounded
from wyb.kernel import ONGOING, Picture


class GuardedGame(Game):
    guarded = True

    def __init__(self, source: Source, options: Mapping[str, int]) -> None:
        super().__init__(source, options)
        first = self.start()
        if first.outcome != ONGOING:
            fault = Fault("says that the game is over at its start", "return ONGOING until it ends")
            raise self._inspector.breach("outcome", self.spec.outcome, first.state, fault)

    @cached_property
    def _inspector(self) -> Inspector:
        return Inspector(self.spec, watching=False)

    def call(self, function: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Any:
        try:
            return bounded(partial(super().call, function, *arguments, **keywords))
        except RanTooLong as failure:
            raise self.blame(function, failure) from None

    def blame(self, function: Callable[..., Any], failure: BaseException) -> Exception:
        return UserCodeError(describe_failure(failure, code_of(function).co_filename))

    def state_from(self, name: str, returned: Any) -> Sequence[int]:
        try:
            return check_state(returned, "returned")
        except Fault as fault:
            raise self._inspector.breach(name, getattr(self.spec, name), None, fault) from None

    def ask(self, name: str, state: Sequence[int], *numbers: int) -> Any:
        return self._inspector.ask(name, getattr(self.spec, name), state, *numbers)

    def listed(self, name: str, state: Sequence[int]) -> list[int]:
        return self._inspector.moves(
            name, getattr(self.spec, name), state, self.spec.max_moves, self.spec.fewest_moves
        )

    def played(self, state: Sequence[int], move: int) -> Sequence[int]:
        return self._inspector.change("play", self.spec.play, state, move)

    def action(self, state: Sequence[int], move: int) -> Action:
        action = super().action(state, move)
        if canonical(action) != action:
            raise UserCodeError(
                f"{self.source.label}: action_of returned {action!r:.40}; "
                "return a whole number, a string, None, or a tuple of those"
            )
        return action

    def viewed(self, state: Sequence[int]) -> Picture | None:
        if not (view := self.spec.view):
            return None
        return self._inspector.plain(
            "picture", view.picture, state, lambda: check_picture(view.picture(list(state)))
        )

    def path(self, state: Sequence[int], action: Action) -> tuple[str, ...]:
        if not (view := self.spec.view):
            return ()
        picture = _latest_picture(self, tuple(state))
        return self._inspector.plain(
            "path", view.path, state, lambda: check_path(view.path(action), picture)
        )

    def rehearse(self) -> None:
        own = [declared(getattr(self.spec, name)) for name in KERNELS if self.spec.declares(name)]
        subject = fingerprint(own, self.start().state, self.spec.max_moves)
        remembered(f"{subject}.passed", partial(rehearse, self))


_latest_picture = lru_cache(maxsize=1)(GuardedGame.viewed)  # `path` is asked for each action
