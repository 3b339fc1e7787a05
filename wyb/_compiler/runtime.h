/* What generated code stands on. It is C and C++, for clang and gcc, and includes nothing. */
typedef long W;
typedef unsigned long U;
typedef signed char I1;
typedef unsigned char U1;
typedef short __attribute__((may_alias)) I2;
typedef int __attribute__((may_alias)) I4;
typedef __int128 I16;
typedef unsigned __int128 Text;
typedef char *Any;
typedef struct { Any v; W n; } Span;
typedef struct { Any v; W n, room; } List;
typedef struct { I16 v; W lost; } Wide; /* `lost`: only the low bits are right */

/* What one call of a user's function may use, and what lasts for its thread. */
enum { FUEL = 10000000, MEMORIES = 1 << 16, MEMORY_BYTES = 1 << 23 };
typedef struct { Any top, end; W count; struct { W key; Any box; } slots[MEMORIES]; } Memory;
typedef struct Thread Thread;
typedef struct { Any top, end; W fuel, depth; Memory *memory; Thread *thread; } R;

#define restrict __restrict
#define INLINE static inline __attribute__((always_inline))
#define NO(test) __builtin_expect(!!(test), 0)
#define T(test, site) if (NO(test)) return site;
#define LEAST (-9223372036854775807L - 1)

/* Whole numbers. */
#define over_add __builtin_saddl_overflow
#define over_sub __builtin_ssubl_overflow
#define over_mul __builtin_smull_overflow
INLINE W over_lshift(W a, W b, W *c) { *c = (W)((U)a << (b & 63)); return b > 63 ? a != 0 : *c >> b != a; }
INLINE W over_pow(W a, W b, W *c) {
    W over = 0;
    for (*c = 1; b; b >>= 1) {
        if (b & 1) over |= over_mul(*c, a, c);
        if (b > 1) over |= over_mul(a, a, &a);
    }
    return over;
}
INLINE W floordiv(W a, W b) { return a / b - (a % b && (a ^ b) < 0); }
INLINE W mod(W a, W b) { return a % b && (a ^ b) < 0 ? a % b + b : a % b; }
INLINE W ones(W a) { return __builtin_popcountl(a); }
INLINE W popcount(W a) { return ones(a < 0 ? -a : a); }
INLINE W lowest_bit(W a) { return a ? __builtin_ctzl(a) : -1; }
INLINE W bit_length(W a) { return a ? 64 - __builtin_clzl(a < 0 ? -a : a) : 0; }
INLINE W shift_unsigned(W a, W bits) { return (U)a >> bits; }
INLINE W fold(W a, W b) { Text c = (Text)(U)a * (U)b; return (W)c ^ (W)(c >> 64); }
INLINE W range_length(W start, W stop, W step) {
    if (step > 0) return start < stop ? ((U)stop - start - 1) / step + 1 : 0;
    return start > stop ? ((U)start - stop - 1) / -(U)step + 1 : 0;
}
INLINE W outside(W *at, W n) { return NO((U)*at >= (U)n) && (U)(*at += n) >= (U)n; }

/* Wider ones. */
INLINE Text pair(W high, W low) { return (Text)(U)high << 64 | (U)low; }
INLINE Wide lossy(I16 v, W lost) { Wide c = {v, lost}; return c; }
INLINE W top_bit(Text a) { return a >> 64 ? 128 - __builtin_clzl(a >> 64) : a ? 64 - __builtin_clzl(a) : 0; }
INLINE W wide_bit_length(I16 a) { return top_bit(a < 0 ? -a : a); }
INLINE W wide_popcount(I16 a) { Text b = a < 0 ? -a : a; return ones(b) + ones(b >> 64); }
INLINE W wide_lowest_bit(I16 a) { return (W)a || !a ? lowest_bit(a) : 64 + lowest_bit(a >> 64); }
INLINE Wide wide_add(Wide a, Wide b) { I16 c; W over = __builtin_add_overflow(a.v, b.v, &c); return lossy(c, a.lost | b.lost | over); }
INLINE Wide wide_sub(Wide a, Wide b) { I16 c; W over = __builtin_sub_overflow(a.v, b.v, &c); return lossy(c, a.lost | b.lost | over); }
INLINE Wide wide_mul(Wide a, Wide b) { return lossy((Text)a.v * b.v, a.lost | b.lost | (wide_bit_length(a.v) + wide_bit_length(b.v) > 127)); }
INLINE Wide wide_or(Wide a, Wide b) { return lossy(a.v | b.v, a.lost | b.lost); }
INLINE Wide wide_xor(Wide a, Wide b) { return lossy(a.v ^ b.v, a.lost | b.lost); }
INLINE Wide wide_and(Wide a, Wide b) { return lossy(a.v & b.v, (a.lost | b.lost) & (a.lost | (a.v < 0)) & (b.lost | (b.v < 0))); }
INLINE Wide wide_lshift(Wide a, W b) {
    if (b > 127) return lossy(0, a.lost | (a.v != 0));
    I16 c = (Text)a.v << b;
    return lossy(c, a.lost | (c >> b != a.v));
}
INLINE Wide wide_pow(Wide a, W b) {
    Wide c = {1, 0};
    for (; b; b >>= 1, a = wide_mul(a, a)) if (b & 1) c = wide_mul(c, a);
    return c;
}
INLINE Wide wide_floordiv(I16 a, I16 b) { /* b > 0. The compiler's own would need a library. */
    Text rest = a < 0 ? ~a : a, c = 0;
    if (!((rest | b) >> 64)) c = (U)rest / (U)b;
    else for (W at = top_bit(rest) - top_bit(b); at >= 0; at--)
        if (rest >> at >= (Text)b) rest -= (Text)b << at, c |= (Text)1 << at;
    return lossy(a < 0 ? ~c : c, 0);
}
INLINE Wide wide_mod(I16 a, I16 b) { return lossy(a - (Text)wide_floordiv(a, b).v * b, 0); }

/* Floats. */
INLINE double real_of(W a) { double b; __builtin_memcpy(&b, &a, 8); return b; }
INLINE W bits_of(double a) { W b; __builtin_memcpy(&b, &a, 8); return b; }
INLINE double real_mod(double a, double b) {
    double c = __builtin_fmod(a, b);
    return c == 0 ? __builtin_copysign(0, b) : (b < 0) != (c < 0) ? c + b : c;
}
INLINE double real_floordiv(double a, double b) {
    double rest = __builtin_fmod(a, b), c = (a - rest) / b - (rest != 0 && (b < 0) != (rest < 0));
    return c == 0 ? __builtin_copysign(0, a / b) : __builtin_floor(c) + (c - __builtin_floor(c) > 0.5);
}

/* Strings. */
INLINE W bytes_in(Text a) { return (top_bit(a) + 7) >> 3; }
INLINE W is_ascii(Text a) { return !(((U)a | (U)(a >> 64)) & 0x8080808080808080); }
INLINE Text text_after(Text a, Text b) { return b ? a | b << 8 * bytes_in(a) : a; }
INLINE Text in_order(Text a) { return pair(__builtin_bswap64(a), __builtin_bswap64(a >> 64)); }
INLINE Text letter(W code) { return code; }
INLINE W code_of(Text a) { return a; }

/* CPython's hashes, which decide the order of a set. */
INLINE W hash_wide(I16 a) {
    Text rest = a < 0 ? -a : a;
    U prime = (1UL << 61) - 1, b = ((U)rest & prime) + ((U)(rest >> 61) & prime) + (U)(rest >> 122);
    W c = b % prime;
    return a >= 0 ? c : c == 1 ? -2 : -c;
}
INLINE W hash_word(W a) { return NO((U)a >= (1UL << 61) - 1) ? hash_wide(a) : a; }
INLINE W first_hash(void) { return 2870177450012600261; }
INLINE W hash_part(W a, W b) { U c = a + b * 14029467366897019727UL; return (c << 31 | c >> 33) * 11400714785074694791UL; }
INLINE W hash_end(W a, W n) { a += n ^ first_hash() ^ 3527539; return a == -1 ? 1546275796 : a; }
INLINE W hash_member(W a, W b) { return a ^ (b ^ 89869747 ^ (U)b << 16) * 3644798167; }
INLINE W hash_members_end(W a, W n) {
    U b = a ^ (n + 1) * 1927868237;
    b = (b ^ b >> 11 ^ b >> 25) * 69069 + 907133923;
    return b == -1UL ? 590923713 : b;
}
INLINE W next_probe(W at, W perturbation) { return at * 5 + 1 + perturbation; }

/* The arena. */
INLINE Any take(R *r, U bytes) {
    Any start = r->top;
    if (NO(bytes > (U)(r->end - start))) return 0;
    r->top += (bytes + 15) & -16;
    if (!start) __builtin_unreachable();
    return start;
}
INLINE Any new_list(R *r, W room, W size) {
    List *list = NO((U)room >> 32) ? 0 : (List *)take(r, 32 + room * size);
    if (list) list->v = (Any)list + 32, list->n = 0, list->room = room;
    return (Any)list;
}
INLINE W is_full(R *r, List *list, W size) {
    if (!NO(list->n == list->room)) return 0;
    Any items = take(r, (list->room = 2 * list->n + 16) * size);
    if (items) list->v = (Any)__builtin_memcpy(items, list->v, list->n * size);
    return !items;
}
INLINE void cut(List *list, W front, W back, W size) { list->v += front * size, list->room -= front, list->n -= front + back; }

/* Values that outlast a call. `owner` tells apart the places that keep them. */
INLINE Any *remembered(R *r, W owner, W key) {
    W at = key ^= fold(owner, 0x1E3779B97F4A7C15);
    while (r->memory->slots[at &= MEMORIES - 1].box && r->memory->slots[at].key != key) at++;
    r->memory->slots[at].key = key;
    return &r->memory->slots[at].box;
}
INLINE void remember(R *r, W owner, W key, Any box) { if (r->memory->count++ < MEMORIES - 2) *remembered(r, owner, key) = box; }
static W make_room_to_remember(R *r) {
    Memory *memory = r->memory;
    if (memory->count > MEMORIES / 2 || memory->end - memory->top < MEMORY_BYTES / 2) {
        if (memory->count) __builtin_memset(memory->slots, 0, sizeof memory->slots);
        memory->count = 0, memory->top = (Any)memory + (sizeof *memory + 15) / 16 * 16;
        memory->end = memory->top + MEMORY_BYTES;
    }
    return 0;
}
INLINE W swap_arenas(R *r) {
    Any top = r->top, end = r->end;
    r->top = r->memory->top, r->end = r->memory->end, r->memory->top = top, r->memory->end = end;
    return 0;
}

/* The engine's primitives. */
INLINE void copy_words(W *restrict source, W *restrict target, W n) {
    for (; n > 32; n -= 16, source += 16, target += 16) { /* the library's memcpy is slow to start */
        __builtin_memcpy(target, source, 128);
        __asm__ volatile("");
    }
    __builtin_memcpy(target, source, 8 * n);
}
INLINE double *as_floats(W *start) { return (double *)start; }
INLINE U1 *as_bytes(W *start) { return (U1 *)start; }
INLINE void prefetch(W *start, W at) { __builtin_prefetch(start + at); }
INLINE void keep(W *start) { __asm__ volatile("" : : "r"(start) : "memory"); }
INLINE W differing_bytes(U1 *one, U1 *other) {
    U found = 0;
#ifdef __SSE2__
    typedef char Lanes __attribute__((vector_size(16), aligned(1), may_alias));
    for (int at = 0; at < 4; at++)
        found |= (U)__builtin_ia32_pmovmskb128((Lanes)(((Lanes *)one)[at] != ((Lanes *)other)[at])) << 16 * at;
#else
    for (int at = 0; at < 8; at++) {
        U a, b, low = 0x7F7F7F7F7F7F7F7F;
        __builtin_memcpy(&a, one + 8 * at, 8), __builtin_memcpy(&b, other + 8 * at, 8), a ^= b;
        found |= ((((a & low) + low) | a) & ~low) * 0x2040810204081 >> 56 << 8 * at;
    }
#endif
    return found;
}
INLINE void exchange_lanes(I2 *restrict sums, I2 *restrict added, I2 *restrict removed, W n) {
    for (W at = 0; at < n; at++) sums[at] += added[at] - removed[at];
}
INLINE W weigh_squares(I2 *restrict sums, I2 *restrict weights, W bits, W n) {
    short top = 1 << bits, scale = 1 << (13 - bits); /* the top half of a product is one instruction */
    int total = 0;
#ifdef __AVX2__
    typedef short Lanes __attribute__((vector_size(32), aligned(2), may_alias));
    typedef int Sums __attribute__((vector_size(32)));
    Sums totals = {0};
    for (W at = 0; at < n / 16; at++) {
        Lanes active = ((Lanes *)sums)[at], over = (Lanes)(active > top);
        active = (active & ~over) | (top & over), active &= (Lanes)(active > 0);
        totals += __builtin_ia32_pmaddwd256(__builtin_ia32_pmulhw256(active * scale, active << 3), ((Lanes *)weights)[at]);
    }
    for (int at = 0; at < 8; at++) total += totals[at];
#else
    for (W at = 0; at < n; at++) {
        short active = sums[at] < 0 ? 0 : sums[at] > top ? top : sums[at];
        total += (short)((short)(active * scale) * (short)(active << 3) >> 16) * weights[at];
    }
#endif
    return total;
}
