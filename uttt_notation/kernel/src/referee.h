/* The one referee: a game's tokens under any rule set and from any start. The structs are those of reading.py. */
#ifndef UTTT_REFEREE_H
#define UTTT_REFEREE_H

#include "board.h"
#include "tokens.h"

/* Beside the events of rules.h, on tokens only. */
enum { AFTER_LOST_TURN = 16, EVENTS_OF_A_PLY = 15 };

typedef struct {
    uint16_t rules;
    uint8_t syntax, notation, first;
    uint8_t claims;         /* a bit for each result that the record states outside its move text */
    uint8_t default_result; /* for a record that states none */
} Setup;

/* Many games as columns. A game with no start position has an empty one. */
typedef struct {
    size_t count;
    const Bytes *moves, *starts;
    const Setup *setups;
} Entries;

/* The first thing wrong with a game. Offsets count from the start of its move text. */
typedef struct {
    int32_t game, ruling, at, size, square, previous, in_variation;
    int32_t ply, turns, side, target, result;   /* just before the illegal move */
    int32_t plies, finished;                    /* how far the main line had come */
    int32_t claim, claim_at, claim_size;        /* the result token */
} Breach;

/* A point in a line of play. */
typedef struct {
    int plies, turns, previous;
    bool turn_was_lost, has_passed;
    Board board;
} Cursor;

typedef struct {
    Tokeniser tokeniser;
    Cursor now, before; /* `before` is kept up only in a game with variations */
    struct {
        Cursor now, before;
    } outer[DEEPEST_VARIATION];
    Breach breach;
    int first;
    bool is_cut; /* the main line had an illegal move */
} Referee;

static inline int notation_for(int rules, int notation) { return rules & RECURSIVE ? RECURSIVE_NOTATION : notation; }

/* Tokenise and referee a game's moves. Each line is DROPPED from its first illegal move on, and `now` ends where the
   main line does. Returns the ruling on the first illegal move, LEGAL, or what was declined. */
int referee_moves(Referee *r, const Entries *entries, size_t game);
Referee *new_referee(Buffer *failure);
void free_referee(Referee *r, Buffer *failure);

#endif
