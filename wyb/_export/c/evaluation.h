/* The way in. These stand on the kernels `k_NAME`, which return 0 unless they have trapped. */
#define OWN ((struct Entrant *)wyb_image)

static void unpack(void) {
    static struct Coder coder;
    W done;
    coder.m0 = WYB_DIGIT_BITS, coder.m1 = (U1 *)wyb_packed, coder.m2 = wyb_odds;
    k_unpack(fresh(), &coder, wyb_room, sizeof wyb_room / 24, &done);
}
static W failed(W status) {
    if (status) wyb_complain(trap_site, LINES[trap_site]);
    return status;
}
double wyb_evaluate(const long *state) {
    double score = 0;
    failed(k_score(fresh(), OWN, (W *)state, &score));
    return score;
}
