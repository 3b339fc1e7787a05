from knobs import SIGN

from wyb.games.watch_your_back import CENTRE, pieces
from wyb.kernel import feature, popcount


@feature
def middle(state, side):
    return SIGN * popcount(pieces(state, side) & CENTRE)
