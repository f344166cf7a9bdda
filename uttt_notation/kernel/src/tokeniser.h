/* The tokeniser splits a game's move text, such as "1. e5 d6! {good} (1... e4) 1-0", into moves and annotations.

   The lark grammars in grammars/ define what move text is. The tokeniser is a fast path for the common part of that
   language. It gives up on anything unusual, and Python then parses that game with the grammar. */
#ifndef UTTT_TOKENISER_H
#define UTTT_TOKENISER_H

#include "notations.h"

/* The ways of writing move text. Python's `Syntax` has the same values. */
enum {
    UPGN,       /* our own format, which follows chess's PGN */
    UGN,        /* pairs of moves, with suffixes for the boards that they decide */
    PLAIN_TEXT, /* moves with no tags, perhaps in a list with brackets and quotes */
    MOVE_LIST,  /* items that are already separate, each ended by a NUL */
    UNREADABLE, /* the tokeniser gives up at once */
};

/* basics/limits.py has these two limits as well. */
enum { MAX_VARIATION_DEPTH = 200 };
#ifndef MAX_TOKENS
#define MAX_TOKENS 100000
#endif

/* A token's code is a square, or one of these. The order matters: `code <= PASS` means a move or a pass. */
enum {
    PASS = MAX_SQUARES, /* "--", which stands for a turn lost under LOSE_TURN */
    UNKNOWN_WORD,       /* a word that is no move in this notation */
    COMMENT,
    GLYPH, /* an annotation such as "!?" or "$14", numbered as in PGN */
    VARIATION_START,
    VARIATION_END,
    DROPPED, /* the referee has cut this token, because it is or follows an illegal move */
};

/* render/scripts/ reads this struct and knows the codes above. */
typedef struct {
    uint16_t code;
    uint8_t event;  /* what a move did, once the referee has played it */
    int32_t offset; /* where the token starts in the text */
    union {
        int32_t size;      /* in bytes */
        int32_t glyph;     /* for a GLYPH, its number */
        int32_t end_index; /* for a VARIATION_START, the index of its VARIATION_END */
    };
} Token;

typedef struct {
    const Notation *notation;
    const uint8_t *text, *end;
    const uint8_t *last_attempt; /* the start of the last token that was tried, or the end once all have been read */
    int syntax;
    Buffer token_memory; /* the memory behind `tokens`, which is reused from game to game */
    Token *tokens;
    int count, unknown_words, annotations, variations;
    int depth;                                /* how many variations are open */
    int open_variations[MAX_VARIATION_DEPTH]; /* the index of each one's VARIATION_START */
    bool after_move;                          /* a move was just read, so a glyph or a variation may follow */
    bool has_result;                          /* a result such as "1-0" has ended the moves */
    int result, result_offset, result_size;   /* that result, and where it stands in the text */
} Tokeniser;

/* Prepare to read one game's text. Returns false if memory ran out. */
bool reset_tokeniser(Tokeniser *tokeniser, Bytes text, int syntax, int notation);

/* Add the tokens from `at` to `end`, which must be the end of a line. Returns `end`, or NULL if the text needs the
   grammar. */
const uint8_t *tokenise_range(Tokeniser *tokeniser, const uint8_t *at, const uint8_t *end);

/* Tokenise the whole of one game's text. Returns false if it needs the grammar. */
bool tokenise(Tokeniser *tokeniser, Bytes text, int syntax, int notation);

#endif
