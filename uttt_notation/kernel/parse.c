#include "parse.h"

enum { LONGEST_GAME = 1 << 20, LONGEST_BARE_COMMENT = 200, MOST_WORDS = 2000 };

static inline int lower(int c) { return is_letter(c) ? c | 32 : c; }
static inline unsigned pair_at(const uint8_t *at) { return at[0] | (unsigned)at[1] << 8; }

Parser *new_parser(Bytes text, const Settings *settings) {
    Parser *parser = calloc(1, sizeof *parser);
    if (parser) parser->settings = settings, parser->end = text.data + text.size;
    return parser;
}

void free_parser(Parser *parser) {
    for (int i = 0; parser && i < MOST_NOTATIONS; i++) free(parser->spellings[i]);
    free(parser);
}

/* ---- Spellings ---- */

static inline unsigned slot_of(Bytes word) {
    unsigned hash = 0;
    for (size_t i = 0; i < word.size; i++) hash = hash * 31 + (word.data[i] | 32u);
    return hash * 2654435761u >> 21;
}

static const Spelling *spelling_of(Parser *parser, int notation) {
    if (notation < 0 || notation >= MOST_NOTATIONS) return NULL;
    if (parser->spellings[notation]) return parser->spellings[notation];
    Spelling *spelling = parser->spellings[notation] = calloc(1, sizeof *spelling);
    if (!spelling) return parser->failed = true, NULL;
    memset(spelling->pairs, -1, sizeof spelling->pairs);
    Bytes list = parser->settings->notations, line = {0};
    for (int i = 0; i <= notation; i++) line = next_item(&list, '\n');
    next_item(&line, ' ');
    for (int square = 0, used = 0; square < 81 && line.size; square++)
        for (Bytes forms = next_item(&line, ' '); forms.size && used < SLOTS / 2; used++) {
            Bytes form = next_item(&forms, '|');
            unsigned slot = slot_of(form);
            while (spelling->slots[slot].text.size) slot = (slot + 1) % SLOTS;
            spelling->slots[slot].text = form, spelling->slots[slot].square = square;
            for (int upper = 0; form.size == 2 && upper < 4; upper++) {
                uint8_t pair[2] = {form.data[0], form.data[1]};
                for (int i = 0; i < 2; i++)
                    if (upper >> i & 1 && is_letter(pair[i])) pair[i] &= (uint8_t)~32;
                spelling->pairs[pair_at(pair)] = (int8_t)square;
            }
        }
    return spelling;
}

static inline int square_of(const Spelling *spelling, Bytes word) {
    for (unsigned slot = slot_of(word); spelling->slots[slot].text.size; slot = (slot + 1) % SLOTS) {
        Bytes form = spelling->slots[slot].text;
        size_t i = 0;
        while (form.size == word.size && i < form.size && form.data[i] == lower(word.data[i])) i++;
        if (i == form.size) return spelling->slots[slot].square;
    }
    return -1;
}

static int notation_named(Bytes list, Bytes name) {
    for (int notation = 0; list.size; notation++) {
        Bytes line = next_item(&list, '\n');
        if (same(next_item(&line, ' '), name)) return notation;
    }
    return -1;
}

/* ---- Words ---- */

/* The length of the well-formed UTF-8 character of two or more bytes at `at`, or 0. */
static int wide_character(const uint8_t *at, const uint8_t *end) {
    int c = at[0], size = c < 0xC2 ? 0 : c < 0xE0 ? 2 : c < 0xF0 ? 3 : c < 0xF5 ? 4 : 0;
    if (!size || end - at < size) return 0;
    for (int i = 1; i < size; i++)
        if ((at[i] & 0xC0) != 0x80) return 0;
    if ((c == 0xE0 && at[1] < 0xA0) || (c == 0xED && at[1] > 0x9F)) return 0;
    return (c == 0xF0 && at[1] < 0x90) || (c == 0xF4 && at[1] > 0x8F) ? 0 : size;
}

static inline int result_named(Bytes word) {
    if (is(word, "1-0")) return X_WINS;
    if (is(word, "0-1")) return O_WINS;
    if (is(word, "1/2-1/2") || is(word, "\xC2\xBD-\xC2\xBD")) return DRAW;
    return is(word, "*") ? NO_RESULT : -1;
}

static int rules_named(Bytes words) {
    int rules = 0;
    if (!words.size) return -1;
    while (words.size) {
        Bytes word = next_item(&words, ' ');
        int variant = 0;
        while (variant < 7 && !is(word, VARIANT_WORDS[variant])) variant++;
        if (variant < 7) rules |= 1 << variant;
        else if (!is(word, "standard")) return -1;
    }
    return (rules & BOTH_STARTS) == BOTH_STARTS ? -1 : rules;
}

/* Skip blank space, counting lines. It stops at a carriage return that ends a line by itself. */
static inline const uint8_t *skip_space(Parser *parser, const uint8_t *at) {
    for (; at < parser->end && is_space(*at); at++) {
        if (*at == '\r' && (at + 1 == parser->end || at[1] != '\n')) break;
        parser->lines += *at == '\n';
    }
    return at;
}

/* ---- Tags ---- */

bool starts_tag(const uint8_t *at, const uint8_t *end) {
    if (end - at < 4 || *at++ != '[' || !is_letter(*at)) return false;
    while (at < end && (is_letter(*at) || is_digit(*at) || *at == '_')) at++;
    return end - at >= 2 && at[0] == ' ' && at[1] == '"';
}

static bool same_but_for_case(Bytes name, Bytes other) {
    size_t i = 0, j = 0;
    for (;; i++, j++) {
        while (i < name.size && name.data[i] == '_') i++;
        while (j < other.size && other.data[j] == '_') j++;
        if (i == name.size || j == other.size) return i == name.size && j == other.size;
        if (lower(name.data[i]) != lower(other.data[j])) return false;
    }
}

/* The names that tags.py knows. Any other spelling of one, and any that stands in for another, is declined. */
static int kind_of(Bytes name) {
    static const struct { const char *name; int kind; } known[] = {
        {"Event", PLAIN_TAG}, {"Site", PLAIN_TAG}, {"Date", DATE_TAG}, {"Round", PLAIN_TAG}, {"X", PLAIN_TAG},
        {"O", PLAIN_TAG}, {"Result", RESULT_TAG}, {"Variant", VARIANT_TAG}, {"First", FIRST_TAG},
        {"Notation", NOTATION_TAG}, {"Time", PLAIN_TAG}, {"Termination", PLAIN_TAG}, {"GameID", PLAIN_TAG},
        {"Comment", PLAIN_TAG}, {"Winner", WINNER_TAG}, {"FEN", DECLINED_TAG}, {"Position", DECLINED_TAG},
        {"PlayerX", DECLINED_TAG}, {"XPlayer", DECLINED_TAG}, {"White", DECLINED_TAG}, {"PlayerO", DECLINED_TAG},
        {"OPlayer", DECLINED_TAG}, {"Black", DECLINED_TAG}};
    for (size_t i = 0; i < sizeof known / sizeof *known; i++) {
        Bytes other = {(const uint8_t *)known[i].name, strlen(known[i].name)};
        if (same_but_for_case(name, other)) return same(name, other) ? known[i].kind : DECLINED_TAG;
    }
    return PLAIN_TAG;
}

static bool is_plain_date(Bytes value) {
    if (value.size != 10) return !value.size || is(value, "?");
    for (int i = 0; i < 10; i++) {
        int c = value.data[i];
        if (!(i == 4 || i == 7 ? c == '.' || c == '-' || c == '/' : is_digit(c) || c == '?')) return false;
    }
    return true;
}

static bool apply_tag(Parser *parser, const Tag *tag) {
    switch (tag->kind) {
    case DATE_TAG: return is_plain_date(tag->value);
    case RESULT_TAG:
        parser->tag_claim_at = tag->name.data - 1;
        return (parser->tag_claim = result_named(tag->value)) >= 0;
    case VARIANT_TAG: return (parser->rules = rules_named(tag->value)) >= 0;
    case FIRST_TAG: return (parser->first = is(tag->value, "O")) || is(tag->value, "X");
    case NOTATION_TAG: {
        int notation = notation_named(parser->settings->notations, tag->value);
        if (!parser->settings->force_notation) parser->notation = notation;
        return notation >= 0;
    }
    default: return tag->kind != DECLINED_TAG;
    }
}

static const uint8_t *parse_tags(Parser *parser, const uint8_t *at) {
    const uint8_t *end = parser->end;
    int remembered = parser->tag_count, count = 0;
    bool winner = false;
    for (parser->tag_count = 0; at < end && *at == '['; parser->tag_count = ++count) {
        if (count == MOST_TAGS) return NULL;
        Tag *tag = &parser->tags[count];
        /* Mostly the name, and often the value too, are those of the game before, and need no second look. */
        size_t size = tag->name.size, whole = size + tag->value.size + 4, left = (size_t)(end - at);
        bool repeats = count < remembered && left > whole + 2 && !memcmp(at, tag->name.data - 1, whole);
        if (!repeats && !(count < remembered && left > size + 3 && !memcmp(at, tag->name.data - 1, size + 3))) {
            if (!starts_tag(at, end)) return NULL;
            for (remembered = 0, size = 0; at[1 + size] != ' ';) size++;
            tag->name = (Bytes){at + 1, size};
            tag->kind = kind_of(tag->name);
            for (int other = 0; other < count; other++)
                if (same_but_for_case(tag->name, parser->tags[other].name)) return NULL;
        }
        tag->name.data = at + 1;
        const uint8_t *value = at += size + 3;
        if (repeats) at += tag->value.size;
        else tag->escaped = false;
        while (at < end && *at != '"') {
            int step = *at >= 0x80 ? wide_character(at, end) : *at >= ' ';
            if (*at == '\\' && end - at > 1 && (at[1] == '"' || at[1] == '\\')) step = 2, tag->escaped = true;
            if (!step) return NULL;
            at += step;
        }
        tag->value = (Bytes){value, (size_t)(at - value)};
        if (end - at < 3 || at[1] != ']' || *value == ' ' || at[-1] == ' ' || !is_space(at[2])) return NULL;
        if (tag->kind > (repeats ? DATE_TAG : PLAIN_TAG) && !apply_tag(parser, tag)) return NULL;
        winner |= tag->kind == WINNER_TAG;
        if (at[2] == '\n' && end - at > 3 && at[3] == '[') at += 3, parser->lines++;
        else at = skip_space(parser, at + 2);
    }
    return count && (!winner || parser->tag_claim_at) ? at : NULL;
}

/* ---- Moves ---- */

static const uint8_t *parse_comment(Parser *parser, const uint8_t *at, int ply) {
    const uint8_t *end = parser->end, *start = ++at;
    bool tagged = parser->settings->tagged;
    for (;;) {
        /* Eight bytes at a time while none is a control character, a "}" or past ASCII. */
        for (uint64_t word, ones = 0x0101010101010101u; end - at >= 8; at += 8) {
            memcpy(&word, at, 8);
            if ((word | (word - 32 * ones) | ((word ^ '}' * ones) - ones)) & 128 * ones) break;
        }
        while (at < end && *at >= ' ' && *at < 0x80 && *at != '}') at++;
        if (at == end) return NULL;
        if (*at == '}') break;
        if (*at >= 0x80) {
            int step = wide_character(at, end);
            if (!step) return NULL;
            at += step;
        } else {
            /* A line inside a comment that starts like a tag may be the next game. */
            const uint8_t *next = skip_space(parser, at);
            if (!tagged || next == at || next == end || *next == 0xEF) return NULL;
            if (*next == '[' && (end - next < 2 || next[1] != '%')) return NULL;
            at = next;
        }
    }
    if (parser->comment_count == MOST_COMMENTS || (!tagged && at - start > LONGEST_BARE_COMMENT)) return NULL;
    parser->comments[parser->comment_count++] = (Comment){{start, (size_t)(at - start)}, ply};
    return at + 1;
}

/* Returns where the moves end: after the result, at the next tag, at the end of a bare line, or at the end. */
static const uint8_t *parse_moves(Parser *parser, const uint8_t *at) {
    const Spelling *spelling = spelling_of(parser, parser->notation);
    const uint8_t *end = parser->end;
    const bool tagged = parser->settings->tagged;
    int count = 0, passes = 0, lines = 0, numbers = 0;
    if (!spelling) return NULL;
    for (int words = 0; at < end; words++) {
        if (count > MOST_MOVES - 3 || words > MOST_WORDS) return NULL;

        /* The usual text, "12. e5 d6 ", with no search for the ends of words. */
        const uint8_t *const before_pairs = at, line_end = tagged ? '\n' : ' ';
        while (end - at >= 12 && count <= MOST_MOVES - 3) {
            const uint8_t *move = at;
            if (at[2] == '.' && at[3] == ' ' && (unsigned)(at[0] - '1') < 9 && is_digit(at[1]) && count) move += 4;
            else if (at[1] == '.' && at[2] == ' ' && (unsigned)(at[0] - '2') < 8 && count) move += 3;
            int one = spelling->pairs[pair_at(move)], two = spelling->pairs[pair_at(move + 3)];
            int spaces = (move[2] == ' ') + (move[5] == ' ');
            if ((one | two) < 0) break;
            if (spaces < 2) {
                if ((move[2] != ' ' && move[2] != line_end) || (move[5] != ' ' && move[5] != line_end)) break;
                lines += 2 - spaces;
            }
            parser->move_at[count] = move, parser->moves[count] = (uint8_t)one;
            parser->move_at[count + 1] = move + 3, parser->moves[count + 1] = (uint8_t)two;
            count += 2, at = move + 6;
        }
        if (at > before_pairs && at[-1] == '\n') at--, lines--; /* what follows a line end is judged below */

        if (*at == ' ') {
            at++;
        } else if (is_space(*at)) {
            int before = parser->lines;
            const uint8_t *next = skip_space(parser, at);
            if (next == at) return NULL;
            at = next;
            if (parser->lines > before && (!tagged || at == end || *at == '[')) break;
            if (parser->lines > before + 1) return NULL;
        } else if (*at == '{') {
            if ((count && parser->moves[count - 1] == PASS) || (!count && !tagged)) return NULL;
            if (!(at = parse_comment(parser, at, count - passes))) return NULL;
        } else {
            const uint8_t *start = at;
            int number = 0;
            while (at < end && is_digit(*at) && at - start < 3) number = 10 * number + *at++ - '0';
            if (at > start && at < end && *at == '.') {
                const uint8_t *dots = at;
                while (at < end && *at == '.') at++;
                /* "1." further on may start another game, and a bare line with another number continues one. */
                bool starts = number == 1 && at - dots == 1;
                if (count || numbers++ ? starts : !starts) return NULL;
                continue;
            }
            while (at < end && *at > ' ' && *at != '{') at++;
            Bytes word = {start, (size_t)(at - start)};
            if (word.size > 2 && (at[-1] == ',' || at[-1] == '#' || at[-1] == '+')) word.size--;
            int square = word.size == 2 ? spelling->pairs[pair_at(start)] : word.size ? square_of(spelling, word) : -1;
            if (square < 0 && count && is(word, "--")) square = PASS, passes++;
            if (square < 0) {
                word.size = (size_t)(at - start);
                if ((parser->token_claim = result_named(word)) < 0 || !(count || tagged)) return NULL;
                parser->token_claim_at = start;
                parser->token_claim_width = word.size == 5 ? 3 : (int)word.size;
                break;
            }
            if (count > MOST_MOVES - 1) return NULL;
            parser->move_at[count] = start, parser->moves[count++] = (uint8_t)square;
        }
    }
    parser->move_count = count;
    parser->lines += lines;
    return count || parser->token_claim_at ? at : NULL;
}

const uint8_t *parse_game(Parser *parser, const uint8_t *at) {
    const Settings *settings = parser->settings;
    const uint8_t *start = at;
    parser->rules = settings->rules, parser->first = settings->first, parser->notation = settings->notation;
    parser->tag_claim = parser->token_claim = parser->comment_count = parser->lines = 0;
    parser->tag_claim_at = parser->token_claim_at = NULL;
    if (settings->tagged && !(at = parse_tags(parser, at))) return NULL;
    if (parser->rules & RECURSIVE || !(at = parse_moves(parser, at))) return NULL;
    int lines = parser->lines;
    at = skip_space(parser, at);
    if (at - start > LONGEST_GAME) return NULL;
    if (at == parser->end) return at;
    if (settings->tagged) return at[-1] == '\n' && starts_tag(at, parser->end) ? at : NULL;
    return parser->token_claim_at && parser->lines == lines ? NULL : at;
}
