/* This header defines the tables that turn the text of one move, such as "e5" or "5-3", into a square and back.

   The kernel knows no notation by itself. Python, or the page, defines each one at start-up. */
#ifndef UTTT_NOTATIONS_H
#define UTTT_NOTATIONS_H

#include "buffer.h"

enum { MAX_NOTATIONS = 32, MAX_SQUARES = 729, MAX_MOVE_TEXT_SIZE = 31, WORD_TABLE_BITS = 13 };
/* Every recursive game uses RECURSIVE_NOTATION. ANY_NOTATION accepts the words of all the others, but reads each as
   square 0, so it serves only to recognise that something is a move. */
enum { NO_NOTATION = -1, GRID_NOTATION, RECURSIVE_NOTATION = MAX_NOTATIONS - 2, ANY_NOTATION };

typedef struct {
    uint8_t text[MAX_MOVE_TEXT_SIZE], size;
} MoveText;

/* The three tables for reading contain a square plus one, or 0 for text that is no move. */
typedef struct {
    uint16_t two_byte_moves[1 << 16]; /* indexed by the two bytes of a word such as "e5" */
    uint16_t digit_pairs[2][10][10];  /* for "5,3" and then "5-3", indexed by the two digits */
    struct {
        uint64_t hash;
        uint16_t square;
    } words[1 << WORD_TABLE_BITS];    /* a hash table of every word, with linear probing */
    MoveText move_texts[MAX_SQUARES]; /* how each square is written */
    int levels;      /* 2, or 3 for the recursive game */
    int joiner;      /* the character between a move's parts, such as the dash of "5-3", or 0 */
    int mirror_of;   /* the notation that reads every game as the mirror image of this one, or NO_NOTATION */
    bool is_numeric; /* moves are numbers, so a word such as "54,8,75" may be several moves */
} Notation;

extern Notation NOTATIONS[MAX_NOTATIONS];

static inline Bytes square_name(int notation, int square) {
    const MoveText *name = &NOTATIONS[notation].move_texts[square];
    return (Bytes){name->text, name->size};
}

static inline unsigned two_bytes_at(const uint8_t *at) { return at[0] | (unsigned)at[1] << 8; }

/* A word is identified by a 64-bit hash of its lower-case form. A hash starts at 0 and is extended byte by byte, so the
   parts of a move can be hashed as one word even if they stand apart. */
static inline uint64_t hash_byte(uint64_t hash, int c) {
    return (hash + (unsigned)(is_letter(c) ? c | LOWER_CASE_BIT : c) + 1) * GOLDEN_RATIO_64;
}

static inline uint64_t hash_word(uint64_t hash, const uint8_t *at, const uint8_t *end) {
    while (at < end) hash = hash_byte(hash, *at++);
    return hash;
}

/* Return the slot of `words` that contains this hash, or the empty slot where it would go. */
static inline size_t find_word_slot(const Notation *notation, uint64_t hash) {
    size_t slot = hash >> (64 - WORD_TABLE_BITS);
    while (notation->words[slot].square && notation->words[slot].hash != hash)
        slot = (slot + 1) % (1 << WORD_TABLE_BITS);
    return slot;
}

/* Return whether these three bytes look like "5,3" or "5-3". */
static inline bool is_digit_pair(const uint8_t *at) {
    return is_digit(at[0]) && (at[1] == ',' || at[1] == '-') && is_digit(at[2]);
}

#endif
