/* This file has the rule for what may surround the moves in a pasted message.

   A line may start with a *heading*: perhaps a time, and then one or two labels that end with a colon, as in
   "[22/09/2026, 13:00] Ann: my game: e5 d6 b8". Emoji may stand anywhere, and the lexer passes over them.

   A heading is dropped, so it must not be something that matters. Details of a game are written after labels too, as in
   "Boards won: 1 5 9", and so are the lines of a log. Therefore a text is a message only if all of this is true:
   - It is short, and apart from its headings it has only moves.
   - What follows each heading obeys the send rule, by itself or as the rest of the message before it.
   - No heading has a word that tells of the players, the result or the rules.
   - No line starts with all the moves of the line before, as it would in a log that shows the game after each move. */
#include "lexer.h"
#include "notation_score.h"

enum { MAX_MESSAGE_SIZE = 10000 };

#define DETAIL_WORDS                                                                                                   \
    "x|o|v|vs|versus|against|beat|beats|won|win|wins|winner|lost|draw|drew|result|resigned|round|rules|variant|"       \
    "opening|comment"

/* Skip a date and a time such as "[22/09/2026, 13:00:11] " or "9/22/26, 1:00 PM - ". */
static const uint8_t *skip_time(const uint8_t *start, const uint8_t *end) {
    enum { MAX_DIGITS_PER_TIME = 14 };
    const uint8_t *at = start;
    int digits = 0;
    bool has_time_of_day = false;
    while (at < end && (is_digit(*at) || is_one_of(*at, "[/.,:- "))) {
        digits += is_digit(*at);
        has_time_of_day |= *at == ':' && at > start && is_digit(at[-1]) && match_digits(at + 1, end, 2) == at + 3;
        at++;
    }
    at = skip_while(at, end, is_unicode_space);
    const uint8_t *const half_of_day_end = match_word(at, end, "am|pm");
    at = skip_any_of(half_of_day_end ? half_of_day_end : at, end, "] -–");
    return has_time_of_day && digits <= MAX_DIGITS_PER_TIME ? at : start;
}

static bool is_in_label_word(int c) { return (is_word_character(c) && !is_digit(c)) || is_one_of(c, ".'’-!?"); }
static bool is_label_space(int c) { return is_unicode_space(c) || is_decoration(c) || c == '~' || c == ','; }

/* Match a label and its colon. It may end with a number, as "Game 3:" does, but not after a word that is so short that
   it may be part of a move. */
static const uint8_t *match_label(const uint8_t *at, const uint8_t *end) {
    enum { MAX_WORDS = 6, MIN_SIZE_BEFORE_NUMBER = 3 };
    Bytes word = {0};
    for (int words = 0; words < MAX_WORDS; words++) {
        at = skip_while(at, end, is_label_space);
        const uint8_t *const word_end = skip_while(at, end, is_in_label_word);
        if (word_end == at) break;
        if (match_word(at, word_end, DETAIL_WORDS)) return NULL;
        word = bytes_between(at, word_end);
        at = word_end;
    }
    if (!word.size || is_phrase(word, "move")) return NULL;
    if (word.size >= MIN_SIZE_BEFORE_NUMBER) at = skip_while(at, end, is_digit);
    return match_phrase(skip_while(at, end, is_label_space), end, ": |:\t");
}

/* Return where the moves of a line start. */
static const uint8_t *skip_heading(Bytes line) {
    const uint8_t *const end = end_of(line);
    const uint8_t *const first_end = match_label(skip_time(skip_while(line.data, end, is_label_space), end), end);
    const uint8_t *const second_end = first_end ? match_label(first_end, end) : NULL;
    return second_end ? second_end : first_end ? first_end : line.data;
}

/* Return whether most words of a text are moves in one of the notations. A text without words passes too. */
static bool has_only_moves(Referee *referee, Bytes text, int notations) {
    NotationScore scores[MAX_NOTATIONS];
    score_plain_text(referee, text, notations, scores);
    for (int notation = 0; notation < notations; notation++) {
        const NotationScore score = scores[notation];
        if (2 * score.unknown_words < score.words || (!score.words && !score.needs_grammar)) return true;
    }
    return false;
}

/* Return whether at least two moves, and at least half of all, obey the send rule in one of the notations. */
static bool obeys_send_rule(Referee *referee, Bytes text, int notations) {
    NotationScore scores[MAX_NOTATIONS];
    score_plain_text(referee, text, notations, scores);
    for (int notation = 0; notation < notations; notation++) {
        const NotationScore score = scores[notation];
        if (score.sends >= 2 && 2 * score.sends >= score.words) return true;
    }
    return false;
}

/* Return whether each move that `joined` has after those of `earlier` obeys the send rule, in a notation in which the
   earlier ones do. */
static bool continues_message(Referee *referee, Bytes earlier, Bytes joined, int notations) {
    NotationScore before[MAX_NOTATIONS], after[MAX_NOTATIONS];
    score_plain_text(referee, earlier, notations, before);
    score_plain_text(referee, joined, notations, after);
    for (int notation = 0; notation < notations; notation++) {
        const int new_words = after[notation].words - before[notation].words;
        const int new_sends = after[notation].sends - before[notation].sends;
        if (before[notation].sends >= 2 && new_words > 0 && new_sends == new_words) return true;
    }
    return false;
}

static bool repeats_moves(Bytes moves, Bytes earlier_moves) {
    const Bytes earlier = trim_spaces(earlier_moves), start = {trim_spaces(moves).data, earlier.size};
    return earlier.size && earlier.size <= trim_spaces(moves).size && are_equal(earlier, start);
}

/* Write the text with a space for each character of a heading, and return whether it is a message with a heading. */
static bool blank_out_headings(Referee *referee, Bytes text, int notations, Buffer *out) {
    bool has_heading = false;
    Bytes headed_moves = {0}; /* those of the line before, if that has a heading */
    size_t previous_start = 0; /* where the line before starts in `out` */
    for (const uint8_t *at = text.data; at < end_of(text);) {
        const uint8_t *const line_end = skip_one_of(find_byte(at, end_of(text), '\n'), end_of(text), "\n");
        const Bytes moves = bytes_between(skip_heading(bytes_between(at, line_end)), line_end);
        const bool is_headed = moves.data > at;
        const size_t earlier_size = out->size;
        for (; at < moves.data; read_character(&at, moves.data)) append_byte(out, ' ');
        append_bytes(out, moves);
        if (out->failed || repeats_moves(moves, headed_moves)) return false;
        if (!(is_headed ? obeys_send_rule : has_only_moves)(referee, moves, notations)) {
            const Bytes earlier = {out->data + previous_start, earlier_size - previous_start};
            const Bytes joined = {earlier.data, out->size - previous_start};
            if (!headed_moves.size || !continues_message(referee, earlier, joined, notations)) return false;
        }
        headed_moves = is_headed ? moves : (Bytes){0};
        has_heading |= is_headed;
        previous_start = earlier_size;
        at = line_end;
    }
    return has_heading;
}

/* If a text is a message with a heading, write it with spaces in place of its headings. Otherwise write nothing.
   The first `notations` notations are tried. */
EXPORT_AS("withoutHeadings")
void uttt_without_headings(const uint8_t *text, size_t size, int notations, Buffer *out) {
    Referee *referee = size <= MAX_MESSAGE_SIZE && memchr(text, ':', size) ? new_referee(out) : NULL;
    if (referee && !blank_out_headings(referee, (Bytes){text, size}, notations, out)) out->size = 0;
    free_referee(referee, out);
}

static bool is_outside_word(int c) { return !is_word_character(c); }

/* Return whether the first move of a text is written with an O before it, as in "O40" or "1. O: e5". */
EXPORT_AS("startsWithMoveByO")
int uttt_starts_with_move_by_o(const uint8_t *text, size_t size) {
    enum { MAX_GAP_CHARACTERS = 3 };
    const uint8_t *const end = text + size;
    const uint8_t *at = skip_while(text, end, is_outside_word);
    if (match_word(at, end, "1")) at = skip_while(at + 1, end, is_outside_word);
    at = match_one_of(at, end, "O");
    if (!at) return false;
    for (int count = 0; count < MAX_GAP_CHARACTERS && at < end && is_outside_word(peek_character(at, end)); count++)
        read_character(&at, end);
    const uint8_t *const digit = skip_one_of(at, end, "abcdefghiABCDEFGHI");
    return is_digit(peek_character(digit, end)) || match_phrase(at, end, "play");
}
