import pytest

from tests.games.fencemaster import oracle
from tests.games.fencemaster.oracle import after, board_of, game_of, random_game
from wyb.games.fencemaster._definition import book_move, candidate_moves, noisy_moves


def listed(generator, position):
    moves = [0] * position.game.spec.max_moves
    return [position.action(move) for move in moves[: generator(list(position.state), moves)]]


def book_line(position):
    actions = []
    while (move := book_move(list(position.state))) >= 0:
        actions.append(position.action(move))
        position = position.play(actions[-1])
    return actions


@pytest.mark.parametrize(("size", "games"), [(2, 10), (3, 30), (4, 6), (5, 2)])
def test_candidates_are_the_forced_moves_or_those_beside_stones(size, games):
    for seed in range(games):
        for _, position in list(random_game(size, seed))[:-1]:
            board = board_of(position)
            own, enemy = "WB" if position.turn == "white" else "BW"
            noisy, candidates = listed(noisy_moves, position), listed(candidate_moves, position)
            if wins := oracle.winning_cells(size, board, own):
                assert noisy == [min(wins)]
            else:
                assert noisy == sorted(oracle.winning_cells(size, board, enemy))
            stones = {cell for cell in board if board[cell] != "-"}
            near = stones.union(*map(oracle.around, stones))
            assert candidates == (noisy or [at for at in position.legal_actions() if at in near])


def test_every_first_move_is_a_candidate():
    assert listed(candidate_moves, game_of(4).start()) == oracle.all_cells(4)


def test_the_book_against_itself():
    line = book_line(game_of(5).start())
    assert line[0::2] == [(8, 8), (0, 0), (0, 1), (1, 0), (2, 2)]
    assert line[1::2] == [(8, 8), (8, 7), (7, 8), (6, 6)]


@pytest.mark.parametrize(
    ("first", "reply"), [((0, 4), (0, 4)), ((1, 1), (8, 8)), ((7, 4), (0, 4)), ((4, 7), (4, 0))]
)
def test_the_book_swaps_a_corner_or_goes_across_the_board(first, reply):
    assert book_line(after(5, first))[0] == reply


def test_the_book_skips_cells_that_are_taken():
    assert book_line(after(5, (8, 8), (8, 7), (7, 8), (6, 6))) == [(7, 7)]


def test_the_book_leaves_a_threat_to_the_searcher():
    position = after(3, (0, 0), (4, 4), (0, 1), (4, 3), (1, 0), (2, 2))
    assert book_line(position.play((2, 3))) == [(3, 4)]
    assert book_line(position.play((1, 2))) == []


@pytest.mark.parametrize("size", [1, 2, 3, 4, 10, 20])
def test_the_book_is_legal_and_short_at_any_size(size):
    assert 1 <= len(book_line(game_of(size).start())) <= 9
    for seed in range(5):
        for _, (_, position) in zip(range(4), random_game(size, seed), strict=False):
            assert len(book_line(position)) <= 8
