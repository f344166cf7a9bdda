/* This file splits tidy move text into tokens, quickly. It leaves all other text to untidy_text.c.

   Each `read_...` function is given the position of something in the text. It adds that thing's tokens, and returns the
   position after it. It returns NULL if the text there is not what it reads.

   The text is in one of four syntaxes: our UPGN, another program's PGN-like format called UGN, PLAIN_TEXT as people
   type it, or a MOVE_LIST, which is a series of items that each end with NUL. */
#include "rules.h"
#include "tokens.h"

#define UTF8_ONE_HALF "\xC2\xBD"

static inline bool is_alphanumeric(int c) { return is_digit(c) || is_letter(c); }
static inline bool is_space_or_tab(int c) { return c == ' ' || c == '\t'; }
static inline bool is_space_or_newline(int c) { return c == ' ' || c == '\n'; }

/* Return the byte at `at`. Past the end of the text, return a newline, which ends every kind of token. */
static inline int peek(const Tokeniser *tokeniser, const uint8_t *at) { return at < tokeniser->end ? *at : '\n'; }

static inline bool starts_with(const Tokeniser *tokeniser, const uint8_t *at, const char *prefix) {
    return (size_t)(tokeniser->end - at) >= strlen(prefix) && !memcmp(at, prefix, strlen(prefix));
}

/* ---- Moves ---- */

/* Return the end of the word that starts at `at`. This must agree with the grammar's MOVE. */
static inline const uint8_t *find_word_end(const Tokeniser *tokeniser, const uint8_t *at) {
    if (tokeniser->syntax == MOVE_LIST) return find_byte(at, tokeniser->end, 0);
    const bool is_numeric = is_digit(*at);
    for (;; at++) {
        const int c = peek(tokeniser, at);
        if (is_alphanumeric(c)) continue;
        /* A word goes on across a dash or a slash, and a number goes on across a comma. */
        const int next = peek(tokeniser, at + 1);
        const bool goes_on = c == '-' || c == '/' ? is_alphanumeric(next) : c == ',' && is_numeric && is_digit(next);
        if (!goes_on) return at;
    }
}

/* Read a move that is written as several words on one line, such as "3 5". The first word runs from `start` to `end`,
   and has the given hash. */
static const uint8_t *read_multi_word_move(Tokeniser *tokeniser, const uint8_t *start, const uint8_t *end,
                                           uint64_t hash) {
    for (int level = 1; level < tokeniser->notation->levels; level++) {
        const bool is_list = tokeniser->syntax == MOVE_LIST;
        const uint8_t *at = is_list ? end + 1 : end;
        while (!is_list && at < tokeniser->end && (is_space_or_tab(*at) || *at == ',')) at++;
        if (!is_alphanumeric(peek(tokeniser, at))) return NULL;
        end = find_word_end(tokeniser, at);
        hash = hash_word(hash_byte(hash, tokeniser->notation->joiner), at, end);
    }
    const int square = look_up_square(tokeniser->notation, hash);
    if (square == UNKNOWN_WORD) return NULL;
    add_token(tokeniser, square, start, end - start);
    return end;
}

/* Add the moves of a word such as "54,8,75", in which each move takes `numbers_per_move` numbers. If any of them is no
   move, add nothing and return false. */
static bool add_comma_separated_moves(Tokeniser *tokeniser, const uint8_t *at, const uint8_t *end,
                                      int numbers_per_move) {
    const int count_before = tokeniser->count;
    while (at < end) {
        const uint8_t *move_end = find_byte(at, end, ',');
        int numbers = 1;
        for (; numbers < numbers_per_move && move_end < end; numbers++) move_end = find_byte(move_end + 1, end, ',');
        const int square = look_up_square(tokeniser->notation, hash_word(0, at, move_end));
        const bool has_trailing_comma = move_end + 1 == end;
        if (numbers < numbers_per_move || square == UNKNOWN_WORD || has_trailing_comma) {
            tokeniser->count = count_before;
            return false;
        }
        add_token(tokeniser, square, at, move_end - at);
        at = move_end + (move_end < end);
    }
    return true;
}

/* Read a word as a move, as the first part of a move, or as several moves. Failing those, add an UNKNOWN_WORD.
   untidy_text.c splits words in the same way. */
static inline const uint8_t *read_word(Tokeniser *tokeniser, const uint8_t *at) {
    const Notation *notation = tokeniser->notation;
    const uint8_t *end = find_word_end(tokeniser, at);
    const uint64_t hash = hash_word(0, at, end);
    const int square = look_up_square(notation, hash);
    tokeniser->after_move = true;
    if (square == UNKNOWN_WORD) {
        const uint8_t *move_end = notation->joiner ? read_multi_word_move(tokeniser, at, end, hash) : NULL;
        if (move_end) return move_end;
        if (add_concatenated_moves(tokeniser, at, end)) return end;
        if (notation->is_numeric && end > at && end - at <= MAX_RUN_SIZE) {
            if (add_comma_separated_moves(tokeniser, at, end, 1)) return end;
            if (add_comma_separated_moves(tokeniser, at, end, notation->levels)) return end;
        }
        tokeniser->unknown_words++;
    }
    add_token(tokeniser, square, at, end - at);
    return end;
}

/* Read a move such as "(3, 5)" or "[5,3,7]". */
static const uint8_t *read_bracketed_move(Tokeniser *tokeniser, const uint8_t *start) {
    const uint8_t *at = start;
    uint64_t hash = 0;
    int digits = 0;
    do {
        at++; /* past the bracket or the comma */
        while (is_space_or_tab(peek(tokeniser, at))) at++;
        if (!is_digit(peek(tokeniser, at))) return NULL;
        if (digits) hash = hash_byte(hash, ',');
        hash = hash_byte(hash, *at);
        digits++;
        at++;
        while (is_space_or_tab(peek(tokeniser, at))) at++;
    } while (peek(tokeniser, at) == ',' && digits < 3);
    if (digits < 2 || (peek(tokeniser, at) != ')' && peek(tokeniser, at) != ']')) return NULL;
    const int square = look_up_square(tokeniser->notation, hash);
    tokeniser->unknown_words += square == UNKNOWN_WORD;
    tokeniser->after_move = true;
    add_token(tokeniser, square, start, at + 1 - start);
    return at + 1;
}

static inline const uint8_t *read_pass(Tokeniser *tokeniser, const uint8_t *at) {
    tokeniser->after_move = true;
    add_token(tokeniser, PASS, at, 2);
    return at + 2;
}

/* ---- Annotations ---- */

/* Read a glyph such as "$14", which has up to three digits. */
static const uint8_t *read_numbered_glyph(Tokeniser *tokeniser, const uint8_t *start) {
    const uint8_t *at = start + 1;
    int number = 0;
    while (is_digit(peek(tokeniser, at)) && at - start <= 3) number = 10 * number + *at++ - '0';
    if (!tokeniser->after_move || at == start + 1 || is_digit(peek(tokeniser, at))) return NULL;
    add_annotation(tokeniser, GLYPH, start, number);
    return at;
}

/* Read a glyph such as "!" or "?!". */
static const uint8_t *read_suffix_glyph(Tokeniser *tokeniser, const uint8_t *at) {
    const int next = peek(tokeniser, at + 1);
    add_annotation(tokeniser, GLYPH, at, suffix_glyph(*at, next));
    return at + 1 + (next == '!' || next == '?');
}

/* Read a symbol that assesses the position, such as "+-". White space must follow it. */
static const uint8_t *read_assessment_glyph(Tokeniser *tokeniser, const uint8_t *at) {
    for (size_t i = 0; i < sizeof ASSESSMENTS / sizeof *ASSESSMENTS; i++) {
        const uint8_t *end = at + strlen(ASSESSMENTS[i].symbol);
        if (!starts_with(tokeniser, at, ASSESSMENTS[i].symbol) || !is_space(peek(tokeniser, end))) continue;
        add_annotation(tokeniser, GLYPH, at, ASSESSMENTS[i].glyph);
        return end;
    }
    return NULL;
}

/* ---- Move numbers, results and punctuation ---- */

/* Read a result of `size` bytes, which must stand by itself outside any variation. It adds no token. */
static const uint8_t *read_result(Tokeniser *tokeniser, const uint8_t *at, int size, int result) {
    const int next = peek(tokeniser, at + size);
    const int previous = at > tokeniser->text ? at[-1] : ' ';
    if (tokeniser->depth || previous == '/' || previous == '-' || is_alphanumeric(previous)) return NULL;
    if (!is_space(next) && next != '{') return NULL;
    set_result(tokeniser, at, size, result);
    return at + size;
}

/* Return whether a move of this number could come next, going by the tokens so far. The inner bracket
   estimates the number of moves, since an annotation adds up to two tokens. Twice that is a generous limit. */
static inline bool is_plausible_move_number(const Tokeniser *tokeniser, int number) {
    return number <= 2 * (tokeniser->count - 2 * tokeniser->annotations) + 2;
}

/* Read whatever starts with a digit: a move number, a result or a move. A move number adds no token. */
static inline const uint8_t *read_numeric_word(Tokeniser *tokeniser, const uint8_t *start, bool starts_line) {
    const uint8_t *at = start;
    int number = 0;
    while (is_digit(peek(tokeniser, at)) && at - start < 3) number = 10 * number + *at++ - '0';
    const int next = peek(tokeniser, at);
    if (next == '.') {
        while (peek(tokeniser, at) == '.') at++;
        tokeniser->after_move = false;
        return peek(tokeniser, at) == ')' ? NULL : at;
    }
    /* "12: " and "12) " are move numbers only at the start of a line. */
    const bool has_number_suffix =
        next == ':' || (next == ')' && !tokeniser->depth && is_plausible_move_number(tokeniser, number));
    if (starts_line && has_number_suffix && is_space_or_tab(peek(tokeniser, at + 1))) {
        tokeniser->after_move = false;
        return at + 1;
    }
    if (starts_with(tokeniser, start, "1-0")) return read_result(tokeniser, start, 3, X_WINS);
    if (starts_with(tokeniser, start, "0-1")) return read_result(tokeniser, start, 3, O_WINS);
    if (starts_with(tokeniser, start, "0-0")) return read_result(tokeniser, start, 3, NO_RESULT);
    if (starts_with(tokeniser, start, "1/2-1/2")) return read_result(tokeniser, start, 7, DRAW);
    return read_word(tokeniser, start);
}

/* "(12)" may be a move number or a variation. The lexer tells which. */
static bool is_number_in_parentheses(const Tokeniser *tokeniser, const uint8_t *at) {
    const uint8_t *digits = ++at;
    while (is_digit(peek(tokeniser, at))) at++;
    return at > digits && peek(tokeniser, at) == ')';
}

/* Read anything that is not a word, a comment or a separator. */
static const uint8_t *read_punctuation(Tokeniser *tokeniser, const uint8_t *at) {
    const int c = *at;
    const int previous = at > tokeniser->text ? at[-1] : '\n';
    if (c == '(' || c == '[') {
        const uint8_t *end = read_bracketed_move(tokeniser, at);
        if (end) return end;
    }
    if (c == '*') return read_result(tokeniser, at, 1, NO_RESULT);
    if (starts_with(tokeniser, at, UTF8_ONE_HALF "-" UTF8_ONE_HALF)) return read_result(tokeniser, at, 5, DRAW);
    if (starts_with(tokeniser, at, "--") && peek(tokeniser, at + 2) != '-' && peek(tokeniser, at + 2) != '>')
        return read_pass(tokeniser, at);
    if (tokeniser->syntax == UPGN && tokeniser->after_move) {
        const uint8_t *end = read_assessment_glyph(tokeniser, at);
        if (end) return end;
    }

    /* Suffixes that only say what a move did are skipped, and so is the punctuation of a printed list. */
    const bool is_suffix = tokeniser->after_move && !is_space(previous);
    if (tokeniser->syntax == UGN) return is_suffix && (c == '!' || c == '/' || c == '#' || c == '%') ? at + 1 : NULL;
    if (tokeniser->syntax == PLAIN_TEXT && (c == ';' || c == '[' || c == ']' || c == '\'' || c == '"')) return at + 1;
    switch (c) {
    case '#':
    case '+': return is_suffix ? at + 1 : NULL;
    case '!':
    case '?': return tokeniser->after_move ? read_suffix_glyph(tokeniser, at) : NULL;
    case '$': return read_numbered_glyph(tokeniser, at);
    case '(': return !is_number_in_parentheses(tokeniser, at) && open_variation(tokeniser, at) ? at + 1 : NULL;
    case ')': return close_variation(tokeniser, at) ? at + 1 : NULL;
    default: return NULL;
    }
}

/* ---- The fast path ----

   Nearly all text looks like "12. e5 d6 {a comment} 12... 5-3 ". These functions read that by table lookups at fixed
   offsets, without searching for the ends of words. They may look at this many bytes without checking for the end. */
enum { FAST_PATH_LOOKAHEAD = 10 };

/* Return the square plus one of a move such as "5-3" or "5,3", or 0. */
static inline unsigned look_up_digit_pair(const Notation *notation, const uint8_t *at) {
    return is_digit_pair(at) ? notation->digit_pairs[at[1] == '-'][at[0] - '0'][at[2] - '0'] : 0;
}

/* Skip a move number such as "12. " or "3... ", if there is one. */
static inline const uint8_t *skip_move_number(const uint8_t *at) {
    if (at[2] == '.' && at[3] == ' ' && is_digit(at[0]) && is_digit(at[1])) return at + 4;
    if (!is_digit(at[0])) return at;
    if (at[1] == '.' && at[2] == ' ') return at + 3;
    const uint8_t *dots = at + 1 + is_digit(at[1]);
    return memcmp(dots, "... ", 4) ? at : dots + 4;
}

/* Return whether the next ten bytes have the shape of "12. e5 d6 ", as most of a game's text does. */
static inline bool is_numbered_move_pair(const uint8_t *at) {
    return !memcmp(at + 2, ". ", 2) && is_digit(at[0]) && is_digit(at[1]) && is_space_or_newline(at[6]) &&
           is_space_or_newline(at[9]);
}

static inline bool ends_move(int c, bool is_list) { return is_list ? !c : is_space_or_newline(c); }

/* Read for as long as the text has the common form, and return where that stops. This is never NULL. */
ALWAYS_INLINE const uint8_t *read_common_moves(Tokeniser *tokeniser, const uint8_t *at, const uint8_t *end,
                                               bool is_list) {
    /* Local copies stay in registers, whereas fields would be reloaded after each token is written. */
    const Notation *const notation = tokeniser->notation;
    const uint8_t *const text = tokeniser->text;
    Token *token = tokeniser->tokens + tokeniser->count;
    bool after_move = tokeniser->after_move;

    while (end - at >= FAST_PATH_LOOKAHEAD) {
        if (!is_list && is_numbered_move_pair(at)) {
            const unsigned first_entry = notation->two_byte_moves[two_bytes_at(at + 4)];
            const unsigned second_entry = notation->two_byte_moves[two_bytes_at(at + 7)];
            if (first_entry && second_entry) {
                *token++ = make_token(first_entry - 1, at + 4 - text, 2);
                *token++ = make_token(second_entry - 1, at + 7 - text, 2);
                at += 10;
                after_move = true;
                continue;
            }
        }
        const uint8_t *move = is_list ? at : skip_move_number(at);
        unsigned entry = notation->two_byte_moves[two_bytes_at(move)];
        if (entry && ends_move(move[2], is_list)) {
            *token++ = make_token(entry - 1, move - text, 2);
            at = move + 3;
        } else if ((entry = look_up_digit_pair(notation, move)) && ends_move(move[3], is_list)) {
            *token++ = make_token(entry - 1, move - text, 3);
            at = move + 4;
        } else if (!is_list && *at == '{') {
            const uint8_t *closing_brace = find_byte(at, end, '}');
            if (end - closing_brace <= 2) break;
            *token++ = make_token(COMMENT, at + 1 - text, closing_brace - at - 1);
            tokeniser->annotations++;
            at = closing_brace + 1 + is_space_or_newline(closing_brace[1]);
            continue;
        } else {
            break;
        }
        after_move = true;
    }
    tokeniser->count = (int)(token - tokeniser->tokens);
    tokeniser->after_move = after_move;
    return at;
}

/* ---- Whole texts ---- */

const uint8_t *tokenise_range(Tokeniser *tokeniser, const uint8_t *at, const uint8_t *end) {
    while (at && at < end) {
        if (!tokeniser->has_result) at = read_common_moves(tokeniser, at, end, false);
        if (at == end) break;
        const int c = *at;
        if (is_space_or_newline(c) || c == ',' || c == '\t') {
            at++;
        } else if (c == '{') {
            const uint8_t *closing_brace = find_byte(at, end, '}');
            add_annotation(tokeniser, COMMENT, at + 1, closing_brace - at - 1);
            at = closing_brace < end ? closing_brace + 1 : NULL;
        } else if (c == ';' && tokeniser->syntax != PLAIN_TEXT) {
            const uint8_t *line_end = find_byte(at, end, '\n');
            add_annotation(tokeniser, COMMENT, at + 1, line_end - at - 1);
            at = line_end;
        } else if (tokeniser->has_result) {
            at = NULL; /* only comments may follow the result */
        } else if (is_digit(c)) {
            const bool starts_line = at == tokeniser->text || at[-1] == '\n';
            at = read_numeric_word(tokeniser, at, starts_line);
        } else {
            at = is_letter(c) ? read_word(tokeniser, at) : read_punctuation(tokeniser, at);
        }
    }
    return at;
}

static const uint8_t *read_list_annotation(Tokeniser *tokeniser, const uint8_t *at) {
    const uint8_t *end = find_byte(at, tokeniser->end, 0);
    switch (peek(tokeniser, at + 1)) {
    case '{': add_annotation(tokeniser, COMMENT, at + 2, end - at - 2); return end;
    case '$': return read_numbered_glyph(tokeniser, at + 1) == end ? end : NULL;
    case '(': return open_variation(tokeniser, at) ? end : NULL;
    case ')': return close_variation(tokeniser, at) ? end : NULL;
    default: return NULL;
    }
}

static bool tokenise_move_list(Tokeniser *tokeniser) {
    const uint8_t *at = tokeniser->text;
    while (at < tokeniser->end) {
        /* The count is checked once per iteration. Each of its two steps adds fewer than MAX_RUN_SIZE tokens, and
           `reset_tokeniser` leaves room for that many beyond the limit. */
        const uint8_t *limit = tokeniser->end - at > MAX_RUN_SIZE ? at + MAX_RUN_SIZE : tokeniser->end;
        at = read_common_moves(tokeniser, at, limit, true);
        if (tokeniser->count > MAX_TOKENS) return false;
        if (at == tokeniser->end) break;
        if (*at == LIST_ANNOTATION_PREFIX) at = read_list_annotation(tokeniser, at);
        else if (starts_with(tokeniser, at, "--") && peek(tokeniser, at + 2) == 0) at = read_pass(tokeniser, at);
        else at = read_word(tokeniser, at);
        if (!at) return false;
        at += at < tokeniser->end; /* past the item's NUL */
    }
    return tokeniser->count <= MAX_TOKENS;
}

bool reset_tokeniser(Tokeniser *tokeniser, Bytes text, int syntax, int notation) {
    /* A token takes at least one byte of text, so adding tokens needs no check for room. */
    const size_t capacity = text.size < MAX_TOKENS ? text.size : MAX_TOKENS + 2 * MAX_RUN_SIZE;
    tokeniser->tokens = reserve(&tokeniser->token_memory, (capacity + 1) * sizeof(Token));
    tokeniser->notation = &NOTATIONS[notation % MAX_NOTATIONS];
    tokeniser->syntax = syntax;
    tokeniser->text = tokeniser->error = text.data;
    tokeniser->end = text.size ? text.data + text.size : text.data; /* an empty text may be a NULL pointer */
    tokeniser->count = tokeniser->unknown_words = tokeniser->annotations = tokeniser->variations = 0;
    tokeniser->depth = 0;
    tokeniser->result = NO_RESULT;
    tokeniser->after_move = tokeniser->has_result = false;
    return tokeniser->tokens != NULL;
}

bool tokenise_tidy_text(Tokeniser *tokeniser, Bytes text, int syntax, int notation) {
    if (!reset_tokeniser(tokeniser, text, syntax, notation) || syntax >= UNREADABLE) return false;
    if (syntax == MOVE_LIST) return tokenise_move_list(tokeniser) && !tokeniser->depth;
    if (text.size > MAX_TOKENS) return false; /* it might have too many tokens, and the grammar will count them */
    return !text.size || (tokenise_range(tokeniser, tokeniser->text, tokeniser->end) && !tokeniser->depth);
}

bool tokenise(Tokeniser *tokeniser, Bytes text, int syntax, int notation, bool has_position) {
    const bool is_tidy = tokenise_tidy_text(tokeniser, text, syntax, notation);
    const bool has_lexer = (syntax == UPGN || syntax == PLAIN_TEXT) && text.size <= MAX_TOKENS;
    if (is_tidy && !(has_lexer && tokeniser->unknown_words)) return true;
    const bool is_reset = reset_tokeniser(tokeniser, text, syntax, notation);
    return is_reset && has_lexer && tokenise_untidy_text(tokeniser, has_position);
}
