/* This header declares the reader of one tag pair, such as [X "Ada"], with any kind of quotes or none. */
#ifndef UTTT_TAG_PAIRS_H
#define UTTT_TAG_PAIRS_H

#include "scanning.h"

typedef struct {
    Bytes name, value;
    bool has_quotes;  /* without them, each run of white space stands for one space */
    bool has_escapes; /* the value is in the standard form, where \" and \\ are escapes */
} TagPair;

/* Match the grammar's TAG, and describe it in `tag`. */
const uint8_t *match_tag_pair(const uint8_t *at, const uint8_t *end, TagPair *tag);

#endif
