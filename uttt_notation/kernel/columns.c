#include "columns.h"

const char *const VARIANT_WORDS[7] = {"most-boards", "half-points",  "open-boards", "lose-turn",
                                      "first-board", "centre-start", "corner-start"};
const char *const RESULT_WORDS[4] = {"*", "1-0", "0-1", "1/2-1/2"};

void start_columns(Buffer *out) {
    static const int ends[] = {PLY_ENDS, TAG_ENDS, NAME_ENDS, VALUE_ENDS, COMMENT_ENDS, TEXT_ENDS};
    for (int i = 0; i < 6; i++) put32(&out[ends[i]], 0);
}

/* Append a valid game, all but its tags and comments. */
void add_game(Buffer *out, const uint8_t *moves, const uint8_t *events, const Replay *r, int first, int claim,
              int notation, bool columns) {
    const Position *p = &r->end;
    bool first_board = r->plies && events[r->plies - 1] & WON_BOARD && COUNT[p->won[0] | p->won[1]] == 1;
    put8(&out[RULES], p->rules);
    put8(&out[NOTATION], (unsigned)notation);
    put8(&out[ENDING], p->result ? FINISHED : !claim ? UNDECIDED : first_board ? STOPPED_AT_FIRST_BOARD : STOPPED);
    put8(&out[FIRST], (unsigned)first);
    put8(&out[RESULT], p->result ? p->result : (unsigned)claim);
    put8(&out[PLIES], (unsigned)r->plies);
    if (!columns) return;
    uint16_t boards[3] = {p->won[0], p->won[1], (uint16_t)(p->decided ^ p->won[0] ^ p->won[1])}, squares[82];
    int plies = 0;
    for (int at = 0; at < r->stop; at++) {
        squares[plies] = moves[at];
        plies += moves[at] != PASS;
    }
    put(&out[BOARDS], boards, sizeof boards);
    put(&out[SQUARES], squares, 2 * (size_t)plies);
    put(&out[EVENTS], events, (size_t)plies);
    put32(&out[PLY_ENDS], out[EVENTS].size);
}
