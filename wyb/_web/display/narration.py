"""What a board alone does not say, in words for a newcomer. A ply is called a move here."""

import re
from collections import Counter
from collections.abc import Iterable

from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._web.display.steps import Step
from wyb.kernel import ONGOING, Piece

NO_REASON = "The rules give no reason. Their author can add one, with winning_shape(state)."


def note_on(position: Position) -> str:
    """Why the game is over, if it says, or else whatever its view has to say."""
    game = position.game
    if position.is_repeated:
        return f"The same position has come up {game.spec.repetitions} times."
    if (picture := game.rules.viewed(position.state)) and picture.note:
        return picture.note
    describe = position.outcome != ONGOING and game.spec.winning_shape
    reason = describe and game.call(describe, list(position.state))
    return _sentence(str(reason)) if reason else ""


def cells_in(note: str) -> set[str]:
    """The words that may be names of cells. A bare number is likelier to be a score."""
    return set(re.findall(r"-?\d+,-?\d+|[A-Za-z]\d+", note))


def move_limit(game: Game) -> str:
    return f"The game has reached its limit of {game.spec.max_plies:,} moves."


def is_pass(step: Step) -> bool:
    is_idle = bool(step.cells) and not (step.changed or step.path)
    return step.name.lower() == "pass" or (is_idle and len(step.before.moves()) == 1)


def events_of(step: Step) -> list[str]:
    """What was unusual about a move."""
    game, mover, events = step.before.game, step.before.turn, _losses(step)
    if is_pass(step):
        was_forced = len(step.before.moves()) == 1
        events.append(f"{mover} {'had no other move, and had to pass' if was_forced else 'passed'}")
    if turned := [step.cells[name][0].piece for name in step.turned]:
        events.append(f"after {mover}'s move {step.name}, {_were(game, turned)} turned over")
    if step.after.outcome == ONGOING:
        views = (game.rules.viewed(each.state) for each in (step.before, step.after))
        old, new = (each.stage if each else "" for each in views)
        events += [f"a new phase has begun. {new}"] * bool(new and new != old)
        events += [f"{mover} had another move at once"] * (step.after.side == step.mover)
    return [*map(_sentence, events)]


def _losses(step: Step) -> list[str]:
    """A cause is named only where the boards show it."""
    game, lost, events = step.before.game, step.lost, []
    grounds = {name: (old.ground, new.ground) for name, (old, new) in step.cells.items()}
    shrunk = [name for name, (old, new) in grounds.items() if old != new in ("removed", "wall")]
    taken = [piece for name, piece in lost if name in shrunk]
    lost = [(name, piece) for name, piece in lost if name not in shrunk]
    if step.trail and any(name == step.trail[-1] for name, _ in lost):
        origin, target = (step.cells[step.trail[at]][0] for at in (0, -1))
        actor, met = (named(game, cell.piece) for cell in (origin, target))
        losers = {piece.side for name, piece in lost if name == target.name}
        if target.ground == "pit":
            events.append(f"the {actor} fell into the pit on {target.name}")
        elif not target.piece:
            events.append(f"the {actor} went to {target.name}, and is lost")
        elif step.mover not in losers:
            events.append(f"the {actor} took the {met} on {target.name}")
        else:
            result = "both are lost" if len(losers) > 1 else "lost the fight"
            events.append(f"the {actor} attacked the {met} on {target.name}, and {result}")
        lost = [(name, piece) for name, piece in lost if name != target.name]
    if shrunk:
        events.append("the board shrank" + f", and {_were(game, taken)} lost with it" * bool(taken))
    if lost:
        when = "in the same turn" if shrunk else f"after {step.before.turn}'s move {step.name}"
        events.append(f"{when}, {_were(game, (piece for _, piece in lost))} removed")
    return events


def named(game: Game, piece: Piece | None) -> str:
    return f"{game.sides[piece.side]} {piece.kind or 'piece'}" if piece else ""


def _were(game: Game, pieces: Iterable[Piece | None]) -> str:
    counts = Counter(piece.side for piece in pieces if piece)
    parts = (f"{n} {game.sides[side]} piece{'s' * (n > 1)}" for side, n in sorted(counts.items()))
    return f"{' and '.join(parts)} {'were' if counts.total() > 1 else 'was'}"


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."
