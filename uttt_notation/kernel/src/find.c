/* Skips ahead over games that are well formed, noting where their tags and moves stand.
   It stops at the first doubt, and the format's own reader goes on from there. */
#include "tokens.h"

enum { MOST_TAGS = 64, DEEPEST_JSON = 500 };
/* As Arrangement in reading.py. */
enum { TAGGED, GAME_A_LINE, PARAGRAPHS };
enum { GAMES, NAMES, VALUES, ESCAPED };

typedef struct {
    Bytes text, moves;
    int32_t line, tags; /* its first line, from 0, and how many tags it has */
} Found;

typedef struct {
    const uint8_t *end;
    bool is_last; /* nothing follows `end` in the file */
    int32_t line;
    Tokeniser tokeniser;
    Buffer *out;
} Finder;

static inline const uint8_t *skip_space(Finder *f, const uint8_t *at) {
    for (; at < f->end && is_space(*at); at++) f->line += *at == '\n';
    return at;
}

/* ---- Tags ---- */

/* Where the value of the tag at `at` starts, or NULL. `key` is alike for names that differ only in case. */
static inline const uint8_t *tag_value(const uint8_t *at, const uint8_t *end, uint64_t *key) {
    if (end - at < 5 || *at++ != '[' || !is_letter(*at)) return NULL;
    for (; at < end && (is_letter(*at) || is_digit(*at) || *at == '_'); at++) *key = (*key + (*at | 32u)) * 0x9E3779B97F4A7C15u;
    return end - at > 2 && at[0] == ' ' && at[1] == '"' ? at + 2 : NULL;
}

static inline bool starts_tag(const Finder *f, const uint8_t *at) { return tag_value(at, f->end, &(uint64_t){0}); }

/* Returns what follows the tags, or NULL. A repeated tag may start another game, so it is a doubt. */
static const uint8_t *add_tags(Finder *f, const uint8_t *at, Found *game) {
    uint64_t keys[MOST_TAGS], seen = 0, key = 0;
    for (const uint8_t *value; (value = tag_value(at, f->end, &key)); key = 0) {
        for (int other = 0; seen >> (key >> 58) & 1 && other < game->tags; other++)
            if (keys[other] == key) return NULL;
        if (game->tags == MOST_TAGS) return NULL;
        seen |= (uint64_t)1 << (key >> 58);
        keys[game->tags++] = key;
        Bytes name = between(at + 1, value - 2);
        bool escaped = false;
        for (at = value; at < f->end && *at != '"' && *at != '\n'; at++)
            if (*at == '\\' && at + 1 < f->end && at[1] != '\n') escaped = true, at++;
        if (f->end - at < 2 || at[0] != '"' || at[1] != ']') return NULL;
        if (escaped) put_int(&f->out[ESCAPED], f->out[VALUES].size / sizeof(Bytes));
        put(&f->out[NAMES], &name, sizeof name);
        put(&f->out[VALUES], &(Bytes){value, (size_t)(at - value)}, sizeof(Bytes));
        at = skip_space(f, at + 2);
    }
    return at;
}

/* ---- Moves ---- */

enum { NO_NUMBER = -1, LATER_NUMBER = 1000 };

/* The move number that a line starts with, as `leading_number` in formats/prose.py has it. */
static inline int leading_number(const Finder *f, const uint8_t *at) {
    const uint8_t *start = at;
    int number = 0;
    while (at < f->end && is_digit(*at) && at - start < 3) number = 10 * number + *at++ - '0';
    if (at == start || f->end - at < 2) return NO_NUMBER;
    if (*at == '.' || *at == ')' || *at == ':') return at[1] == '.' ? LATER_NUMBER : number;
    const uint8_t *digits_end = at;
    while (at < f->end && (*at == ' ' || *at == '\t')) at++;
    return at > digits_end && at < f->end && is_letter(*at) ? number : NO_NUMBER;
}

/* One line of moves, which must have no unknown word. Returns what follows it, or NULL. */
static inline const uint8_t *skip_line(Finder *f, const uint8_t *at, bool comments_wrap) {
    Tokeniser *t = &f->tokeniser;
    const int annotations = t->annotations;
    const uint8_t *next = tokenise_line(t, at);
    if (!next || t->unread || (next == t->end && t->end != f->end)) return NULL;
    while (t->annotations > annotations && (at = find_byte(at, next, '\n')) + 1 < next) {
        /* A line inside a comment that starts like a tag may be the next game. */
        f->line++;
        for (at++; at < next && (*at == ' ' || *at == '\t');) at++;
        if (!comments_wrap || next - at < 2 || *at == 0xEF || (*at == '[' && at[1] != '%')) return NULL;
    }
    f->line += next[-1] == '\n';
    return next;
}

static inline bool start_moves(Finder *f, const uint8_t *at, int syntax) {
    size_t size = between(at, f->end).size;
    return start_text(&f->tokeniser, (Bytes){at, size < MOST_TOKENS ? size : MOST_TOKENS}, syntax, ANY_NOTATION);
}

static inline bool has_mark(const Tokeniser *t, int from) {
    for (int i = from; i < t->count; i++)
        if (t->tokens[i].code < PASS) return true;
    return false;
}

/* Tags, and moves with no blank line among them, that are followed by the next game. */
static const uint8_t *find_tagged(Finder *f, const uint8_t *at, int syntax, Found *game) {
    Tokeniser *t = &f->tokeniser;
    if (!(at = add_tags(f, at, game)) || !start_moves(f, at, syntax)) return NULL;
    const uint8_t *const moves = at;
    for (bool more = at < f->end; more;) {
        if (at > moves && leading_number(f, at) == 1) return NULL;
        const bool is_first = at == moves;
        if (!(at = skip_line(f, at, true)) || (is_first && !game->tags && !has_mark(t, 0))) return NULL;
        game->moves = between(moves, at);
        const int32_t line = f->line;
        at = skip_space(f, at);
        more = at < f->end && !t->closed && f->line == line && *at != '[';
    }
    if (t->depth || !(t->closed || has_mark(t, 0))) return NULL;
    if (at == f->end) return f->is_last ? at : NULL;
    return starts_tag(f, at) || (t->closed && leading_number(f, at) == 1) ? at : NULL;
}

/* A line of moves, or a run of such lines. */
static const uint8_t *find_bare(Finder *f, const uint8_t *at, int arrangement, Found *game) {
    Tokeniser *t = &f->tokeniser;
    const uint8_t *const moves = at;
    if (leading_number(f, at) > 1 || !start_moves(f, at, BARE)) return NULL;
    for (bool more = true, counted = false; more;) {
        const int tokens = t->count, number = leading_number(f, at);
        if (at > moves && (number == 0 || number == 1) && counted) break;
        counted |= number > 1 && number != LATER_NUMBER;
        const bool is_first = at == moves, is_remark = *at == '{' || *at == ';';
        if (is_remark || !(at = skip_line(f, at, false))) return NULL;
        if (!has_mark(t, tokens) && (is_first || !t->closed || t->count > tokens)) return NULL;
        game->moves = between(moves, at);
        const int32_t line = f->line;
        at = skip_space(f, at);
        more = arrangement == PARAGRAPHS && at < f->end && !t->closed && f->line == line;
    }
    return t->depth || (at == f->end && !f->is_last) ? NULL : at;
}

/* Fills `out` with a Found a game, the names and values of their tags, and the places of values that have a
   backslash. `taken` gets the bytes and the lines of these games. */
EXPORT void uttt_find_games(const uint8_t *text, size_t size, int is_last, int syntax, int arrangement, int64_t taken[2], Buffer *out) {
    Finder finder = {.end = text + size, .is_last = is_last, .out = out}, *f = &finder;
    const uint8_t *at = skip_space(f, text);
    taken[0] = taken[1] = 0;
    while (at < f->end) {
        const size_t tags = out[NAMES].size, escaped = out[ESCAPED].size;
        const uint8_t *start = at;
        while (start > text && start[-1] != '\n') start--;
        Found game = {.line = f->line};
        const uint8_t *next = arrangement == TAGGED ? find_tagged(f, at, syntax, &game) : find_bare(f, at, arrangement, &game);
        if (!next) {
            out[NAMES].size = out[VALUES].size = tags;
            out[ESCAPED].size = escaped;
            /* What follows a bare game may belong to it, so that game is left to the reader too. */
            if (arrangement != TAGGED && out[GAMES].size) {
                out[GAMES].size -= sizeof game;
                memcpy(&game, out[GAMES].data + out[GAMES].size, sizeof game);
                start = game.text.data;
            }
            taken[0] = out[GAMES].size ? start - text : 0;
            taken[1] = out[GAMES].size ? game.line : 0;
            break;
        }
        game.text = between(start, game.moves.data + game.moves.size);
        put(&out[GAMES], &game, sizeof game);
        at = next;
        taken[0] = at - text;
        taken[1] = f->line;
    }
    out[GAMES].failed |= f->tokeniser.memory.failed;
    free(f->tokeniser.memory.data);
}

/* ---- JSON ---- */

/* As Stop in reading.py. */
enum { AT_OTHER_TEXT, AT_OPEN_VALUE, AT_DEEP_VALUE };

/* The end of the array or object at `at`, or NULL and the reason in `stop`. Its content is for a parser to check. */
static const uint8_t *json_end(Finder *f, const uint8_t *at, int *stop) {
    int depth = 0, before = ',';
    for (; at < f->end; at++) {
        const int c = *at;
        if (c == '"') {
            for (at++; at < f->end && *at != '"' && *at != '\n'; at++) at += *at == '\\' && at + 1 < f->end && at[1] != '\n';
            if (at == f->end) break;
            if (*at == '\n') return NULL;
        } else if (c == '[' || c == '{') {
            if (before != ',' && before != ':' && before != '[') return NULL;
            if (++depth > DEEPEST_JSON) return *stop = AT_DEEP_VALUE, NULL;
        } else if ((c == ']' || c == '}') && !--depth) {
            return at + 1;
        }
        f->line += c == '\n';
        if (c > ' ') before = c;
    }
    *stop = AT_OPEN_VALUE;
    return NULL;
}

typedef struct {
    int32_t start, end, line, column;
} Value;

/* Fills `out` with up to `most` Values, counted from the start of the text. Outside an array, values that a comma
   parts count only if their line ends with them, since a line that has lost its start looks like that. Returns a Stop. */
EXPORT int uttt_find_json(const uint8_t *text, size_t size, int is_last, int in_array, size_t most, Buffer *out) {
    Finder finder = {.end = text + size}, *f = &finder;
    const uint8_t *at = text, *line_start = text;
    int stop = AT_OTHER_TEXT;
    size_t sure = 0;
    while (at < f->end && (*at == '[' || *at == '{') && sure < most * sizeof(Value)) {
        Value value = {.start = (int32_t)(at - text), .line = f->line, .column = (int32_t)(at - line_start)};
        const uint8_t *end = json_end(f, at, &stop);
        if (!end) break;
        value.end = (int32_t)(end - text);
        put(out, &value, sizeof value);
        const int32_t last_line = f->line;
        at = skip_space(f, end);
        const bool is_parted = at < f->end && *at == ',';
        if (is_parted) at = skip_space(f, at + 1);
        if (f->line > value.line)
            for (line_start = at; line_start[-1] != '\n';) line_start--;
        const bool ends_line = f->line > last_line || (at == f->end && is_last);
        if (in_array || ends_line || (at < f->end && !is_parted && (*at == '[' || *at == '{'))) sure = out->size;
        else if (at == f->end) stop = AT_OPEN_VALUE;
    }
    out->size = sure;
    return stop;
}
