/* What generated code needs in an export, in place of Python. `source.py` adds the rest. */
static const W first_site = 0;
static W is_wide = 1;
static W trap_site;
static double next_look;
static double haste; /* added to the clock, to end a search */
typedef int Listener(void);
static Listener *wyb_stops;
static char text[1024];
static W text_length;
static char arena[1 << 24] __attribute__((aligned(16)));
static char memory[10 << 20] __attribute__((aligned(16)));
static R runtime;

static R *fresh(void) {
    runtime.top = arena, runtime.end = arena + sizeof arena, runtime.memory = (Memory *)memory;
    runtime.fuel = FUEL, runtime.depth = 0, is_wide = 1;
    return &runtime;
}
static W read_clock(R *r, W clock, double *out) {
    double now = wyb_now();
    if (wyb_stops && (haste || now > next_look)) next_look = now + 0.002, haste += 1e8 * wyb_stops();
    *out = now + haste;
    return 0;
}
INLINE W check_stop(R *r) { return 0; }
INLINE W spend(R *r) { return 0; }
INLINE W call_python(R *r, W function, W call, W site, W *start, W number, W **out) { return trap_site = site, -1; }
INLINE void go_wide(W wide) { is_wide = wide; }
static void put_text(Text letters) {
    for (text_length *= letters != 0; letters && text_length < 1023; letters >>= 8)
        text[text_length++] = (char)letters == ' ' ? '_' : (char)letters;
    text[text_length] = 0;
}
INLINE void add_to_image(W place, W kind, W index, W number) {
    char *start = wyb_image + place;
    if (kind == 1) start[index] += number;
    else if (kind == 2) ((I2 *)start)[index] += number;
    else if (kind == 4) ((I4 *)start)[index] += number;
    else if (kind == 9) ((W *)start)[index] = bits_of(number / 1099511627776.0);
    else ((W *)start)[index] += number + (!kind && number ? (W)wyb_image : 0);
}
