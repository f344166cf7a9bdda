/* Monte Carlo tree search (UCT, with proved wins and losses backed up), and games between such searches.

   It needs no network. A seed's games must stay the same from one release to the next. */
#include "c_library.h"
#include "c_library.h"
#ifndef __wasm__
#include <time.h>
#endif

#include "engine.h"

enum { MOST_NODES = 1 << 22, UNSETTLED = -1 };
static const float UCT_CONSTANT = 0.6f;

typedef struct {
    int32_t children; /* the index of the first, or 0 */
    int32_t visits;
    float points;     /* for the side that made `move`: 1 a win, 0.5 a draw */
    uint8_t move, count;
    int8_t proved;    /* that side's half points, or UNSETTLED */
    uint8_t side;
} SearchNode;

double seconds_now(void) {
#ifdef __wasm__
    return 0;
#else
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
#endif
}

static inline int half_points(int result, int side) { return result == DRAW ? 1 : 2 * (result == X_WINS + side); }

/* Random moves to the end, except that a move which wins the game is always taken. */
static int playout(Position p, uint64_t *random) {
    while (!p.result) {
        if (can_win_a_board(&p, deciding_boards(&p))) return X_WINS + p.turn;
        unsigned total = 0, boards = p.allowed;
        for (unsigned rest = boards; rest; rest &= rest - 1) total += COUNT[empty_cells(&p, lowest_bit(rest))];
        if (!total) return DRAW;
        unsigned pick = below(random, total);
        for (; pick >= COUNT[empty_cells(&p, lowest_bit(boards))]; boards &= boards - 1)
            pick -= COUNT[empty_cells(&p, lowest_bit(boards))];
        play(&p, lowest_bit(boards), NTH_BIT[empty_cells(&p, lowest_bit(boards))][pick]);
    }
    return p.result;
}

static void expand(SearchNode *nodes, int *used, SearchNode *node, const Position *p, uint64_t *random) {
    uint8_t moves[81];
    int count = legal_moves(p, moves);
    SearchNode *children = &nodes[node->children = *used];
    *used += node->count = (uint8_t)count;
    for (int i = 0; i < count; i++) { /* shuffled, so that ties favour no square */
        unsigned place = below(random, (unsigned)i + 1);
        if (place != (unsigned)i) children[i] = children[place];
        children[place] = (SearchNode){.move = moves[i], .proved = UNSETTLED, .side = p->turn};
    }
}

static SearchNode *most_promising(SearchNode *nodes, const SearchNode *node) {
    SearchNode *children = &nodes[node->children], *best = children;
    /* Only sqrt and exact operations, so that a seed gives the same search with any maths library. */
    int exponent;
    float mantissa = frexpf((float)node->visits + 1, &exponent);
    float doubt = UCT_CONSTANT * sqrtf(0.693f * ((float)exponent + 2 * mantissa - 2)), highest = -1;
    for (SearchNode *child = children; child < children + node->count; child++) {
        if (!child->visits) return child;
        float inverse = 1 / (float)child->visits;
        float promise = child->proved != UNSETTLED ? 0.5f * child->proved : child->points * inverse + doubt * sqrtf(inverse);
        if (promise > highest) highest = promise, best = child;
    }
    return best;
}

static void back_up_proof(SearchNode *nodes, SearchNode *node) {
    int best = 0;
    const SearchNode *children = &nodes[node->children];
    bool all = true;
    for (int i = 0; i < node->count; i++) {
        all &= children[i].proved != UNSETTLED;
        if (children[i].proved > best) best = children[i].proved;
    }
    if (all || best == 2) node->proved = (int8_t)(children->side == node->side ? best : 2 - best);
}

/* A proved win, else the most visited. */
static const SearchNode *best_child(const SearchNode *nodes, const SearchNode *node, double *value) {
    const SearchNode *best = NULL;
    double highest = -3e9;
    for (const SearchNode *child = &nodes[node->children]; child < &nodes[node->children + node->count]; child++) {
        double mean = child->proved != UNSETTLED ? 0.5 * child->proved : child->visits ? child->points / child->visits : 0.5;
        double rank = child->visits + mean + (child->proved == UNSETTLED ? 0 : 2.5e9 * (child->proved - 1));
        if (rank > highest) highest = rank, best = child, *value = (2 * mean - 1) * (child->side ? -1 : 1);
    }
    return best;
}

Finding search_by_playouts(const Position *root, int barred, uint64_t seed, Limits limits) {
    Finding found = {0};
    int room = limits.work < MOST_NODES / 16 ? 16 * (int)limits.work + 256 : MOST_NODES, used = 1;
    SearchNode *nodes = malloc((size_t)room * sizeof *nodes), *path[83];
    if (!nodes) return found;
    double deadline = deadline_of(limits), unused;
    nodes[0] = (SearchNode){.proved = UNSETTLED, .side = root->turn};
    expand(nodes, &used, nodes, root, &seed);
    for (int i = 1; i <= nodes->count; i++)
        if (nodes[i].move == barred) nodes[i] = nodes[nodes->count--];

    while (nodes->count && nodes->proved == UNSETTLED && found.work < limits.work && found.work < INT32_MAX) {
        if (found.work % 32 == 31 && must_stop(limits, deadline)) break;
        found.work++;
        Position p = *root;
        SearchNode *node = path[0] = nodes;
        int depth = 0;
        while (node->count && node->proved == UNSETTLED) {
            node = path[++depth] = most_promising(nodes, node);
            play(&p, node->move / 9, node->move % 9);
            if (p.result) node->proved = (int8_t)half_points(p.result, node->side);
            else if (!node->count && node->visits && used + 81 <= room) expand(nodes, &used, node, &p, &seed);
        }
        int for_leaf = node->proved != UNSETTLED ? node->proved : half_points(playout(p, &seed), node->side);
        for (int step = depth; step >= 0; step--) {
            path[step]->visits++;
            path[step]->points += 0.5f * (float)(path[step]->side == node->side ? for_leaf : 2 - for_leaf);
            if (step < depth && path[step + 1]->proved != UNSETTLED) back_up_proof(nodes, path[step]);
        }
    }

    if (nodes->proved != UNSETTLED) found.result = nodes->proved == 1 ? DRAW : X_WINS + (root->turn ^ !nodes->proved);
    for (const SearchNode *node = best_child(nodes, nodes, &found.value); node; node = best_child(nodes, node, &unused))
        found.line[found.plies++] = node->move;
    free(nodes);
    return found;
}

static int searched_move(const Position *p, int simulations, uint64_t seed) {
    const uint8_t never = 0;
    Finding found = search_by_playouts(p, NO_MOVE, seed, (Limits){(uint64_t)simulations, 0, &never});
    return found.plies ? found.line[0] : NO_MOVE;
}

int self_play(int rules, const int simulations[2], uint64_t seed, uint16_t moves[81]) {
    Position p = empty_position(rules, 0);
    int plies = 0;
    seed = next_random(&seed);
    while (!p.result) {
        uint8_t legal[81];
        int count = simulations[p.turn] ? 0 : legal_moves(&p, legal);
        int move = count ? legal[below(&seed, (unsigned)count)] : searched_move(&p, simulations[p.turn], next_random(&seed));
        if (move == NO_MOVE) return -1;
        play(&p, move / 9, move % 9);
        moves[plies++] = (uint16_t)move;
    }
    return plies;
}
