/* This file detects whether bare moves have one game per line or one game per paragraph.

   The test is the send rule: if the lines belong to one game, each line's first move answers the last move above it. */
#include "notation_score.h"
#include "scanning.h"

/* Python and the page mirror this struct. */
typedef struct {
    int32_t one_game_per_line;
    int32_t blank_lines_between_games;
    int32_t max_moves_per_line;
} LineLayout;

/* How the lines read in one notation. */
typedef struct {
    int fit;           /* higher for a more likely notation */
    int pairs;         /* the pairs of lines that were compared */
    int continuations; /* those in which the lower line continues the game of the upper */
    int max_moves;
} Continuity;

/* Return the next line that is not empty, and move `*at` to its end. At the end of the text, the line is empty. */
static Bytes read_filled_line(const uint8_t **at, const uint8_t *end) {
    const uint8_t *const start = skip_any_of(*at, end, "\n");
    *at = find_byte(start, end, '\n');
    return bytes_between(start, *at);
}

/* Return the smallest number of line breaks between two lines of moves, or 0 if there are not two. */
static int find_line_spacing(Bytes text) {
    const uint8_t *at = text.data;
    int spacing = 0;
    Bytes upper = read_filled_line(&at, end_of(text));
    for (Bytes lower; (lower = read_filled_line(&at, end_of(text))).size; upper = lower)
        if (!spacing || lower.data - end_of(upper) < spacing) spacing = (int)(lower.data - end_of(upper));
    return spacing;
}

/* Two whole games share many squares. Two parts of one game share none, unless there are typos. */
static bool continues_line(NotationScore upper, NotationScore lower, NotationScore both) {
    const int shared_squares = both.repeats - upper.repeats - lower.repeats;
    return both.sends > upper.sends + lower.sends && shared_squares <= lower.words / 8;
}

/* Return whether no move is illegal. That allows a free choice, which the send rule alone does not. */
static bool is_legal_game(NotationScore score) {
    return !score.unknown_words && !score.repeats && score.score == score.words - 1;
}

/* Compare each two lines that are `spacing` apart. `continuities` gets an item for each score of `score_plain_text`. */
static void measure_continuity(Referee *referee, Bytes text, int spacing, int notations, Continuity *continuities) {
    NotationScore upper_scores[MAX_NOTATIONS], lower_scores[MAX_NOTATIONS], joint_scores[MAX_NOTATIONS];
    const uint8_t *at = text.data;
    Bytes upper = {0};
    /* These cover the lines from the start of the paragraph, for as long as those are one legal game. */
    NotationScore paragraph_scores[MAX_NOTATIONS];
    const uint8_t *paragraph = NULL;
    for (Bytes lower; (lower = read_filled_line(&at, end_of(text))).size; upper = lower) {
        const bool is_pair = upper.size && lower.data - end_of(upper) == spacing;
        score_plain_text(referee, lower, notations, lower_scores);
        if (is_pair) score_plain_text(referee, bytes_between(upper.data, end_of(lower)), notations, joint_scores);
        if (!is_pair) paragraph = lower.data;
        if (paragraph) score_plain_text(referee, bytes_between(paragraph, end_of(lower)), notations, paragraph_scores);
        bool may_be_one_game = false;
        for (int i = 0; i <= notations; i++) {
            const NotationScore score = lower_scores[i];
            const bool is_one_game = paragraph && is_legal_game(paragraph_scores[i]);
            const bool continues = is_pair && (is_one_game || continues_line(upper_scores[i], score, joint_scores[i]));
            may_be_one_game |= is_one_game;
            continuities[i].fit += score.sends - score.unknown_words + continues;
            continuities[i].pairs += is_pair;
            continuities[i].continuations += continues;
            if (score.words > continuities[i].max_moves) continuities[i].max_moves = score.words;
            upper_scores[i] = score;
        }
        if (!may_be_one_game) paragraph = NULL;
    }
}

static bool fits_no_worse(Continuity one, Continuity other) {
    if (one.fit != other.fit) return one.fit > other.fit;
    if (one.continuations != other.continuations) return one.continuations > other.continuations;
    return one.max_moves >= other.max_moves;
}

/* Detect the layout in whichever fits best of the first `notations` notations and the recursive game's.

   `text` has only the words of each line of moves, with spaces between them. Every other line is empty. */
EXPORT_AS("detectLineLayout")
void uttt_detect_line_layout(const uint8_t *text, size_t size, int notations, LineLayout *layout, Buffer *error_flag) {
    enum { MIN_PAIRS_FOR_SPACING = 4 };
    *layout = (LineLayout){.one_game_per_line = true, .blank_lines_between_games = 1};
    const Bytes lines = {text, size};
    const int spacing = find_line_spacing(lines);
    Referee *referee = spacing ? new_referee(error_flag) : NULL;
    if (!referee) return;
    Continuity continuities[MAX_NOTATIONS] = {{0}};
    measure_continuity(referee, lines, spacing, notations, continuities);
    free_referee(referee, error_flag);
    Continuity best = continuities[0];
    for (int i = 1; i <= notations; i++)
        if (fits_no_worse(continuities[i], best)) best = continuities[i];

    const bool mostly_continues = 2 * best.continuations > best.pairs;
    layout->max_moves_per_line = best.max_moves;
    layout->one_game_per_line = best.max_moves > 1 && !mostly_continues;
    /* In a double-spaced text, a single blank line does not end a game. A few lines are too little evidence. */
    if (mostly_continues && best.pairs >= MIN_PAIRS_FOR_SPACING) layout->blank_lines_between_games = spacing;
}
