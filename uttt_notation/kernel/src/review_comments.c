/* This file writes the comments that a review adds to a game. records/review_comments.py reads them.

   Each starts with a command for programs, and goes on in words for people:

       [%eval 0.25] estimated
       [%error blunder,free-choice,turning] Proved blunder, and the turning point. g4 gives Ada a free choice...
       [%accuracy 81,64] Accuracy: Ada 81%, Ben 64%. The game turned at move 17 (O). */
#include "review.h"
#include "text.h"

/* These are all the words that a review writes for people, apart from the reasons in error_reasons.c. */
static const struct {
    const char *judgements[BLUNDER + 1];
    const char *value_certainty[2], *error_certainty[2]; /* for an estimate, and then for a proof */
    const char *turning_point, *accuracy, *turned_at, *no_turning_point;
} REVIEW_WORDS = {
    .judgements = {"best", "good", "inaccuracy", "mistake", "blunder"},
    .value_certainty = {"estimated", "proved"},
    .error_certainty = {"Estimated", "Proved"},
    .turning_point = ", and the turning point",
    .accuracy = "Accuracy:",
    .turned_at = " The game turned at ",
    .no_turning_point = " No turning point was found.",
};

EXPORT const char *uttt_judgement_name(int judgement) { return REVIEW_WORDS.judgements[judgement]; }

/* Any other name might be mistaken for a comment command, or make a poor sentence. */
static bool is_plain_name(Bytes name) {
    enum { MAX_CHARACTERS = 30, CURLY_APOSTROPHE = 0x2019 };
    int count = 0;
    for (const uint8_t *at = name.data, *end = at + name.size; at < end; count++) {
        const int c = read_character(&at, end);
        const bool is_punctuation = c == ' ' || c == '.' || c == '\'' || c == CURLY_APOSTROPHE || c == '-';
        if (!is_word_character(c) && !(count && is_punctuation)) return false;
    }
    return 0 < count && count <= MAX_CHARACTERS;
}

/* Return whether comments may use the players' names. Otherwise they say "X" and "O". */
EXPORT_AS("canUseNames")
int uttt_can_use_names(const uint8_t *x_name, size_t x_size, const uint8_t *o_name, size_t o_size) {
    const Bytes x = {x_name, x_size}, o = {o_name, o_size};
    return is_plain_name(x) && is_plain_name(o) && !are_equal(x, o);
}

/* Write the comment for a proved `result` or, if that is NO_RESULT, for the estimated `value`. */
EXPORT_AS("writeEvalComment")
void uttt_write_eval_comment(int result, double value, Buffer *out) {
    APPEND(out, "[%eval ");
    if (result) {
        APPEND(out, RESULT_NAMES[result]);
    } else {
        const int hundredths = to_hundredths(value < 0 ? -value : value);
        if (value < 0) APPEND(out, "-");
        append_number(out, hundredths / 100);
        APPEND(out, hundredths % 100 < 10 ? ".0" : ".");
        append_number(out, hundredths % 100);
    }
    APPEND(out, "] ", REVIEW_WORDS.value_certainty[result != NO_RESULT]);
}

/* Write the comment on the error at `ply`, which counts from 1. Its `kind` and `reason` come from error_reasons.c. */
EXPORT_AS("writeErrorComment")
void uttt_write_error_comment(const Review *review, int ply, const uint8_t *kind, size_t kind_size,
                              const uint8_t *reason, size_t reason_size, Buffer *out) {
    const MoveAssessment *move = &review->moves[ply - 1];
    const char *judgement = REVIEW_WORDS.judgements[move->judgement];
    const bool is_turning = ply == review->summary.turning_ply;
    APPEND(out, "[%error ", judgement, ",");
    append(out, kind, kind_size);
    APPEND(out, is_turning ? ",turning] " : "] ");
    APPEND(out, REVIEW_WORDS.error_certainty[is_proved_assessment(move)], " ", judgement);
    APPEND(out, is_turning ? REVIEW_WORDS.turning_point : "", ". ");
    append(out, reason, reason_size);
}

/* Name the move at `ply` as a score sheet does, where a lost turn counts as a turn. */
static void append_label_of_ply(Buffer *out, const GameValues *game, int ply) {
    int turns = 0;
    for (int earlier = 1; earlier < ply; earlier++)
        turns += game->positions[earlier].turn == game->positions[earlier - 1].turn ? 2 : 1;
    APPEND(out, "move ");
    append_number(out, turns / 2 + 1);
    APPEND(out, " (", SIDE_NAMES[game->positions[ply - 1].turn], ")");
}

/* Write the comment that goes before the first move. Nothing is written if neither side has an accuracy. */
EXPORT_AS("writeSummaryComment")
void uttt_write_summary_comment(const Review *review, const uint8_t *x_name, size_t x_size, const uint8_t *o_name,
                                size_t o_size, Buffer *out) {
    const int32_t *accuracies = review->summary.accuracies;
    if (accuracies[0] == NO_ACCURACY && accuracies[1] == NO_ACCURACY) return;
    for (int side = 0; side < 2; side++) {
        APPEND(out, side ? "," : "[%accuracy ");
        if (accuracies[side] == NO_ACCURACY) APPEND(out, "-");
        else append_number(out, accuracies[side]);
    }
    APPEND(out, "] ", REVIEW_WORDS.accuracy);

    const Bytes names[2] = {{x_name, x_size}, {o_name, o_size}};
    for (int side = 0; side < 2; side++) {
        if (accuracies[side] == NO_ACCURACY) continue;
        APPEND(out, side && accuracies[0] != NO_ACCURACY ? ", " : " ");
        append_bytes(out, names[side]);
        APPEND(out, " ");
        append_number(out, accuracies[side]);
        APPEND(out, "%");
    }
    APPEND(out, ".");

    if (review->summary.turning_ply) {
        APPEND(out, REVIEW_WORDS.turned_at);
        append_label_of_ply(out, &review->game, review->summary.turning_ply);
        APPEND(out, ".");
    } else if (review->result == X_WINS || review->result == O_WINS) {
        APPEND(out, REVIEW_WORDS.no_turning_point);
    }
}
