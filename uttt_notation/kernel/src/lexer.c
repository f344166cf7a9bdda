/* This file finds the lexemes of move text. lexer.h says what they are. */
#include "lexer.h"

#include "rules.h"
#include "tag_pairs.h"
#include "tokeniser.h"

/* ---- What is passed over ---- */

/* DECORATION */
bool is_decoration(int c) {
    static const CharacterRange DECORATIONS[] = {
        {0x200C, 0x200F}, {0x202A, 0x202E},   {0x203C, 0x203C},   {0x2049, 0x2049},   {0x2060, 0x2069},
        {0x2300, 0x23FF}, {0x25A0, 0x2775},   {0x2794, 0x27BF},   {0x2B00, 0x2BFF},   {0xFE0E, 0xFE0F},
        {0x1F000, 0x1F0FF}, {0x1F170, 0x1FAFF}, {0xE0020, 0xE007F},
    };
    return is_in_ranges(c, DECORATIONS, LENGTH(DECORATIONS));
}

/* PASS */
static const uint8_t *match_pass(const uint8_t *at, const uint8_t *end) {
    const uint8_t *pass_end = match_phrase(at, end, "--");
    return match_one_of(pass_end, end, "->") ? NULL : pass_end;
}

/* ASSESSMENT */
static const uint8_t *match_assessment(const uint8_t *at, const uint8_t *end, int32_t *glyph) {
    for (size_t i = 0; i < LENGTH(ASSESSMENTS); i++) {
        const uint8_t *symbol_end = match_word(at, end, ASSESSMENTS[i].symbol);
        if (!symbol_end || match_one_of(symbol_end, end, "-=+")) continue;
        *glyph = ASSESSMENTS[i].glyph;
        return symbol_end;
    }
    return NULL;
}

/* One part of a GAP */
static const uint8_t *match_gap(const uint8_t *at, const uint8_t *end) {
    if (match_phrase(at, end, "---")) return skip_any_of(at, end, "-");
    if (match_phrase(at, end, "===")) return skip_any_of(at, end, "=");
    const uint8_t *next = at;
    const int c = read_character(&next, end);
    if (is_unicode_space(c) || is_one_of(c, ",|>→….\uFEFF\u200B\x1A")) return next;
    if (!is_one_of(c, DASHES)) return NULL;
    int32_t unused_glyph;
    const bool has_second_hyphen = match_one_of(next, end, "-") && !match_one_of(next + 1, end, "->");
    return has_second_hyphen || match_assessment(at, end, &unused_glyph) ? NULL : next;
}

/* SIDE */
static const uint8_t *match_side(const uint8_t *at, const uint8_t *end) {
    at = match_one_of(at, end, "XOxo");
    if (!at || match_one_of(at, end, " \t")) {
        const uint8_t *verb_end = match_word(at, end, " plays| played");
        return verb_end ? verb_end : at;
    }
    if (match_one_of(at, end, ":")) return at + 1;
    at = skip_one_of(at, end, "-");
    const uint8_t *letter_end = match_one_of(at, end, "abcdefghiABCDEFGHI");
    const bool starts_move = match_one_of(letter_end, end, "123456789") || (end - at >= 3 && is_digit_pair(at));
    return starts_move ? at : NULL;
}

/* Match anything that is passed over and starts no other lexeme. */
static const uint8_t *match_separator(Bytes text, const uint8_t *at, int syntax) {
    const uint8_t *const end = end_of(text), *next = at;
    const int c = read_character(&next, end);
    if (syntax == PLAIN_TEXT && (is_one_of(c, ";/[]'\"‘’“”•") || is_decoration(c))) return next;
    if (syntax == UPGN && c == '/') return next;
    const bool starts_line = at == text.data || at[-1] == '\n';
    return syntax == UPGN && c == '%' && starts_line ? find_byte(at, end, '\n') : NULL;
}

/* ---- Results and move numbers ---- */

static const uint8_t *match_score(const uint8_t *at, const uint8_t *end, const char *left, const char *separators,
                                  const char *right) {
    at = skip_one_of(match_phrase(at, end, left), end, " ");
    at = skip_one_of(match_one_of(at, end, separators), end, " ");
    return match_phrase(at, end, right);
}

/* RESULT */
static const uint8_t *match_result(Bytes text, const uint8_t *at, int32_t *result) {
    const uint8_t *const end = end_of(text);
    if (*at == '*') return at + 1;
    if (!match_one_of(at, end, "01½")) return NULL;
    const int previous = at > text.data ? peek_character(previous_character(text.data, at), end) : ' ';
    if (is_word_character(previous) || is_one_of(previous, "/" DASHES)) return NULL;

    const uint8_t *const x_wins = match_score(at, end, "1", DASHES, "0");
    const uint8_t *const o_wins = match_score(at, end, "0", DASHES, "1");
    const uint8_t *const ends_by_result[] = {
        [NO_RESULT] = match_phrase(at, end, "0-0|0–0"),
        [X_WINS] = x_wins ? x_wins : match_phrase(at, end, "1:0"),
        [O_WINS] = o_wins ? o_wins : match_phrase(at, end, "0:1"),
        [DRAW] = match_score(at, end, "1/2|½|0.5", ":" DASHES, "1/2|½|0.5"),
    };
    for (int candidate = NO_RESULT; candidate <= DRAW; candidate++) {
        const uint8_t *result_end = ends_by_result[candidate];
        const int next = peek_character(result_end, end);
        if (!result_end || is_word_character(next) || next == '/') continue;
        if (next == ',' && is_digit(peek_character(result_end + 1, end))) continue;
        *result = candidate;
        return result_end;
    }
    return NULL;
}

/* VERDICT */
static const uint8_t *match_verdict(const uint8_t *at, const uint8_t *end, int32_t *result) {
    static const struct {
        const char *words, *scores;
    } VERDICTS[] = {
        [X_WINS] = {"x wins|x won", "1-0|1–0"},
        [O_WINS] = {"o wins|o won", "0-1|0–1"},
        [DRAW] = {"drawn|draw|tie", "1/2-1/2|1/2–1/2|½-½|½–½"},
    };
    if (!is_one_of(*at, "(XOxoDTdt")) return NULL;
    for (int candidate = X_WINS; candidate <= DRAW; candidate++) {
        const uint8_t *verdict_end = skip_one_of(match_word(at, end, VERDICTS[candidate].words), end, "!");
        if (*at == '(') {
            const uint8_t *words_end = match_phrase(at + 1, end, VERDICTS[candidate].words);
            const uint8_t *score_end = match_phrase(at + 1, end, VERDICTS[candidate].scores);
            verdict_end = match_one_of(words_end ? words_end : score_end, end, ")");
        }
        if (!verdict_end) continue;
        *result = candidate;
        return verdict_end;
    }
    return NULL;
}

/* Return whether a code point is certainly a letter. `is_word_character` also accepts some that are not. */
static bool is_known_letter(int c) {
    static const CharacterRange LETTERS[] = {
        {'A', 'Z'},     {'a', 'z'},     {0xC0, 0xD6},     {0xD8, 0xF6},     {0xF8, 0x24F},
        {0x388, 0x38A}, {0x38E, 0x3A1}, {0x3A3, 0x3F5},   {0x400, 0x481},   {0x5D0, 0x5EA},
        {0x620, 0x64A}, {0x3041, 0x3096}, {0x30A1, 0x30FA}, {0x4E00, 0x9FA5}, {0xAC00, 0xD7A3},
    };
    return is_in_ranges(c, LETTERS, LENGTH(LETTERS));
}

/* The form "(12)" of a NUMBER */
static const uint8_t *match_number_in_parentheses(const uint8_t *at, const uint8_t *end) {
    const uint8_t *const number_end = match_one_of(match_digits(at + 1, end, 3), end, ")");
    const uint8_t *const move = skip_blanks(number_end, end);
    const bool is_pair = move && end - move >= 3 && is_digit_pair(move);
    const bool is_numeric_move = is_pair && (move[1] == ',' || (move[0] != '0' && move[2] != '0'));
    return is_numeric_move || is_known_letter(peek_character(move, end)) ? number_end : NULL;
}

/* NUMBER */
static const uint8_t *match_move_number(const uint8_t *at, const uint8_t *end, int32_t *number) {
    const uint8_t *const label_end = skip_blanks(match_phrase(at, end, "move"), end);
    const uint8_t *const digits = label_end ? label_end : at + (*at == '(');
    const uint8_t *const digits_end = match_digits(digits, end, 6);
    const uint8_t *const mark = skip_one_of(digits_end, end, " \t");
    const uint8_t *const bracket_end = match_phrase(mark, end, ".)");
    const uint8_t *number_end;
    if (*at == '(') number_end = match_number_in_parentheses(at, end);
    else if (is_word_character(peek_character(skip_blanks(bracket_end, end), end))) number_end = bracket_end;
    else if (match_one_of(mark, end, ".")) number_end = skip_any_of(mark, end, ".");
    else number_end = match_one_of(mark, end, "…:");
    if (number_end) *number = leading_number(bytes_between(digits, digits_end));
    return number_end;
}

/* ---- Comments and glyphs ---- */

#define PLACE_WORDS "top|bottom|left|right|middle|centre|center"
enum { MAX_REMARK_CHARACTERS = 500 };

/* Return the first of these characters from `at` on. Returns NULL if there is none within the length of a remark. */
static const uint8_t *find_remark_end(const uint8_t *at, const uint8_t *end, const char *characters) {
    for (int count = 0; at < end && count <= MAX_REMARK_CHARACTERS; count++) {
        if (is_one_of(*at, characters) && *at < 0x80) return at;
        read_character(&at, end);
    }
    return NULL;
}

static const uint8_t *match_letters(const uint8_t *at, const uint8_t *end, int count) {
    for (; count; count--)
        if (at == end || !is_known_letter(read_character(&at, end))) return NULL;
    return at;
}

/* Return whether a word of two or more letters starts at `at`, and cannot be part of a move. */
static bool starts_prose_word(const uint8_t *at, const uint8_t *end) {
    const uint8_t *const word_end = skip_while(match_letters(at, end, 2), end, is_known_letter);
    if (!word_end || is_word_character(peek_character(word_end, end))) return false;
    const Bytes word = bytes_between(at, word_end);
    const bool names_square = word.size == 2 && skip_any_of(at, word_end, "abcdefghiABCDEFGHI") == word_end;
    return !names_square && !is_phrase(word, PLACE_WORDS "|ne|nw|se|sw|move|plays|played");
}

/* REMARK */
static const uint8_t *match_remark(const uint8_t *at, const uint8_t *end) {
    if (*at == '[') {
        const uint8_t *const rest = match_word(at + 1, end, PLACE_WORDS) ? NULL : match_letters(at + 1, end, 3);
        return rest ? match_one_of(find_remark_end(rest, end, "[]{}\n"), end, "]") : NULL;
    }
    const uint8_t *const remark_end =
        *at == '(' ? match_one_of(find_remark_end(at + 1, end, "(){}\n"), end, ")") : NULL;
    while (remark_end && at < remark_end) {
        const int previous = read_character(&at, end);
        if (previous != '-' && !is_word_character(previous) && starts_prose_word(at, remark_end)) return remark_end;
    }
    return NULL;
}

/* COMMENT and LINE_COMMENT */
static const uint8_t *match_comment(const uint8_t *at, const uint8_t *end, int syntax) {
    if (*at == ';' && syntax == UPGN) return find_byte(at, end, '\n');
    return *at == '{' ? match_one_of(find_byte(at, end, '}'), end, "}") : NULL;
}

/* GLYPH */
static const uint8_t *match_glyph(const uint8_t *at, const uint8_t *end, int32_t *glyph) {
    if (*at == '$') {
        const uint8_t *const digits_end = match_digits(at + 1, end, 3);
        if (digits_end) *glyph = leading_number(bytes_between(at + 1, digits_end));
        return digits_end;
    }
    if (*at != '!' && *at != '?') return NULL;
    *glyph = suffix_glyph(*at, peek_character(at + 1, end));
    return skip_one_of(at + 1, end, "!?");
}

/* ---- Words ---- */

/* BRACKETED */
static const uint8_t *match_bracketed_move(const uint8_t *at, const uint8_t *end) {
    at = match_one_of(at, end, "([");
    for (int count = 1; at && count <= 3; count++) {
        at = skip_blanks(at, end);
        if (count < 3) at = skip_one_of(at, end, "-");
        at = skip_blanks(match_digits(at, end, 1), end);
        if (count > 1 && match_one_of(at, end, ")]")) return at + 1;
        at = match_one_of(at, end, ",");
    }
    return NULL;
}

/* DIGITS and WORD. A word goes on across a dash or a slash, and a number goes on across a comma. */
static const uint8_t *match_move_word(const uint8_t *at, const uint8_t *end) {
    const bool is_numeric = is_digit(*at);
    const uint8_t *word_end = NULL;
    while (is_word_character(peek_character(at, end))) {
        word_end = skip_while(at, end, is_word_character);
        at = match_one_of(word_end, end, "/" DASHES);
        if (at || !is_numeric || !match_one_of(word_end, end, ",")) continue;
        const uint8_t *const digits_end = skip_while(word_end + 1, end, is_digit);
        const bool is_move_number = match_one_of(digits_end, end, ".");
        if (digits_end > word_end + 1 && !is_move_number) at = word_end + 1;
    }
    return word_end;
}

/* ---- Choosing among the lexemes ---- */

/* This kind is not returned to the caller. */
enum { IGNORED_LEXEME = -1 };

/* If `end` is not NULL, complete the lexeme and return true. */
static bool accept_lexeme(Lexeme *lexeme, int kind, const uint8_t *end) {
    if (!end) return false;
    lexeme->kind = kind;
    lexeme->text = bytes_between(lexeme->text.data, end);
    return true;
}

/* Complete the lexeme that starts at `lexeme->text.data`. The kinds are tried in the order of their priorities. */
static bool match_lexeme(Bytes text, int syntax, Lexeme *lexeme) {
    const uint8_t *const at = lexeme->text.data, *const end = end_of(text);
    const bool is_plain = syntax == PLAIN_TEXT;
    int32_t *const value = &lexeme->value;
    TagPair unused_tag;
    return accept_lexeme(lexeme, IGNORED_LEXEME, match_gap(at, end)) ||
           accept_lexeme(lexeme, TAG_LEXEME, is_plain ? NULL : match_tag_pair(at, end, &unused_tag)) ||
           accept_lexeme(lexeme, RESULT_LEXEME, match_result(text, at, value)) ||
           accept_lexeme(lexeme, VERDICT_LEXEME, match_verdict(at, end, value)) ||
           accept_lexeme(lexeme, NUMBER_LEXEME, match_move_number(at, end, value)) ||
           accept_lexeme(lexeme, REMARK_LEXEME, is_plain ? match_remark(at, end) : NULL) ||
           accept_lexeme(lexeme, PASS_LEXEME, match_pass(at, end)) ||
           accept_lexeme(lexeme, IGNORED_LEXEME, is_plain ? match_side(at, end) : NULL) ||
           accept_lexeme(lexeme, WORD_LEXEME, match_move_word(at, end)) ||
           accept_lexeme(lexeme, WORD_LEXEME, match_bracketed_move(at, end)) ||
           accept_lexeme(lexeme, GLYPH_LEXEME, is_plain ? NULL : match_assessment(at, end, value)) ||
           accept_lexeme(lexeme, GLYPH_LEXEME, match_glyph(at, end, value)) ||
           accept_lexeme(lexeme, COMMENT_LEXEME, match_comment(at, end, syntax)) ||
           accept_lexeme(lexeme, SUFFIX_LEXEME, match_one_of(at, end, "#+")) ||
           accept_lexeme(lexeme, OPEN_LEXEME, match_one_of(at, end, "(")) ||
           accept_lexeme(lexeme, CLOSE_LEXEME, match_one_of(at, end, ")")) ||
           accept_lexeme(lexeme, IGNORED_LEXEME, match_separator(text, at, syntax));
}

Lexeme next_lexeme(Bytes text, const uint8_t *at, int syntax) {
    int line_breaks = 0;
    while (at < end_of(text)) {
        line_breaks += *at == '\n';
        Lexeme lexeme = {.text = {at, 0}, .kind = BAD_LEXEME, .line_breaks = line_breaks};
        if (!match_lexeme(text, syntax, &lexeme) || lexeme.kind != IGNORED_LEXEME) return lexeme;
        at = end_of(lexeme.text);
    }
    return (Lexeme){.text = {at, 0}, .kind = END_LEXEME, .line_breaks = line_breaks};
}
