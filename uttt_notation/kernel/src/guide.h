/* The solver's guide: a second, much smaller network over the same traits. It says which move to try first.

   Its output is the logarithm of a move's chance to answer the question, divided by the nodes that finding out takes.
   Trying moves in that order needs the fewest nodes. It sees a position from the attacker's side. */
#ifndef UTTT_GUIDE_H
#define UTTT_GUIDE_H

#include "c_library.h"

#include "network.h"

/* What it is told about the position after a move, other than the kinds of the nine boards. */
typedef struct {
    uint16_t cues[CUES_A_MOVE]; /* rows of Weights.cues */
    uint8_t sent;               /* the second place of the board that must be played in, or 0 */
    uint8_t playable;
} Cues;

/* As PROOF_STEP in search.py: a move that the solver tried, whether it answered, and the nodes that it took. */
typedef struct {
    uint16_t kinds[9];
    Cues cues;
    uint16_t rules;
    uint8_t mover, answered;
    uint32_t nodes;
} ProofStep;

typedef struct {
    ProofStep *steps;
    size_t count, room;
} ProofNotes;

/* The first row for each sort of cue. The rules have one for each bit. */
enum { HOPE_CUES = 0, THREAT_CUES = 1024, REPLY_CUES = 2048, RULE_CUES = 2048 + 64, MOST_REPLIES = 15 };

typedef int16_t GuideSums __attribute__((vector_size(2 * GUIDE_SUMS), may_alias));

INLINE Cues cues_of(const Position *p, const uint16_t hope[2], unsigned movers_threats, int replies, int playable) {
    const bool is_free = p->allowed & (p->allowed - 1);
    return (Cues){{HOPE_CUES + hope[0], HOPE_CUES + 512 + hope[1], THREAT_CUES + 512 * p->turn + (movers_threats & p->allowed),
                   REPLY_CUES + 32 * p->turn + 16 * is_free + (replies < MOST_REPLIES ? replies : MOST_REPLIES)},
                  is_free ? 0 : 9 + 9 * p->turn + __builtin_ctz(p->allowed), (uint8_t)playable};
}

INLINE const GuideSums *cue_row(const Network *network, int cue) { return (const GuideSums *)network->weights->cues[cue]; }

/* The kind must have been met. */
INLINE const GuideSums *guide_row(const Network *network, int place, int kind) {
    return (const GuideSums *)network->guide_rows[kind][place];
}

/* `boards` has the sums of the rules and the nine boards. In the result, 1 is 2 to the power SUM_BITS + BITS. */
INLINE int guides_rank(const Network *network, const GuideSums *boards, const Cues *cues, int kind_sent_to, int rules, int mover) {
    const Weights *w = network->weights;
    const int counted = !!(rules & (MOST_BOARDS | HALF_POINTS | FIRST_BOARD));
    GuideSums sums = *boards + *guide_row(network, cues->sent ? cues->sent : NO_PLACE, kind_sent_to);
    for (int i = 0; i < CUES_A_MOVE; i++) sums += *cue_row(network, cues->cues[i]);
    int16_t each[GUIDE_SUMS];
    memcpy(each, &sums, sizeof sums);
    int rank = w->guide_bias[counted][mover][cues->playable] * (1 << SUM_BITS);
    for (int i = 0; i < GUIDE_SUMS; i++) rank += (int16_t)(each[i] < 0 ? 0 : each[i]) * w->guide_last[counted][mover][i];
    return rank;
}

#endif
