/* This file reads a game's result in the many ways that people and programs write one, such as "1-0" or "Ada won".

   Texts must be in Unicode's normal form NFD, as player_names.h explains. */
#include "player_names.h"
#include "rules.h"

enum { UNCLEAR_RESULT = -1 };

/* Each of these tables has the texts for each result, in the form that `look_up_result` gives them. */
typedef const char *const ResultTable[4];

/* These texts mean the same whatever the players are called. 0-0 is a double forfeit. */
static ResultTable FIXED_RESULTS = {"*|?|-|0-0", "1-0|x", "0-1|o", "1/2-1/2|½-½|1/2|½|0.5-0.5|0,5-0,5|draw|="};
/* These apply only if they are not the name of a player. */
static ResultTable RESULT_WORDS = {
    "unfinished|unknown|ongoing|n/a",
    "xwins|xwon|xwin|playerx|white",
    "owins|owon|owin|playero|black",
    "drawn|tie|tied|adraw|draw|itwasadraw",
};
/* The results of a forfeit, as chess software writes them. Where there is no result, neither player came. */
static ResultTable FORFEIT_SCORES = {
    "-/-|---|0f-0f|notplayed|unplayed|doubleforfeit",
    "+/-|+--|+-|1x-0f|1f-0f|1-0f|1f-0",
    "-/+|--+|-+|0f-1x|0f-1f|0f-1|0-1f",
    "",
};

/* Look a text up, without its spaces and with a hyphen for any dash or colon. */
static int look_up_result(Bytes text, ResultTable table) {
    enum { MAX_CHARACTER_SIZE = 4 };
    uint8_t normalised[32];
    size_t size = 0;
    for (const uint8_t *at = text.data; at < end_of(text);) {
        const uint8_t *const start = at;
        const int c = read_character(&at, end_of(text));
        if (is_unicode_space(c)) continue;
        if (size + MAX_CHARACTER_SIZE > sizeof normalised) return UNCLEAR_RESULT;
        const Bytes character = is_one_of(c, ":" DASHES) ? string_bytes("-") : bytes_between(start, at);
        memcpy(normalised + size, character.data, character.size);
        size += character.size;
    }
    for (int result = NO_RESULT; result <= DRAW; result++)
        if (is_phrase((Bytes){normalised, size}, table[result])) return result;
    return UNCLEAR_RESULT;
}

static int find_fixed_result(Bytes text) {
    const bool is_blank = skip_while(text.data, end_of(text), is_unicode_space) == end_of(text);
    return is_blank ? NO_RESULT : look_up_result(text, FIXED_RESULTS);
}

/* ---- Words at the end of a text ---- */

static bool is_punctuation(int c) { return !is_word_character(c); }
static bool is_stop(int c) { return c == '!' || c == '.' || is_unicode_space(c); }
static bool precedes_remark(int c) { return c == ',' || c == '(' || is_unicode_space(c); }

static Bytes strip_end(Bytes text, bool (*test)(int c)) {
    while (text.size) {
        const uint8_t *const last = previous_character(text.data, end_of(text));
        if (!test(peek_character(last, end_of(text)))) break;
        text = bytes_between(text.data, last);
    }
    return text;
}

/* If a text ends with one of these phrases, and perhaps punctuation, remove that and return true. */
static bool remove_last_phrase(Bytes *text, const char *phrases) {
    enum { MAX_PHRASE_SIZE = 12 };
    const Bytes words = strip_end(*text, is_punctuation);
    for (size_t size = 1; size <= words.size && size <= MAX_PHRASE_SIZE; size++) {
        if (!is_phrase((Bytes){end_of(words) - size, size}, phrases)) continue;
        text->size = words.size - size;
        return true;
    }
    return false;
}

/* ---- Games that were not played ---- */

static bool ends_with_letter(Bytes text) {
    const int last = text.size ? peek_character(previous_character(text.data, end_of(text)), end_of(text)) : 0;
    return is_word_character(last) && !is_digit(last);
}

/* If a text ends with a remark such as that of "1-0 ff" or "Ada won by default", remove that and return true. */
static bool remove_forfeit_remark(Bytes *text) {
    enum { MAX_SIZE = 100 };
    Bytes rest = *text;
    if (text->size >= MAX_SIZE || !remove_last_phrase(&rest, "ff|forfeit|default|walkover|w/o|unplayed")) return false;
    if (ends_with_letter(rest)) return false;
    if (rest.size >= 3 && is_phrase((Bytes){end_of(rest) - 3, 3}, "by |on ")) {
        const Bytes before_preposition = {rest.data, rest.size - 3};
        if (!ends_with_letter(before_preposition)) rest = before_preposition;
    }
    *text = strip_end(rest, precedes_remark);
    return true;
}

EXPORT int uttt_is_forfeit_text(const uint8_t *text, size_t size) {
    Bytes value = {text, size};
    return look_up_result(value, FORFEIT_SCORES) != UNCLEAR_RESULT || remove_forfeit_remark(&value);
}

enum { NOT_A_BYE = -1 };

/* Return the half points of a result such as "bye" or "half-point bye", or NOT_A_BYE. */
EXPORT int uttt_bye_half_points(const uint8_t *text, size_t size) {
    const uint8_t *const end = end_of(strip_end((Bytes){text, size}, is_punctuation));
    const uint8_t *at = skip_while(text, end, is_punctuation);
    const uint8_t *const half_end = match_phrase(at, end, "half|½|1/2");
    const uint8_t *const zero_end = match_phrase(at, end, "zero|0");
    if (half_end || zero_end) {
        at = skip_one_of(half_end ? half_end : zero_end, end, "- ");
        const uint8_t *const point_end = match_phrase(at, end, "point ");
        if (point_end) at = point_end;
    }
    if (!is_phrase(bytes_between(at, end), "bye")) return NOT_A_BYE;
    return half_end ? 1 : zero_end ? 0 : 2;
}

/* Return whether a result says that no game was played, as "0-0", "+/-" and "bye" do. */
EXPORT_AS("isUnplayedText")
int uttt_is_unplayed_text(const uint8_t *text, size_t size) {
    const bool is_bye = uttt_bye_half_points(text, size) != NOT_A_BYE;
    return is_bye || is_phrase((Bytes){text, size}, "0-0") || uttt_is_forfeit_text(text, size);
}

/* ---- Whole results ---- */

static bool is_asterisk(int c) { return c == '*'; }

/* Markdown puts asterisks around bold or italic text. */
static Bytes without_emphasis(Bytes text) {
    if (text.size <= 2 || text.data[0] != '*' || end_of(text)[-1] != '*') return text;
    return strip_end(bytes_between(skip_while(text.data, end_of(text), is_asterisk), end_of(text)), is_asterisk);
}

static int parse_winner(Bytes text, const Bytes players[2]) {
    const uint8_t *const after_label = match_phrase(text.data, end_of(text), "won by |winner is |winner: |winner ");
    Bytes name = after_label ? bytes_between(after_label, end_of(text)) : text;
    remove_last_phrase(&name, " wins| win| won");
    const int side = find_player_side(name, players);
    return side == NO_PLAYER ? look_up_result(strip_end(text, is_stop), RESULT_WORDS) : X_WINS + side;
}

/* `depth` counts the phrases that have been removed from the end of the text. */
static int parse_result(Bytes text, const Bytes players[2], int depth) {
    enum { MAX_DEPTH = 4 };
    text = without_emphasis(text);
    const int fixed_result = find_fixed_result(text);
    if (fixed_result != UNCLEAR_RESULT || depth == MAX_DEPTH) return fixed_result;

    if (!are_equal(text, players[0]) && !are_equal(text, players[1])) {
        /* The result of a bye depends on which side has the player, so records/game_kinds.py works that out. */
        if (uttt_bye_half_points(text.data, text.size) != NOT_A_BYE) return NO_RESULT;
        const int forfeit_result = look_up_result(text, FORFEIT_SCORES);
        if (forfeit_result != UNCLEAR_RESULT) return forfeit_result;
        if (remove_forfeit_remark(&text)) return text.size ? parse_result(text, players, depth + 1) : UNCLEAR_RESULT;
    }
    if (remove_last_phrase(&text, " resigns| resigned| lost| loses")) {
        const int win_for_loser = parse_result(text, players, depth + 1);
        return win_for_loser == X_WINS ? O_WINS : win_for_loser == O_WINS ? X_WINS : UNCLEAR_RESULT;
    }
    return parse_winner(text, players);
}

/* Return whether the meaning of a result may depend on what the players are called. */
EXPORT int uttt_could_be_a_name(const uint8_t *text, size_t size) {
    return find_fixed_result((Bytes){text, size}) == UNCLEAR_RESULT;
}

/* Return the result that a text states, or UNCLEAR_RESULT.

   The text may be a score, a side, the winner's name, or a phrase such as "Ben resigns". A name takes priority over a
   word, so "White" means the first side only if no player is called that. */
EXPORT_AS("parseResult")
int uttt_parse_result(const uint8_t *text, size_t size, const uint8_t *x_name, size_t x_size, const uint8_t *o_name,
                      size_t o_size) {
    return parse_result((Bytes){text, size}, (Bytes[]){{x_name, x_size}, {o_name, o_size}}, 0);
}
