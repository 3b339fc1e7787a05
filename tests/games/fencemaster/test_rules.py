import csv
import random
from collections import Counter

import pytest

import wyb
from tests.games.fencemaster import oracle
from tests.games.fencemaster.oracle import after, board_of, game_of, random_game
from tests.support import public_files
from wyb import perft
from wyb.games.fencemaster._definition import hash_key, random_move, winning_shape


def shape_of(position):
    return winning_shape(list(position.state))


def table(name):
    (path,) = public_files(f"fencemaster/{name}")
    rows = csv.DictReader(path.read_text().splitlines(), delimiter="\t")
    return [(path.with_name(row["file"]), row) for row in rows]


def test_every_published_verdict(cli):
    for path, row in table("expected.tsv"):
        found = cli("analyse", path, "--game", "fencemaster", "--depth", 1, "--json").json
        verdict = str(found["winner"]).title(), found["shape"]
        assert verdict == (row["winner"], row["how"]), path.name


def test_published_boards_with_two_winners_are_refused(cli):
    for path, row in table("two_winners.tsv"):
        message = cli("analyse", path, "--game", "fencemaster").refusal
        assert f"White: {row['white_has']}, Black: {row['black_has']}" in message


@pytest.mark.parametrize(("size", "games"), [(2, 30), (3, 90), (4, 40), (5, 20), (7, 4), (10, 1)])
def test_play_agrees_with_flood_fill(size, games):
    for seed in range(games):
        board = dict.fromkeys(oracle.all_cells(size), "-")
        for ply, (action, position) in enumerate(random_game(size, seed)):
            board[action] = "WB"[ply % 2]
            shape = oracle.shape(size, board, board[action])
            empty = [cell for cell in board if board[cell] == "-"]
            winner = ("white", "black")[ply % 2] if shape != "Nil" else None if empty else "draw"
            assert (board_of(position), position.winner) == (board, winner)
            assert shape_of(position) == shape
            legal = [] if winner else list(board) if ply == 0 else empty
            assert position.legal_actions() == legal


def test_any_board_is_judged_as_flood_fill_judges_it():
    rng, seen = random.Random(1), set()
    for _ in range(600):
        size, odds = rng.randint(1, 7), [rng.random() ** 2 for _ in range(3)]
        board = {cell: rng.choices("WB-", odds)[0] for cell in oracle.all_cells(size)}
        white, black = (oracle.shape(size, board, colour) for colour in "WB")
        if "Nil" not in (white, black):
            with pytest.raises(wyb.BoardError, match=f"White: {white}, Black: {black}"):
                game_of(5).parse(oracle.text_of(size, board))
            seen.add("two winners")
            continue
        position = game_of(5).parse(oracle.text_of(size, board))
        winner, shape = ("black", black) if white == "Nil" else ("white", white)
        if shape == "Nil":
            winner = None if "-" in board.values() else "draw"
        assert (position.winner, shape_of(position)) == (winner, shape)
        seen.add(shape)
    assert seen == {"Nil", "Tripod", "Loop", "Both", "two winners"}


def wins_only_at_havannah(size, board, colour):
    for chain in oracle.chains(board, colour):
        corners = sum(len(oracle.border_lines(size, cell)) == 2 for cell in chain)
        if corners >= 2 or any(chain.issuperset(oracle.around(cell)) for cell in chain):
            return True
    return False


@pytest.mark.parametrize(("size", "games"), [(3, 100), (4, 80), (5, 40), (6, 15), (8, 3)])
def test_play_agrees_with_havannah(size, games):
    havannah = pytest.importorskip("pyspiel").load_game(f"havannah(board_size={size},swap=True)")
    width = 2 * size - 1
    for seed in range(games):
        peer = havannah.new_initial_state()
        for ply, ((row, column), position) in enumerate(random_game(size, seed)):
            peer.apply_action(row * width + column)
            mover = ply % 2
            won = position.winner == position.game.sides[mover]
            extra = wins_only_at_havannah(size, board_of(position), "WB"[mover])
            assert (peer.returns()[mover] == 1) == (won or extra)
            assert peer.is_terminal() == (extra or position.winner is not None)
            if peer.is_terminal():
                break
            assert position.legal_actions() == sorted(
                divmod(at, width) for at in peer.legal_actions()
            )


def test_the_swap_is_open_on_the_second_move_only():
    swapped = after(5, (2, 3), (2, 3))
    assert (board_of(swapped)[2, 3], swapped.turn) == ("B", "white")
    for position in (swapped, swapped.play((0, 0)), after(5, (2, 3), (0, 0))):
        for taken in (cell for cell, shown in board_of(position).items() if shown != "-"):
            with pytest.raises(wyb.IllegalAction):
                position.play(taken)


@pytest.mark.parametrize("action", [(0, 5), (9, 9), (-1, 0), (1.0, 1), "a1", None, 40])
def test_an_action_off_the_board_is_refused(action):
    with pytest.raises(wyb.IllegalAction):
        game_of(5).start().play(action)


@pytest.mark.parametrize("size", [0, 21])
def test_a_size_out_of_range_is_refused(size):
    with pytest.raises(wyb.SettingError, match="from 1 to 20"):
        game_of(size)


@pytest.mark.parametrize("size", [3, 5, 10])
def test_compiled_perft_counts_the_swap(size):
    n = len(oracle.all_cells(size))
    assert perft(game_of(size).start(), 3) == n * (n - 1) * (n - 2) + n * (n - 1)


def test_the_order_of_moves_does_not_matter():
    one = after(5, (4, 3), (0, 0), (4, 4), (8, 8), (4, 5))
    other = after(5, (4, 5), (8, 8), (4, 4), (0, 0), (4, 3))
    assert one.state != other.state
    assert len({one, other}) == 1
    assert hash_key(list(one.state)) == hash_key(list(other.state))


@pytest.mark.parametrize("ply", [0, 1, 12])
def test_random_moves_are_uniform(ply):
    from scipy.stats import chisquare

    position, rng = list(random_game(4, seed=3))[ply][1], random.Random(ply)
    state = list(position.state)
    drawn = Counter(random_move(state, rng.getrandbits(31)) for _ in range(20_000))
    assert drawn.pop(-1, 0) < 5
    assert sorted(drawn) == position.moves()
    assert chisquare(list(drawn.values())).pvalue > 0.001
