/* Games as columns in Arrow's layout: what the scanner fills and the writer reads. bulk/scan.py has the same order. */
#ifndef UTTT_COLUMNS_H
#define UTTT_COLUMNS_H

#include "buffer.h"
#include "rules.h"

/* Each *_ENDS column is int32 and starts with a 0. */
enum {
    RULES, NOTATION, ENDING, FIRST, RESULT, PLIES, /* a byte a game */
    BOARDS,                                        /* three uint16 a game: X's, O's and the drawn ones */
    PLY_ENDS, SQUARES, EVENTS,                     /* a square is a uint16 */
    TAG_ENDS, NAME_ENDS, NAMES, VALUE_ENDS, VALUES,
    COMMENT_ENDS, COMMENT_PLIES, TEXT_ENDS, TEXTS, /* a comment's ply is an int16, 0 before the first move */
    ASIDE,                                         /* an Aside for each stretch of text that is not a valid game */
    COLUMNS
};
enum { FINISHED, STOPPED, STOPPED_AT_FIRST_BOARD, UNDECIDED };

/* A game with a rule error, or (fault LEGAL) text for the grammar. Offsets and lines count from the chunk's start. */
typedef struct {
    int32_t games_before, start, end, line, fault, at, width, rules, notation, plies, turns, side, target, result,
        square, previous, tag_claim, token_claim, legal_under, fits_o_first;
} Aside;

typedef struct {
    bool tagged;        /* UPGN, not bare text */
    bool columns;       /* fill the columns from BOARDS on */
    bool report_errors; /* else a game with a rule error is left to the grammar */
    bool force_notation;
    int rules, first, notation; /* for games that do not say; notation may be -1 */
    Bytes notations;    /* a line each: its name, then for each square its spellings, joined by "|" */
    Bytes tags;         /* names and values, each ended by a NUL, for games that lack them */
} Settings;

void start_columns(Buffer *out);
void add_game(Buffer *out, const uint8_t *moves, const uint8_t *events, const Replay *r, int first, int claim,
              int notation, bool columns);

/* Returns the number of line ends in the text, or -1 if memory ran out. */
int scan(Bytes text, const Settings *settings, Buffer *out);
/* The first place from `from` on where the text can be cut without changing its games, or its size if there is none. */
size_t next_cut(Bytes text, size_t from, const Settings *settings);

/* `skip` has a byte a game; `ends` gets where each game's text ends. A game that is not written ends where it starts.
   Returns false if the columns do not fit together. */
bool write_games(const Bytes *columns, Bytes skip, Bytes spellings, Bytes notation, bool tagged, Buffer *text, Buffer *ends);

extern const char *const VARIANT_WORDS[7], *const RESULT_WORDS[4];

#endif
