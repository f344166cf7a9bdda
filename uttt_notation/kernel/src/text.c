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

bool is_in_ranges(int c, const CharacterRange *ranges, size_t count) {
    for (size_t i = 0; i < count && c >= ranges[i].first; i++)
        if (c <= ranges[i].last) return true;
    return false;
}

bool is_word_character(int c) {
    /* The gaps between the first ranges are letters and numbers such as "µ" and "½". */
    static const CharacterRange SYMBOLS[] = {
        {0x80, 0xA9},     {0xAB, 0xB1},     {0xB4, 0xB4},     {0xB6, 0xB8},     {0xBB, 0xBB},
        {0xBF, 0xBF},     {0xD7, 0xD7},     {0xF7, 0xF7},     {0x1680, 0x1680}, {0x2000, 0x2BFF},
        {0x2E00, 0x3004}, {0x3008, 0x303F}, {0xD800, 0xF8FF}, {0xFE00, 0xFE6F}, {0xFEFF, 0xFF0F},
        {0xFFE0, 0xFFFF}, {0x1F000, 0x1FFFF}, {0xE0000, 0x1FFFFF},
    };
    return c < 0x80 ? is_letter(c) || is_digit(c) || c == '_' : !is_in_ranges(c, SYMBOLS, LENGTH(SYMBOLS));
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

void append_quoted(Buffer *buffer, Bytes text) {
    enum { MAX_CHARACTERS = 40 };
    const uint8_t *at = text.data, *const end = at + text.size;
    append_byte(buffer, '\'');
    for (int count = 0; at < end && count < MAX_CHARACTERS; count++) {
        const uint8_t *const start = at;
        const int c = read_character(&at, end);
        const bool is_control = c < ' ' || (0x7F <= c && c < 0xA0);
        append_bytes(buffer, is_control ? string_bytes(" ") : bytes_between(start, at));
    }
    append_byte(buffer, '\'');
}

void append_strings(Buffer *buffer, const char *const *strings) {
    for (; *strings; strings++) append_text(buffer, *strings);
}
