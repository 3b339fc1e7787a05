/* A network's update and evaluation in C, for `scripts/benchmark network` to compare with.
 *
 * A state is 64 cell words, the side to move and the ply, as in docs/examples/freckers.py.
 * WIDTH is fixed when compiling, so that the loops become straight vector code.
 */
#include <stdint.h>
#include <string.h>

enum { CELLS = 64, SLOTS = 66, PADDED = 72 };

typedef struct {
    _Alignas(64) int16_t sums[WIDTH];
    uint8_t values[PADDED];
} Frame;

/* `seen_as` gives, for each side, the row of `hidden` for each input. */
void score_all(const int64_t *states, int64_t count, const int64_t *offsets, const int32_t *seen_as,
               int64_t inputs, const int16_t *hidden, const int16_t *bias, const int16_t *output,
               int64_t bits, int64_t ply_shift, int64_t *scores) {
    Frame frames[2] = {0};
    for (int side = 0; side < 2; side++) {
        memcpy(frames[side].sums, bias, sizeof frames[side].sums);
        for (int slot = 0; slot < SLOTS; slot++)
            for (int unit = 0; unit < WIDTH; unit++)
                frames[side].sums[unit] += hidden[seen_as[side * inputs + offsets[slot]] * WIDTH + unit];
    }
    const int16_t one = 1 << bits;
    uint8_t values[PADDED] = {0};
    for (int64_t row = 0; row < count; row++, states += SLOTS) {
        for (int cell = 0; cell < CELLS; cell++) values[cell] = states[cell];
        values[CELLS] = states[CELLS + 1] >> ply_shift;
        values[CELLS + 1] = states[CELLS];
        Frame *frame = &frames[states[CELLS]];
        const int32_t *rows = seen_as + states[CELLS] * inputs;
        for (int first = 0; first < PADDED; first += 8) {
            uint64_t now, before;
            memcpy(&now, values + first, 8);
            memcpy(&before, frame->values + first, 8);
            for (uint64_t changed = now ^ before; changed;) {
                int byte = __builtin_ctzll(changed) / 8, slot = first + byte;
                changed &= ~(0xFFull << 8 * byte);
                const int16_t *restrict added = hidden + rows[offsets[slot] + values[slot]] * WIDTH;
                const int16_t *restrict gone = hidden + rows[offsets[slot] + frame->values[slot]] * WIDTH;
                for (int unit = 0; unit < WIDTH; unit++) frame->sums[unit] += added[unit] - gone[unit];
            }
            memcpy(frame->values + first, &now, 8);
        }
        int32_t total = 0;
        for (int unit = 0; unit < WIDTH; unit++) {
            int16_t sum = frame->sums[unit], active = sum < 0 ? 0 : sum > one ? one : sum;
            total += (int16_t)(active * active >> bits) * output[unit];
        }
        scores[row] = total;
    }
}
