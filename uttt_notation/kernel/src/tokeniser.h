/* The tokeniser splits a game's move text, such as "1. e5 d6! {good} (1... e4) 1-0", into moves and annotations.

   It first tries a fast path for tidy text (tokeniser.c), and then reads all that people type (untidy_text.c). The lark
   grammars in grammars/ define what move text is. If the tokeniser gives up, Python parses that game with a grammar,
   which explains the syntax error. The grammars also read untidy UGN, and a move list's items that are not one move. */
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
    const uint8_t *error; /* where UPGN or plain text has a syntax error, if it could not be tokenised */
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

/* In a move list, an item that starts with this byte is an annotation. Its next byte says which kind. */
enum { LIST_ANNOTATION_PREFIX = 1 };

/* The symbols that assess a position, with their glyphs. */
static const struct {
    const char *symbol;
    int glyph;
} ASSESSMENTS[] = {{"=", 10}, {"+=", 14}, {"=+", 15}, {"±", 16}, {"∓", 17}, {"+-", 18}, {"-+", 19}};

/* Return the glyph of a "!" or a "?", given the character after it. The glyphs 1 to 6 are !, ?, !!, ??, !? and ?!. */
static inline int suffix_glyph(int mark, int next) {
    const int glyph = mark == '?' ? 2 : 1;
    if (next != '!' && next != '?') return glyph;
    return glyph + (next == mark ? 2 : 4);
}

/* Prepare to read one game's text. Returns false if memory ran out. */
bool reset_tokeniser(Tokeniser *tokeniser, Bytes text, int syntax, int notation);

/* Add the tokens from `at` to `end`, which must be the end of a line. Returns `end`, or NULL if the text is not
   tidy. */
const uint8_t *tokenise_range(Tokeniser *tokeniser, const uint8_t *at, const uint8_t *end);

/* Tokenise one game's text on the fast path alone. Returns false if it is not tidy. */
bool tokenise_tidy_text(Tokeniser *tokeniser, Bytes text, int syntax, int notation);

/* Tokenise the whole of one game's text. `has_position` says that the game has a start position, so that its move
   numbers need not start at 1.

   Returns false if the text needs the grammar. UPGN and plain text then keep the tokens before the error. */
bool tokenise(Tokeniser *tokeniser, Bytes text, int syntax, int notation, bool has_position);

#endif
