/* This file has the engine play against itself, to make training examples for its two neural networks.

   The value network learns from positions, each with the value that a search gave it. The move-ordering network learns
   from the moves that the solver tried in endgames. */
#include "solver.h"

/* One example for the value network, as the side to move sees it. Python mirrors this struct. */
typedef struct {
    uint16_t patterns[9];
    uint8_t target;   /* a board, or FREE_CHOICE */
    uint8_t rule_set; /* 1 for most-boards, and otherwise 0 */
    float value;
} ValueExample;

/* An example's value is corrected by this share of what the next position's value showed to be wrong with it. */
static const float HINDSIGHT_WEIGHT = 0.7f;
/* That is done only if the move that was played came within this margin of the best move's value. */
static const float NEAR_BEST_MARGIN = 0.06f;

enum { MAX_PROVED_EXAMPLES_PER_GAME = 4, MOVES_PER_RANDOM_MOVE = 25 };

static ValueExample make_value_example(const Position *position, float value) {
    ValueExample example = {
        .target = position->has_free_choice ? FREE_CHOICE : lowest_bit(position->allowed),
        .rule_set = position->rules & MOST_BOARDS,
        .value = value,
    };
    for (int board = 0; board < 9; board++)
        example.patterns[board] = (uint16_t)board_pattern(position, position->turn, board);
    return example;
}

/* Most games open with up to 6 random moves. One in eight has up to 44, so that the network also learns the positions
   of weak play. */
static Position play_random_opening(int rules, uint64_t *random) {
    Position position = empty_position(rules, 0);
    const unsigned length_limit = random_below(random, 8) ? 7 : 45;
    for (int plies = random_below(random, length_limit); plies && !position.result; plies--) {
        uint8_t moves[81];
        const unsigned move_count = (unsigned)list_legal_moves(&position, moves);
        const int move = moves[random_below(random, move_count)];
        play_move(&position, move / 9, move % 9);
    }
    return position;
}

/* Return the root's best move after adding up to `noise` to each move's value. Now and then, return a wholly random
   move. */
static const TreeNode *choose_noisy_move(const Searcher *searcher, float noise, uint64_t *random) {
    const TreeNode *root = searcher->nodes;
    const TreeNode *moves = &searcher->nodes[root->first_child], *best = moves;
    if (random_below(random, MOVES_PER_RANDOM_MOVE) == 0) return &moves[random_below(random, root->child_count)];
    float best_value = -2;
    for (const TreeNode *move = moves; move < moves + root->child_count; move++) {
        const float noisy_value = node_value(move) + noise * (float)random_below(random, 1024) / 1024;
        if (noisy_value > best_value) {
            best_value = noisy_value;
            best = move;
        }
    }
    return best;
}

/* Play one game with `evaluations` per move. Write one example per searched position, and return how many there are. */
static int play_training_game(Searcher *searcher, uint64_t evaluations, uint64_t *random, ValueExample examples[81]) {
    const int rules = random_below(random, 5) < 3 ? MOST_BOARDS : STANDARD_RULES;
    Position position = play_random_opening(rules, random);
    const float noise = 0.02f * (float)(1 + random_below(random, 8));
    float played_values[81];
    bool was_near_best[81];
    int count = 0, proved_count = 0;
    searcher->node_count = 0; /* so that the previous game's tree is not reused */
    while (!position.result && !can_win_game_now(&position) && proved_count < MAX_PROVED_EXAMPLES_PER_GAME) {
        start_or_reuse_tree(searcher, &position);
        while (searcher->evaluations < evaluations && grow_tree(searcher)) continue;
        const TreeNode *played = choose_noisy_move(searcher, noise, random);
        examples[count] = make_value_example(&position, node_value(best_child(searcher, searcher->nodes)));
        played_values[count] = node_value(played);
        was_near_best[count] = !played->proof && played_values[count] > examples[count].value - NEAR_BEST_MARGIN;
        count++;
        proved_count += searcher->nodes[0].proof != UNPROVED;
        play_move(&position, played->move / 9, played->move % 9);
    }

    /* Going backwards, move each value towards what the rest of the game showed, as in TD(lambda). */
    for (int ply = count - 2; ply >= 0; ply--) {
        const float error = -examples[ply + 1].value - played_values[ply];
        const float value = examples[ply].value + HINDSIGHT_WEIGHT * error;
        if (was_near_best[ply]) examples[ply].value = value > 1 ? 1 : value < -1 ? -1 : value;
    }
    return count;
}

/* Play whole games for as long as `examples` has room for another, and return how many examples they gave. */
EXPORT size_t uttt_selfplay_examples(Searcher *searcher, uint64_t evaluations, uint64_t seed, ValueExample *examples,
                           size_t capacity) {
    uint64_t random = next_random(&seed);
    size_t count = 0;
    while (count + 81 <= capacity)
        count += (size_t)play_training_game(searcher, evaluations, &random, examples + count);
    return count;
}

/* Play a quick game under random rules, until few enough squares are left for the solver. One game in five has a
   variant that the network was not trained for. Its moves are still good enough to reach an endgame. */
static Position play_to_endgame(Searcher *searcher, uint64_t *random) {
    enum { EVALUATIONS_PER_MOVE = 100, VARIANT_COUNT = 5 };
    static const uint16_t VARIANTS[VARIANT_COUNT] = {OPEN_BOARDS, FREE_ANYWHERE, LOSE_TURN, FIRST_BOARD, SHARED_DRAWS};
    const int variant = (int)random_below(random, 5 * VARIANT_COUNT);
    int rules = random_below(random, 5) < 2 ? MOST_BOARDS : STANDARD_RULES;
    if (variant < VARIANT_COUNT) rules |= VARIANTS[variant];

    Position position = play_random_opening(rules, random);
    /* A first-board game ends long before the squares run out. */
    const int endgame_squares = rules & FIRST_BOARD ? 70 : 24 + (int)random_below(random, 20);
    while (!position.result && count_playable_squares(&position) > endgame_squares) {
        start_tree(searcher, &position);
        while (searcher->evaluations < EVALUATIONS_PER_MOVE && grow_tree(searcher)) continue;
        const int move = choose_noisy_move(searcher, 0.1f, random)->move;
        play_move(&position, move / 9, move % 9);
    }
    return position;
}

/* Solve endgames until `examples` is full. Each endgame has a limit on its nodes, so that none gives too many
   examples. */
EXPORT void uttt_solver_examples(Searcher *searcher, uint64_t *table, size_t table_size, uint64_t seed,
                             OrderingExample *examples, size_t capacity) {
    const uint8_t never_stop = 0;
    OrderingLog log = {.examples = examples, .capacity = capacity};
    uint64_t random = next_random(&seed);
    while (log.count < capacity) {
        const Position position = play_to_endgame(searcher, &random);
        const uint64_t max_nodes = position.rules & FIRST_BOARD ? 300 : random_below(&random, 16) ? 10000 : 200000;
        solve(&position, searcher, table, table_size, (SearchLimits){max_nodes, 0, &never_stop}, &log);
    }
}
