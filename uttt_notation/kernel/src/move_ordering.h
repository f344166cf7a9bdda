/* This header defines the move-ordering network, which tells the solver which move to try first.

   It is much smaller than the value network, and uses the same embeddings. For each move it estimates the logarithm of
   a rate: the chance that the move succeeds, divided by the nodes that it takes to find out. Trying the moves in order
   of that rate needs the fewest nodes. The order affects only the solver's speed, and never its result.

   The network sees the position after the move, from the view of the attacker: the side that the solver is trying to
   prove a win for. Sides are numbered as in the solver, with 0 for the attacker and 1 for the defender. */
#ifndef UTTT_MOVE_ORDERING_H
#define UTTT_MOVE_ORDERING_H

#include "network.h"

/* What the network is told about the position after a move, besides the pattern classes of the nine boards. */
typedef struct {
    uint16_t indices[FEATURES_PER_MOVE]; /* into Weights.move_features */
    uint8_t target_slot;                 /* the input slot of the target board, or 0 for a free choice */
    uint8_t playable;                    /* the number of playable squares */
} MoveFeatures;

/* One training example: a move that the solver tried, and how that went. Python mirrors this struct. */
typedef struct {
    uint16_t classes[9];
    MoveFeatures features;
    uint16_t rules;
    uint8_t mover;
    uint8_t succeeded; /* the move got its side the result that it wanted */
    uint32_t nodes;    /* what it took to find that out */
} OrderingExample;

typedef struct {
    OrderingExample *examples;
    size_t count, capacity;
} OrderingLog;

/* The first index of each group of move features. */
enum {
    WINNABLE_FEATURES = 0,    /* for each side, the mask of boards that it has won or could still win */
    THREAT_FEATURES = 1024,   /* by the side to move, the mask of boards that it can win with its next mark */
    REPLY_FEATURES = 2048,    /* by the side to move and whether it has a free choice, its number of legal moves */
    RULE_FEATURES = 2048 + 64 /* one for each bit of the rule set */
};
enum { MAX_COUNTED_REPLIES = 15 };

typedef int16_t OrderingAccumulator __attribute__((vector_size(2 * ORDERING_ACCUMULATOR_SIZE), may_alias));

/* `position` is the one after the move. `threats` and `replies` are those of the side that is then to move. */
ALWAYS_INLINE MoveFeatures make_move_features(const Position *position, const uint16_t winnable[2], unsigned threats,
                                              int replies, int playable) {
    const bool has_several_boards = position->allowed & (position->allowed - 1);
    const int counted_replies = replies < MAX_COUNTED_REPLIES ? replies : MAX_COUNTED_REPLIES;
    const int first_slot = FIRST_TARGET_SLOT + 9 * position->turn;
    return (MoveFeatures){
        .indices[0] = WINNABLE_FEATURES + winnable[0],
        .indices[1] = WINNABLE_FEATURES + 512 + winnable[1],
        .indices[2] = THREAT_FEATURES + 512 * position->turn + (threats & position->allowed),
        .indices[3] = REPLY_FEATURES + 32 * position->turn + 16 * has_several_boards + counted_replies,
        .target_slot = has_several_boards ? 0 : first_slot + __builtin_ctz(position->allowed),
        .playable = (uint8_t)playable,
    };
}

ALWAYS_INLINE const OrderingAccumulator *feature_row(const Network *network, int index) {
    return (const OrderingAccumulator *)network->weights->move_features[index];
}

/* The caller must have called `ensure_ordering_rows` for this class. */
ALWAYS_INLINE const OrderingAccumulator *ordering_row(const Network *network, int slot, int pattern_class) {
    return (const OrderingAccumulator *)network->ordering_rows[pattern_class][slot];
}

/* The network's output is in fixed point, with this many bits after the point. */
enum { ORDERING_SCORE_BITS = ACCUMULATOR_BITS + LAYER_BITS };

/* Return the network's output for one move. `boards` is the sum of the rows of the rules and of the nine boards after
   that move. `target_class` is the pattern class of the board that the move sends to. */
ALWAYS_INLINE int ordering_score(const Network *network, const OrderingAccumulator *boards,
                                 const MoveFeatures *features, int target_class, int rules, int mover) {
    const Weights *weights = network->weights;
    const int rule_set = !!(rules & (MOST_BOARDS | HALF_POINTS | FIRST_BOARD));
    const int target_slot = features->target_slot ? features->target_slot : ORDERING_NO_SLOT;
    OrderingAccumulator accumulator = *boards + *ordering_row(network, target_slot, target_class);
    for (int i = 0; i < FEATURES_PER_MOVE; i++) accumulator += *feature_row(network, features->indices[i]);

    /* The output is a bias plus a weighted sum of the accumulator's positive parts. */
    int16_t hidden[ORDERING_ACCUMULATOR_SIZE];
    memcpy(hidden, &accumulator, sizeof accumulator);
    int score = weights->ordering_bias[rule_set][mover][features->playable] * (1 << ACCUMULATOR_BITS);
    for (int i = 0; i < ORDERING_ACCUMULATOR_SIZE; i++)
        score += (int16_t)(hidden[i] < 0 ? 0 : hidden[i]) * weights->ordering_output[rule_set][mover][i];
    return score;
}

#endif
