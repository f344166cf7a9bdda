/* This file builds the lookup tables of a move notation from the list of its words. */
#include "notations.h"

Notation NOTATIONS[MAX_NOTATIONS];

/* Enter a word for `square` in each table that it fits. */
static void define_word(Notation *notation, Bytes word, int square) {
    const uint8_t *text = word.data;
    const uint16_t entry = (uint16_t)(square + 1);
    const uint64_t hash = hash_word(0, text, text + word.size);
    const size_t slot = find_word_slot(notation, hash);
    notation->words[slot].hash = hash;
    notation->words[slot].square = entry;

    /* "1-0" and "0-1" stay out of the fast table, because the tokeniser must take them for results. */
    if (word.size == 3 && is_digit_pair(text) && memcmp(text, "1-0", 3) && memcmp(text, "0-1", 3))
        notation->digit_pairs[text[1] == '-'][text[0] - '0'][text[2] - '0'] = entry;

    /* A two-byte word is entered in all four mixes of upper and lower case. */
    for (int case_flips = 0; word.size == 2 && case_flips < 4; case_flips++) {
        uint8_t variant[2] = {text[0], text[1]};
        for (int i = 0; i < 2; i++)
            if (case_flips >> i & 1 && is_letter(variant[i])) variant[i] ^= LOWER_CASE_BIT;
        notation->two_byte_moves[two_bytes_at(variant)] = entry;
    }
}

/* Define NOTATIONS[number]. `lines` has one line for each square, in order. A line lists the words that mean that
   square, each followed by a space. The first word is the one that is written. */
EXPORT_AS("defineNotation")
void uttt_define_notation(int number, const uint8_t *lines, size_t size, int levels, int joiner, int is_numeric,
                          int mirror_of) {
    Notation *notation = &NOTATIONS[number];
    notation->levels = levels;
    notation->joiner = joiner;
    notation->is_numeric = is_numeric;
    notation->mirror_of = mirror_of;
    const uint8_t *at = lines, *const end = lines + size;
    for (int square = 0; at < end; square++) {
        MoveText *move_text = &notation->move_texts[square];
        move_text->size = (uint8_t)(find_byte(at, end, ' ') - at);
        memcpy(move_text->text, at, move_text->size);
        while (*at != '\n') {
            const Bytes word = bytes_between(at, find_byte(at, end, ' '));
            define_word(notation, word, square);
            define_word(&NOTATIONS[ANY_NOTATION], word, 0);
            at += word.size + 1;
        }
        at++;
    }
    NOTATIONS[ANY_NOTATION].is_numeric = true;
    NOTATIONS[ANY_NOTATION].levels = 2;
}
