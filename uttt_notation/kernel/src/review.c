/* This file grades the moves of a game, and finds each side's accuracy and the turning point. */
#include "review.h"

#include "game_state.h"
#include "move_facts.h"
#include "notations.h"
#include "text.h"

/* The numbers by which moves are judged, on the scale of values from -1 to 1. Python mirrors this struct. */
typedef struct {
    /* A move that gives away at least this much is only good (and not best), an inaccuracy, or a mistake. */
    double good, inaccuracy, mistake;
    /* A smaller loss is also a mistake if the mover had a value of at least `holding`, and now has this or less. */
    double hopeless;
    /* A move that gives away `mistake` or more is a blunder if it leaves the mover with this value or less. */
    double lost;
    /* The turning point is looked for after the last position in which the loser had at least this value. */
    double holding;
    /* A player's accuracy halves each time that their average loss per move grows by this much. */
    double halving;
    /* The line that shows a better move, or a forced loss, has at most this many plies. */
    int32_t line_plies;
} Thresholds;

static const Thresholds THRESHOLDS = {
    .good = 0.03,
    .inaccuracy = 0.3,
    .mistake = 0.8,
    .hopeless = -0.8,
    .lost = -0.6,
    .holding = -0.3,
    .halving = 0.2,
    .line_plies = 6,
};

/* These are "?!", "?" and "??". */
static const int ERROR_GLYPHS[] = {[INACCURACY] = 6, [MISTAKE] = 2, [BLUNDER] = 4};

/* Return how many moves `opening` lists in grid notation, if the game starts with them. A match imposes those. */
static int count_imposed_plies(const GameValues *game, Bytes opening) {
    const uint8_t *at = opening.data, *const end = at + opening.size;
    for (int ply = 0;; ply++) {
        const Bytes word = read_spaced_word(&at, end);
        if (!word.size) return ply;
        if (ply == game->plies || !are_equal(word, square_name(GRID_NOTATION, game->played[ply]))) return 0;
    }
}

Review *start_review(const Position *start, Bytes squares, Bytes opening, int result, double nodes,
                     double evaluations) {
    Review *review = calloc(1, sizeof *review);
    if (!review) return NULL;
    start_game_values(&review->game, start, squares, nodes, evaluations);
    review->result = result;
    review->imposed_plies = count_imposed_plies(&review->game, opening);
    return review;
}

/* ---- Grading ---- */

/* The values are for the mover. Proofs need no rule of their own: a move that changes a proved result loses 1 or 2, so
   it is at least a mistake. */
static int grade_error(double value_lost, double value_before, double value_after) {
    if (value_lost >= THRESHOLDS.mistake) return value_after <= THRESHOLDS.lost ? BLUNDER : MISTAKE;
    const bool ends_all_chances = value_before >= THRESHOLDS.holding && value_after <= THRESHOLDS.hopeless;
    return ends_all_chances ? MISTAKE : INACCURACY;
}

/* Assess the move from the position at `ply`. */
static MoveAssessment assess_move(const Review *review, int ply) {
    const GameValues *game = &review->game;
    const Position *position = &game->positions[ply];
    MoveAssessment move = {.before = game->values[ply], .after = game->values[ply + 1], .judgement = GOOD};
    if (ply < review->imposed_plies) return move;

    const double value_before = value_for_side(position->turn, move.before.value);
    const double value_after = value_for_side(position->turn, move.after.value);
    if (value_before > value_after) move.value_lost = to_hundredths(value_before - value_after) / 100.0;
    if (move.value_lost < THRESHOLDS.inaccuracy) {
        const bool delays_a_win = !position[1].result && find_move_that(move_wins_game, position) != NO_MOVE;
        move.judgement = move.value_lost >= THRESHOLDS.good || delays_a_win ? GOOD : BEST;
        return move;
    }
    move.judgement = grade_error(move.value_lost, value_before, value_after);
    move.glyph = ERROR_GLYPHS[move.judgement];
    return move;
}

/* Return 0.5 to the power of `exponent`, which is not negative. The browser's kernel has no `pow`. */
static double power_of_one_half(double exponent) {
    enum { TAYLOR_TERMS = 20 };
    const double LOG_OF_TWO = 0.6931471805599453;
    double term = 1;
    for (; exponent >= 1; exponent--) term /= 2;
    double sum = 0;
    for (int n = 1; n <= TAYLOR_TERMS; n++) {
        sum += term;
        term *= -LOG_OF_TWO * exponent / n;
    }
    return sum;
}

/* Moves that are forced, imposed, or made in a proved loss do not count. */
static int compute_accuracy(const Review *review, int side) {
    double total_loss = 0;
    int count = 0;
    for (int ply = review->imposed_plies; ply < review->game.plies; ply++) {
        const Position *position = &review->game.positions[ply];
        const bool is_lost = value_for_side(side, review->moves[ply].before.value) <= -1;
        if (position->turn != side || is_lost || !has_choice_of_moves(position)) continue;
        total_loss += review->moves[ply].value_lost;
        count++;
    }
    return count ? to_hundredths(power_of_one_half(total_loss / count / THRESHOLDS.halving)) : NO_ACCURACY;
}

/* Of equally bad errors, this takes the last. */
static int find_turning_ply(const Review *review) {
    if (review->result != X_WINS && review->result != O_WINS) return 0;
    const GameValues *game = &review->game;
    const int loser = review->result == X_WINS;
    int last_holding_ply = game->plies;
    while (last_holding_ply && value_for_side(loser, game->values[last_holding_ply].value) < THRESHOLDS.holding)
        last_holding_ply--;

    int turning_ply = 0;
    double worst_loss = 0;
    for (int ply = last_holding_ply; ply < game->plies; ply++) {
        const MoveAssessment *move = &review->moves[ply];
        if (game->positions[ply].turn != loser || move->judgement < INACCURACY || move->value_lost < worst_loss)
            continue;
        worst_loss = move->value_lost;
        turning_ply = ply + 1;
    }
    return turning_ply;
}

static void grade_game(Review *review) {
    for (int ply = 0; ply < review->game.plies; ply++) {
        const MoveAssessment move = assess_move(review, ply);
        if (is_proved_assessment(&move) && move.value_lost) review->summary.deciding_ply = ply + 1;
        review->moves[ply] = move;
    }
    for (int side = 0; side < 2; side++) review->summary.accuracies[side] = compute_accuracy(review, side);
    review->summary.turning_ply = find_turning_ply(review);
    review->is_graded = true;
}

/* ---- The lines that are shown for errors ---- */

/* The lines are numbered in the order of the game, with each move's `before` and then its `after`. */
static SearchResult *numbered_line(Review *review, int number) {
    MoveAssessment *move = &review->moves[number / 2];
    return number % 2 ? &move->after : &move->before;
}

/* Cut each error's lines to the length that is shown. A proof has only its first move, so it has to be extended. */
static SearchRequest next_line_search(Review *review) {
    while (review->lines_checked < 2 * review->game.plies) {
        const int number = review->lines_checked++;
        if (review->moves[number / 2].judgement < INACCURACY) continue;
        SearchResult *search = numbered_line(review, number);
        if (search->line_length > THRESHOLDS.line_plies) search->line_length = THRESHOLDS.line_plies;
        if (search->result && search->line_length == 1)
            return (SearchRequest){EXTEND_LINE, (number + 1) / 2, search->line[0], 1, THRESHOLDS.line_plies - 1};
    }
    return (SearchRequest){.task = NO_TASK};
}

/* ---- The functions for Python and the page ---- */

EXPORT const Thresholds *uttt_review_thresholds(void) { return &THRESHOLDS; }

/* This is `start_review` for Python. It also returns NULL if the position is refused, or if the game is recursive. */
EXPORT Review *uttt_start_review(const uint8_t *ufen, size_t ufen_size, int rules, const uint8_t *squares, size_t plies,
                                 const uint8_t *opening, size_t opening_size, int result, double nodes,
                                 double evaluations) {
    GameState start;
    if (rules & RECURSIVE || plies > MAX_GAME_PLIES || !set_up_state(&start, (Bytes){ufen, ufen_size}, rules, 0))
        return NULL;
    return start_review(&start.position, (Bytes){squares, plies}, (Bytes){opening, opening_size}, result, nodes,
                        evaluations);
}

EXPORT_AS("freeReview")
void uttt_free_review(Review *review) { free(review); }

/* Return the search that the review needs next. If its task is NO_TASK, the review is complete. */
EXPORT_AS("nextReviewSearch")
const SearchRequest *uttt_next_review_search(Review *review) {
    if (!review->is_graded) {
        review->request = next_value_search(&review->game);
        if (review->request.task != NO_TASK) return &review->request;
        grade_game(review);
    }
    review->request = next_line_search(review);
    return &review->request;
}

/* Take the answer to the latest request. For EXTEND_LINE, only `line` matters. */
EXPORT_AS("recordReviewSearch")
void uttt_record_review_search(Review *review, int result, double value, double nodes, const uint8_t *line,
                               size_t line_length) {
    if (review->request.task == EXTEND_LINE) {
        SearchResult *search = numbered_line(review, review->lines_checked - 1);
        memcpy(search->line + 1, line, line_length);
        search->line_length += (int)line_length;
        return;
    }
    SearchResult answer = {.value = value, .nodes = (uint64_t)nodes, .result = result, .line_length = (int)line_length};
    memcpy(answer.line, line, line_length);
    record_value_search(&review->game, review->request, answer);
}

/* `ply` counts from 1. */
EXPORT_AS("moveAssessment")
const MoveAssessment *uttt_move_assessment(const Review *review, int ply) { return &review->moves[ply - 1]; }

EXPORT const ReviewSummary *uttt_review_summary(const Review *review) { return &review->summary; }

/* Return what the solver has found so far for the position at `ply`, which counts from 0. */
EXPORT const SearchResult *uttt_review_proof(const Review *review, int ply) { return &review->game.proofs[ply]; }
