/* The tidy subset of UPGN and bare text that is read without the grammar. Whatever is in doubt is declined. */
#ifndef UTTT_PARSE_H
#define UTTT_PARSE_H

#include "columns.h"

enum { MOST_TAGS = 32, MOST_MOVES = 170, MOST_COMMENTS = 400, MOST_NOTATIONS = 32, SLOTS = 2048 };
enum { PLAIN_TAG, DATE_TAG, WINNER_TAG, RESULT_TAG, VARIANT_TAG, FIRST_TAG, NOTATION_TAG, DECLINED_TAG };

typedef struct {
    int8_t pairs[65536]; /* the square for each two-byte spelling in either case, or -1 */
    struct { Bytes text; int square; } slots[SLOTS];
} Spelling;

typedef struct { Bytes name, value; int kind; bool escaped; } Tag;
typedef struct { Bytes text; int ply; } Comment;

typedef struct {
    const Settings *settings;
    const uint8_t *end;
    Spelling *spellings[MOST_NOTATIONS];
    bool failed; /* out of memory */

    /* The game just parsed. Its tags stay as a memo for the next, which mostly has the same names. */
    Tag tags[MOST_TAGS];
    int tag_count, move_count, comment_count, lines;
    uint8_t moves[MOST_MOVES];
    const uint8_t *move_at[MOST_MOVES], *tag_claim_at, *token_claim_at;
    Comment comments[MOST_COMMENTS];
    int rules, first, notation, tag_claim, token_claim, token_claim_width;
} Parser;

Parser *new_parser(Bytes text, const Settings *settings);
void free_parser(Parser *parser);
/* Parse the game at `at`, and the blank space after it. Returns where that ends, or NULL to decline. */
const uint8_t *parse_game(Parser *parser, const uint8_t *at);
bool starts_tag(const uint8_t *at, const uint8_t *end);

static inline bool is_space(int c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; }
static inline bool is_digit(int c) { return (unsigned)(c - '0') < 10; }
static inline bool is_letter(int c) { return (unsigned)((c | 32) - 'a') < 26; }

#endif
