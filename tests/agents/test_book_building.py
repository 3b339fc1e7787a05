import json
from pathlib import Path

import wyb


def test_a_small_book_answers_the_opponents_best_moves(cli):
    assert cli("book", "classic", "--depth", 1, "--positions", 8, "--workers", 1).status == 0
    lines = json.loads(Path("book.json").read_text())["lines"]
    answered = [line[0] for line in lines if len(line) == 2]
    start = wyb.load_game().start()

    def replier_score(action):
        return wyb.search(start.play(action), "classic", depth=2).score

    scores = sorted(map(replier_score, start.legal_actions()))
    assert min(map(replier_score, answered)) == scores[0]
    assert max(map(replier_score, answered)) < scores[len(scores) // 2]
