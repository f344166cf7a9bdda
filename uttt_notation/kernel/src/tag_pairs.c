/* This file reads one tag pair as people type it. find_games.c has a fast path for tags in the standard form. */
#include "tag_pairs.h"

#define DOUBLE_QUOTES "\"“”„«»"

/* This accepts more characters beyond ASCII than the grammar does, so it reads every tag that the grammar finds. */
static bool is_tag_name_character(int c) {
    if (c < 0x80) return is_word_character(c) || is_one_of(c, ".+#=:-");
    return !is_unicode_space(c) && !is_one_of(c, DOUBLE_QUOTES);
}

static const uint8_t *match_closing_bracket(const uint8_t *at, const uint8_t *end) {
    return match_one_of(skip_blanks(at, end), end, "]");
}

static const uint8_t *match_standard_value(const uint8_t *at, const uint8_t *end, TagPair *tag) {
    const uint8_t *const value = at = match_one_of(at, end, "\"");
    if (!value) return NULL;
    while (at < end && *at != '"' && *at != '\n') at += *at == '\\' && at + 1 < end && at[1] != '\n' ? 2 : 1;
    tag->value = bytes_between(value, at);
    return match_closing_bracket(match_one_of(at, end, "\""), end);
}

/* The value ends at the first closing quote that a bracket follows, so it may contain quotes. */
static const uint8_t *match_quoted_value(const uint8_t *value, const uint8_t *end, const char *closing_quotes,
                                         TagPair *tag) {
    for (const uint8_t *at = value; at && at < end && *at != '\n'; read_character(&at, end)) {
        const uint8_t *const tag_end = match_closing_bracket(match_one_of(at, end, closing_quotes), end);
        tag->value = bytes_between(value, at);
        if (tag_end) return tag_end;
    }
    return NULL;
}

static Bytes trim_unicode_spaces(Bytes text) {
    const uint8_t *const start = skip_while(text.data, end_of(text), is_unicode_space);
    const uint8_t *end = end_of(text);
    while (end > start && is_unicode_space(peek_character(previous_character(start, end), end)))
        end = previous_character(start, end);
    return bytes_between(start, end);
}

/* Many other things are written in brackets, so the name must be X or O, or start with three letters. */
static const uint8_t *match_unquoted_value(const uint8_t *end, TagPair *tag) {
    const Bytes name = tag->name;
    const bool is_side = name.size == 1 && is_one_of(name.data[0], "XO");
    const bool is_word = skip_while(name.data, end, is_word_character) == end_of(name);
    const bool has_letters = skip_while(name.data, end, is_letter) - name.data >= 3;
    const uint8_t *const value = skip_blanks(match_one_of(end_of(name), end, " \t"), end);
    if (!value || !(is_side || (is_word && has_letters))) return NULL;
    const uint8_t *at = value;
    while (at < end && !match_one_of(at, end, DOUBLE_QUOTES "[]\n")) read_character(&at, end);
    tag->value = trim_unicode_spaces(bytes_between(value, at));
    return at > value ? match_one_of(at, end, "]") : NULL;
}

const uint8_t *match_tag_pair(const uint8_t *at, const uint8_t *end, TagPair *tag) {
    const uint8_t *const name = skip_blanks(match_one_of(at, end, "["), end);
    const int initial = peek_character(name, end);
    if (!is_tag_name_character(initial) || is_one_of(initial, ".+#=:-")) return NULL;
    tag->name = bytes_between(name, skip_while(name, end, is_tag_name_character));
    const uint8_t *const quote = skip_any_of(end_of(tag->name), end, " \t\u00A0");

    const uint8_t *tag_end = match_standard_value(quote, end, tag);
    tag->has_escapes = tag_end != NULL;
    if (!tag_end) tag_end = match_quoted_value(match_one_of(quote, end, DOUBLE_QUOTES), end, "\"“”«»", tag);
    /* French typography puts spaces inside the quotes. */
    if (tag_end && match_one_of(quote, end, "«»")) tag->value = trim_unicode_spaces(tag->value);
    if (!tag_end && quote > end_of(tag->name))
        tag_end = match_quoted_value(match_one_of(quote, end, "'‘‚"), end, "'‘’", tag);
    tag->has_quotes = tag_end != NULL;
    return tag_end ? tag_end : match_unquoted_value(end, tag);
}

/* Write the name of the tag that `text` starts with, a space, and its value. Writes nothing if there is no tag. */
EXPORT_AS("readTagPair")
void uttt_read_tag_pair(const uint8_t *text, size_t size, Buffer *out) {
    TagPair tag;
    if (!match_tag_pair(text, text + size, &tag)) return;
    append_bytes(out, tag.name);
    append_byte(out, ' ');
    const uint8_t *at = tag.value.data, *const end = end_of(tag.value);
    while (at < end) {
        const uint8_t *const spaces_end = tag.has_quotes ? at : skip_while(at, end, is_unicode_space);
        if (spaces_end > at) append_byte(out, ' ');
        at = spaces_end;
        if (tag.has_escapes && *at == '\\' && (at[1] == '\\' || at[1] == '"')) at++;
        append_byte(out, *at++);
    }
}
