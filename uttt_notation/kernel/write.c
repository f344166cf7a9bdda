/* Columns to canonical UPGN or bare text: the same bytes as formats/export.py and formats/text.py give. */
#include "columns.h"

enum { WIDTH = 79, LONGEST_MOVE = 32 };

/* Item `i` of a column of ends, as a range that is checked to lie within `limit`. */
static inline bool range_of(Bytes ends, size_t i, size_t limit, size_t *from, size_t *to) {
    int32_t pair[2];
    if (i + 2 > ends.size / 4) return false;
    memcpy(pair, ends.data + 4 * i, 8);
    *from = (size_t)pair[0], *to = (size_t)pair[1];
    return pair[0] >= 0 && pair[0] <= pair[1] && *to <= limit;
}

static inline bool text_of(const Bytes *columns, int ends, size_t i, Bytes *text) {
    size_t from, to;
    if (!range_of(columns[ends], i, columns[ends + 1].size, &from, &to)) return false;
    *text = (Bytes){columns[ends + 1].data + from, to - from};
    return true;
}

static inline unsigned item16(Bytes column, size_t i) {
    uint16_t value;
    memcpy(&value, column.data + 2 * i, 2);
    return value;
}

static inline Bytes word(const char *text) { return (Bytes){(const uint8_t *)text, strlen(text)}; }

/* Returns false for a value with a line break, which the plain writer must report. */
static bool put_tag(Buffer *out, Bytes name, Bytes value) {
    uint8_t *start = reserve(out, name.size + 2 * value.size + 6), *to = start;
    if (!to) return false;
    *to++ = '[', memcpy(to, name.data, name.size), to += name.size, *to++ = ' ', *to++ = '"';
    for (size_t i = 0; i < value.size; i++) {
        if (value.data[i] == '\n' || value.data[i] == '\r') return false;
        if (value.data[i] == '"' || value.data[i] == '\\') *to++ = '\\';
        *to++ = value.data[i];
    }
    *to++ = '"', *to++ = ']', *to++ = '\n';
    out->size += (size_t)(to - start);
    return true;
}

static inline int roster_place(Bytes name) {
    return is(name, "Event") ? 0 : is(name, "Site") ? 1 : is(name, "Date") ? 2 : is(name, "Round") ? 3
         : is(name, "X") ? 4 : is(name, "O") ? 5 : -1;
}

static bool put_tags(Buffer *out, const Bytes *columns, size_t game, Bytes notation) {
    static const int alphabetical[7] = {5, 6, 4, 1, 3, 0, 2};
    Bytes names[6] = {{0}}, values[6], name, value;
    size_t from, to, others = 0;
    if (!range_of(columns[TAG_ENDS], game, SIZE_MAX, &from, &to)) return false;
    for (size_t tag = from; tag < to; tag++) {
        if (!text_of(columns, NAME_ENDS, tag, &name) || !text_of(columns, VALUE_ENDS, tag, &value)) return false;
        int place = roster_place(name);
        if (place >= 0) names[place] = name, values[place] = value;
        else others++;
    }
    for (int place = 0; place < 6; place++)
        if (names[place].size && !put_tag(out, names[place], values[place])) return false;
    put_tag(out, word("Result"), word(RESULT_WORDS[columns[RESULT].data[game] & 3]));
    int rules = columns[RULES].data[game];
    if (rules) {
        char words[128] = "";
        for (int i = 0; i < 7; i++)
            if (rules >> alphabetical[i] & 1) strcat(strcat(words, *words ? " " : ""), VARIANT_WORDS[alphabetical[i]]);
        put_tag(out, word("Variant"), word(words));
    }
    if (columns[FIRST].data[game]) put_tag(out, word("First"), word("O"));
    if (notation.size) put_tag(out, word("Notation"), notation);
    for (size_t tag = from; others && tag < to; tag++) {
        text_of(columns, NAME_ENDS, tag, &name), text_of(columns, VALUE_ENDS, tag, &value);
        if (roster_place(name) < 0 && !put_tag(out, name, value)) return false;
    }
    put8(out, '\n');
    return true;
}

/* Start a piece of `width` characters that is never split, on a new line if it would not fit. */
static inline uint8_t *start_unit(uint8_t *to, size_t *column, size_t width) {
    bool wraps = *column + 1 + width > WIDTH;
    if (*column) *to++ = wraps ? '\n' : ' ';
    *column = *column && !wraps ? *column + 1 + width : width;
    return to;
}

static size_t characters(const uint8_t *text, size_t size) {
    size_t count = 0;
    for (size_t i = 0; i < size; i++) count += (text[i] & 0xC0) != 0x80;
    return count;
}

static bool put_comment(Buffer *out, size_t *column, Bytes text) {
    uint8_t *start = reserve(out, text.size + 4), *to = start;
    for (size_t i = 0; i < text.size; i++)
        if (text.data[i] == '}' || text.data[i] < ' ') return false;
    if (!to) return false;
    bool whole = characters(text.data, text.size) + 2 <= WIDTH;
    for (size_t from = 0, end = whole ? text.size : 0;; from = ++end) {
        for (; end < text.size; end++)
            if (text.data[end] == ' ' && !(end + 1 < text.size && (text.data[end + 1] == '[' || text.data[end + 1] == '%')))
                break;
        bool first = !from, last = end == text.size;
        to = start_unit(to, column, characters(text.data + from, end - from) + first + last);
        if (first) *to++ = '{';
        if (end > from) memcpy(to, text.data + from, end - from), to += end - from;
        if (last) break;
    }
    *to++ = '}';
    out->size += (size_t)(to - start);
    return true;
}

typedef struct { uint8_t text[LONGEST_MOVE]; size_t size; } Move;

static inline uint8_t *put_move(uint8_t *to, size_t *column, const Move *move, int turn, bool numbered) {
    int number = turn / 2 + 1;
    to = start_unit(to, column, move->size + (numbered ? 3u + (number > 9) + 2u * (turn & 1) : 0));
    if (numbered) {
        if (number > 9) *to++ = (uint8_t)('0' + number / 10);
        *to++ = (uint8_t)('0' + number % 10), *to++ = '.';
        if (turn & 1) *to++ = '.', *to++ = '.';
        *to++ = ' ';
    }
    memcpy(to, move->text, LONGEST_MOVE);
    return to + move->size;
}

static bool put_moves(Buffer *out, const Bytes *columns, size_t game, const Move *moves, bool tagged) {
    size_t from, to, comment = 0, comments = 0, column = 0;
    if (!range_of(columns[PLY_ENDS], game, columns[EVENTS].size, &from, &to) || to - from > 81) return false;
    if (tagged && !range_of(columns[COMMENT_ENDS], game, columns[COMMENT_PLIES].size / 2, &comment, &comments)) return false;
    bool lose_turn = columns[RULES].data[game] & LOSE_TURN, interrupted = true;
    int turn = 0, result = columns[RESULT].data[game] & 3;
    for (size_t ply = from;; ply++) {
        for (Bytes text; comment < comments && item16(columns[COMMENT_PLIES], comment) == ply - from; comment++) {
            if (!text_of(columns, TEXT_ENDS, comment, &text) || !put_comment(out, &column, text)) return false;
            interrupted = true;
        }
        uint8_t *start = reserve(out, 4 * LONGEST_MOVE), *at = start;
        if (!at) return false;
        if (ply == to) {
            Bytes ending = word(RESULT_WORDS[result]);
            if (tagged || (columns[ENDING].data[game] != FINISHED && (result || from == to)))
                at = start_unit(at, &column, ending.size), memcpy(at, ending.data, ending.size), at += ending.size;
            *at++ = '\n', *at = '\n';
            out->size += (size_t)(at - start) + tagged;
            return comment == comments;
        }
        unsigned square = item16(columns[SQUARES], ply);
        if (square >= 81) return false;
        if (tagged && lose_turn && ply > from && columns[EVENTS].data[ply - 1] & SENT_TO_CLOSED)
            at = put_move(at, &column, &moves[PASS], turn, !(turn & 1) || interrupted), turn++, interrupted = false;
        at = put_move(at, &column, &moves[square], turn, tagged && (!(turn & 1) || interrupted));
        turn++, interrupted = false;
        if (!tagged) column = 1; /* a bare game never wraps */
        out->size += (size_t)(at - start);
    }
}

bool write_games(const Bytes *columns, Bytes skip, Bytes spellings, Bytes notation, bool tagged, Buffer *text, Buffer *ends) {
    Move moves[82] = {[PASS] = {"--", 2}};
    for (int square = 0; square < 81; square++) {
        Bytes spelling = next_item(&spellings, ' ');
        if (!spelling.size || spelling.size > LONGEST_MOVE) return false;
        memcpy(moves[square].text, spelling.data, moves[square].size = spelling.size);
    }
    size_t games = skip.size;
    if (columns[RULES].size != games || columns[FIRST].size != games || columns[RESULT].size != games ||
        columns[ENDING].size != games || columns[SQUARES].size != 2 * columns[EVENTS].size)
        return false;
    for (size_t game = 0; game < games; game++) {
        size_t start = text->size;
        if (skip.data[game] || (tagged && !put_tags(text, columns, game, notation)) ||
            !put_moves(text, columns, game, moves, tagged))
            text->size = start;
        put32(ends, text->size);
    }
    return text->size <= INT32_MAX;
}
