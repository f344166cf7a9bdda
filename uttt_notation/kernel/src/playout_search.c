/* This file implements Monte Carlo tree search: UCT with random playouts, in which proved results are backed up.

   Users generate games from a seed, and those games must stay the same from one release to the next. So neither the use
   of random numbers nor the order of the floating-point operations here may change. */
#include "playout_search.h"

enum { MAX_UCT_NODES = 1 << 22 };
static const float UCT_EXPLORATION = 0.6f;

/* Results are counted in half points here: a loss is 0. */
enum { NOT_PROVED = -1, DRAW_HALF_POINTS = 1, WIN_HALF_POINTS = 2 };

/* A move, with its statistics for the side that makes it. */
typedef struct {
    int32_t first_child; /* an index into the array of nodes, or 0; the children stand together */
    int32_t visits;
    float points; /* 1 for each playout won, and 0.5 for each one drawn */
    uint8_t move, child_count;
    int8_t proved; /* the proved result in half points, or NOT_PROVED */
    uint8_t side;
} UctNode;

static inline int half_points_for(int result, int side) {
    return result == DRAW ? DRAW_HALF_POINTS : WIN_HALF_POINTS * (result == X_WINS + side);
}

/* Play random moves to the end and return the result. A move that wins the game at once is always taken. */
static int random_playout(Position position, uint64_t *random) {
    while (!position.result) {
        if (can_win_game_now(&position)) return X_WINS + position.turn;
        unsigned move_count = 0;
        for (unsigned boards = position.allowed; boards; boards &= boards - 1)
            move_count += BIT_COUNT[empty_cells(&position, lowest_bit(boards))];
        if (!move_count) return DRAW;

        /* Choose a move by its index, and find the board that contains it. */
        unsigned index = random_below(random, move_count);
        unsigned boards = position.allowed;
        for (; index >= BIT_COUNT[empty_cells(&position, lowest_bit(boards))]; boards &= boards - 1)
            index -= BIT_COUNT[empty_cells(&position, lowest_bit(boards))];
        const int board = lowest_bit(boards);
        play_move(&position, board, NTH_BIT[empty_cells(&position, board)][index]);
    }
    return position.result;
}

/* Give `node` a child for each legal move. The children are shuffled, so that ties favour no square. */
static void expand_uct_node(UctNode *nodes, int *node_count, UctNode *node, const Position *position,
                            uint64_t *random) {
    uint8_t moves[81];
    const int move_count = list_legal_moves(position, moves);
    UctNode *children = &nodes[*node_count];
    node->first_child = *node_count;
    node->child_count = (uint8_t)move_count;
    *node_count += node->child_count;
    for (int i = 0; i < move_count; i++) {
        const unsigned slot = random_below(random, (unsigned)i + 1);
        if (slot != (unsigned)i) children[i] = children[slot];
        children[slot] = (UctNode){.move = moves[i], .proved = NOT_PROVED, .side = position->turn};
    }
}

/* Return the first child that has no visits, or else the one with the highest mean score plus exploration bonus. */
static UctNode *select_uct_child(UctNode *nodes, const UctNode *node) {
    UctNode *children = &nodes[node->first_child], *best = children;
    /* This approximates the logarithm with exact operations, so that a seed gives the same search with every C
       library. */
    int exponent;
    const float mantissa = frexpf((float)node->visits + 1, &exponent);
    const float log_visits = 0.693f * ((float)exponent + 2 * mantissa - 2);
    const float exploration = UCT_EXPLORATION * sqrtf(log_visits);
    float best_score = -1;
    for (UctNode *child = children; child < children + node->child_count; child++) {
        if (!child->visits) return child;
        const float per_visit = 1 / (float)child->visits;
        const float score = child->proved != NOT_PROVED ? 0.5f * child->proved
                                                        : child->points * per_visit + exploration * sqrtf(per_visit);
        if (score > best_score) {
            best_score = score;
            best = child;
        }
    }
    return best;
}

/* Mark `node` as proved if one of its children is a proved win, or if all of them are proved. */
static void back_up_proof(UctNode *nodes, UctNode *node) {
    const UctNode *children = &nodes[node->first_child];
    int best = 0;
    bool all_proved = true;
    for (int i = 0; i < node->child_count; i++) {
        all_proved &= children[i].proved != NOT_PROVED;
        if (children[i].proved > best) best = children[i].proved;
    }
    /* A node and its children are of the same side at the root, and where a turn was lost. */
    if (all_proved || best == WIN_HALF_POINTS)
        node->proved = (int8_t)(children->side == node->side ? best : WIN_HALF_POINTS - best);
}

/* Return the child to play, or NULL if there is none, and set `value_for_x`. A proved win comes first and a proved loss
   last. Otherwise the most visited child is best, and the mean score breaks ties. */
static const UctNode *best_uct_child(const UctNode *nodes, const UctNode *node, double *value_for_x) {
    const double more_than_any_visits = 2.5e9;
    const UctNode *best = NULL;
    double best_rank = -3e9;
    const UctNode *children = &nodes[node->first_child];
    for (const UctNode *child = children; child < children + node->child_count; child++) {
        const bool is_proved = child->proved != NOT_PROVED;
        const double mean = is_proved ? 0.5 * child->proved : child->visits ? child->points / child->visits : 0.5;
        const double proof_bonus = is_proved ? more_than_any_visits * (child->proved - DRAW_HALF_POINTS) : 0;
        const double rank = child->visits + mean + proof_bonus;
        if (rank > best_rank) {
            best_rank = rank;
            best = child;
            *value_for_x = (2 * mean - 1) * (child->side ? -1 : 1);
        }
    }
    return best;
}

/* Run one simulation: descend from the root to a leaf, play it out, and add the result to every node on the way. */
static inline void run_simulation(UctNode *nodes, int *node_count, int capacity, Position position, uint64_t *random) {
    UctNode *path[83], *node = nodes;
    int depth = 0;
    path[0] = node;
    while (node->child_count && node->proved == NOT_PROVED) {
        node = select_uct_child(nodes, node);
        path[++depth] = node;
        play_move(&position, node->move / 9, node->move % 9);
        /* A leaf is expanded on its second visit, for as long as the tree has room. */
        if (position.result) node->proved = (int8_t)half_points_for(position.result, node->side);
        else if (!node->child_count && node->visits && *node_count + 81 <= capacity)
            expand_uct_node(nodes, node_count, node, &position, random);
    }
    const int leaf_score =
        node->proved != NOT_PROVED ? node->proved : half_points_for(random_playout(position, random), node->side);
    for (int step = depth; step >= 0; step--) {
        path[step]->visits++;
        path[step]->points +=
            0.5f * (float)(path[step]->side == node->side ? leaf_score : WIN_HALF_POINTS - leaf_score);
        if (step < depth && path[step + 1]->proved != NOT_PROVED) back_up_proof(nodes, path[step]);
    }
}

SearchResult search_by_playouts(const Position *position, int excluded_move, uint64_t seed, SearchLimits limits) {
    enum { NODES_PER_PLAYOUT = 16, PLAYOUTS_PER_CLOCK_CHECK = 32 };
    SearchResult outcome = {0};
    const int capacity =
        limits.nodes < MAX_UCT_NODES / NODES_PER_PLAYOUT ? NODES_PER_PLAYOUT * (int)limits.nodes + 256 : MAX_UCT_NODES;
    UctNode *nodes = malloc((size_t)capacity * sizeof *nodes);
    if (!nodes) return outcome;
    const double deadline = compute_deadline(limits);

    UctNode *root = &nodes[0];
    int node_count = 1;
    *root = (UctNode){.proved = NOT_PROVED, .side = position->turn};
    expand_uct_node(nodes, &node_count, root, position, &seed);
    /* The root's children are the nodes from 1 on. The last of them replaces the excluded one. */
    for (int i = 1; i <= root->child_count; i++)
        if (nodes[i].move == excluded_move) nodes[i] = nodes[root->child_count--];

    while (root->child_count && root->proved == NOT_PROVED && outcome.nodes < limits.nodes &&
           outcome.nodes < INT32_MAX) {
        const bool is_check_due = outcome.nodes % PLAYOUTS_PER_CLOCK_CHECK == PLAYOUTS_PER_CLOCK_CHECK - 1;
        if (is_check_due && must_stop_search(limits, deadline)) break;
        outcome.nodes++;
        run_simulation(nodes, &node_count, capacity, *position, &seed);
    }

    if (root->proved != NOT_PROVED) {
        const int winner = position->turn ^ (root->proved == 0);
        outcome.result = root->proved == DRAW_HALF_POINTS ? DRAW : X_WINS + winner;
    }
    double unused_value;
    const UctNode *node = best_uct_child(nodes, root, &outcome.value);
    while (node) {
        outcome.line[outcome.line_length++] = node->move;
        node = best_uct_child(nodes, node, &unused_value);
    }
    free(nodes);
    return outcome;
}
