/* This file shares a review's budget among the positions of a game. game_values.h explains the method. */
#include "game_values.h"

/* The short searches together get this share of the evaluations. */
static const double FIRST_PASS_SHARE = 0.3;
/* Each further search of a position gets this many times the evaluations of its previous search. */
static const double BUDGET_GROWTH = 3;
/* The solver is tried before a longer search, if a typical proof would take at most this many times that budget. */
static const double PROOF_BUDGET_FACTOR = 4;
/* A position's *lead* is the value of its best alternative minus the value of the move played. The first row whose
   minimum is met gives its priority for a longer search, and the last row always applies. */
static const struct {
    double min_lead, priority;
} PRIORITY_BY_LEAD[] = {{0.1, 12}, {-0.1, 2}, {-0.4, 1}, {-3, 0.3}};
/* An estimate stays within this many hundredths of 0, so that it never looks like a proved win. */
enum { MAX_HUNDREDTHS = 99 };

/* The number of nodes doubles with every two playable squares. A first-board game ends while many squares are still
   playable, and there it doubles with every square. */
double expected_proof_nodes(const Position *position) {
    const int playable = count_playable_squares(position);
    const int exponent = position->rules & FIRST_BOARD ? playable - 46 : playable / 2 - 3;
    return exponent < 0 ? 1.0 / (double)((int64_t)1 << -exponent) : (double)((int64_t)1 << exponent);
}

void start_game_values(GameValues *game, const Position *start, Bytes squares, double nodes, double evaluations) {
    game->plies = game->next_ply = (int)squares.size;
    game->nodes_left = nodes;
    game->evaluations_left = game->total_evaluations = evaluations;
    game->positions[0] = *start;
    for (int ply = 0; ply < game->plies; ply++) {
        const int square = squares.data[ply];
        game->played[ply] = square;
        game->positions[ply + 1] = game->positions[ply];
        play_move(&game->positions[ply + 1], square / 9, square % 9);
    }
    game->played[game->plies] = NO_MOVE;
}

/* ---- Combining the proofs and searches into values ---- */

static SearchResult with_only_move(SearchResult search, int square) {
    search.line[0] = (uint8_t)square;
    search.line_length = 1;
    return search;
}

/* Return whichever is better for `side`. Its result counts as proved only if it wins, or if both are proved. */
static SearchResult choose_better(int side, SearchResult played, SearchResult alternative) {
    SearchResult best = value_for_side(side, alternative.value - played.value) > 0 ? alternative : played;
    const bool is_proved = best.result == X_WINS + side || (played.result && alternative.result);
    if (!is_proved) best.result = NO_RESULT;
    return best;
}

/* The value of the position after this one must be up to date. */
static SearchResult current_value(const GameValues *game, int ply) {
    const SearchResult *proof = &game->proofs[ply];
    if (ply == game->plies) return proof->result ? *proof : game->alternatives[ply];
    if (proof->result) {
        const bool played_move_keeps_result = game->values[ply + 1].result == proof->result;
        return played_move_keeps_result ? with_only_move(*proof, game->played[ply]) : *proof;
    }
    const SearchResult as_played = with_only_move(game->values[ply + 1], game->played[ply]);
    const bool has_alternative = game->search_sizes[ply] > 0;
    return has_alternative ? choose_better(game->positions[ply].turn, as_played, game->alternatives[ply]) : as_played;
}

/* ---- Choosing the next search ---- */

static SearchRequest make_request(const GameValues *game, int task, int ply, double budget) {
    const double spent = game->total_evaluations - game->evaluations_left;
    const double progress = spent < game->total_evaluations ? spent / game->total_evaluations : 1;
    return (SearchRequest){task, ply, game->played[ply], (float)progress, budget};
}

/* Return whether the solver should try the position at `next_ply`, after passing over those that need no search. */
static bool find_position_to_solve_backwards(GameValues *game) {
    for (; game->next_ply >= 0; game->next_ply--) {
        const Position *position = &game->positions[game->next_ply];
        const SearchResult *next_proof = &game->proofs[game->next_ply + 1];
        const bool played_move_wins = next_proof->result == X_WINS + position->turn;
        if (!played_move_wins) return game->nodes_left > 0 || position->result;
        game->proofs[game->next_ply] = *next_proof;
        game->proofs[game->next_ply].nodes = 0;
    }
    return false;
}

static bool needs_search(const GameValues *game, int ply) {
    const bool has_alternative = ply == game->plies || has_choice_of_moves(&game->positions[ply]);
    return has_alternative && !game->proofs[ply].result;
}

static void start_first_pass(GameValues *game) {
    int count = 0;
    for (int ply = 0; ply <= game->plies; ply++) count += needs_search(game, ply);
    for (int ply = 0; ply <= game->plies; ply++)
        if (needs_search(game, ply))
            game->search_sizes[ply] = (double)((int64_t)(FIRST_PASS_SHARE * game->total_evaluations / count) + 1);
    game->stage = FIRST_PASS;
    game->next_ply = 0;
}

/* Return how much a position deserves a longer search. */
static double search_priority(const GameValues *game, int ply) {
    if (ply == game->plies) return PRIORITY_BY_LEAD[0].priority;
    const double alternative_value = game->alternatives[ply].value;
    const double played_value = game->values[ply + 1].value;
    const double lead = value_for_side(game->positions[ply].turn, alternative_value - played_value);
    int row = 0;
    while (lead < PRIORITY_BY_LEAD[row].min_lead) row++;
    /* Once a game is as good as over, it hardly matters which move is better. This factor falls from 1.1 in an even
       position to 0.1 in a decided one. */
    const double value_sum = alternative_value + played_value;
    const double uncertainty = 1.1 - value_sum * value_sum / 4;
    return uncertainty * PRIORITY_BY_LEAD[row].priority;
}

/* Update `values`, and choose the position that gets a longer search. Returns false if none can have one. */
static bool choose_position(GameValues *game) {
    for (int ply = game->plies; ply >= 0; ply--) game->values[ply] = current_value(game, ply);
    double highest_urgency = 0;
    for (int ply = 0; ply <= game->plies; ply++) {
        const double size = game->search_sizes[ply];
        const bool is_proved = game->alternatives[ply].result || game->values[ply].result;
        if (!size || is_proved || BUDGET_GROWTH * size > game->evaluations_left) continue;
        const double urgency = search_priority(game, ply) / size;
        if (urgency <= highest_urgency) continue;
        highest_urgency = urgency;
        game->chosen_ply = ply;
    }
    if (!highest_urgency) return false;
    game->search_sizes[game->chosen_ply] *= BUDGET_GROWTH;
    game->next_ply = game->chosen_ply;
    game->stage = SOLVING_FORWARDS;
    return true;
}

static bool is_worth_solving(const GameValues *game, int ply, double nodes) {
    if (ply > game->plies || game->proofs[ply].result) return false;
    return PROOF_BUDGET_FACTOR * nodes >= expected_proof_nodes(&game->positions[ply]);
}

SearchRequest next_value_search(GameValues *game) {
    if (game->stage == SOLVING_BACKWARDS) {
        if (find_position_to_solve_backwards(game)) return make_request(game, PROVE, game->next_ply, game->nodes_left);
        start_first_pass(game);
    }
    if (game->stage == FIRST_PASS) {
        while (game->next_ply <= game->plies) {
            const int ply = game->next_ply++;
            if (game->search_sizes[ply]) return make_request(game, ESTIMATE, ply, game->search_sizes[ply]);
        }
        game->stage = CHOOSING_A_POSITION;
    }
    /* The solver tries the chosen position and those after it. Unless it proves that one, a longer search follows. */
    while (game->stage == SOLVING_FORWARDS || choose_position(game)) {
        const double size = game->search_sizes[game->chosen_ply];
        if (is_worth_solving(game, game->next_ply, size)) return make_request(game, PROVE, game->next_ply, size);
        game->stage = CHOOSING_A_POSITION;
        if (!game->proofs[game->chosen_ply].result) return make_request(game, ESTIMATE, game->chosen_ply, size);
    }
    return (SearchRequest){.task = NO_TASK};
}

/* ---- Recording a search ---- */

static SearchResult round_estimate(SearchResult search) {
    int hundredths = to_hundredths(search.value);
    if (hundredths > MAX_HUNDREDTHS) hundredths = MAX_HUNDREDTHS;
    if (hundredths < -MAX_HUNDREDTHS) hundredths = -MAX_HUNDREDTHS;
    if (!search.result) search.value = hundredths / 100.0;
    return search;
}

/* The solver stops at the first position that it cannot prove, so then `next_ply` is put outside the game. */
void record_value_search(GameValues *game, SearchRequest request, SearchResult answer) {
    if (request.task == ESTIMATE) game->alternatives[request.ply] = round_estimate(answer);
    else game->proofs[request.ply] = answer;

    if (game->stage == SOLVING_BACKWARDS) {
        game->nodes_left -= (double)answer.nodes;
        game->next_ply = answer.result ? request.ply - 1 : -1;
        return;
    }
    game->evaluations_left -= (double)answer.nodes;
    if (request.task == PROVE) game->next_ply = answer.result ? request.ply + 1 : game->plies + 1;
}
