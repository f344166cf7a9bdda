/* This file writes the moves and annotations of valid games as text, in each style that a file format needs.

   It works from tokens. A *line* is the main line or one variation: a range of tokens, in which any variations are
   nested. */
#include "referee.h"

enum { UPGN_LINE_WIDTH = 79 };

/* Python's `MoveTextStyle` has the same values. */
enum {
    NUMBERED,   /* canonical UPGN, with all annotations: 1. e5 d6! {good} 1-0 */
    SPACED,     /* the main line: e5 d6 */
    PAIRED,     /* UGN, with two moves on each line of text */
    JSON_MOVES, /* the main line: ["e5", "d6"] */
    JSON_NOTES, /* the annotations, as keys of a game's JSON object */
};

/* The buffers of a column of strings: the strings end to end, and then a 0 and the end of each string. */
enum { OUT_TEXT, OUT_OFFSETS };

/* The main lines of a batch of games. The plies of game n are those from offsets[n] up to offsets[n + 1]. */
typedef struct {
    const int32_t *offsets;
    const uint16_t *squares;
    const uint8_t *events;
} MainLines;

/* UPGN is wrapped between *units*. A unit, such as "12. e5!" or "(3... d6", is never split across lines of text. Each
   unit is written after a space. When the unit ends, that space becomes a newline if the unit did not fit. */
typedef struct {
    Buffer *out;
    const Tokeniser *tokeniser;
    const Notation *notation;
    Buffer comment;            /* room for one comment while it is being written */
    size_t unit_start;         /* an offset in `out` */
    size_t continuation_bytes; /* the unit's bytes that continue a UTF-8 character, and so take no width */
    size_t column;             /* the width of the line of text before this unit */
    bool in_unit;
    bool joins_next_unit; /* what is written next belongs to this unit, as after an opening bracket */
} Writer;

/* Put a game's tokens in the referee's tokeniser. Only a game with annotations has move text, which is tokenised again.
   Any other game's tokens are made from `main_lines`. Returns false if the text cannot be read or memory ran out. */
static bool load_game_tokens(Referee *referee, const KernelGames *games, const MainLines *main_lines, size_t game) {
    if (games->move_texts[game].size) return referee_game(referee, games, game) < TEXT_NEEDS_GRAMMAR;
    Tokeniser *tokeniser = &referee->tokeniser;
    const int32_t first = main_lines->offsets[game];
    const int32_t count = main_lines->offsets[game + 1] - first;
    tokeniser->tokens = reserve(&tokeniser->token_memory, (size_t)count * sizeof(Token));
    if (!tokeniser->tokens) return false;
    const bool can_lose_turns = games->options[game].rules & LOSE_TURN;
    bool turn_was_lost = false;
    for (int ply = 0; ply < count; ply++) {
        const uint8_t event = main_lines->events[first + ply];
        tokeniser->tokens[ply] = (Token){
            .code = main_lines->squares[first + ply] % MAX_SQUARES, /* keeps a corrupt square inside the tables */
            .event = event | (turn_was_lost ? AFTER_LOST_TURN : 0),
        };
        turn_was_lost = can_lose_turns && event & SENT_TO_CLOSED;
    }
    tokeniser->count = count;
    return true;
}

/* Return the next token of the same line, stepping over a whole variation. */
static inline const Token *next_in_line(const Tokeniser *tokeniser, const Token *token) {
    return 1 + (token->code == VARIATION_START ? tokeniser->tokens + token->end_index : token);
}

/* Return the first move or pass of a line from `token` on, or `end`. The tokens before it annotate the previous
   move. */
static inline const Token *next_move(const Tokeniser *tokeniser, const Token *token, const Token *end) {
    while (token < end && token->code > PASS) token = next_in_line(tokeniser, token);
    return token;
}

static inline bool line_contains(const Tokeniser *tokeniser, const Token *token, const Token *end, int code) {
    for (; token < end; token = next_in_line(tokeniser, token))
        if (token->code == code) return true;
    return false;
}

/* Append a comment's text, trimmed, and with each run of white space as one space. */
static void append_normalised_comment(Buffer *out, const Tokeniser *tokeniser, const Token *comment) {
    uint8_t *start = reserve(out, (size_t)comment->size), *to = start;
    if (!start) return;
    for (const uint8_t *at = tokeniser->text + comment->offset, *end = at + comment->size; at < end; at++) {
        if (!is_space(*at)) *to++ = *at;
        else if (to > start && to[-1] != ' ') *to++ = ' ';
    }
    const bool has_trailing_space = to > start && to[-1] == ' ';
    out->size += (size_t)(to - start) - has_trailing_space;
}

/* The text that this returns lasts only until the next call. */
static Bytes normalise_comment(Writer *writer, const Token *comment) {
    writer->comment.size = 0;
    append_normalised_comment(&writer->comment, writer->tokeniser, comment);
    return (Bytes){writer->comment.size ? writer->comment.data : (const uint8_t *)"", writer->comment.size};
}

static inline void write_square(Writer *writer, int square) {
    /* Copying the whole struct is faster than copying a variable number of bytes. Only the text is then kept. */
    uint8_t *to = reserve(writer->out, sizeof(MoveText));
    if (!to) return;
    const MoveText *move_text = square == PASS ? &(MoveText){"--", 2} : &writer->notation->move_texts[square];
    memcpy(to, move_text, sizeof *move_text);
    writer->out->size += move_text->size;
}

static inline void append_decimal(Buffer *out, int number) {
    if (number > 9) append_decimal(out, number / 10);
    append_byte(out, '0' + number % 10);
}

/* ---- Canonical UPGN ---- */

static inline void end_unit(Writer *writer) {
    if (!writer->in_unit || writer->out->failed) return;
    const size_t width = writer->out->size - writer->unit_start - writer->continuation_bytes;
    const bool wraps = writer->column && writer->column + 1 + width > UPGN_LINE_WIDTH;
    if (wraps) writer->out->data[writer->unit_start - 1] = '\n';
    writer->column = writer->column && !wraps ? writer->column + 1 + width : width;
    writer->in_unit = false;
}

static inline void start_unit(Writer *writer) {
    if (writer->joins_next_unit) {
        writer->joins_next_unit = false;
        return;
    }
    end_unit(writer);
    if (writer->column) append_byte(writer->out, ' ');
    writer->unit_start = writer->out->size;
    writer->continuation_bytes = 0;
    writer->in_unit = true;
}

static size_t count_continuation_bytes(Bytes text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) count += (text.data[i] & 0xC0) == 0x80;
    return count;
}

static void write_utf8(Writer *writer, Bytes text) {
    append(writer->out, text.data, text.size);
    writer->continuation_bytes += count_continuation_bytes(text);
}

static void write_upgn_comment(Writer *writer, Bytes text) {
    const uint8_t *at = text.data, *const end = at + text.size;
    start_unit(writer);
    /* Braces cannot enclose a closing brace, so such a comment takes the form that runs to the end of the line. */
    if (find_byte(at, end, '}') < end) {
        append_text(writer->out, "; ");
        write_utf8(writer, text);
        end_unit(writer);
        append_byte(writer->out, '\n');
        writer->column = 0;
        return;
    }
    append_byte(writer->out, '{');
    /* A long comment is split at spaces, but no line may then start like a tag or an escaped line. */
    const bool is_long = text.size - count_continuation_bytes(text) + 2 > UPGN_LINE_WIDTH;
    for (const uint8_t *space = at; is_long && (space = find_byte(space + 1, end, ' ')) < end;) {
        if (space[1] == '[' || space[1] == '%') continue;
        write_utf8(writer, bytes_between(at, space));
        start_unit(writer);
        at = space + 1;
    }
    write_utf8(writer, bytes_between(at, end));
    append_byte(writer->out, '}');
}

/* `turn` counts from 0. The starter's moves are always numbered, and the other side's only if `needs_number`. */
static inline void write_upgn_move(Writer *writer, int square, int turn, bool needs_number) {
    start_unit(writer);
    if (turn % 2 == 0 || needs_number) {
        append_decimal(writer->out, turn / 2 + 1);
        if (turn % 2) append_text(writer->out, "... ");
        else append_text(writer->out, ". ");
    }
    write_square(writer, square);
}

static void write_upgn_line(Writer *writer, const Token *token, const Token *end, int turn, bool has_passed);

/* Write one move's glyphs, then its comments, and then its variations. Returns whether the next move needs its number
   again, which it does after a comment or a variation. */
static bool write_upgn_annotations(Writer *writer, const Token *first, const Token *end, int turn,
                                   bool annotates_pass) {
    static const char *const GLYPH_SUFFIXES[] = {"", "!", "?", "!!", "??", "!?", "?!"};
    const Tokeniser *tokeniser = writer->tokeniser;
    bool has_glyph = false, next_needs_number = false;
    for (const Token *token = first; token < end; token = next_in_line(tokeniser, token)) {
        if (token->code != GLYPH) continue;
        if (!has_glyph && token->glyph >= 1 && token->glyph <= 6) {
            append_text(writer->out, GLYPH_SUFFIXES[token->glyph]);
        } else {
            start_unit(writer);
            append_byte(writer->out, '$');
            append_decimal(writer->out, token->glyph);
        }
        has_glyph = true;
    }
    for (const Token *token = first; token < end; token = next_in_line(tokeniser, token)) {
        if (token->code != COMMENT) continue;
        write_upgn_comment(writer, normalise_comment(writer, token));
        next_needs_number = true;
    }
    for (const Token *token = first; token < end; token = next_in_line(tokeniser, token)) {
        if (token->code != VARIATION_START) continue;
        start_unit(writer);
        append_byte(writer->out, '(');
        writer->joins_next_unit = true;
        /* A variation on a move starts after any lost turn. A variation on the pass itself must write that turn
           again. */
        write_upgn_line(writer, token + 1, tokeniser->tokens + token->end_index, turn, !annotates_pass);
        if (!writer->in_unit || writer->joins_next_unit) start_unit(writer);
        append_byte(writer->out, ')');
        next_needs_number = true;
    }
    return next_needs_number;
}

/* Write a line that starts at `turn`. A lost turn is written as "--" wherever a move follows it, and otherwise only if
   it has annotations. `has_passed` says that a lost turn before the line's first move has already been written. */
static void write_upgn_line(Writer *writer, const Token *token, const Token *end, int turn, bool has_passed) {
    const Token *move = next_move(writer->tokeniser, token, end), *following_move;
    write_upgn_annotations(writer, token, move, turn, false);
    for (bool needs_number = true; move < end; move = following_move) {
        const Token *annotations = move + 1;
        following_move = next_move(writer->tokeniser, annotations, end);
        const bool is_annotated = following_move > annotations &&
                                  (line_contains(writer->tokeniser, annotations, following_move, COMMENT) ||
                                   line_contains(writer->tokeniser, annotations, following_move, GLYPH) ||
                                   line_contains(writer->tokeniser, annotations, following_move, VARIATION_START));
        if (move->code == PASS && !is_annotated) continue;
        if (move->event & AFTER_LOST_TURN && !has_passed) {
            write_upgn_move(writer, PASS, turn++, needs_number);
            needs_number = false;
        }
        write_upgn_move(writer, move->code, turn, needs_number);
        has_passed = move->code == PASS;
        needs_number = is_annotated && write_upgn_annotations(writer, annotations, following_move, turn, has_passed);
        turn++;
    }
}

/* ---- Moves without annotations ---- */

/* Write a line's moves, either separated by spaces or as a JSON array. */
static void write_bare_moves(Writer *writer, const Token *token, const Token *end, bool is_json) {
    bool is_first = true;
    if (is_json) append_byte(writer->out, '[');
    for (; token < end; token = next_in_line(writer->tokeniser, token)) {
        if (token->code >= PASS) continue;
        if (!is_first && is_json) append_text(writer->out, ", ");
        else if (!is_first) append_byte(writer->out, ' ');
        if (is_json) append_byte(writer->out, '"');
        write_square(writer, token->code);
        if (is_json) append_byte(writer->out, '"');
        is_first = false;
    }
    if (is_json) append_byte(writer->out, ']');
}

/* Write the main line as UGN. A move that wins a board is followed by "!", and one that draws a board by "/". The last
   move is followed by `final_suffix` instead, unless that is empty. */
static void write_ugn_moves(Writer *writer, Bytes final_suffix) {
    const Token *const end = writer->tokeniser->tokens + writer->tokeniser->count;
    int turn = 0;
    for (const Token *token = writer->tokeniser->tokens; token < end; token = next_in_line(writer->tokeniser, token)) {
        if (token->code >= PASS) continue;
        if (token->event & AFTER_LOST_TURN) append_text(writer->out, turn++ % 2 ? "--\n" : "-- ");
        write_square(writer, token->code);
        const bool is_last = next_move(writer->tokeniser, token + 1, end) == end;
        if (is_last && final_suffix.size) append(writer->out, final_suffix.data, final_suffix.size);
        else if (token->event & (WON_BOARD | DREW_BOARD))
            append_byte(writer->out, token->event & WON_BOARD ? '!' : '/');
        append_byte(writer->out, turn++ % 2 ? '\n' : ' ');
    }
    /* After half a pair, the final space becomes a newline. */
    if (turn % 2 && !writer->out->failed) writer->out->data[writer->out->size - 1] = '\n';
}

/* ---- The annotations of our JSON format ---- */

static void append_json_string(Buffer *out, Bytes text) {
    append_byte(out, '"');
    for (size_t i = 0; i < text.size; i++) {
        const int c = text.data[i];
        if (c < ' ') {
            const char escape[6] = {'\\', 'u', '0', '0', (char)('0' + c / 16), "0123456789abcdef"[c % 16]};
            append(out, escape, sizeof escape);
            continue;
        }
        if (c == '"' || c == '\\') append_byte(out, '\\');
        append_byte(out, c);
    }
    append_byte(out, '"');
}

/* Start the next item of an array. An empty array is left out, so its `opening`, which is its key and its bracket, is
   written only with the first item. */
static void start_json_item(Buffer *out, const char *opening, bool *is_open) {
    append_text(out, ", ");
    if (!*is_open) append_text(out, opening);
    *is_open = true;
}

/* Write the key "glyphs" or "comments", with the tokens of that `code` in a range. Writes nothing if there are none. */
static void write_json_array(Writer *writer, const Token *token, const Token *end, int code) {
    bool is_open = false;
    for (; token < end; token = next_in_line(writer->tokeniser, token)) {
        if (token->code != code) continue;
        start_json_item(writer->out, code == GLYPH ? "\"glyphs\": [" : "\"comments\": [", &is_open);
        if (code == GLYPH) append_decimal(writer->out, token->glyph);
        else append_json_string(writer->out, normalise_comment(writer, token));
    }
    if (is_open) append_byte(writer->out, ']');
}

/* Start an object that annotates `move`, as the next item of an array. The caller closes the object. */
static void start_json_note(Writer *writer, const char *opening, bool *is_open, const Token *move, int ply) {
    start_json_item(writer->out, opening, is_open);
    append_text(writer->out, "{\"ply\": ");
    append_decimal(writer->out, ply);
    if (move->code == PASS) append_text(writer->out, ", \"lost_turn\": true");
}

/* Write the keys "comments", "notes" and "variations" of a line, each after a comma. The first has the comments before
   the line's first move. `plies_before` is the number of marks made before the line starts. */
static void write_json_annotations(Writer *writer, const Token *start, const Token *end, int plies_before) {
    const Tokeniser *tokeniser = writer->tokeniser;
    const Token *const first_move = next_move(tokeniser, start, end), *following_move;
    write_json_array(writer, start, first_move, COMMENT);

    bool is_open = false;
    int ply = plies_before;
    for (const Token *move = first_move; move < end; move = following_move) {
        following_move = next_move(tokeniser, move + 1, end);
        ply += move->code != PASS;
        if (!line_contains(tokeniser, move + 1, following_move, GLYPH) &&
            !line_contains(tokeniser, move + 1, following_move, COMMENT))
            continue;
        start_json_note(writer, "\"notes\": [", &is_open, move, ply);
        write_json_array(writer, move + 1, following_move, GLYPH);
        write_json_array(writer, move + 1, following_move, COMMENT);
        append_byte(writer->out, '}');
    }
    if (is_open) append_byte(writer->out, ']');

    is_open = false;
    ply = plies_before;
    const Token *move = first_move;
    for (const Token *token = first_move; token < end; token = next_in_line(tokeniser, token)) {
        if (token->code <= PASS) move = token;
        ply += token->code < PASS;
        if (token->code != VARIATION_START) continue;
        start_json_note(writer, "\"variations\": [", &is_open, move, ply);
        append_text(writer->out, ", \"moves\": ");
        write_bare_moves(writer, token + 1, tokeniser->tokens + token->end_index, true);
        write_json_annotations(writer, token + 1, tokeniser->tokens + token->end_index, ply - (move->code != PASS));
        append_byte(writer->out, '}');
    }
    if (is_open) append_byte(writer->out, ']');
}

/* ---- Whole batches ---- */

static void write_game(Writer *writer, int style, Bytes ending) {
    const Token *first = writer->tokeniser->tokens, *end = first + writer->tokeniser->count;
    if (style == NUMBERED) {
        writer->column = 0;
        write_upgn_line(writer, first, end, 0, false);
        if (ending.size) start_unit(writer);
        write_utf8(writer, ending);
        end_unit(writer);
    } else if (style == PAIRED) {
        write_ugn_moves(writer, ending);
    } else if (style == JSON_NOTES) {
        write_json_annotations(writer, first, end, 0);
    } else {
        write_bare_moves(writer, first, end, style == JSON_MOVES);
    }
}

/* Write one string per game into `out`. `endings` has each game's result for NUMBERED, or its final suffix for
   PAIRED. */
EXPORT void uttt_write_games(const KernelGames *games, const MainLines *main_lines, const Bytes *endings, int style,
                       int notation, Buffer out[2]) {
    Referee *referee = new_referee(out);
    Writer writer = {.out = &out[OUT_TEXT], .tokeniser = referee ? &referee->tokeniser : NULL};
    append_int32(&out[OUT_OFFSETS], 0);
    for (size_t game = 0; referee && game < games->count; game++) {
        writer.notation = &NOTATIONS[notation_for_rules(games->options[game].rules, notation)];
        if (load_game_tokens(referee, games, main_lines, game)) write_game(&writer, style, endings[game]);
        append_int32(&out[OUT_OFFSETS], out[OUT_TEXT].size);
    }
    out[OUT_TEXT].failed |= writer.comment.failed || out[OUT_TEXT].size > INT32_MAX;
    free(writer.comment.data);
    free_referee(referee, out);
}

/* Extract the comments of the games' main lines or, with `wants_glyphs`, the numbers of their glyphs as text.

   The first two buffers of `out` get those strings. The third gets the ply that each follows, as an int16. The fourth
   gets a 0, and then the number of strings so far after each game. */
EXPORT void uttt_extract_comments(const KernelGames *games, int wants_glyphs, Buffer out[4]) {
    enum { OUT_PLIES = 2, OUT_GAME_OFFSETS };
    Referee *referee = new_referee(out);
    append_int32(&out[OUT_OFFSETS], 0);
    append_int32(&out[OUT_GAME_OFFSETS], 0);
    for (size_t game = 0; referee && game < games->count; game++) {
        const Tokeniser *tokeniser = &referee->tokeniser;
        if (games->move_texts[game].size && referee_game(referee, games, game) < TEXT_NEEDS_GRAMMAR) {
            int16_t ply = 0;
            for (const Token *token = tokeniser->tokens; token < tokeniser->tokens + tokeniser->count;
                 token = next_in_line(tokeniser, token)) {
                ply += token->code < PASS;
                if (token->code != (wants_glyphs ? GLYPH : COMMENT)) continue;
                if (wants_glyphs) append_decimal(&out[OUT_TEXT], token->glyph);
                else append_normalised_comment(&out[OUT_TEXT], tokeniser, token);
                append_int32(&out[OUT_OFFSETS], out[OUT_TEXT].size);
                append(&out[OUT_PLIES], &ply, sizeof ply);
            }
        }
        append_int32(&out[OUT_GAME_OFFSETS], out[OUT_PLIES].size / sizeof(int16_t));
    }
    free_referee(referee, out);
}
