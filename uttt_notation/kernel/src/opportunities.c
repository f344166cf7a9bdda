/* This file finds, in each game, the first opportunity to follow each of seven strategy tips.

   The statistics then compare the scores of players who followed a tip with those who did not. docs/statistics.md lists
   the tips. A *threat* here is an undecided board that a side can win with one mark. */
#include "search.h"

/* Python has the tips in the same order, and the same two plies. */
enum {
    TIP_WIN_CENTRE_FIRST,     /* the game's first board won should be the centre */
    TIP_CONTEST_CENTRE,       /* have more marks in the centre board than the opponent at CONTEST_PLY */
    TIP_DECLINE_POISONED_WIN, /* do not win a board if that lets the opponent win one at once */
    TIP_SEND_WHERE_AHEAD,     /* with a free choice, send the opponent to a board where you have more marks */
    TIP_WIN_BOARDS_ON_LINES,  /* win boards that lie on a line that you can still complete */
    TIP_KEEP_THREATS,         /* have two or more threats at THREATS_PLY */
    TIP_SQUEEZE,              /* leave the opponent only replies that let you win a board */
    TIP_COUNT,
};
enum { CONTEST_PLY = 16, THREATS_PLY = 30 };

/* Python reads this struct as a row of three bytes. */
typedef struct {
    int8_t side;     /* who had the opportunity, or -1 if nobody did */
    int8_t followed; /* whether that side followed the tip */
    int8_t lead;     /* its lead in boards at the time, limited to between -2 and 2 */
} Opportunity;

static const Opportunity NO_OPPORTUNITY = {-1, 0, 0};

/* Fill in `opportunity`, unless it already contains an earlier one. */
static inline void record_if_first(Opportunity *opportunity, const Position *position, int side, bool followed) {
    const int lead = BIT_COUNT[position->won[side]] - BIT_COUNT[position->won[side ^ 1]];
    if (opportunity->side < 0)
        *opportunity = (Opportunity){(int8_t)side, followed, (int8_t)(lead < -2 ? -2 : lead > 2 ? 2 : lead)};
}

/* Return whether the mover must play in `board` and can win it, every way of winning it lets the opponent win a board,
   and the mover has some other move. It uses no branches, because the processor could not predict them. */
static inline bool is_poisoned_board(const Position *position, int board, const unsigned threats[2]) {
    const unsigned board_bit = 1u << board;
    const unsigned empty = empty_cells(position, board);
    const unsigned winning_cells = COMPLETES_LINE[position->marks[position->turn][board]] & empty;
    const unsigned opponent_threats = threats[position->turn ^ 1] & ~board_bit;
    const bool stays_a_target = (position->rules & WON_BOARDS_TAKE_MARKS) == OPEN_BOARDS;
    const unsigned free_targets = position->free_targets | (stays_a_target ? 0 : board_bit);
    /* A cell is costly if it sends the opponent to a threat, or gives a free choice while the opponent has one. */
    const int free_choice_is_costly = !!opponent_threats & !(position->rules & LOSE_TURN);
    const unsigned costly_cells = opponent_threats | (free_targets & -free_choice_is_costly);
    const bool can_win_board = threats[position->turn] & board_bit;
    const bool has_safe_win = winning_cells & ~costly_cells;
    const bool has_other_move = empty & ~winning_cells;
    return !position->has_free_choice & can_win_board & !has_safe_win & has_other_move;
}

/* Return whether `side`, who has just moved, has sent the opponent to a board where every reply lets `side` win a
   board. */
static bool is_opponent_squeezed(const Position *position, int side) {
    if (position->result || position->has_free_choice) return false;
    const int board = lowest_bit(position->allowed);
    for (unsigned cells = empty_cells(position, board); cells; cells &= cells - 1) {
        Position after = *position;
        play_move(&after, board, lowest_bit(cells));
        if (after.turn != side || !can_win_a_board(&after, ALL_NINE)) return false;
    }
    return true;
}

/* The next two functions cheaply rule out most moves before `is_opponent_squeezed` is tried. `safe` has the boards to
   which the opponent can send the mover without letting it win a board. An *escape* is a reply that sends it to one of
   those. `empty` has the empty cells of each board. */

/* Return whether this move might squeeze the opponent. It might if it leaves no escape. It also might if the only
   escape is back to the board of this move, and the move decides that board or makes a threat in it. */
static inline bool might_squeeze(const Position *position, unsigned safe, const uint16_t empty[9], int board,
                                 int cell) {
    const unsigned escapes = empty[cell] & safe & ~(1u << cell);
    const unsigned empty_after = empty[board] & ~(1u << cell);
    const unsigned marks_after = position->marks[position->turn][board] | 1u << cell;
    return !escapes || (escapes == 1u << board &&
                        (HAS_LINE[marks_after] || !empty_after || COMPLETES_LINE[marks_after] & empty_after));
}

/* Return the boards to which a squeezing move could send the opponent. Such a board has no escape, or its only escape
   is to a board in which the mover may now play. */
static inline unsigned find_squeeze_targets(const Position *position, unsigned safe, const uint16_t empty[9]) {
    const unsigned not_allowed = ALL_NINE ^ position->allowed;
    unsigned targets = 0;
    for (int board = 0; board < 9; board++) {
        const unsigned escapes = empty[board] & safe & ~(1u << board);
        targets |= (unsigned)!(escapes & ((escapes - 1) | not_allowed)) << board;
    }
    return targets & ~(unsigned)position->free_targets;
}

static bool can_end_game(const Position *position) {
    uint8_t moves[81];
    for (int i = list_legal_moves(position, moves); i--;) {
        Position after = *position;
        play_move(&after, moves[i] / 9, moves[i] % 9);
        if (after.result) return true;
    }
    return false;
}

/* Return whether some moves squeeze the opponent, some do not, and none ends the game. */
static inline bool has_squeeze_choice(const Position *position, unsigned mover_threats, const uint16_t empty[9]) {
    const unsigned safe = ALL_NINE & ~(mover_threats | position->free_targets);
    const unsigned targets = find_squeeze_targets(position, safe, empty);
    int moves = 0, squeezes = 0;
    for (unsigned boards = position->allowed; boards; boards &= boards - 1) {
        const int board = lowest_bit(boards);
        moves += BIT_COUNT[empty[board]];
        for (unsigned cells = empty[board] & targets; cells; cells &= cells - 1) {
            if (!might_squeeze(position, safe, empty, board, lowest_bit(cells))) continue;
            Position after = *position;
            play_move(&after, board, lowest_bit(cells));
            squeezes += is_opponent_squeezed(&after, position->turn);
        }
    }
    return squeezes && squeezes < moves && !can_end_game(position);
}

/* Record the two tips about which boards to win. `side` is about to win `board`. */
static inline void record_board_win(Opportunity *first, const Position *position, int side, int board) {
    const unsigned lost_boards = position->decided & ~counted_boards(position, side);
    unsigned on_possible_lines = 0;
    for (int line = 0; line < 8; line++) on_possible_lines |= LINES[line] & lost_boards ? 0 : LINES[line];
    if (!(position->won[0] | position->won[1]))
        record_if_first(&first[TIP_WIN_CENTRE_FIRST], position, side, board == CENTRE);
    const unsigned off_possible_lines = ALL_NINE & ~position->decided & ~on_possible_lines;
    if (on_possible_lines && off_possible_lines)
        record_if_first(&first[TIP_WIN_BOARDS_ON_LINES], position, side, on_possible_lines & 1u << board);
}

/* Replay one two-level game from the empty board, and write its first opportunity for each tip.

   An opportunity that is still missing has a negative `side`, so `a.side | b.side` is negative if either is missing. */
static void find_first_opportunities(const uint16_t *restrict squares, int plies, int rules, int starter,
                                     Opportunity first[restrict TIP_COUNT]) {
    Position position = empty_position(rules, starter);
    unsigned threats[2] = {0, 0};
    uint16_t empty[9] = {ALL_NINE, ALL_NINE, ALL_NINE, ALL_NINE, ALL_NINE, ALL_NINE, ALL_NINE, ALL_NINE, ALL_NINE};
    int fewest_empty_cells = 9; /* in any one board */
    for (int tip = 0; tip < TIP_COUNT; tip++) first[tip] = NO_OPPORTUNITY;

    for (int ply = 1; ply <= plies && squares[ply - 1] < 81; ply++) {
        const int board = SQUARE_PARTS[squares[ply - 1]].board, cell = SQUARE_PARTS[squares[ply - 1]].cell;
        const int side = position.turn;
        const bool wins_board = threats[side] >> board & COMPLETES_LINE[position.marks[side][board]] >> cell & 1;
        const bool had_free_choice = position.has_free_choice & (ply > 1);
        const int lead_in_target = BIT_COUNT[position.marks[side][cell]] - BIT_COUNT[position.marks[side ^ 1][cell]];

        if (first[TIP_DECLINE_POISONED_WIN].side < 0 && threats[side] && is_poisoned_board(&position, board, threats))
            record_if_first(&first[TIP_DECLINE_POISONED_WIN], &position, side, !wins_board);
        if (wins_board && (first[TIP_WIN_CENTRE_FIRST].side | first[TIP_WIN_BOARDS_ON_LINES].side) < 0)
            record_board_win(first, &position, side, board);

        /* These two opportunities arise before the move, but can be completed only after it. */
        Opportunity send = NO_OPPORTUNITY, squeeze = NO_OPPORTUNITY;
        const bool every_board_has_escapes = BIT_COUNT[threats[side] | position.free_targets] + 3 <= fewest_empty_cells;
        if (first[TIP_SQUEEZE].side < 0 && !every_board_has_escapes &&
            has_squeeze_choice(&position, threats[side], empty))
            record_if_first(&squeeze, &position, side, false);
        if (first[TIP_SEND_WHERE_AHEAD].side < 0 && had_free_choice)
            record_if_first(&send, &position, side, lead_in_target > 0);

        play_move(&position, board, cell);
        empty[board] ^= (uint16_t)(1u << cell);
        fewest_empty_cells =
            BIT_COUNT[empty[board]] < fewest_empty_cells ? BIT_COUNT[empty[board]] : fewest_empty_cells;
        if (send.side >= 0 && !position.has_free_choice && !position.result) first[TIP_SEND_WHERE_AHEAD] = send;
        if (squeeze.side >= 0) {
            squeeze.followed = is_opponent_squeezed(&position, side);
            first[TIP_SQUEEZE] = squeeze;
        }
        for (int player = 0; player < 2; player++) {
            const unsigned is_threat = !!(COMPLETES_LINE[position.marks[player][board]] & empty[board]);
            threats[player] = ((threats[player] & ~(1u << board)) | is_threat << board) & ~(unsigned)position.decided;
        }

        const int negative_if_any_missing = first[TIP_WIN_CENTRE_FIRST].side | first[TIP_DECLINE_POISONED_WIN].side |
                                            first[TIP_SEND_WHERE_AHEAD].side | first[TIP_WIN_BOARDS_ON_LINES].side |
                                            first[TIP_SQUEEZE].side;
        if (ply > THREATS_PLY && negative_if_any_missing >= 0) return;

        /* The two tips that look at a fixed ply count only in games that go on after it. */
        if (ply > THREATS_PLY || ply == plies) continue;
        const int centre_lead =
            BIT_COUNT[position.marks[starter][CENTRE]] - BIT_COUNT[position.marks[starter ^ 1][CENTRE]];
        if (ply == CONTEST_PLY && centre_lead)
            record_if_first(&first[TIP_CONTEST_CENTRE], &position, starter, centre_lead > 0);
        if (ply == THREATS_PLY)
            record_if_first(&first[TIP_KEEP_THREATS], &position, side, BIT_COUNT[threats[side]] >= 2);
    }
}

/* Write TIP_COUNT opportunities per game. The moves of game n are those from offsets[n] up to offsets[n + 1] in
   `squares`. */
EXPORT void uttt_find_opportunities(size_t games, const int32_t *offsets, const uint16_t *squares,
                                    const uint8_t *starters, int rules, Opportunity *opportunities) {
    for (size_t game = 0; game < games; game++) {
        const int plies = offsets[game + 1] - offsets[game];
        find_first_opportunities(squares + offsets[game], plies, rules, starters[game],
                                 opportunities + TIP_COUNT * game);
    }
}
