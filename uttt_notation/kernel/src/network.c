/* Everything up to the last step is in integers, so that every processor gives the same values.

   The code uses the compiler's vector types, which become SSE2, NEON or WebAssembly instructions. On x86 it is compiled
   a second time for AVX2. */
#include "network.h"

#include "c_library.h"
#include "c_library.h"

#include "processor.h"

#define UNROLLED _Pragma("GCC unroll 8")

/* For 16 outputs: two weights each, the two products of each, and their sums. */
typedef int16_t Factors __attribute__((vector_size(64), may_alias));
typedef int32_t Products __attribute__((vector_size(128)));
typedef int32_t Sums __attribute__((vector_size(64)));
typedef int32_t Pair __attribute__((may_alias));
enum { LANES = 16 };

/* Multiplies `inputs` by a matrix into `outputs` sums, of which 16 are worked out at a time. */
#ifdef __wasm_simd128__
#include <wasm_simd128.h>

/* For WebAssembly, the compiler does not find this instruction by itself. */
INLINE void multiply(const int16_t *in, int inputs, const int16_t *matrix, int outputs, int32_t *sums) {
    for (int block = 0; block < outputs; block += LANES) {
        v128_t totals[LANES / 4] = {0};
        UNROLLED for (int pair = 0; pair < inputs / 2; pair++)
            for (int part = 0; part < LANES / 4; part++) {
                const v128_t weights = wasm_v128_load(matrix + 2 * (pair * outputs + block + 4 * part));
                totals[part] += wasm_i32x4_dot_i16x8(wasm_v128_load32_splat(in + 2 * pair), weights);
            }
        memcpy(sums + block, totals, sizeof totals);
    }
}
#else
INLINE void multiply(const int16_t *in, int inputs, const int16_t *matrix, int outputs, int32_t *sums) {
    for (int block = 0; block < outputs / LANES; block++) {
        Sums total = {0};
        UNROLLED for (int pair = 0; pair < inputs / 2; pair++) {
            Factors both = (Factors)((Sums){0} + ((const Pair *)in)[pair]);
            Factors weights = *(const Factors *)(matrix + 2 * (pair * outputs + block * LANES));
            Products each = __builtin_convertvector(both, Products) * __builtin_convertvector(weights, Products);
            total += __builtin_shufflevector(each, each, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30) +
                     __builtin_shufflevector(each, each, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
        }
        memcpy(sums + block * LANES, &total, sizeof total);
    }
}
#endif

INLINE void layer(const int16_t *in, int inputs, const int16_t *matrix, const int16_t *bias, int outputs, int16_t *restrict out) {
    int32_t sums[THIRD];
    multiply(in, inputs, matrix, outputs, sums);
    for (int i = 0; i < outputs; i++) {
        int32_t sum = (sums[i] >> BITS) + bias[i];
        out[i] = (int16_t)(sum < 0 ? 0 : sum > INT16_MAX ? INT16_MAX : sum);
    }
}

INLINE void work_out_row(const int16_t *traits, const int16_t *place, int count, int16_t *row) {
    enum { SHIFT = TRAIT_BITS + PLACE_BITS - SUM_BITS };
    int32_t sums[SUMS];
    multiply(traits, TRAITS, place, count, sums);
    for (int i = 0; i < count; i++) row[i] = (int16_t)((sums[i] + (1 << (SHIFT - 1))) >> SHIFT);
}

void add_guide_rows(Network *network, int kind) {
    const Weights *w = network->weights;
    for (int place = 0; place < GUIDE_PLACES; place++)
        work_out_row(w->traits[kind], w->guide_places[place], GUIDE_SUMS, network->guide_rows[kind][place]);
    network->is_met[kind] = true;
}

static __attribute__((noinline)) uint32_t add_row(Network *network, int place, int kind) {
    int16_t *row = network->rows[++network->used];
    work_out_row(network->weights->traits[kind], network->weights->places[place], SUMS, row);
    for (int i = 0; place >= 9 && i < SUMS; i++) row[i] += network->weights->target_bias[place - 9][i];
    return network->row_of[place][kind] = network->used;
}

/* Rows are numbered from 1. */
INLINE const int16_t *row_for(Network *network, int place, int pattern) {
    uint32_t row = network->row_of[place][KIND[pattern]];
    return network->rows[row ? row : add_row(network, place, KIND[pattern])];
}

INLINE int16_t clipped(int16_t sum) { return sum < 0 ? 0 : sum > 1 << SUM_BITS ? 1 << SUM_BITS : sum; }

/* Nearly tanh, from operations that IEEE 754 defines exactly. */
INLINE float squashed(float x) {
    float sinh = x + x * x * x * (1.0f / 6);
    return sinh / sqrtf(1 + sinh * sinh);
}

INLINE void multiply_halves(const int16_t *others, const int16_t *changed, const int16_t *sent, int16_t *restrict products) {
    UNROLLED for (int block = 0; block < PRODUCTS; block += 32)
        for (int i = block, j = block + PRODUCTS; i < block + 32; i++, j++) {
            uint16_t left = (uint16_t)(clipped((int16_t)(others[i] + changed[i] + sent[i])) << 4);
            uint16_t right = (uint16_t)(clipped((int16_t)(others[j] + changed[j] + sent[j])) << 4);
            products[i] = (int16_t)((uint32_t)left * right >> 16);
        }
}

INLINE float last_layer(const int16_t *in, const int16_t *weights, int16_t bias) {
    int32_t sum = bias * (1 << BITS);
    for (int i = 0; i < THIRD; i++) sum += in[i] * weights[i];
    return (float)sum * (1.0f / (1 << 2 * BITS));
}

/* The sums of the nine boards are added up once. A move then changes one board, and names the next. */
INLINE void value_each(Network *network, const Position *p, const uint8_t *moves, int count, float *values) {
    const int next = p->turn ^ 1, rules = !!(p->rules & (MOST_BOARDS | HALF_POINTS));
    const Weights *w = network->weights;
    const int16_t *rows[9], *changed[81], *sent[81];
    int patterns[9], targets[81];
    for (int board = 0; board < 9; board++) {
        patterns[board] = pattern_of(p, next, board);
        rows[board] = row_for(network, board, patterns[board]);
    }
    for (int i = 0; i < count; i++) {
        int board = PARTS[moves[i]].board, cell = PARTS[moves[i]].cell, after = patterns[board] + 2 * TERNARY[1 << cell];
        bool closes = HAS_LINE[p->marks[p->turn][board] | 1 << cell] || empty_cells(p, board) == 1u << cell;
        bool is_free = p->closed >> cell & 1 || (cell == board && closes);
        targets[i] = is_free ? FREE_CHOICE : cell;
        changed[i] = row_for(network, board, after);
        sent[i] = is_free ? w->target_bias[FREE_CHOICE] : row_for(network, 9 + cell, cell == board ? after : patterns[cell]);
    }

    _Alignas(64) int16_t all[SUMS], others[SUMS], products[81][PRODUCTS], second[81][SECOND], third[81][THIRD];
    for (int i = 0; i < SUMS; i++)
        all[i] = (int16_t)(w->rule_bias[rules][i] + rows[0][i] + rows[1][i] + rows[2][i] + rows[3][i] + rows[4][i] + rows[5][i] + rows[6][i] + rows[7][i] + rows[8][i]);
    for (int i = 0, board = -1; i < count; i++) {
        if (board != PARTS[moves[i]].board) {
            board = PARTS[moves[i]].board;
            for (int j = 0; j < SUMS; j++) others[j] = (int16_t)(all[j] - rows[board][j]);
        }
        multiply_halves(others, changed[i], sent[i], products[i]);
    }
    for (int i = 0; i < count; i++)
        layer(products[i], PRODUCTS, w->second[targets[i]], w->second_bias[rules][targets[i]], SECOND, second[i]);
    for (int i = 0; i < count; i++) layer(second[i], SECOND, w->third[rules], w->third_bias[rules][targets[i]], THIRD, third[i]);
    for (int i = 0; i < count; i++) values[i] = last_layer(third[i], w->last[rules][targets[i]], w->last_bias[rules][targets[i]]);
    for (int i = 0; i < count; i++) values[i] = -squashed(values[i]);
}

static void value_plainly(Network *network, const Position *p, const uint8_t *moves, int count, float *values) {
    value_each(network, p, moves, count, values);
}

void (*value_moves)(Network *, const Position *, const uint8_t *, int, float *) = value_plainly;

WITH_AVX2 static void value_with_avx2(Network *network, const Position *p, const uint8_t *moves, int count, float *values) {
    value_each(network, p, moves, count, values);
}

void init_network(void) {
    if (has_avx2()) value_moves = value_with_avx2;
}
