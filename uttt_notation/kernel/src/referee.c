/* This file plays through games' tokens, checks every move and the stated result, and gives each game a verdict. */
#include "referee.h"

/* How a valid game ends. Python's `Ending` has the same values. */
enum {
    FINISHED,               /* by the rules */
    STOPPED,                /* early, with a stated result, as by resignation */
    STOPPED_AT_FIRST_BOARD, /* the same, on the move that won the game's first board */
    UNDECIDED,              /* early, with no result */
};

/* What to do with a game that has an illegal move: leave it out, keep it up to that move, or also score it as a loss
   for the side that made the move. Python's ON_ILLEGAL has the same order. */
enum { SKIP, TRUNCATE, FORFEIT };

/* The buffers that `uttt_referee_games` fills. */
enum { OUT_SQUARES, OUT_EVENTS, OUT_VIOLATIONS };

/* Python mirrors this struct. The fields other than `status` and `starter` are set only for a game that is kept. */
typedef struct {
    int32_t comments; /* how many the main line has */
    uint16_t plies;
    uint16_t boards[3]; /* masks of the boards that X won, that O won, and that were drawn */
    uint8_t status, is_kept, is_cut_short, ending, starter, result;
    uint8_t has_tree; /* it has glyphs, variations or a comment on a lost turn, which a list of moves cannot store */
} Verdict;

Referee *new_referee(Buffer *error_flag) {
    Referee *referee = malloc(sizeof *referee);
    if (referee) referee->tokeniser.token_memory = (Buffer){0};
    error_flag->failed |= !referee;
    return referee;
}

void free_referee(Referee *referee, Buffer *error_flag) {
    if (!referee) return;
    error_flag->failed |= referee->tokeniser.token_memory.failed;
    free(referee->tokeniser.token_memory.data);
    free(referee);
}

/* Copy a cursor, which is a position with its move counters. The large part that only the recursive variant uses is
   left out when it is not needed. */
static inline void copy_cursor(Cursor *to, const Cursor *from) {
    if (from->state.position.rules & RECURSIVE) *to = *from;
    else memcpy(to, from, offsetof(Cursor, state) + offsetof(GameState, tree));
}

/* ---- Playing the tokens. A code below PASS is a move, and a code above it is neither a move nor a pass. ---- */

/* Play a move or a pass if it is legal, and return its status. */
static inline int play_token(Cursor *cursor, Token *token) {
    if (token->code == PASS) {
        if (cursor->state.position.result) return GAME_OVER;
        if (!cursor->turn_was_lost || cursor->has_passed) return BAD_PASS;
        cursor->has_passed = true;
        return LEGAL;
    }
    const int status = check_square(&cursor->state, token->code);
    const int side = cursor->state.position.turn;
    if (status != LEGAL) return status;
    const int event = play_square(&cursor->state, token->code);
    token->event = (uint8_t)(event | (cursor->turn_was_lost ? AFTER_LOST_TURN : 0));
    cursor->turn_was_lost = cursor->state.position.turn == side;
    cursor->has_passed = false;
    cursor->previous_square = token->code;
    cursor->plies++;
    cursor->turns += 1 + cursor->turn_was_lost;
    return LEGAL;
}

/* Play tokens for as long as they are legal moves, comments or glyphs. Returns the first token that was not played.

   This is a faster `play_token` for most games: those of two levels in which no turn can be lost. It does not check the
   start rules, so it must not be given a game's first move. */
static inline Token *play_legal_moves_fast(Cursor *cursor, Token *const first, const Token *end) {
    Position *const position = &cursor->state.position;
    /* These copies stay in registers. They are written back at the end. */
    unsigned allowed = position->allowed;
    unsigned free_targets = position->free_targets;
    unsigned side = position->turn;
    unsigned has_free_choice = position->has_free_choice;

    int annotations = 0;
    Token *token = first;
    for (; token < end; token++) {
        const unsigned code = token->code;
        if (__builtin_expect(code >= 81, false)) {
            if (code != COMMENT && code != GLYPH) break;
            annotations++;
            continue;
        }
        const unsigned board = SQUARE_PARTS[code].board, cell_bit = SQUARE_PARTS[code].cell_bit;
        const unsigned mover_marks = position->marks[side][board] | cell_bit;
        const unsigned taken = position->marks[0][board] | position->marks[1][board];
        if (!(allowed & SQUARE_PARTS[code].board_bit) || taken & cell_bit) break;
        if (__builtin_expect(HAS_LINE[mover_marks] || (taken | cell_bit) == ALL_NINE, false)) {
            /* The move may decide a board, so it needs the full rules. */
            position->turn = (uint8_t)side;
            token->event = (uint8_t)play_move(position, (int)board, SQUARE_PARTS[code].cell);
            allowed = position->allowed;
            free_targets = position->free_targets;
            has_free_choice = position->has_free_choice;
        } else {
            position->marks[side][board] = (uint16_t)mover_marks;
            has_free_choice = !!(free_targets & cell_bit);
            allowed = has_free_choice ? ALL_NINE ^ position->closed : cell_bit;
            /* The lowest bit of an event is the side that moved. */
            token->event = (uint8_t)(side + has_free_choice * SENT_TO_CLOSED);
        }
        side ^= 1;
    }

    position->allowed = (uint16_t)allowed;
    position->turn = (uint8_t)side;
    position->has_free_choice = (uint8_t)has_free_choice;
    const int moves_played = (int)(token - first) - annotations;
    cursor->plies += moves_played;
    cursor->turns += moves_played;
    /* Find the last move, going back over any annotations. */
    for (const Token *played = token; moves_played && played-- > first;) {
        cursor->previous_square = played->code;
        if (played->code < 81) break;
    }
    return token;
}

/* Describe an illegal move in `referee->violation`. `token` is NULL if it is the result that is wrong. */
static void record_violation(Referee *referee, int status, const Token *token, int depth) {
    const Cursor *current = &referee->current;
    const Cursor *main_line = depth ? &referee->enclosing_lines[0].before_last_move : current;
    referee->violation = (Violation){
        .status = status,
        .in_variation = depth > 0,
        .previous_square = current->previous_square,
        .ply = current->plies + 1,
        .turns = current->turns,
        .side = current->state.position.turn,
        .target = target_node(&current->state),
        .result = current->state.position.result,
        .main_line_plies = main_line->plies,
        .main_line_finished = main_line->state.position.result != NO_RESULT,
        .claimed_result = referee->tokeniser.result,
        .claim_offset = referee->tokeniser.result_offset,
        .claim_size = referee->tokeniser.result_size,
    };
    if (!token) return;
    referee->violation.offset = token->offset;
    referee->violation.size = token->size;
    referee->violation.square = token->code == PASS ? -1 : token->code;
}

/* Drop the current line from `token` on, and return its end. A variation that is left empty is dropped as a whole. */
static Token *drop_rest_of_line(Tokeniser *tokeniser, Token *token, int depth) {
    Token *variation = depth ? &tokeniser->tokens[tokeniser->open_variations[depth - 1]] : NULL;
    Token *end = tokeniser->tokens + (variation ? variation->end_index : tokeniser->count);
    if (variation && token == variation + 1) variation->code = DROPPED;
    for (; token < end; token++) token->code = DROPPED;
    return end;
}

/* Return the next move that has a variation, or `end` if there is none. */
static inline const Token *next_move_with_variation(const Token *from, const Token *end) {
    const Token *token = from;
    while (token < end && token->code != VARIATION_START) token++;
    while (token < end && token > from && token->code > PASS) token--;
    return token;
}

/* Play every token of the game, in the main line and in variations. Returns the first illegal move's status, or
   LEGAL. */
static int play_all_tokens(Referee *referee) {
    Tokeniser *tokeniser = &referee->tokeniser;
    Token *token = tokeniser->tokens, *const end = token + tokeniser->count;
    const bool has_fast_path = !(referee->current.state.position.rules & (RECURSIVE | LOSE_TURN));
    /* The fast path must stop before a move that has a variation, so that the position before that move is saved. */
    const Token *branching_move = NULL;
    int depth = 0, first_status = LEGAL;
    while (token < end) {
        if (tokeniser->variations && (!branching_move || branching_move < token))
            branching_move = next_move_with_variation(token, end);
        if (has_fast_path && !referee->current.state.is_empty) {
            token = play_legal_moves_fast(&referee->current, token, branching_move ? branching_move : end);
            if (token == end) break;
        }
        if (token->code <= PASS) {
            if (tokeniser->variations) copy_cursor(&referee->before_last_move, &referee->current);
            const int status = play_token(&referee->current, token);
            if (status != LEGAL) {
                if (first_status == LEGAL) {
                    first_status = status;
                    record_violation(referee, status, token, depth);
                }
                referee->main_line_is_cut |= depth == 0;
                token = drop_rest_of_line(tokeniser, token, depth);
                continue;
            }
        } else if (token->code == VARIATION_START) {
            /* A variation replaces the last move, so it starts from the position before that move. */
            tokeniser->open_variations[depth] = (int)(token - tokeniser->tokens);
            copy_cursor(&referee->enclosing_lines[depth].current, &referee->current);
            copy_cursor(&referee->enclosing_lines[depth].before_last_move, &referee->before_last_move);
            depth++;
            copy_cursor(&referee->current, &referee->before_last_move);
            referee->current.has_passed = false;
        } else if (token->code == VARIATION_END) {
            depth--;
            copy_cursor(&referee->current, &referee->enclosing_lines[depth].current);
            copy_cursor(&referee->before_last_move, &referee->enclosing_lines[depth].before_last_move);
            if (tokeniser->tokens[tokeniser->open_variations[depth]].code == DROPPED) token->code = DROPPED;
        }
        token++;
    }
    return first_status;
}

int referee_game(Referee *referee, const KernelGames *games, size_t game) {
    if (!start_game(referee, games, game)) return START_NEEDS_GRAMMAR;
    if (!tokenise_game(referee, games, game) || referee->tokeniser.unknown_words) return TEXT_NEEDS_GRAMMAR;
    return play_all_tokens(referee);
}

/* ---- Verdicts ---- */

/* Append the main line's squares and events to the output, and set the verdict's `comments`, `has_tree` and
   `ending`. */
static void append_main_line(const Referee *referee, Verdict *verdict, Buffer *all_squares, Buffer *all_events) {
    const Tokeniser *tokeniser = &referee->tokeniser;
    uint16_t *squares = reserve(all_squares, sizeof *squares * (size_t)referee->current.plies);
    uint8_t *events = reserve(all_events, (size_t)referee->current.plies);
    if (!squares || !events) return;
    int plies = 0, comments = 0;
    bool after_pass = false, has_tree = false;
    const Token *const tokens = tokeniser->tokens;

    /* In most games every token is a move of the main line, and this first loop does all the work. */
    const int plain_tokens = tokeniser->count == referee->current.plies ? tokeniser->count : 0;
    for (; plies < plain_tokens; plies++) {
        squares[plies] = tokens[plies].code;
        events[plies] = tokens[plies].event & STORED_EVENT_BITS;
    }
    for (const Token *token = tokens + plies, *end = tokens + tokeniser->count; token < end; token++) {
        if (token->code < PASS) {
            squares[plies] = token->code;
            events[plies++] = token->event & STORED_EVENT_BITS;
            after_pass = false;
            continue;
        }
        after_pass |= token->code == PASS;
        comments += token->code == COMMENT;
        has_tree |= token->code == GLYPH || token->code == VARIATION_START || (token->code == COMMENT && after_pass);
        if (token->code == VARIATION_START) token = tokeniser->tokens + token->end_index;
    }
    all_squares->size += sizeof *squares * (size_t)plies;
    all_events->size += (size_t)plies;
    verdict->comments = comments;
    verdict->has_tree = has_tree;

    const Position *final = &referee->current.state.position;
    const bool ends_on_first_board =
        plies && events[plies - 1] & WON_BOARD && BIT_COUNT[final->won[0] | final->won[1]] == 1;
    if (final->result) verdict->ending = FINISHED;
    else if (!verdict->result) verdict->ending = UNDECIDED;
    else verdict->ending = ends_on_first_board ? STOPPED_AT_FIRST_BOARD : STOPPED;
}

/* Return the bit 1 << result for each win or draw that the record or the final position gives. Two bits mean that they
   disagree, and none means that the game has no result. */
static inline unsigned collect_results(const Referee *referee, const GameOptions *options, int on_illegal) {
    const Position *final = &referee->current.state.position;
    unsigned stated = options->stated_results | 1u << referee->tokeniser.result;
    if (stated == 1u << NO_RESULT) stated = 1u << (options->default_result & 3);
    if (referee->main_line_is_cut) {
        /* The stated result is that of the whole game, so it does not apply to the part that is left. */
        const int win_for_opponent = O_WINS - final->turn;
        stated = on_illegal == FORFEIT && !final->result ? 1u << win_for_opponent : 0;
    }
    return (stated | 1u << final->result) & (1 << X_WINS | 1 << O_WINS | 1 << DRAW);
}

/* Another thread has read the text from its file, so the text is not yet in this core's cache. */
static inline void prefetch_text(Bytes text) {
    enum { CACHE_LINE = 64, PREFETCHED_BYTES = 6 * CACHE_LINE };
    for (size_t offset = 0; offset < text.size && offset < PREFETCHED_BYTES; offset += CACHE_LINE)
        __builtin_prefetch(text.data + offset);
}

/* Referee a batch of games, and write one Verdict per game. `out` gets the squares and the events of the games that are
   kept, end to end, and one Violation for each invalid game. */
EXPORT void uttt_referee_games(const KernelGames *games, int on_illegal, Verdict *verdicts, Buffer out[3]) {
    enum { EXPECTED_PLIES = 32 };
    Referee *referee = new_referee(out);
    reserve(&out[OUT_SQUARES], EXPECTED_PLIES * sizeof(uint16_t) * games->count);
    reserve(&out[OUT_EVENTS], EXPECTED_PLIES * games->count);
    for (size_t game = 0; referee && game < games->count; game++) {
        if (game + 2 < games->count) prefetch_text(games->move_texts[game + 2]);
        const int move_status = referee_game(referee, games, game);
        Verdict *verdict = &verdicts[game];
        *verdict = (Verdict){.status = (uint8_t)move_status, .starter = (uint8_t)referee->starter};
        if (move_status >= TEXT_NEEDS_GRAMMAR) continue;

        const unsigned results = collect_results(referee, &games->options[game], on_illegal);
        if (BIT_COUNT[results] > 1 && move_status == LEGAL) {
            verdict->status = RESULT_MISMATCH;
            record_violation(referee, RESULT_MISMATCH, NULL, 0);
        }
        if (verdict->status != LEGAL) {
            referee->violation.game = (int32_t)game;
            append(&out[OUT_VIOLATIONS], &referee->violation, sizeof referee->violation);
        }
        if (BIT_COUNT[results] > 1 || (move_status != LEGAL && on_illegal == SKIP)) continue;

        const Position *final = &referee->current.state.position;
        verdict->is_kept = true;
        verdict->is_cut_short = referee->main_line_is_cut && !final->result;
        verdict->result = results ? (uint8_t)lowest_bit(results) : NO_RESULT;
        verdict->plies = (uint16_t)referee->current.plies;
        verdict->boards[0] = final->won[0];
        verdict->boards[1] = final->won[1];
        verdict->boards[2] = final->decided ^ final->won[0] ^ final->won[1];
        append_main_line(referee, verdict, &out[OUT_SQUARES], &out[OUT_EVENTS]);
    }
    free_referee(referee, out);
}
