/* This file reads the name of a rule set, such as "most-boards, lose-turn". */
#include "rules.h"
#include "scanning.h"

/* These are in the order of the variants' bits. */
static const char *const VARIANT_NAMES[] = {
    "most-boards",  "half-points",  "open-boards", "lose-turn",    "first-board",
    "centre-start", "corner-start", "recursive",   "shared-draws", "free-anywhere",
};

static const int EXCLUSIVE_VARIANTS[][2] = {
    {CENTRE_START, CORNER_START},
    {RECURSIVE, SHARED_DRAWS},
    {RECURSIVE, FREE_ANYWHERE},
};

enum { BAD_RULES = -1 };

static bool separates_variants(int c) { return is_unicode_space(c) || is_one_of(c, ",+()"); }
static bool is_in_variant_name(int c) { return !separates_variants(c); }

/* Match one of these words after an optional hyphen, underscore or space. */
static const uint8_t *match_next_part(const uint8_t *at, const uint8_t *end, const char *words) {
    return match_phrase(skip_one_of(at, end, "-_ "), end, words);
}

/* Match what other programs write where we name the variants: the game's name, or that there is a start position. */
static const uint8_t *match_other_words(const uint8_t *at, const uint8_t *end) {
    const uint8_t *const adjective_end = match_phrase(at, end, "ultimate|super|u");
    const uint8_t *const tac_end = match_next_part(match_next_part(adjective_end, end, "tic"), end, "tac");
    const uint8_t *const matches[] = {
        match_next_part(tac_end, end, "toe"),
        match_next_part(adjective_end, end, "ttt"),
        match_next_part(match_phrase(at, end, "from"), end, "position"),
        match_phrase(at, end, "standard|ultimate|classic|normal|default|regular|rules"),
    };
    for (size_t i = 0; i < LENGTH(matches); i++)
        if (matches[i] && (matches[i] == end || separates_variants(peek_character(matches[i], end)))) return matches[i];
    return NULL;
}

/* A word may be in either case, and have an underscore or any dash for its hyphen. */
static bool names_variant(Bytes word, const char *name) {
    const uint8_t *at = word.data, *const end = end_of(word);
    if (match_phrase(at, end, "center") && !memcmp(name, "centre", strlen("centre"))) {
        at += strlen("center");
        name += strlen("centre");
    }
    for (; *name; name++) {
        const char letter[] = {*name, 0};
        at = *name == '-' ? match_one_of(at, end, "_" DASHES) : match_phrase(at, end, letter);
    }
    return at == end;
}

static int find_variant(Bytes word, Buffer *error) {
    for (size_t i = 0; i < LENGTH(VARIANT_NAMES); i++)
        if (names_variant(word, VARIANT_NAMES[i])) return 1 << i;
    APPEND(error, "unknown variant ");
    append_quoted(error, word);
    APPEND(error, "; the variants are standard");
    for (size_t i = 0; i < LENGTH(VARIANT_NAMES); i++) APPEND(error, ", ", VARIANT_NAMES[i]);
    return BAD_RULES;
}

/* Return the bits of two of these variants that cannot be combined, or 0 if they all can. */
EXPORT int uttt_conflicting_variants(int rules) {
    for (size_t i = 0; i < LENGTH(EXCLUSIVE_VARIANTS); i++) {
        const int pair = EXCLUSIVE_VARIANTS[i][0] | EXCLUSIVE_VARIANTS[i][1];
        if ((rules & pair) == pair) return pair;
    }
    return 0;
}

/* Return the bits of the rule set that a text names. For an unknown word, or two variants that cannot be combined,
   write why and return BAD_RULES. */
EXPORT_AS("parseRules")
int uttt_parse_rules(const uint8_t *text, size_t size, Buffer *error) {
    const uint8_t *at = text, *const end = text + size;
    int rules = STANDARD_RULES;
    while ((at = skip_while(at, end, separates_variants)) < end) {
        const uint8_t *const other_words_end = match_other_words(at, end);
        const uint8_t *const word_end = skip_while(at, end, is_in_variant_name);
        const int variant = other_words_end ? STANDARD_RULES : find_variant(bytes_between(at, word_end), error);
        if (variant == BAD_RULES) return BAD_RULES;
        rules |= variant;
        at = other_words_end ? other_words_end : word_end;
    }
    const int conflict = uttt_conflicting_variants(rules);
    if (!conflict) return rules;
    const char *const one = VARIANT_NAMES[__builtin_ctz(conflict)];
    const char *const other = VARIANT_NAMES[__builtin_ctz(conflict & (conflict - 1))];
    APPEND(error, one, " and ", other, " exclude each other");
    return BAD_RULES;
}
