from pathlib import Path

from tests.support import ROOT

STONES = Path(__file__).with_name("stones.py")
CHESS, OTHELLO = (ROOT / f"scripts/benchmarks/games/{name}.py" for name in ("chess", "othello"))
BEFORE_A_PASS = "d3 c3 b3 b2 f5 a3 a1 c1"  # of Black's, in Othello
