/* The referee checks a game's moves against the rules: under any rule set, from any start, and through variations.

   It is the only source of verdicts in the library. Python mirrors the structs that it passes in and gets back, so the
   order and sizes of their fields must stay in step with it. */
#ifndef UTTT_REFEREE_H
#define UTTT_REFEREE_H

#include "game_state.h"
#include "tokeniser.h"

/* A token's event has one more bit than the events of rules.h, which are the ones that Python stores. */
enum { STORED_EVENT_BITS = 15, AFTER_LOST_TURN = 16 };

/* How to read one game. */
typedef struct {
    uint16_t rules;
    uint8_t syntax, notation;
    uint8_t starter;         /* the side that moves first, unless a start position says so */
    uint8_t stated_results; /* has the bit 1 << result for each result that the record states outside its move text */
    uint8_t default_result;  /* for a record that states none */
} GameOptions;

/* A batch of games, as columns with one row per game. */
typedef struct {
    size_t count;
    const Bytes *move_texts;
    const Bytes *start_ufens; /* empty for a game from the empty board */
    const GameOptions *options;
} KernelGames;

/* The first thing that is wrong with a game. Offsets count bytes from the start of its move text. */
typedef struct {
    int32_t game, status;
    /* The illegal move. A square is -1 for a pass, or where there was no previous move. */
    int32_t offset, size, square, previous_square, in_variation;
    /* The illegal move's ply, from 1, and the state just before it. */
    int32_t ply, turns, side, target, result;
    /* How far the main line had come. */
    int32_t main_line_plies, main_line_finished;
    /* The result that ends the move text. */
    int32_t claimed_result, claim_offset, claim_size;
} Violation;

/* A point in a line of play. */
typedef struct {
    int plies; /* the marks made so far */
    int turns; /* the same, plus the lost turns */
    int previous_square;
    bool turn_was_lost; /* the last move made the opponent lose a turn */
    bool has_passed;    /* the text has already written that lost turn as "--" */
    GameState state;
} Cursor;

typedef struct {
    Tokeniser tokeniser;
    Cursor current;
    Cursor before_last_move; /* where a variation would start; kept up to date only in a game that has variations */
    /* For each open variation, the cursors of the line that contains it. */
    struct {
        Cursor current, before_last_move;
    } enclosing_lines[MAX_VARIATION_DEPTH];
    Violation violation;
    int starter;
    bool main_line_is_cut; /* the main line had an illegal move */
} Referee;

static inline int notation_for_rules(int rules, int notation) {
    return rules & RECURSIVE ? RECURSIVE_NOTATION : notation;
}

/* Put the referee's cursor at a game's start position. Returns false if that position needs the grammar. */
static inline bool start_game(Referee *referee, const KernelGames *games, size_t game) {
    const GameOptions *options = &games->options[game];
    memset(&referee->current, 0, offsetof(Cursor, state));
    referee->current.previous_square = -1;
    referee->main_line_is_cut = false;
    const bool is_set_up =
        set_up_state(&referee->current.state, games->start_ufens[game], options->rules, options->starter & 1);
    referee->starter = referee->current.state.position.turn;
    return is_set_up;
}

/* Returns false if the game's move text needs the grammar. */
static inline bool tokenise_game(Referee *referee, const KernelGames *games, size_t game) {
    const GameOptions *options = &games->options[game];
    const int notation = notation_for_rules(options->rules, options->notation);
    const bool has_position = games->start_ufens[game].size > 0;
    return tokenise(&referee->tokeniser, games->move_texts[game], options->syntax, notation, has_position);
}

/* Tokenise one game and check its moves.

   Returns LEGAL, the status of the first illegal move, or one of the two statuses that ask for the grammar. In each
   line, the tokens from its first illegal move on become DROPPED. `current` is left at the end of the main line. */
int referee_game(Referee *referee, const KernelGames *games, size_t game);

/* Both set `error_flag->failed` if memory ran out, which is how Python learns of it. */
Referee *new_referee(Buffer *error_flag);
void free_referee(Referee *referee, Buffer *error_flag);

#endif
