/* This file matches a name that someone typed with the players of a game. */
#include "player_names.h"

enum { GREEK_FINAL_SIGMA = 0x3C2 };

/* Return a Latin, Greek, Cyrillic or Armenian letter in lower case. Any other code point stays as it is. */
static int to_lower_case(int c) {
    static const struct {
        CharacterRange range;
        int distance; /* from a capital to its small letter; where this is 1, the two alternate */
    } CAPITALS[] = {
        {{'A', 'Z'}, 32},    {{0xC0, 0xD6}, 32},  {{0xD8, 0xDE}, 32},   {{0x100, 0x12F}, 1},  {{0x139, 0x148}, 1},
        {{0x14A, 0x177}, 1}, {{0x391, 0x3A9}, 32}, {{0x400, 0x40F}, 80}, {{0x410, 0x42F}, 32},
        {{0x48A, 0x4BF}, 1}, {{0x4D0, 0x52F}, 1}, {{0x531, 0x556}, 48},
    };
    if (c == GREEK_FINAL_SIGMA) return c + 1;
    for (size_t i = 0; i < LENGTH(CAPITALS); i++) {
        const bool is_small = CAPITALS[i].distance == 1 && (c - CAPITALS[i].range.first) % 2;
        if (is_in_ranges(c, &CAPITALS[i].range, 1) && !is_small) return c + CAPITALS[i].distance;
    }
    return c;
}

static bool is_accent(int c) { return 0x300 <= c && c <= 0x36F; }

/* People often type a name without these. */
static bool is_optional_mark(int c) { return is_accent(c) || is_one_of(c, "'’‘ʼ´`!"); }

static bool is_same_name(Bytes one, Bytes other) {
    const uint8_t *at = one.data, *other_at = other.data;
    while (at < end_of(one) && other_at < end_of(other)) {
        const int c = to_lower_case(read_character(&at, end_of(one)));
        if (c != to_lower_case(read_character(&other_at, end_of(other)))) return false;
    }
    return at == end_of(one) && other_at == end_of(other);
}

/* ---- Shortened names ---- */

static bool separates_words(int c) { return is_unicode_space(c) || c == ',' || c == '.'; }
static bool is_in_word(int c) { return !separates_words(c); }
static bool is_outside_words(int c) { return separates_words(c) || is_optional_mark(c); }

/* Return the next word of a name, and move `*at` past it. At the end, the word is empty. A hyphen or a version number
   is part of its word, as in "search-100" or "v1.2". */
static Bytes read_name_word(const uint8_t **at, const uint8_t *end) {
    const uint8_t *const start = skip_while(*at, end, is_outside_words);
    *at = skip_while(start, end, is_in_word);
    while (end - *at >= 2 && **at == '.' && is_digit((*at)[1])) *at = skip_while(*at + 1, end, is_digit);
    return bytes_between(start, *at);
}

/* Return the next character in lower case, passing over optional marks. Returns 0 at the end. */
static int read_plain_character(const uint8_t **at, const uint8_t *end) {
    *at = skip_while(*at, end, is_optional_mark);
    return *at < end ? to_lower_case(read_character(at, end)) : 0;
}

static bool is_initial(Bytes word) {
    const uint8_t *at = word.data;
    read_plain_character(&at, end_of(word));
    return !read_plain_character(&at, end_of(word));
}

/* Return whether `word` is `full_word`, or its initial. */
static bool stands_for_word(Bytes word, Bytes full_word) {
    const uint8_t *at = word.data, *full_at = full_word.data;
    for (;;) {
        const int c = read_plain_character(&at, end_of(word));
        const int full_c = read_plain_character(&full_at, end_of(full_word));
        if (!c) return !full_c || is_initial(word);
        if (c != full_c) return false;
    }
}

static bool stands_for_a_word(Bytes word, Bytes full_name) {
    const uint8_t *at = full_name.data;
    for (Bytes full_word; (full_word = read_name_word(&at, end_of(full_name))).size;)
        if (stands_for_word(word, full_word)) return true;
    return false;
}

/* Return whether `name` consists of words and initials of `full_name`, with at least one whole word. Nobody's name is
   very long, and comparing long texts would take quadratic time. */
static bool is_short_for(Bytes name, Bytes full_name) {
    enum { MAX_NAME_SIZE = 1000 };
    if (name.size > MAX_NAME_SIZE) return false;
    bool has_whole_word = false;
    const uint8_t *at = name.data;
    for (Bytes word; (word = read_name_word(&at, end_of(name))).size;) {
        if (!stands_for_a_word(word, full_name)) return false;
        has_whole_word |= !is_initial(word) && skip_while(word.data, end_of(word), is_digit) < end_of(word);
    }
    return has_whole_word;
}

/* Return whether each run of letters starts with a capital, and has no other. */
static bool is_title_case(Bytes text) {
    bool follows_letter = false;
    for (const uint8_t *at = text.data; at < end_of(text);) {
        const int c = read_character(&at, end_of(text));
        const bool is_a_letter = is_letter(c) || (c >= 0xC0 && is_word_character(c));
        const bool is_capital = to_lower_case(c) != c && c != GREEK_FINAL_SIGMA;
        if (is_a_letter && is_capital == follows_letter) return false;
        follows_letter = is_a_letter;
    }
    return true;
}

/* The winner may have a surname where the player has none. */
static bool adds_a_surname(Bytes name, Bytes player) {
    const uint8_t *at = name.data;
    int words = 0;
    while (read_spaced_word(&at, end_of(name)).size) words++;
    return words == 2 && is_title_case(name) && is_short_for(player, name);
}

int find_player_side(Bytes name, const Bytes players[2]) {
    static bool (*const TESTS[])(Bytes name, Bytes player) = {is_same_name, is_short_for, adds_a_surname};
    for (size_t i = 0; name.size && i < LENGTH(TESTS); i++) {
        const bool fits_x = TESTS[i](name, players[0]);
        const bool fits_o = TESTS[i](name, players[1]);
        if (fits_x || fits_o) return fits_x && fits_o ? NO_PLAYER : fits_o;
    }
    return NO_PLAYER;
}

/* ---- The functions for Python and the page ---- */

EXPORT int uttt_is_short_for(const uint8_t *name, size_t size, const uint8_t *full_name, size_t full_size) {
    return is_short_for((Bytes){name, size}, (Bytes){full_name, full_size});
}

EXPORT int uttt_find_player_side(const uint8_t *name, size_t size, const uint8_t *x_name, size_t x_size,
                                 const uint8_t *o_name, size_t o_size) {
    return find_player_side((Bytes){name, size}, (Bytes[]){{x_name, x_size}, {o_name, o_size}});
}

/* Return the side that the tag First names, as X, O or a player. If it names none, write why and return NO_PLAYER. */
EXPORT_AS("parseStarter")
int uttt_parse_starter(const uint8_t *text, size_t size, const uint8_t *x_name, size_t x_size, const uint8_t *o_name,
                       size_t o_size, Buffer *error) {
    const Bytes value = {text, size};
    if (is_phrase(value, "x|o")) return is_phrase(value, "o");
    const int side = uttt_find_player_side(text, size, x_name, x_size, o_name, o_size);
    if (side == NO_PLAYER) {
        APPEND(error, "First must be X or O, not ");
        append_quoted(error, value);
    }
    return side;
}
