/* What compiled code needs of the Python process that runs it. `threads.py` fills a Thread. */
struct Thread {
    R r;
    volatile W *stop;
    W is_main, work, polls, result;
    void *saved, *(*release)(void), (*acquire)(void *);
    int (*check_signals)(void);
    void *(*call)(W, const char *, ...);
    W (*as_long)(void *);
    void (*forget)(void *);
    int (*clock_gettime)(int, W *);
};
enum { RAISED = -1, STOPPED = -2 };
W first_site; /* of this library, among those of all that are loaded */

INLINE W read_clock(R *r, W clock, double *out) {
    W now[2];
    r->thread->clock_gettime(clock, now);
    *out = now[0] + 1e-9 * now[1];
    return 0;
}
static __attribute__((noinline)) W stop_now(Thread *t) {
    t->work = 0;
    if (*t->stop) return STOPPED;
    if (!t->is_main) return 0;
    t->acquire(t->saved);
    W failed = t->check_signals();
    t->saved = t->release();
    return failed ? RAISED : 0;
}
INLINE W check_stop(R *r) { return *r->thread->stop || ++r->thread->polls % 32 == 0 ? stop_now(r->thread) : 0; }
INLINE W spend(R *r) { return r->fuel != FUEL && (r->thread->work += FUEL - r->fuel) > FUEL ? stop_now(r->thread) : 0; }
static __attribute__((noinline, cold)) W call_python(R *r, W function, W a, W b, W *start, W c, W **out) {
    Thread *t = r->thread;
    t->acquire(t->saved);
    void *answer = t->call(function, "llll", a, b, (W)start, c);
    if (answer) *out = (W *)t->as_long(answer), t->forget(answer);
    t->saved = t->release();
    return !answer ? RAISED : *t->stop ? STOPPED : 0;
}
#define ENTER(t, call) { t->saved = t->release(); W s = call; t->acquire(t->saved); return s > 0 ? first_site + s : s; }
