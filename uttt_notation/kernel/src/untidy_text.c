/* This file turns lexemes into tokens, for move text that the fast path in tokeniser.c has given up on.

   It checks that the lexemes come in an order that the grammars allow, and finds the squares of the words. That needs
   the notation: "3 5" is one move in row-col but two in index, "e5-d6" is two moves, and a bare "12" is a move number
   in grid. records/move_resolution.py does the same for the grammars. */
#include "lexer.h"
#include "tokens.h"

typedef struct {
    Tokeniser *tokeniser;
    Lexeme current;
    bool has_position; /* the game has a start position, so its move numbers need not start at 1 */
    bool has_numbers, has_verdict;
    bool follows_bare_number; /* the last word was passed over as a move number, so nothing may annotate it */
    int main_line_words, main_line_moves;
} UntidyReader;

static Lexeme lexeme_after(const UntidyReader *reader, Lexeme lexeme) {
    const Tokeniser *tokeniser = reader->tokeniser;
    return next_lexeme(bytes_between(tokeniser->text, tokeniser->end), end_of(lexeme.text), tokeniser->syntax);
}

/* ---- Words ---- */

/* Extend a hash by a word as the notations spell it: with plain hyphens, and without brackets or spaces. */
static uint64_t hash_normalised_word(uint64_t hash, Bytes word) {
    for (const uint8_t *at = word.data; at < end_of(word);) {
        const int c = read_character(&at, end_of(word));
        if (!is_one_of(c, "()[] \t")) hash = hash_byte(hash, is_one_of(c, DASHES) ? '-' : c < 0x80 ? c : 0);
    }
    return hash;
}

/* Return whether a word and the bracket after it are a move number such as "12)". */
static bool has_closing_bracket(const UntidyReader *reader, Lexeme word) {
    return !reader->tokeniser->depth && lexeme_after(reader, word).kind == CLOSE_LEXEME;
}

static bool is_short_number(Bytes word) { return match_digits(word.data, end_of(word), 3) == end_of(word); }

/* Add the one move that the current word makes together with the next ones on its line, such as "3 5". */
static bool add_joined_move(UntidyReader *reader) {
    const Notation *notation = reader->tokeniser->notation;
    const uint8_t *const start = reader->current.text.data;
    Lexeme last = reader->current;
    uint64_t hash = hash_normalised_word(0, last.text);
    for (int level = 1; level < notation->levels; level++) {
        last = lexeme_after(reader, last);
        if (last.kind != WORD_LEXEME || last.line_breaks || has_closing_bracket(reader, last)) return false;
        hash = hash_normalised_word(hash_byte(hash, notation->joiner), last.text);
    }
    const int square = look_up_square(notation, hash);
    if (square == UNKNOWN_WORD) return false;
    add_token(reader->tokeniser, square, start, end_of(last.text) - start);
    reader->current = last;
    if (!reader->tokeniser->depth) reader->main_line_words += notation->levels - 1;
    return true;
}

static const uint8_t *find_one_of(const uint8_t *at, const uint8_t *end, const char *characters) {
    while (at < end && !match_one_of(at, end, characters)) read_character(&at, end);
    return at;
}

/* Add the moves of a word such as "e5-d6" or "6,0,2,2". If any is no move, add nothing and return false. */
static bool add_separated_moves(Tokeniser *tokeniser, Bytes word, const char *separators, int parts_per_move) {
    const int count_before = tokeniser->count;
    const uint8_t *const end = end_of(word);
    for (const uint8_t *at = word.data; at;) {
        const uint8_t *move_end = find_one_of(at, end, separators);
        int parts = 1;
        for (; parts < parts_per_move && move_end < end; parts++) move_end = find_one_of(move_end + 1, end, separators);
        const int square = look_up_square(tokeniser->notation, hash_normalised_word(0, bytes_between(at, move_end)));
        if (parts < parts_per_move || square == UNKNOWN_WORD) {
            tokeniser->count = count_before;
            return false;
        }
        add_token(tokeniser, square, at, move_end - at);
        at = match_one_of(move_end, end, separators);
    }
    return true;
}

static bool add_several_moves(Tokeniser *tokeniser, Bytes word) {
    if (word.data[0] == '(' || word.data[0] == '[' || word.size > MAX_RUN_SIZE) return false;
    if (add_concatenated_moves(tokeniser, word.data, end_of(word))) return true;
    if (!tokeniser->notation->is_numeric) return add_separated_moves(tokeniser, word, "/" DASHES, 1);
    return add_separated_moves(tokeniser, word, ",", 1) ||
           add_separated_moves(tokeniser, word, ",", tokeniser->notation->levels);
}

/* A bare number is a move number if it fits its place in the main line. Elsewhere it always is. */
static bool is_bare_move_number(const UntidyReader *reader, Bytes word) {
    if (reader->tokeniser->notation->is_numeric || !is_short_number(word)) return false;
    return reader->has_position || reader->tokeniser->depth || leading_number(word) <= reader->main_line_moves + 2;
}

/* Add the current word as a move, as the first part of a move, or as several moves. */
static void add_word(UntidyReader *reader) {
    Tokeniser *tokeniser = reader->tokeniser;
    const Bytes word = reader->current.text;
    const int square = look_up_square(tokeniser->notation, hash_normalised_word(0, word));
    if (square == UNKNOWN_WORD) {
        if (tokeniser->notation->joiner && add_joined_move(reader)) return;
        if (add_several_moves(tokeniser, word)) return;
        reader->follows_bare_number = is_bare_move_number(reader, word);
        if (reader->follows_bare_number) return;
        tokeniser->unknown_words++;
    }
    add_token(tokeniser, square, word.data, (ptrdiff_t)word.size);
}

/* ---- The order of the lexemes. Each function returns false if the current lexeme may not stand here. ---- */

/* In a game without move numbers, a number far ahead of the game is more likely a move with a stray bracket. */
static bool read_number_with_bracket(UntidyReader *reader) {
    const Bytes word = reader->current.text;
    const int words = reader->main_line_words;
    reader->current = lexeme_after(reader, reader->current);
    return is_short_number(word) && (reader->has_numbers || !words || leading_number(word) <= 2 * words + 2);
}

static bool read_turn(UntidyReader *reader) {
    Tokeniser *tokeniser = reader->tokeniser;
    const Lexeme lexeme = reader->current;
    if (tokeniser->has_result) return false;
    if (lexeme.kind == NUMBER_LEXEME || (lexeme.kind == WORD_LEXEME && has_closing_bracket(reader, lexeme))) {
        if (lexeme.kind == WORD_LEXEME && !read_number_with_bracket(reader)) return false;
        reader->has_numbers = true;
        tokeniser->after_move = false;
        return true;
    }
    const int count_before = tokeniser->count;
    reader->follows_bare_number = false;
    if (lexeme.kind == PASS_LEXEME) add_token(tokeniser, PASS, lexeme.text.data, 2);
    else add_word(reader);
    tokeniser->after_move = true;
    if (!tokeniser->depth) {
        reader->main_line_words++;
        reader->main_line_moves += tokeniser->count - count_before;
    }
    return true;
}

/* A verdict may follow a result, but must not contradict it. */
static bool read_ending(UntidyReader *reader) {
    Tokeniser *tokeniser = reader->tokeniser;
    const Lexeme lexeme = reader->current;
    if (tokeniser->depth || reader->has_verdict || (tokeniser->has_result && lexeme.kind == RESULT_LEXEME))
        return false;
    reader->has_verdict = lexeme.kind == VERDICT_LEXEME;
    tokeniser->after_move = false;
    if (tokeniser->result) return tokeniser->result == lexeme.value;
    set_result(tokeniser, lexeme.text.data, (int)lexeme.text.size, lexeme.value);
    return true;
}

static bool read_annotation(UntidyReader *reader) {
    Tokeniser *tokeniser = reader->tokeniser;
    const Lexeme lexeme = reader->current;
    const uint8_t *const at = lexeme.text.data;
    if (reader->follows_bare_number || (lexeme.kind != COMMENT_LEXEME && !tokeniser->after_move)) return false;
    if (lexeme.kind == OPEN_LEXEME) return open_variation(tokeniser, at);
    if (lexeme.kind == GLYPH_LEXEME) add_annotation(tokeniser, GLYPH, at, lexeme.value);
    if (lexeme.kind == COMMENT_LEXEME || lexeme.kind == REMARK_LEXEME) {
        const int delimiters = *at == ';' ? 1 : 2;
        add_annotation(tokeniser, COMMENT, at + 1, (ptrdiff_t)lexeme.text.size - delimiters);
    }
    return true;
}

static bool read_lexeme(UntidyReader *reader) {
    switch (reader->current.kind) {
    case BAD_LEXEME:
    case TAG_LEXEME: return false;
    case NUMBER_LEXEME:
    case WORD_LEXEME:
    case PASS_LEXEME: return read_turn(reader);
    case RESULT_LEXEME:
    case VERDICT_LEXEME: return read_ending(reader);
    case CLOSE_LEXEME:
        reader->follows_bare_number = false;
        return close_variation(reader->tokeniser, reader->current.text.data);
    default: return read_annotation(reader);
    }
}

bool tokenise_untidy_text(Tokeniser *tokeniser, bool has_position) {
    UntidyReader reader = {tokeniser, .current.text.data = tokeniser->text, .has_position = has_position};
    do {
        reader.current = lexeme_after(&reader, reader.current);
    } while (reader.current.kind != END_LEXEME && read_lexeme(&reader));

    const bool has_ended = reader.current.kind == END_LEXEME;
    const bool is_unclosed = has_ended || reader.current.kind == RESULT_LEXEME || reader.current.kind == VERDICT_LEXEME;
    tokeniser->error = reader.current.text.data;
    if (tokeniser->depth && is_unclosed)
        tokeniser->error = tokeniser->text + tokeniser->tokens[tokeniser->open_variations[tokeniser->depth - 1]].offset;
    for (int depth = 0; depth < tokeniser->depth; depth++)
        tokeniser->tokens[tokeniser->open_variations[depth]].end_index = tokeniser->count - 1;
    return has_ended && !tokeniser->depth;
}
