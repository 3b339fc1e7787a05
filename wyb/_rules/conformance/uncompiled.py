"""Checks that a game's functions agree with each other about a position."""

import random
from collections.abc import Callable
from typing import Any

from wyb._rules.caller import Words
from wyb._rules.conformance.examiner import ROUNDING, Examiner, Facts
from wyb._rules.differential import RANDOM_BITS, difference
from wyb._rules.spec_reader import wanted_by
from wyb._rules.usercode.breach import Fault
from wyb._rules.usercode.inspector import check_state
from wyb.kernel import DRAW, ONGOING, UNSOLVED

_MOST_CHILDREN = 12
_RANDOM_BITS = (0, RANDOM_BITS, 0x5851F42D, 2**31 - 1)


class UncompiledChecks:
    def __init__(self, examiner: Examiner) -> None:
        self._examiner, self._game = examiner, examiner.game
        self._rng = random.Random(0)
        self._by_key: dict[int, Words] = {}
        self._by_identity: dict[Words, int] = {}

    @property
    def of_the_rules(self) -> list[Callable[[Facts], None]]:
        """The checks of what a search relies on, so far as they apply to this game."""
        declares = self._game.spec.declares
        optional = {
            self._hashes: declares("hash_key"),
            self._exact_result: declares("exact_result"),
        }
        return [self._repeatable, self._hints, *filter(optional.get, optional)]

    @property
    def of_a_position(self) -> list[Callable[[Facts], None]]:
        spec = self._game.spec
        optional = {
            self._actions: spec.declares("action_of"),
            self._text: spec.format_board,
            self._view: spec.view,
            self._board: spec.board(),
            self._recomputed: spec.recompute,
        }
        return [*self.of_the_rules, self._features, *filter(optional.get, optional)]

    def _some_moves(self, facts: Facts) -> list[int]:
        return self._rng.sample(facts.moves, min(_MOST_CHILDREN, len(facts.moves)))

    def _board(self, facts: Facts) -> None:
        self._examiner.cells(self._game.board, facts.state)

    def _repeatable(self, facts: Facts) -> None:
        examiner, state = self._examiner, facts.state
        fault = Fault(
            "gave two different results for one position",
            "use no global that changes, and no random numbers. Only the set-up may be random: "
            "dice seeded in the state would let the search see every future roll",
        )
        again = examiner.facts(state)
        names = {"side": "side_to_move", "outcome": "outcome", "moves": "generate_moves"}
        for part, name in names.items():
            if getattr(again, part) != getattr(facts, part):
                raise examiner.breach(name, state, fault)
        for move in self._some_moves(facts):
            if examiner.played(state, move) != examiner.played(state, move):
                raise examiner.breach("play", state, fault, move)

    def _hints(self, facts: Facts) -> None:
        examiner, state = self._examiner, facts.state
        if facts.outcome != ONGOING:
            return
        offered = {
            name: examiner.listed(name, state) for name in ("candidate_moves", "noisy_moves")
        }
        picks = (examiner.ask("random_move", state, bits) for bits in _RANDOM_BITS)
        offered["random_move"] = [move for move in picks if move >= 0]
        for name, moves in offered.items():
            if illegal := set(moves) - set(facts.moves):
                fault = Fault(
                    f"gave the move {examiner.shown(min(illegal))}, which is not legal",
                    "give only moves that generate_moves lists",
                )
                raise examiner.breach(name, state, fault)
        for move in self._some_moves(facts):
            examiner.ask("move_score", state, move)
        if not 0 < (share := examiner.ask("clock_share", state)) <= 1:
            fault = Fault(f"returned {share}", "return a fraction above 0 and at most 1")
            raise examiner.breach("clock_share", state, fault)

    def _features(self, facts: Facts) -> None:
        for side in (0, 1):
            self._examiner.vector(facts.state, side)

    def _view(self, facts: Facts) -> None:
        """Clicks must tell the moves apart. Those with no cells get buttons."""
        examiner, view = self._examiner, self._game.spec.view
        actions: dict[tuple[str, ...], Any] = {}
        examiner.viewed(facts.state)
        for move in self._some_moves(facts):
            path = examiner.path(facts.state, action := examiner.action(facts.state, move))
            if path and actions.setdefault(path, action) != action and view:
                fault = Fault(
                    f"gave {path} for both {actions[path]!r} and {action!r}",
                    "give each action cells of its own, or none",
                )
                raise examiner.breach("path", facts.state, fault, function=view.path)

    def _actions(self, facts: Facts) -> None:
        examiner, moves = self._examiner, dict[Any, int]()
        for move in facts.moves:
            if moves.setdefault(action := examiner.action(facts.state, move), move) != move:
                one, other = map(examiner.shown, (moves[action], move))
                fault = Fault(
                    f"named both the moves {one} and {other} {action!r:.40}",
                    "give each legal move an action of its own",
                )
                raise examiner.breach("action_of", facts.state, fault)

    def _format(self, state: Words) -> str:
        def write(format_board: Any) -> str:
            if not isinstance(text := format_board(list(state)), str):
                raise Fault(f"returned {text!r:.40}", "return the board as one string")
            return text

        return self._examiner.run("format_board", state, write)

    def _text(self, facts: Facts) -> None:
        text = self._format(facts.state)
        if not self._game.spec.parse_board:
            return

        def read(parse_board: Any) -> Words:
            state = check_state(
                parse_board(text, **wanted_by(parse_board, self._game.options)), "returned"
            )
            if len(state) != len(facts.state):
                raise Fault(
                    f"returned {len(state)} words, where start returns {len(facts.state)}",
                    "begin with the list that start returns, and fill it in",
                )
            return state

        parsed = self._examiner.run("parse_board", facts.state, read)
        is_same_text = self._format(parsed) == text
        if part := self._part(facts.state, parsed) if is_same_text else "board text":
            fault = Fault(
                f"did not give back the position that was written: they differ in {part}",
                "make format_board show all that matters, the side to move included, and make "
                "parse_board restore every word, just as play would have left it",
            )
            raise self._examiner.breach("parse_board", facts.state, fault)

    def _recomputed(self, facts: Facts) -> None:
        examiner, kept = self._examiner, facts.state
        fresh = examiner.changed("recompute", kept)
        changed = (at for at in range(self._game.position_words) if kept[at] != fresh[at])
        at = next(changed, None)
        name_of = self._game.spec.storage.name_of
        word = None if at is None else f"{name_of(at)}: {kept[at]} against {fresh[at]}"
        if part := word or self._part(kept, fresh):
            fault = Fault(
                f"and recompute disagree about {part}",
                "update that word in play for every kind of move, or mend recompute",
            )
            raise examiner.breach("play", kept, fault)

    def _part(self, first: Words, second: Words) -> Any:
        """In which the engine would notice that two states differ, if there is any."""
        if first == second:
            return None
        differs = difference(self._noticed(first), self._noticed(second), **ROUNDING)
        return differs and differs.question

    def _noticed(self, state: Words) -> dict[Any, Any]:
        facts = self._examiner.facts(state)
        if facts.outcome != ONGOING:
            return {"the outcome": facts.outcome}
        return {
            "the outcome": ONGOING,
            "the side to move": facts.side,
            "the legal moves": set(facts.moves),
            "hash_key": self._examiner.ask("hash_key", state),
            **self._examiner.vector(state, facts.side),
        }

    def _hashes(self, facts: Facts) -> None:
        examiner = self._examiner
        children = (examiner.played(facts.state, move) for move in self._some_moves(facts))
        for state in (facts.state, *children):
            if examiner.ask("outcome", state) != ONGOING:
                continue
            key = examiner.ask("hash_key", state)
            # Under repetition a ply counter must lie beyond them, though it may decide the game.
            words = len(state) if self._game.spec.repetitions else self._game.position_words
            if self._by_identity.setdefault(state[:words], key) != key:
                fault = Fault("gave one position two keys", "use only the POSITION_WORDS")
                raise examiner.breach("hash_key", state, fault)
            if part := self._part(self._by_key.setdefault(key, state), state):
                fault = Fault(
                    f"gave one key to two positions that differ in {part}",
                    "mix in all that play and the features depend on, or leave hash_key out",
                )
                raise examiner.breach("hash_key", state, fault)

    def _known_winner(self, state: Words) -> int:
        outcome = self._examiner.ask("outcome", state)
        if outcome != ONGOING or (result := self._examiner.ask("exact_result", state)) == UNSOLVED:
            return outcome
        side = self._examiner.ask("side_to_move", state)
        return DRAW if result == 0 else side if result > 0 else 1 - side

    def _exact_result(self, facts: Facts) -> None:
        """A claim must fit what is known of the positions one move later."""
        claimed = self._known_winner(facts.state)
        if facts.outcome != ONGOING or claimed == ONGOING:
            return
        after = {self._known_winner(self._examiner.played(facts.state, m)) for m in facts.moves}
        by_merit = [1 - facts.side, DRAW, facts.side]
        best = max((by_merit.index(each) for each in after - {ONGOING}), default=0)
        claim = by_merit.index(claimed)
        if best > claim or (best < claim and ONGOING not in after):
            words = ("a loss", "a draw", "a win")
            fault = Fault(
                f"claims {words[claim]}, but the best move leads to {words[best]}",
                "count from the view of the side to move, and return UNSOLVED if in doubt",
            )
            raise self._examiner.breach("exact_result", facts.state, fault)
