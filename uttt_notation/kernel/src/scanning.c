/* This file matches patterns in UTF-8 text. scanning.h describes each function. */
#include "scanning.h"

int peek_character(const uint8_t *at, const uint8_t *end) { return at && at < end ? read_character(&at, end) : 0; }

const uint8_t *previous_character(const uint8_t *start, const uint8_t *at) {
    at--;
    while (at > start && (*at & 0xC0) == 0x80) at--;
    return at;
}

bool is_one_of(int c, const char *characters) {
    if (c < 0x80) {
        while (*characters && *characters != c) characters++;
        return *characters;
    }
    const Bytes list = string_bytes(characters);
    for (const uint8_t *at = list.data; at < end_of(list);)
        if (read_character(&at, end_of(list)) == c) return true;
    return false;
}

bool is_unicode_space(int c) {
    static const CharacterRange SPACES[] = {
        {0x09, 0x0D},     {0x1C, 0x20},     {0x85, 0x85},     {0xA0, 0xA0},     {0x1680, 0x1680},
        {0x2000, 0x200A}, {0x2028, 0x2029}, {0x202F, 0x202F}, {0x205F, 0x205F}, {0x3000, 0x3000},
    };
    return is_in_ranges(c, SPACES, LENGTH(SPACES));
}

const uint8_t *match_one_of(const uint8_t *at, const uint8_t *end, const char *characters) {
    return at && at < end && is_one_of(read_character(&at, end), characters) ? at : NULL;
}

const uint8_t *skip_one_of(const uint8_t *at, const uint8_t *end, const char *characters) {
    const uint8_t *next = match_one_of(at, end, characters);
    return next ? next : at;
}

const uint8_t *skip_any_of(const uint8_t *at, const uint8_t *end, const char *characters) {
    for (const uint8_t *next; (next = match_one_of(at, end, characters));) at = next;
    return at;
}

const uint8_t *skip_while(const uint8_t *at, const uint8_t *end, bool (*test)(int c)) {
    for (const uint8_t *next = at; at && at < end && test(read_character(&next, end));) at = next;
    return at;
}

const uint8_t *match_digits(const uint8_t *at, const uint8_t *end, int max_count) {
    const uint8_t *digits_end = skip_while(at, end, is_digit);
    return digits_end != at && digits_end - at <= max_count ? digits_end : NULL;
}

/* Match the alternative that `*alternatives` starts with. Then point that at the next one, or set it to NULL. */
static const uint8_t *match_next_alternative(const uint8_t *at, const uint8_t *end, const char **alternatives) {
    const char *expected = *alternatives;
    for (; *expected && *expected != '|'; expected++) {
        const bool matches = at && at < end && (is_letter(*at) ? *at | LOWER_CASE_BIT : *at) == (uint8_t)*expected;
        at = matches ? at + 1 : NULL;
    }
    *alternatives = *expected ? expected + 1 : NULL;
    return at;
}

const uint8_t *match_phrase(const uint8_t *at, const uint8_t *end, const char *alternatives) {
    const uint8_t *match = NULL;
    while (at && alternatives && !match) match = match_next_alternative(at, end, &alternatives);
    return match;
}

const uint8_t *match_word(const uint8_t *at, const uint8_t *end, const char *alternatives) {
    while (at && alternatives) {
        const uint8_t *match = match_next_alternative(at, end, &alternatives);
        if (match && !is_word_character(peek_character(match, end))) return match;
    }
    return NULL;
}

bool is_phrase(Bytes text, const char *alternatives) {
    while (text.size && alternatives)
        if (match_next_alternative(text.data, end_of(text), &alternatives) == end_of(text)) return true;
    return false;
}

int leading_number(Bytes text) {
    int number = 0;
    for (size_t i = 0; i < text.size && is_digit(text.data[i]); i++) number = 10 * number + text.data[i] - '0';
    return number;
}
