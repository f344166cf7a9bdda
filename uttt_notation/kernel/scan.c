/* A chunk of text to columns of valid games, rule errors, and the stretches that are left to the grammar. */
#include "parse.h"

/* ---- Where text can be cut ---- */

/* Whether the line that ends at `last` is surely moves or prose, and so neither a tag nor a ";" or "%" line. */
static bool ends_a_game(const uint8_t *floor, const uint8_t *last) {
    if (!(is_digit(*last) || is_letter(*last) || *last == '*' || *last == '#' || *last == 0xBD)) return false;
    const uint8_t *first = last;
    for (const uint8_t *at = last + 1; at > floor && at[-1] != '\n' && at[-1] != '\r'; at--) {
        if (at[-1] == ';' || at[-1] == '"' || at[-1] == 0xE2) return false;
        if (!is_space(at[-1])) first = at - 1;
    }
    return is_digit(*first) || is_letter(*first) || *first == '{' || *first == '-' || *first == '*';
}

/* Before a tag line that follows moves: after a blank line always, and otherwise if no comment can be open. */
static const uint8_t *tagged_cut(const uint8_t *floor, const uint8_t *at, const uint8_t *end) {
    const uint8_t *checked = floor;
    bool open = false;
    while (at < end && (at = memchr(at, '\n', (size_t)(end - at))) && ++at < end) {
        if (!starts_tag(at, end)) continue;
        const uint8_t *last = at;
        int newlines = 0;
        while (last > floor && is_space(last[-1])) newlines += *--last == '\n';
        if (last == floor || !ends_a_game(floor, last - 1)) continue;
        if (newlines > 1) return at;
        const uint8_t *brace = last;
        while (brace > checked && brace[-1] != '{' && brace[-1] != '}') brace--;
        if (brace > checked) open = brace[-1] == '{';
        checked = last;
        if (!open) return at;
    }
    return end;
}

static const uint8_t *next_line(const uint8_t *at, const uint8_t *end) {
    const uint8_t *newline = at < end ? memchr(at, '\n', (size_t)(end - at)) : NULL;
    return newline ? newline + 1 : end;
}

/* Between two lines that are both plainly games. Any other line may belong to the game above or below it. */
static const uint8_t *bare_cut(Parser *parser, const uint8_t *at, bool whole) {
    for (bool after_game = false; at < parser->end;) {
        const uint8_t *next = parse_game(parser, at);
        if (next && after_game && (whole || next < parser->end)) {
            while (at[-1] != '\n') at--;
            return at;
        }
        after_game = next != NULL;
        at = next ? next : next_line(at, parser->end);
    }
    return parser->end;
}

size_t next_cut(Bytes text, size_t from, const Settings *settings) {
    const uint8_t *end = text.data + text.size, *cut = end;
    if (from >= text.size) return text.size;
    if (settings->tagged) return (size_t)(tagged_cut(text.data, text.data + from, end) - text.data);
    Parser *parser = new_parser(text, settings);
    if (parser) cut = bare_cut(parser, next_line(text.data + from, end), false);
    free_parser(parser);
    return (size_t)(cut - text.data);
}

/* ---- Filling the columns ---- */

static void add_tag(Buffer *out, Bytes name, Bytes value, int kind, bool escaped) {
    put(&out[NAMES], name.data, name.size);
    put32(&out[NAME_ENDS], out[NAMES].size);
    uint8_t *start = reserve(&out[VALUES], value.size), *to = start;
    bool as_it_is = kind == DATE_TAG ? value.size == 10 && value.data[4] == '.' && value.data[7] == '.' : !escaped;
    if (to && as_it_is) memcpy(to, value.data, value.size), to += value.size;
    for (size_t i = 0; to && !as_it_is && i < value.size; i++) {
        int c = value.data[i];
        if (c == '\\' && escaped && i + 1 < value.size && (value.data[i + 1] == '"' || value.data[i + 1] == '\\'))
            c = value.data[++i];
        *to++ = (uint8_t)(kind == DATE_TAG && (c == '-' || c == '/') ? '.' : c);
    }
    out[VALUES].size += (size_t)(to - start);
    put32(&out[VALUE_ENDS], out[VALUES].size);
}

static void add_tags(Buffer *out, Parser *parser) {
    /* The caller's tags take the place of a "?", and follow the game's own where it lacks them. */
    for (const Tag *own = parser->tags; own < parser->tags + parser->tag_count; own++) {
        Tag tag = *own;
        for (Bytes list = parser->settings->tags; list.size && (!own->value.size || is(own->value, "?"));) {
            Bytes name = next_item(&list, 0), value = next_item(&list, 0);
            if (same(name, tag.name)) tag = (Tag){name, value, PLAIN_TAG, false};
        }
        if (tag.kind < RESULT_TAG) add_tag(out, tag.name, tag.value, tag.kind, tag.escaped);
    }
    for (Bytes list = parser->settings->tags; list.size;) {
        Bytes name = next_item(&list, 0), value = next_item(&list, 0);
        int i = 0;
        while (i < parser->tag_count && !same(parser->tags[i].name, name)) i++;
        if (i == parser->tag_count) add_tag(out, name, value, PLAIN_TAG, false);
    }
    put32(&out[TAG_ENDS], out[NAME_ENDS].size / 4 - 1);
}

static void add_comments(Buffer *out, const Parser *parser) {
    for (int i = 0; i < parser->comment_count; i++) {
        Bytes text = parser->comments[i].text;
        uint8_t *start = reserve(&out[TEXTS], text.size), *to = start;
        for (size_t j = 0; to && j < text.size; j++)
            if (text.data[j] > ' ') *to++ = text.data[j];
            else if (to > start && to[-1] != ' ') *to++ = ' ';
        out[TEXTS].size += (size_t)(to - start) - (to > start && to[-1] == ' ');
        put32(&out[TEXT_ENDS], out[TEXTS].size);
        put16(&out[COMMENT_PLIES], (unsigned)parser->comments[i].ply);
    }
    put32(&out[COMMENT_ENDS], out[COMMENT_PLIES].size / 2);
}

/* ---- Verdicts ---- */

static inline bool results_agree(const Parser *parser, int actual) {
    int one = parser->tag_claim, other = parser->token_claim, claim = one ? one : other;
    return !(one && other && one != other) && !(claim && actual && claim != actual);
}

static bool is_valid(const Parser *parser, int rules, int first) {
    uint8_t events[81];
    Replay r = replay(parser->moves, parser->move_count, rules, first, events);
    return !r.fault && results_agree(parser, r.end.result);
}

static void describe(Aside *aside, const Parser *parser, const Replay *r, const uint8_t *events, const uint8_t *base) {
    aside->fault = r->fault ? r->fault : RESULT_MISMATCH;
    aside->rules = parser->rules, aside->notation = parser->notation;
    aside->tag_claim = parser->tag_claim, aside->token_claim = parser->token_claim;
    aside->plies = aside->turns = r->plies, aside->side = r->end.turn, aside->result = r->end.result;
    aside->target = r->end.free || r->end.result ? 0 : 1 + lowest_bit(r->end.allowed);
    aside->previous = -1;
    for (int i = 0; i < r->stop; i++)
        if (parser->moves[i] != PASS) aside->previous = parser->moves[i];
    if (parser->rules & LOSE_TURN) {
        for (int ply = 0; ply < r->plies; ply++) aside->turns += !!(events[ply] & SENT_TO_CLOSED);
        aside->turns += r->end.result && r->end.closed >> aside->previous % 9 & 1;
    }
    if (r->fault) {
        const uint8_t *at = parser->move_at[r->stop], *end = at;
        while (end < parser->end && *end > ' ' && *end != '{') end++;
        if (end[-1] == ',' || end[-1] == '#' || end[-1] == '+') end--;
        aside->at = (int32_t)(at - base), aside->width = (int32_t)(end - at);
        aside->square = parser->moves[r->stop] == PASS ? -1 : parser->moves[r->stop];
    } else {
        aside->at = (int32_t)((parser->token_claim ? parser->token_claim_at : parser->tag_claim_at) - base);
        aside->width = parser->token_claim ? parser->token_claim_width : 1;
        aside->fits_o_first = !parser->first && is_valid(parser, parser->rules, 1);
    }
    for (int bit = 1; bit < RECURSIVE; bit <<= 1) {
        int wider = parser->rules | bit;
        if (wider != parser->rules && (wider & BOTH_STARTS) != BOTH_STARTS && is_valid(parser, wider, parser->first))
            aside->legal_under |= bit;
    }
}

static int count_lines(const uint8_t *at, const uint8_t *end) {
    int lines = 0;
    for (; at < end; at++) lines += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    return lines;
}

int scan(Bytes text, const Settings *settings, Buffer *out) {
    Parser *parser = new_parser(text, settings);
    if (!parser) return -1;
    const uint8_t *at = text.data, *end = at + text.size;
    /* A bare game is taken only if the next line is one too. So each is taken on trial, and this is how to undo it. */
    size_t sizes[COLUMNS] = {0};
    const uint8_t *on_trial = NULL;
    int lines = 0, trial_lines = 0;
    start_columns(out);
    while (at < end) {
        const uint8_t *next = parse_game(parser, at);
        uint8_t events[81];
        Replay r;
        bool valid = false;
        if (next) {
            r = replay(parser->moves, parser->move_count, parser->rules, parser->first, events);
            valid = !r.fault && results_agree(parser, r.end.result);
            while (!settings->tagged && next < end && next[-1] != '\n') next--;
        }
        bool taken = valid || (next && settings->report_errors);
        if (!settings->tagged) {
            if (!taken && on_trial) {
                for (int column = 0; column < COLUMNS; column++) out[column].size = sizes[column];
                next = bare_cut(parser, at, true), at = on_trial, lines = trial_lines;
            } else if (!taken) {
                next = bare_cut(parser, at, true);
            }
            for (int column = 0; column < COLUMNS; column++) sizes[column] = out[column].size;
            on_trial = taken ? at : NULL, trial_lines = lines;
        } else if (!next) {
            next = tagged_cut(at, at, end);
        }
        if (valid) {
            int claim = parser->tag_claim ? parser->tag_claim : parser->token_claim;
            add_game(out, parser->moves, events, &r, parser->first, claim, parser->notation, settings->columns);
            if (settings->columns) add_tags(out, parser), add_comments(out, parser);
        } else {
            Aside aside = {.games_before = (int32_t)out[RULES].size, .start = (int32_t)(at - text.data),
                           .end = (int32_t)(next - text.data), .line = lines};
            if (taken) describe(&aside, parser, &r, events, text.data);
            put(&out[ASIDE], &aside, sizeof aside);
        }
        lines += taken ? parser->lines : count_lines(at, next);
        at = next;
    }
    bool failed = parser->failed;
    free_parser(parser);
    return failed ? -1 : lines;
}
