static W ignored;

static W asked(W (*kernel)(R *, struct Entrant *, W *)) {
    W answer = 0;
    failed(kernel(fresh(), OWN, &answer));
    return answer;
}
static const char *named(W move) {
    return failed(k_name_move(fresh(), OWN, move, &ignored)) ? "" : text;
}
const long *wyb_state(void) { return OWN->m0; }
int wyb_side(void) { return asked(k_side); }
int wyb_outcome(void) { return asked(k_outcome); }
void wyb_set_up(const long *state) { failed(k_set_up(fresh(), OWN, (W *)state, state != 0, &ignored)); }
void wyb_new_game(void) { asked(k_new_game), wyb_set_up(0); }
const char *wyb_move(int number) { return number >= 0 && number < asked(k_legal_moves) ? named(OWN->m1[number]) : 0; }

/* Case counts only where it tells two moves apart. */
int wyb_play(const char *word) {
    char given[sizeof text] = {0};
    W count = asked(k_legal_moves), found = -1, alike = 0;
    __builtin_strncpy(given, __builtin_strcmp(word, "0000") ? word : "pass", sizeof given - 1);
    for (W at = 0; at < count; at++) {
        const char *name = named(OWN->m1[at]);
        if (!__builtin_strcmp(name, given)) found = at, alike = 1, count = 0;
        else if (!__builtin_strcasecmp(name, given)) found = at, alike++;
    }
    return alike == 1 && !failed(k_play(fresh(), OWN, OWN->m1[found], &ignored));
}

/* A search whose states outgrow their narrow words is made again with whole ones, as are all after it. */
static const char *wyb_go(long depth, long nodes, double move_time, double clock, double increment, long moves_to_go, int infinite) {
    static W needs_wide;
    double started = wyb_now();
    W move;
    if (!asked(k_legal_moves)) return 0;
    haste = 0, k_set_limits(fresh(), OWN, depth, nodes, move_time, clock, increment, moves_to_go, infinite, &ignored);
    if (needs_wide || k_choose(fresh(), OWN, 0, 0, &move))
        if (needs_wide = 1, failed(k_choose(fresh(), OWN, 1, wyb_now() - started, &move))) move = OWN->m1[0];
    return named(move);
}
static const long *wyb_report(void) { return OWN->m2; }
const char *wyb_think(double seconds) { return wyb_go(0, 0, seconds, __builtin_inf(), 0, 0, 0); }
