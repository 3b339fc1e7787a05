"""What a board alone does not say, in words for a newcomer. A ply is called a move here."""

from collections import Counter

from wyb._rules.game import Game
from wyb._rules.position import Position
from wyb._web.display.habits import habits_of, longest_line
from wyb._web.display.looks import has_pieces
from wyb._web.display.steps import Step, piece_counts
from wyb.kernel import DRAW, ONGOING


def note_on(position: Position, last: Step | None = None) -> str:
    """Why the game is over, or else whatever its view has to say."""
    picture = position.game.picture(position.state)
    if position.is_repeated:
        return f"The same position has come up {position.game.spec.repetitions} times."
    if picture and picture.note:
        return picture.note
    return "" if position.outcome == ONGOING else _ending(position, last)


def move_limit(game: Game) -> str:
    return f"The game has reached its limit of {game.spec.max_plies:,} moves."


def winning_cells(position: Position) -> list[int]:
    """The straight line that has won, if the game is seen to be won by those."""
    if position.outcome in (ONGOING, DRAW) or not (length := habits_of(position.game).winning_line):
        return []
    line = longest_line(position, position.outcome)
    return line if len(line) >= length else []


def _ending(position: Position, last: Step | None) -> str:
    """The rules give no reason, so this says only what can be seen."""
    game, outcome = position.game, position.outcome
    describe = game.spec.winning_shape
    if outcome != DRAW and describe and (shape := game.call(describe, list(position.state))):
        return f"{_capitalised(str(shape)).rstrip('.')}."
    if line := winning_cells(position):
        return f"{len(line)} in a row."
    facts = []
    if last:
        verdict = "a draw" if outcome == DRAW else f"won by {game.sides[outcome]}"
        facts.append(f"After {last.before.turn}'s move {last.name}, the rules call it {verdict}.")
    if has_pieces(game) and (picture := game.picture(position.state)):
        counts = piece_counts(picture)
        facts += [f"{_side(game, side)} has no pieces left." for side in (0, 1) if not counts[side]]
        facts += ["The board is full."] * (counts.total() == len(picture.cells))
    return " ".join(facts)


def events_of(step: Step) -> list[str]:
    """What was unusual about a move."""
    game, side, events = step.before.game, step.before.side, []
    mover = _side(game, side)
    if step.is_pass:
        was_forced = len(step.before.moves()) == 1
        events.append(
            f"{mover} {'had no other move, and had to pass' if was_forced else 'passed'}."
        )
    if step.is_swap:
        events.append(f"{mover} swapped: it took over {game.sides[1 - side]}'s piece as its move.")
    if lost := Counter(piece.side for pieces in step.lost.values() for piece in pieces):
        costs = (f"{game.sides[who]} {n} piece{'s' * (n > 1)}" for who, n in sorted(lost.items()))
        events.append(f"{mover}'s move {step.name} cost {' and '.join(costs)}.")
    if step.after.outcome == ONGOING:
        old, new = (each.stage for each in step.pictures) if step.pictures else ("", "")
        events += [f"A new phase has begun. {new}."] * bool(new and new != old)
        events += [f"{mover} had another move at once."] * (step.after.side == side)
    return events


def _side(game: Game, side: int) -> str:
    return _capitalised(game.sides[side])


def _capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
