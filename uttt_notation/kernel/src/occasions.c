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
    unsigned costly = theirs | (theirs && !(p->rules & LOSE_TURN) ? closed : 0);
    return !p->free && threats[p->turn] & bit && !(winning & ~costly) && empty & ~winning;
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

/* Whether some moves squeeze the opponent and some do not, and none ends the game. */
static bool may_squeeze(const Position *p, unsigned threats) {
    /* A quick test first. Each reply must lead to a threat, a closed board, or one of the two boards being played in. */
    unsigned safe = FULL & ~(threats | p->closed), tight = 0, cells_on_offer = 0;
    for (int board = 0; board < 9; board++) {
        unsigned empty = empty_cells(p, board), escapes = empty & safe & ~(1u << board);
        tight |= (unsigned)(COUNT[escapes] <= !!(escapes & p->allowed)) << board;
        cells_on_offer |= p->allowed >> board & 1 ? empty : 0;
    }
    if (!(tight & cells_on_offer & ~(unsigned)p->closed)) return false;

    bool found[2] = {false, false};
    for (unsigned boards = p->allowed; boards; boards &= boards - 1)
        for (unsigned cells = empty_cells(p, lowest_bit(boards)); cells; cells &= cells - 1) {
            Position after = *p;
            play(&after, lowest_bit(boards), lowest_bit(cells));
            if (after.result) return false;
            found[tight >> lowest_bit(cells) & 1 && is_squeezed(&after, p->turn)] = true;
        }
    return found[0] && found[1];
}

void find_occasions(const uint16_t *squares, int plies, int rules, int first, Occasion seen[ADVICE_KINDS]) {
    Position p = empty_position(rules, first);
    unsigned threats[2] = {0, 0}; /* the undecided boards that each side can win with one mark */
    for (int kind = 0; kind < ADVICE_KINDS; kind++) seen[kind] = (Occasion){-1, 0, 0};

    for (int ply = 1; ply <= plies && squares[ply - 1] < 81; ply++) {
        int board = squares[ply - 1] / 9, cell = squares[ply - 1] % 9, side = p.turn;
        unsigned bit = 1u << board;
        bool wins = threats[side] & bit && COMPLETES[p.marks[side][board]] >> cell & 1, free = p.free && ply > 1;
        int ahead = COUNT[p.marks[side][cell]] - COUNT[p.marks[side ^ 1][cell]];
        if (seen[POISONED].side < 0 && threats[side] & bit && is_poisoned(&p, board, threats)) note(&seen[POISONED], &p, side, !wins);
        if (wins) {
            unsigned lost = p.decided & ~p.won[side], live = 0;
            for (int line = 0; line < 8; line++) live |= LINES[line] & lost ? 0 : LINES[line];
            if (!(p.won[0] | p.won[1])) note(&seen[CENTRE_FIRST], &p, side, board == CENTRE);
            if (live && FULL & ~p.decided & ~live) note(&seen[ON_LINES], &p, side, live & bit);
        }
        Occasion send = {-1, 0, 0}, squeeze = send;
        if (seen[SQUEEZE].side < 0 && may_squeeze(&p, threats[side])) note(&squeeze, &p, side, false);
        if (free && seen[SEND].side < 0) note(&send, &p, side, ahead > 0);

        play(&p, board, cell);
        if (send.side >= 0 && !p.free && !p.result) seen[SEND] = send;
        if (squeeze.side >= 0) squeeze.followed = is_squeezed(&p, side), seen[SQUEEZE] = squeeze;
        unsigned empty = p.decided & bit ? 0 : empty_cells(&p, board);
        for (int each = 0; each < 2; each++)
            threats[each] = (threats[each] & ~bit) | (unsigned)!!(COMPLETES[p.marks[each][board]] & empty) << board;

        int missing = seen[CENTRE_FIRST].side | seen[POISONED].side | seen[SEND].side | seen[ON_LINES].side | seen[SQUEEZE].side;
        if (ply > THREATS_PLY && missing >= 0) return;
        /* The rest is looked at only in games that go on. */
        if (ply > THREATS_PLY || ply == plies) continue;
        int contest = COUNT[p.marks[first][CENTRE]] - COUNT[p.marks[first ^ 1][CENTRE]];
        if (ply == CONTEST_PLY && contest) note(&seen[CONTEST], &p, first, contest > 0);
        if (ply == THREATS_PLY) note(&seen[THREATS], &p, side, COUNT[threats[side]] >= 2);
    }
}
