/* This header has the ways of adding tokens that the tokeniser's two parts share: tokeniser.c and untidy_text.c. */
#ifndef UTTT_TOKENS_H
#define UTTT_TOKENS_H

#include "tokeniser.h"

/* A word that contains a whole game, such as "e5d6...", is split into moves only up to this size. */
enum { MAX_RUN_SIZE = 6 * MAX_SQUARES };

static inline Token make_token(unsigned code, ptrdiff_t offset, ptrdiff_t size) {
    return (Token){.code = (uint16_t)code, .offset = (int32_t)offset, .size = (int32_t)size};
}

static inline void add_token(Tokeniser *tokeniser, int code, const uint8_t *at, ptrdiff_t size) {
    tokeniser->tokens[tokeniser->count++] = make_token(code, at - tokeniser->text, size);
}

/* Return the square of the word with this hash, or UNKNOWN_WORD. */
static inline int look_up_square(const Notation *notation, uint64_t hash) {
    const int entry = notation->words[find_word_slot(notation, hash)].square;
    return entry ? entry - 1 : UNKNOWN_WORD;
}

/* Add the moves of a word such as "e5d6", or of a run of ten or more pairs of digits. If any pair is no move, add
   nothing and return false. */
static inline bool add_concatenated_moves(Tokeniser *tokeniser, const uint8_t *at, const uint8_t *end) {
    const bool is_numeric = at < end && is_digit(*at);
    const int min_size = is_numeric ? 20 : 4;
    if ((end - at) % 2 || end - at < min_size || end - at > MAX_RUN_SIZE) return false;
    for (const uint8_t *pair = at; pair < end; pair += 2) {
        if (is_digit(pair[0]) != is_numeric || !is_digit(pair[1])) return false;
        if (!tokeniser->notation->two_byte_moves[two_bytes_at(pair)]) return false;
    }
    for (; at < end; at += 2) add_token(tokeniser, tokeniser->notation->two_byte_moves[two_bytes_at(at)] - 1, at, 2);
    return true;
}

static inline void add_annotation(Tokeniser *tokeniser, int code, const uint8_t *at, ptrdiff_t size_or_glyph) {
    tokeniser->annotations++;
    add_token(tokeniser, code, at, size_or_glyph);
}

/* Returns false if no variation may start here. */
static inline bool open_variation(Tokeniser *tokeniser, const uint8_t *at) {
    if (!tokeniser->after_move || tokeniser->depth == MAX_VARIATION_DEPTH) return false;
    tokeniser->open_variations[tokeniser->depth++] = tokeniser->count;
    tokeniser->variations++;
    tokeniser->after_move = false;
    add_annotation(tokeniser, VARIATION_START, at, 0);
    return true;
}

/* Returns false if no variation is open. */
static inline bool close_variation(Tokeniser *tokeniser, const uint8_t *at) {
    if (!tokeniser->depth) return false;
    const int start_index = tokeniser->open_variations[--tokeniser->depth];
    tokeniser->tokens[start_index].end_index = tokeniser->count;
    tokeniser->after_move = true;
    add_token(tokeniser, VARIATION_END, at, 1);
    return true;
}

static inline void set_result(Tokeniser *tokeniser, const uint8_t *at, int size, int result) {
    tokeniser->has_result = true;
    tokeniser->result = result;
    tokeniser->result_offset = (int32_t)(at - tokeniser->text);
    tokeniser->result_size = size;
}

/* Tokenise the whole text of a tokeniser that has just been reset. If this returns false, it has set `error`. */
bool tokenise_untidy_text(Tokeniser *tokeniser, bool has_position);

#endif
