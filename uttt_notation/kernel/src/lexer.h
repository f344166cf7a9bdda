/* The lexer splits move text into *lexemes*, which are the terminals of grammars/upgn.lark and plain_text.lark.

   A lexeme does not depend on the notation, so a word is not yet a square. The lexer accepts all that people type, and
   is slower than the fast path in tokeniser.c, which reads only tidy text. Each function that matches a lexeme names
   the terminal that it must agree with. tests/kernel/test_untidy_text.py checks that they do. */
#ifndef UTTT_LEXER_H
#define UTTT_LEXER_H

#include "scanning.h"

/* The kinds of lexeme. render/scripts/ has the same values. */
enum {
    END_LEXEME,
    BAD_LEXEME, /* a character that starts no lexeme; the lexer does not go past it */
    TAG_LEXEME,
    NUMBER_LEXEME, /* a move number */
    WORD_LEXEME,   /* something that may be a move, or a part of one */
    PASS_LEXEME,
    RESULT_LEXEME,
    VERDICT_LEXEME, /* a result in words or in parentheses */
    COMMENT_LEXEME,
    REMARK_LEXEME, /* a comment in parentheses or square brackets */
    GLYPH_LEXEME,
    SUFFIX_LEXEME,
    OPEN_LEXEME,
    CLOSE_LEXEME,
};

/* render/scripts/ reads this struct. */
typedef struct {
    Bytes text;
    int32_t kind;
    int32_t value;       /* the number of a move number or a glyph, or the result */
    int32_t line_breaks; /* how many stand between the previous lexeme and this one */
} Lexeme;

/* Return the first lexeme of `text` from `at` on. `syntax` is UPGN or PLAIN_TEXT. */
Lexeme next_lexeme(Bytes text, const uint8_t *at, int syntax);

/* Return whether a code point is an emoji or another picture, or one of the invisible marks that phones insert. */
bool is_decoration(int c);

#endif
