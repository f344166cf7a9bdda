/* This file has helpers for reading and writing UTF-8 text. */
#include "text.h"

const char *const SIDE_NAMES[2] = {"X", "O"};
const char *const RESULT_NAMES[4] = {"*", "1-0", "0-1", "1/2-1/2"};

int read_character(const uint8_t **at, const uint8_t *end) {
    const int first = *(*at)++;
    if (first < 0xC0) return first;
    int further_bytes = first < 0xE0 ? 1 : first < 0xF0 ? 2 : 3;
    int c = first & 0x3F >> further_bytes;
    for (; further_bytes && *at < end && (**at & 0xC0) == 0x80; further_bytes--) c = c << 6 | (*(*at)++ & 0x3F);
    return c;
}

bool is_word_character(int c) {
    static const int SYMBOL_RANGES[][2] = {
        {0x80, 0xBF},     {0xD7, 0xD7},     {0xF7, 0xF7},     {0x2000, 0x2BFF}, {0x2E00, 0x3004},
        {0x3008, 0x303F}, {0xD800, 0xF8FF}, {0xFE00, 0xFE6F}, {0xFEFF, 0xFF0F}, {0xFFE0, 0xFFFF},
        {0x1F000, 0x1FFFF}, {0xE0000, 0x1FFFFF},
    };
    if (c < 0x80) return is_letter(c) || is_digit(c) || c == '_';
    for (size_t i = 0; i < LENGTH(SYMBOL_RANGES); i++)
        if (SYMBOL_RANGES[i][0] <= c && c <= SYMBOL_RANGES[i][1]) return false;
    return true;
}

Bytes read_spaced_word(const uint8_t **at, const uint8_t *end) {
    while (*at < end && is_space(**at)) ++*at;
    const uint8_t *const start = *at;
    while (*at < end && !is_space(**at)) ++*at;
    return bytes_between(start, *at);
}

/* The number must not be negative. */
void append_number(Buffer *buffer, int number) {
    if (number >= 10) append_number(buffer, number / 10);
    append_byte(buffer, '0' + number % 10);
}

void append_strings(Buffer *buffer, const char *const *strings) {
    for (; *strings; strings++) append_text(buffer, *strings);
}
