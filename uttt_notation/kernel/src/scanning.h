/* This header declares the functions with which the kernel matches patterns in UTF-8 text, since it has no regular
   expressions.

   Each `match_...` function returns the position after what it matches at `at`, or NULL if that is not there. It also
   returns NULL if `at` is NULL, so calls can follow one another without a check in between. */
#ifndef UTTT_SCANNING_H
#define UTTT_SCANNING_H

#include "text.h"

/* These are the hyphen, and what word processors put in its place. */
#define DASHES "-‐‑‒–—−"

/* Return the code point at `at`, or 0 at the end or if `at` is NULL. */
int peek_character(const uint8_t *at, const uint8_t *end);

/* Return the start of the character before `at`, which must be after `start`. */
const uint8_t *previous_character(const uint8_t *start, const uint8_t *at);

/* Return whether a code point is one of the characters of a string. */
bool is_one_of(int c, const char *characters);

bool is_unicode_space(int c);

/* Match one of these characters, or skip any number of them. */
const uint8_t *match_one_of(const uint8_t *at, const uint8_t *end, const char *characters);
const uint8_t *skip_any_of(const uint8_t *at, const uint8_t *end, const char *characters);

/* Skip one of these characters if it is there. */
const uint8_t *skip_one_of(const uint8_t *at, const uint8_t *end, const char *characters);

const uint8_t *skip_while(const uint8_t *at, const uint8_t *end, bool (*test)(int c));

/* Match from 1 to `max_count` digits, if no further digit follows. */
const uint8_t *match_digits(const uint8_t *at, const uint8_t *end, int max_count);

/* Match the first of some alternatives, such as "wins|won". They are in lower case, and the text may be in either. */
const uint8_t *match_phrase(const uint8_t *at, const uint8_t *end, const char *alternatives);

/* Like `match_phrase`, but no word character may follow the alternative. */
const uint8_t *match_word(const uint8_t *at, const uint8_t *end, const char *alternatives);

/* Return whether the whole of a text is one of some alternatives. */
bool is_phrase(Bytes text, const char *alternatives);

/* Return the number that the digits at the start of a text spell. There must be at most nine. */
int leading_number(Bytes text);

static inline const uint8_t *end_of(Bytes text) { return text.data + text.size; }

static inline const uint8_t *skip_blanks(const uint8_t *at, const uint8_t *end) { return skip_any_of(at, end, " \t"); }

#endif
