/* This header declares helpers for reading and writing UTF-8 text. */
#ifndef UTTT_TEXT_H
#define UTTT_TEXT_H

#include "buffer.h"

/* Return the code point at `*at`, which must be before `end`, and move `*at` past it. */
int read_character(const uint8_t **at, const uint8_t *end);

typedef struct {
    int first, last;
} CharacterRange;

/* The ranges must be in rising order. */
bool is_in_ranges(int c, const CharacterRange *ranges, size_t count);

/* Return whether a code point is a letter, a digit or an underscore.

   The kernel has no Unicode tables. Beyond ASCII, it takes everything for a letter that lies outside the blocks of
   punctuation and symbols. */
bool is_word_character(int c);

/* Return the next run of bytes that are not white space, and move `*at` past it. At the end, the word is empty. */
Bytes read_spaced_word(const uint8_t **at, const uint8_t *end);

void append_number(Buffer *buffer, int number);

/* Append the start of a user's text in quotes, with a space for each control code. */
void append_quoted(Buffer *buffer, Bytes text);

void append_strings(Buffer *buffer, const char *const *strings);

/* Append any number of C strings. */
#define APPEND(buffer, ...) append_strings(buffer, (const char *const[]){__VA_ARGS__, NULL})

#define LENGTH(array) (sizeof(array) / sizeof *(array))

static inline void append_bytes(Buffer *buffer, Bytes text) { append(buffer, text.data, text.size); }

static inline bool are_equal(Bytes one, Bytes other) {
    return one.size == other.size && (!one.size || !memcmp(one.data, other.data, one.size));
}

static inline Bytes string_bytes(const char *string) { return (Bytes){(const uint8_t *)string, strlen(string)}; }

/* These are indexed by side and by result. */
extern const char *const SIDE_NAMES[2];
extern const char *const RESULT_NAMES[4];

#endif
