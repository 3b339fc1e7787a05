"""Monte Carlo tree search with UCB1 and uniformly random playouts, and plain random play."""

import math

import numpy as np

from wyb._compiler.libraries import Kernel
from wyb._compiler.memory import Floats, Struct, Words, words
from wyb._rules import inlined as rules
from wyb._rules.builds import Build
from wyb._rules.calls import NativeGame
from wyb._rules.game import Game
from wyb._rules.history import adjudicated, repeats
from wyb._rules.mixing import random_below
from wyb._rules.states import pick_random_move
from wyb._search.conventions import MAX_PLY
from wyb._search.seat import CompiledSeat
from wyb._search.settings import Limit
from wyb._search.turn import Turn, begin_turn, end_turn, work_until_poll
from wyb.kernel import DRAW, ONGOING

SIMULATIONS_PER_DEPTH = 1000  # a depth limit means nothing to MCTS, so it becomes a budget
_MAX_NODES = 2_000_000  # a full tree stops growing, and its playouts go on
_LONGEST_POLL = 16  # simulations
_EXPLORATION = math.sqrt(2)


class Tree(Struct):
    game: NativeGame
    turn: Turn
    max_simulations: int
    max_plies: int
    generator: Words
    root: Words
    state: Words
    moves: Words
    path: Words  # the nodes of one descent
    movers: Words  # the side that moved into each of them

    capacity: int
    node_count: int
    simulations: int
    # By node. A node's children stand together, and are first visited in their shuffled order.
    move: Words
    first_child: Words
    child_count: Words
    visits: Words
    points: Floats  # for the side that moved into the node


def _expand(tree: Tree, node: int) -> None:
    count = rules.candidate_moves(tree.game, tree.state, tree.moves)
    first = tree.node_count
    if first + count > tree.capacity:
        return
    for index in range(count):
        swap = first + random_below(tree.generator, index + 1)
        tree.move[first + index] = tree.move[swap]
        tree.move[swap] = tree.moves[index]
        tree.child_count[first + index] = tree.visits[first + index] = 0
        tree.points[first + index] = 0.0
    tree.first_child[node], tree.child_count[node] = first, count
    tree.node_count += count


def _select(tree: Tree, node: int) -> int:
    first = tree.first_child[node]
    spread = _EXPLORATION * math.sqrt(math.log(tree.visits[node] + 1))
    best, best_bound = first, -1.0
    for child in range(first, first + tree.child_count[node]):
        visits = tree.visits[child]
        if visits == 0:
            return child
        bound = (tree.points[child] + spread * math.sqrt(visits)) / visits
        if bound > best_bound:
            best, best_bound = child, bound
    return best


def _play_out(tree: Tree, plies: int) -> int:
    for ply in range(plies + 1):
        result = adjudicated(tree.game, tree.turn.history, tree.state, plies - ply)
        if result != ONGOING:
            return result
        rules.play(
            tree.game,
            tree.state,
            pick_random_move(tree.game, tree.state, tree.moves, tree.generator),
        )
    return DRAW


def _simulate(tree: Tree) -> None:
    game, history, plies = tree.game, tree.turn.history, min(tree.max_plies, tree.turn.plies_left)
    rules.copy_state(game, tree.root, tree.state)
    node = length = 0
    repeated = False
    while length < plies:
        if node != 0 and adjudicated(game, history, tree.state, plies - length) != ONGOING:
            break
        repeated = length < MAX_PLY and repeats(game, history, tree.state, length, False)
        if repeated:
            break
        if tree.child_count[node] == 0 and (node == 0 or tree.visits[node] > 0):
            _expand(tree, node)
        if tree.child_count[node] == 0:
            break
        node = _select(tree, node)
        tree.path[length], tree.movers[length] = node, rules.side_to_move(tree.game, tree.state)
        length += 1
        rules.play(tree.game, tree.state, tree.move[node])
    result = DRAW if repeated else _play_out(tree, plies - length)
    tree.visits[0] += 1
    for step in range(length):
        tree.visits[tree.path[step]] += 1
        tree.points[tree.path[step]] += 0.5 if result == DRAW else result == tree.movers[step]


def _think(tree: Tree) -> int:
    turn = tree.turn
    rules.pack(tree.game, turn.state, tree.root)
    begin_turn(turn, rules.clock_share(tree.game, tree.root))
    tree.node_count = 1
    tree.child_count[0] = tree.visits[0] = tree.simulations = 0
    more = 1
    while more > 0:
        for _ in range(more):
            _simulate(tree)
        tree.simulations += more
        more = min(work_until_poll(turn, tree.simulations, turn.target), _LONGEST_POLL)
        more = min(more, tree.max_simulations - tree.simulations)
        if turn.saves_time and tree.child_count[0] == 1:
            break
    best = tree.first_child[0]
    for child in range(best + 1, best + tree.child_count[0]):
        if (tree.visits[child], tree.points[child]) > (tree.visits[best], tree.points[best]):
            best = child
    turn.score = 2 * tree.points[best] / tree.visits[best] - 1
    end_turn(turn)
    return tree.move[best]


class MonteCarlo(CompiledSeat):
    """A node limit counts simulations. The turn's score is the expected result, from -1 to 1."""

    def __init__(self, game: Game, limit: Limit, seed: int) -> None:
        simulations = limit.nodes or SIMULATIONS_PER_DEPTH * (limit.depth or 2**40)
        capacity = min(1 + simulations * game.spec.max_moves, _MAX_NODES)
        super().__init__(game, limit, seed)
        by_node = ("move", "first_child", "child_count", "visits")
        self.tree = self.thinker = Tree(
            turn=self.turn,
            root=words(game.state_size),
            max_simulations=simulations,
            max_plies=game.spec.max_plies,
            generator=np.array([seed], np.int64),
            state=words(game.state_size),
            moves=words(game.spec.max_moves),
            path=words(game.spec.max_plies),
            movers=words(game.spec.max_plies),
            capacity=capacity,
            points=np.empty(capacity),
            **{name: np.empty(capacity, np.int64) for name in by_node},
        )
        self.link()

    def compiled(self, build: Build) -> Kernel:
        library = build.library("mcts", {"think": _think}, "Monte Carlo search")
        self.tree.game = library.native
        return library.kernels["think"]

    def restart(self) -> None:
        self.tree.generator[0], self.turn.clock_left = self.seed, self.turn.whole_clock
        self.turn.moves_made = 0


class _Dice(Struct):
    game: NativeGame
    turn: Turn
    generator: Words
    moves: Words


def _roll(dice: _Dice) -> int:
    return pick_random_move(dice.game, dice.turn.state, dice.moves, dice.generator)


class RandomSeat(CompiledSeat):
    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, Limit(), seed)
        moves, generator = words(game.spec.max_moves), np.array([seed], np.int64)
        self.thinker = _Dice(game=game.native, turn=self.turn, generator=generator, moves=moves)
        self.link()

    def compiled(self, build: Build) -> Kernel:
        return self.game.compile(_roll, "random play")

    def restart(self) -> None:
        self.thinker.generator[0] = self.seed
