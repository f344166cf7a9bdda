/* The first occasion in a game to follow each piece of advice. stats/occasions.py says why, and docs/statistics.md how. */
#include "engine.h"

enum { CENTRE_FIRST, CONTEST, POISONED, SEND, ON_LINES, THREATS, SQUEEZE };
enum { CENTRE = 4, CONTEST_PLY = 16, THREATS_PLY = 30 };

static inline void note(Occasion *seen, const Position *p, int side, bool followed) {
    int lead = COUNT[p->won[side]] - COUNT[p->won[side ^ 1]];
    if (seen->side < 0) *seen = (Occasion){(int8_t)side, followed, (int8_t)(lead < -2 ? -2 : lead > 2 ? 2 : lead)};
}

/* Whether the player is held to a board that it can win, but only by moves that let the opponent win one, and need not. */
static inline bool is_poisoned(const Position *p, int board, const unsigned threats[2]) {
    unsigned bit = 1u << board, empty = empty_cells(p, board), winning = COMPLETES[p->marks[p->turn][board]] & empty;
    unsigned theirs = threats[p->turn ^ 1] & ~bit, closed = p->closed | (p->rules & OPEN_BOARDS ? 0 : bit);
    unsigned costly = theirs | (closed & -(!!theirs & !(p->rules & LOSE_TURN)));
    /* With no branches, which a processor could not foresee here. */
    return !p->free & !!(threats[p->turn] & bit) & !(winning & ~costly) & !!(empty & ~winning);
}

/* Whether `side`, who has just moved, holds the opponent to a board where every reply lets `side` win a board. */
static bool is_squeezed(const Position *p, int side) {
    if (p->result || p->free) return false;
    int board = lowest_bit(p->allowed);
    for (unsigned cells = empty_cells(p, board); cells; cells &= cells - 1) {
        Position after = *p;
        play(&after, board, lowest_bit(cells));
        if (after.turn != side || !can_win_a_board(&after, FULL)) return false;
    }
    return true;
}

/* The boards that a move of the side to move could hold the opponent to with no safe reply. Each leads to a threat,
   to a closed board, to the same board, or to the one where that move was made if it is `promising`. */
static inline unsigned tight_boards(const Position *p, unsigned threats, unsigned promising, const uint16_t empty[16]) {
    static const uint16_t BITS[16] = {1, 2, 4, 8, 16, 32, 64, 128, 256};
    const uint16_t safe = FULL & ~(threats | p->closed), risky = p->allowed & promising;
    uint16_t tight = 0;
    for (int board = 0; board < 16; board++) { /* as many as a compiler does at once */
        const uint16_t escapes = empty[board] & safe & ~BITS[board];
        const uint16_t too_many = escapes & (uint16_t)((escapes - 1) | ~risky);
        tight |= too_many ? 0 : BITS[board];
    }
    return tight & ~(unsigned)p->closed;
}

/* Whether some moves squeeze the opponent and some do not, and none ends the game. */
static inline bool may_squeeze(const Position *p, unsigned threats, const uint16_t empty[16]) {
    /* One mark alone in a board neither threatens nor closes it, unless it is the last. */
    const int target = lowest_bit(p->allowed);
    const bool is_promising = p->free | !!p->marks[p->turn][target] | (COUNT[empty[target]] == 1);
    const unsigned tight = tight_boards(p, threats, is_promising ? FULL : 0, empty);
    if (!(tight & (empty[target] | -p->free))) return false;
    bool some_do = false, some_do_not = false;
    for (unsigned boards = p->allowed; boards; boards &= boards - 1) {
        const int board = lowest_bit(boards);
        const unsigned deciding = COUNT[empty[board]] == 1 ? FULL : COMPLETES[p->marks[p->turn][board]];
        some_do_not |= !!(empty[board] & ~tight);
        for (unsigned cells = empty[board] & (tight | deciding); cells; cells &= cells - 1) {
            Position after = *p;
            play(&after, board, lowest_bit(cells));
            if (after.result) return false;
            if (tight >> lowest_bit(cells) & 1 && is_squeezed(&after, p->turn)) some_do = true;
            else some_do_not = true;
        }
    }
    return some_do && some_do_not;
}

void find_occasions(const uint16_t *squares, int plies, int rules, int first, Occasion seen[ADVICE_KINDS]) {
    Position p = empty_position(rules, first);
    unsigned threats[2] = {0, 0}; /* the undecided boards that each side can win with one mark */
    uint16_t empties[16] = {FULL, FULL, FULL, FULL, FULL, FULL, FULL, FULL, FULL};
    int fewest_empty = 9; /* in any board */
    for (int kind = 0; kind < ADVICE_KINDS; kind++) seen[kind] = (Occasion){-1, 0, 0};

    for (int ply = 1; ply <= plies && squares[ply - 1] < 81; ply++) {
        int board = squares[ply - 1] / 9, cell = squares[ply - 1] % 9, side = p.turn;
        unsigned bit = 1u << board;
        bool wins = threats[side] >> board & COMPLETES[p.marks[side][board]] >> cell & 1, free = p.free & (ply > 1);
        int ahead = COUNT[p.marks[side][cell]] - COUNT[p.marks[side ^ 1][cell]];
        if (seen[POISONED].side < 0 && is_poisoned(&p, board, threats)) note(&seen[POISONED], &p, side, !wins);
        if (wins) {
            unsigned lost = p.decided & ~p.won[side], live = 0;
            for (int line = 0; line < 8; line++) live |= LINES[line] & lost ? 0 : LINES[line];
            if (!(p.won[0] | p.won[1])) note(&seen[CENTRE_FIRST], &p, side, board == CENTRE);
            if (live && FULL & ~p.decided & ~live) note(&seen[ON_LINES], &p, side, live & bit);
        }
        Occasion send = {-1, 0, 0}, squeeze = send;
        const bool has_room = COUNT[threats[side] | p.closed] + 3 <= fewest_empty; /* so each board has safe replies */
        if (seen[SQUEEZE].side < 0 && !has_room && may_squeeze(&p, threats[side], empties)) note(&squeeze, &p, side, false);
        if (seen[SEND].side < 0 && free) note(&send, &p, side, ahead > 0);

        play(&p, board, cell);
        empties[board] ^= (uint16_t)(1u << cell);
        fewest_empty = COUNT[empties[board]] < fewest_empty ? COUNT[empties[board]] : fewest_empty;
        if (send.side >= 0 && !p.free && !p.result) seen[SEND] = send;
        if (squeeze.side >= 0) squeeze.followed = is_squeezed(&p, side), seen[SQUEEZE] = squeeze;
        for (int each = 0; each < 2; each++) {
            const unsigned is_threat = !!(COMPLETES[p.marks[each][board]] & empties[board]);
            threats[each] = ((threats[each] & ~bit) | is_threat << board) & ~(unsigned)p.decided;
        }

        int missing = seen[CENTRE_FIRST].side | seen[POISONED].side | seen[SEND].side | seen[ON_LINES].side | seen[SQUEEZE].side;
        if (ply > THREATS_PLY && missing >= 0) return;
        /* The rest is looked at only in games that go on. */
        if (ply > THREATS_PLY || ply == plies) continue;
        int contest = COUNT[p.marks[first][CENTRE]] - COUNT[p.marks[first ^ 1][CENTRE]];
        if (ply == CONTEST_PLY && contest) note(&seen[CONTEST], &p, first, contest > 0);
        if (ply == THREATS_PLY) note(&seen[THREATS], &p, side, COUNT[threats[side]] >= 2);
    }
}
