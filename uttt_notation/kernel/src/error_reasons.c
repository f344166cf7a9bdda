/* This file explains a bad move in a reviewed game, for the library and the board page alike.

   A reason is the difference between the move that was played and the better one. It never blames the move for
   something that the better move does too. Its sentences have the placeholders {played}, {better}, {player},
   {opponent} and {line}, which the caller fills in, because only the caller knows the notation and the names. */
#include "game_state.h"
#include "move_facts.h"

/* These names are the same as in game/squares.py. */
static const char *const BOARD_PHRASES[9] = {
    "the top-left board",    "the top-centre board",    "the top-right board",
    "the middle-left board", "the middle-centre board", "the middle-right board",
    "the bottom-left board", "the bottom-centre board", "the bottom-right board",
};
static const char *const LINE_PHRASES[8] = {
    "the top row",       "the middle row",   "the bottom row",       "the left column",
    "the centre column", "the right column", "the falling diagonal", "the rising diagonal",
};

typedef struct {
    Position before;
    Position after; /* the position after `played` */
    int played, better;
    int reply;           /* the opponent's best reply, or NO_MOVE if it is not the opponent's turn */
    bool played_loses;   /* whether the move that was played is proved to lose */
    bool is_win_spoiled; /* whether the move that was played is proved not to win, although the better one wins */
    Buffer *text;
} BadMove;

static void append_texts(Buffer *buffer, const char *const *texts) {
    for (; *texts; texts++) append_text(buffer, *texts);
}

/* Append any number of strings to the explanation. */
#define SAY(error, ...) append_texts((error)->text, (const char *const[]){__VA_ARGS__, NULL})

static const char *board_of(int square) { return BOARD_PHRASES[square / 9]; }

/* Say where a move sends the opponent, in words such as "sends Ben to the top-left board". */
static void say_destination(const BadMove *error, int square) {
    const Position after = position_after(&error->before, square);
    if (after.result) SAY(error, "ends the game");
    else if (after.turn == error->before.turn) SAY(error, "makes {opponent} lose the turn");
    else if (BIT_COUNT[after.allowed] > 1) SAY(error, "gives {opponent} a free choice");
    else SAY(error, "sends {opponent} to ", BOARD_PHRASES[lowest_bit(after.allowed)]);
}

/* Start a sentence on what the bad move let the opponent do. The caller goes on with a verb. */
static void say_played_allows(const BadMove *error) {
    SAY(error, "{played} ");
    say_destination(error, error->played);
    SAY(error, BIT_COUNT[error->after.allowed] > 1 ? ", so" : ", where", " {opponent} can ");
}

/* Say where the better move sends the opponent, who then `cannot` do the same harm. */
static void say_better_prevents(const BadMove *error, const char *cannot) {
    SAY(error, " Instead, {better} ");
    say_destination(error, error->better);
    if (passes_the_turn(&error->before, error->better)) {
        const bool is_free = move_gives_free_choice(&error->before, error->better);
        SAY(error, is_free ? ", but" : ", where", " {opponent} ", cannot);
    }
    SAY(error, ".");
}

/* Name the board of the reply, if the sentence has not already named it. */
static void say_place_of_reply(const BadMove *error) {
    if (BIT_COUNT[error->after.allowed] > 1) SAY(error, " in ", board_of(error->reply));
}

/* Say how a finished game was won, in words such as "complete the top row of boards". */
static void say_way_of_winning(const BadMove *error, const Position *final) {
    const int winner = final->result - X_WINS;
    if (final->rules & FIRST_BOARD) {
        SAY(error, "take the first board");
        return;
    }
    for (int i = 0; i < 8; i++)
        if ((counted_boards(final, winner) & LINES[i]) == LINES[i] && final->won[winner] & LINES[i]) {
            SAY(error, "complete ", LINE_PHRASES[i], " of boards");
            return;
        }
    SAY(error, "finish with more boards");
}

/* Return a line through a board in which `side` has won this many of the others, and the rest are undecided. Returns
   NULL if there is none. */
static const char *find_line_with_boards(const Position *position, int board, int side, int count) {
    for (int i = 0; i < 8; i++) {
        const unsigned others = LINES[i] & ~(1u << board);
        const unsigned won = others & position->won[side];
        const bool is_rest_undecided = (others & position->decided) == won;
        if (others != LINES[i] && BIT_COUNT[won] == count && is_rest_undecided) return LINE_PHRASES[i];
    }
    return NULL;
}

/* Say what it means for the lines of boards if the side to move in `position` takes the board of `square`. */
static void say_stakes(const BadMove *error, const Position *position, int square) {
    const int taker = position->turn;
    const char *taker_name = taker == error->before.turn ? "{player}" : "{opponent}";
    const char *other_name = taker == error->before.turn ? "{opponent}" : "{player}";
    const char *blocked_line = find_line_with_boards(position, square / 9, taker ^ 1, 2);
    const char *extended_line = find_line_with_boards(position, square / 9, taker, 1);
    if (blocked_line) SAY(error, ", which ", other_name, " needs for ", blocked_line);
    else if (extended_line) SAY(error, ", which gives ", taker_name, " two boards in ", extended_line);
}

static bool reply_does(MoveTest test, const BadMove *error) {
    return error->reply != NO_MOVE && test(&error->after, error->reply);
}

static bool better_allows(MoveTest test, const BadMove *error) {
    return allows_reply_that(test, &error->before, error->better);
}

static bool only_better_does(MoveTest test, const BadMove *error) {
    return test(&error->before, error->better) && !test(&error->before, error->played);
}

/* Say that the best reply takes a board, and what is at stake. */
static void say_played_gives_board(const BadMove *error) {
    say_played_allows(error);
    SAY(error, "take ", BIT_COUNT[error->after.allowed] > 1 ? board_of(error->reply) : "that board");
    say_stakes(error, &error->after, error->reply);
    SAY(error, ".");
}

/* ---- There is one function for each kind. It says nothing and returns false unless the error is of that kind. ---- */

static bool explain_missed_win(const BadMove *error) {
    if (!only_better_does(move_wins_game, error)) return false;
    const Position final = position_after(&error->before, error->better);
    SAY(error, "{played} misses a win. With {better}, {player} can ");
    say_way_of_winning(error, &final);
    SAY(error, " at once.");
    return true;
}

static bool explain_allowed_win(const BadMove *error) {
    const int opponent_wins = X_WINS + (error->before.turn ^ 1);
    const bool better_loses_at_once = position_after(&error->before, error->better).result == opponent_wins;
    if (better_loses_at_once || better_allows(move_wins_game, error)) return false;
    if (error->after.result == opponent_wins) {
        SAY(error, "{played} ends the game, and lets {opponent} ");
        say_way_of_winning(error, &error->after);
    } else if (allows_reply_that(move_wins_game, &error->before, error->played)) {
        const Position final = position_after(&error->after, find_move_that(move_wins_game, &error->after));
        say_played_allows(error);
        say_way_of_winning(error, &final);
    } else {
        return false;
    }
    SAY(error, ".");
    say_better_prevents(error, "cannot win at once");
    return true;
}

static bool explain_missed_extra_move(const BadMove *error) {
    if (!only_better_does(move_keeps_turn, error)) return false;
    SAY(error, "{played} ");
    say_destination(error, error->played);
    SAY(error, ". {better} makes {opponent} lose the turn, so {player} plays again.");
    return true;
}

static bool explain_wrong_board(const BadMove *error) {
    const Position *before = &error->before;
    const bool both_take = move_takes_board(before, error->played) && move_takes_board(before, error->better);
    if (!both_take || error->played / 9 == error->better / 9) return false;
    SAY(error, "{played} takes ", board_of(error->played), ". {better} takes ", board_of(error->better));
    say_stakes(error, before, error->better);
    SAY(error, ".");
    return true;
}

static bool explain_free_choice(const BadMove *error) {
    const Position *before = &error->before;
    const bool better_gives_one_too =
        passes_the_turn(before, error->better) && position_after(before, error->better).has_free_choice;
    if (!move_gives_free_choice(before, error->played) || better_gives_one_too) return false;
    if (reply_does(move_takes_board, error)) say_played_gives_board(error);
    else SAY(error, "{played} gives {opponent} a free choice.");
    say_better_prevents(error, "must play");
    return true;
}

static bool explain_gave_board(const BadMove *error) {
    if (!reply_does(move_takes_board, error) || better_allows(move_takes_board, error)) return false;
    say_played_gives_board(error);
    say_better_prevents(error, "can take nothing");
    return true;
}

static bool explain_missed_board(const BadMove *error) {
    if (!only_better_does(move_takes_board, error)) return false;
    SAY(error, "{played} takes no board. {better} takes ", board_of(error->better));
    say_stakes(error, &error->before, error->better);
    SAY(error, ".");
    return true;
}

/* Both moves give a board away, but the better one keeps the board that the opponent wants most. */
static bool explain_gave_key_board(const BadMove *error) {
    if (!reply_does(move_takes_board, error)) return false;
    const Position after_better = position_after(&error->before, error->better);
    if (after_better.turn != error->after.turn || can_win_a_board(&after_better, 1u << error->reply / 9)) return false;
    say_played_gives_board(error);
    say_better_prevents(error, "can take a different board instead");
    return true;
}

static bool explain_hasty_board(const BadMove *error) {
    const Position *before = &error->before;
    const bool only_played_takes = move_takes_board(before, error->played) && !move_takes_board(before, error->better);
    const bool sends_alike = error->after.allowed == position_after(before, error->better).allowed;
    if (!only_played_takes || error->reply == NO_MOVE || sends_alike) return false;
    SAY(error, "{played} takes ", board_of(error->played), ", but it ");
    say_destination(error, error->played);
    SAY(error, ". {better} leaves that board for later, and ");
    say_destination(error, error->better);
    SAY(error, ".");
    return true;
}

static bool explain_trapped(const BadMove *error) {
    if (!reply_does(move_traps, error) || better_allows(move_traps, error)) return false;
    say_played_allows(error);
    SAY(error, "leave {player} only moves that give away a board or a free choice.");
    say_better_prevents(error, "cannot do that");
    return true;
}

static bool explain_missed_trap(const BadMove *error) {
    if (!only_better_does(move_traps, error) || error->reply == NO_MOVE) return false;
    SAY(error, "{played} leaves {opponent} a safe move.");
    say_better_prevents(error, "must give away a board or a free choice");
    return true;
}

static bool explain_missed_block(const BadMove *error) {
    const bool is_same_board = error->played / 9 == error->better / 9;
    const bool ends_the_threat = is_same_board && move_takes_board(&error->before, error->played);
    if (!only_better_does(move_blocks_threat, error) || ends_the_threat) return false;
    SAY(error, "{played} leaves {opponent}'s two in a row in ", board_of(error->better), " open. {better} blocks it.");
    return true;
}

static bool explain_allowed_block(const BadMove *error) {
    if (!reply_does(move_blocks_threat, error) || better_allows(move_blocks_threat, error)) return false;
    say_played_allows(error);
    SAY(error, "block {player}'s two in a row");
    say_place_of_reply(error);
    SAY(error, ".");
    say_better_prevents(error, "has nothing to block");
    return true;
}

static bool explain_allowed_threat(const BadMove *error) {
    const bool better_is_as_bad = better_allows(move_makes_threat, error) || better_allows(move_takes_board, error);
    if (!reply_does(move_makes_threat, error) || better_is_as_bad) return false;
    say_played_allows(error);
    SAY(error, "make two in a row");
    say_place_of_reply(error);
    SAY(error, ".");
    say_better_prevents(error, "cannot make two in a row");
    return true;
}

static bool explain_missed_threat(const BadMove *error) {
    if (!only_better_does(move_makes_threat, error) || move_takes_board(&error->before, error->played)) return false;
    SAY(error, "{played} makes no two in a row. {better} makes two in a row in ", board_of(error->better));
    SAY(error, ", which threatens to take it.");
    return true;
}

static bool explain_missed_forced_win(const BadMove *error) {
    if (!error->is_win_spoiled) return false;
    SAY(error, "{played} lets the win go. After {better}, {player} can force a win against any defence.");
    return true;
}

static bool explain_forced_loss(const BadMove *error) {
    if (!error->played_loses) return false;
    SAY(error, "{better} keeps {player} in the game, and {played} does not.");
    return true;
}

/* Return how many lines of boards run through a board, and can still be completed by the side to move. */
static int count_open_lines(const Position *position, int board) {
    const unsigned blocking_boards = position->decided & ~counted_boards(position, position->turn);
    int count = 0;
    for (int i = 0; i < 8; i++) count += LINES[i] >> board & 1 && !(LINES[i] & blocking_boards);
    return count;
}

/* On a free choice, such as the first move, the better move is in a board that lies in more lines. */
static bool explain_weaker_board(const BadMove *error) {
    static const char *const LINE_COUNTS[5] = {"no line", "one line", "two lines", "three lines", "four lines"};
    const int played_lines = count_open_lines(&error->before, error->played / 9);
    const int better_lines = count_open_lines(&error->before, error->better / 9);
    if (played_lines >= better_lines || error->before.rules & FIRST_BOARD) return false;
    SAY(error, "{played} is in ", board_of(error->played), ", which lies in ", LINE_COUNTS[played_lines]);
    SAY(error, " of boards that {player} can complete. ");
    SAY(error, "{better} is in ", board_of(error->better), ", which lies in ", LINE_COUNTS[better_lines], ".");
    return true;
}

static bool explain_unknown_error(const BadMove *error) {
    SAY(error, "{better} is better than {played}, for a reason that shows only later in the game.");
    return true;
}

/* An error is of the first kind that fits it. records/review_comments.py has the words for each kind. */
static const struct {
    const char *name;
    bool (*explain)(const BadMove *error);
} ERROR_KINDS[] = {
    {"missed-win", explain_missed_win},
    {"allowed-win", explain_allowed_win},
    {"missed-extra-move", explain_missed_extra_move},
    {"wrong-board", explain_wrong_board},
    {"free-choice", explain_free_choice},
    {"gave-board", explain_gave_board},
    {"missed-board", explain_missed_board},
    {"gave-key-board", explain_gave_key_board},
    {"hasty-board", explain_hasty_board},
    {"trapped", explain_trapped},
    {"missed-trap", explain_missed_trap},
    {"missed-block", explain_missed_block},
    {"allowed-block", explain_allowed_block},
    {"allowed-threat", explain_allowed_threat},
    {"missed-threat", explain_missed_threat},
    {"missed-forced-win", explain_missed_forced_win},
    {"forced-loss", explain_forced_loss},
    {"weaker-board", explain_weaker_board},
    {"none", explain_unknown_error},
};

/* Append the explanation of an error to `text`, and return the name of its kind.

   `played` and `better` are legal in `before`, and `next_move` is the best move after `played`, or NO_MOVE. The two
   results are those of best play after each move, or NO_RESULT where that is not proved. */
const char *explain_error(const Position *before, int played, int better, int next_move, int played_result,
                          int better_result, Buffer *text) {
    const int player_wins = X_WINS + before->turn, opponent_wins = X_WINS + (before->turn ^ 1);
    const BadMove error = {
        .before = *before,
        .after = position_after(before, played),
        .played = played,
        .better = better,
        .reply = passes_the_turn(before, played) ? next_move : NO_MOVE,
        .played_loses = played_result == opponent_wins,
        .is_win_spoiled = better_result == player_wins && played_result && played_result != player_wins,
        .text = text,
    };
    int kind = 0;
    while (!ERROR_KINDS[kind].explain(&error)) kind++;
    const bool loses_at_once = error.after.result || allows_reply_that(move_wins_game, before, played);
    if (error.played_loses && !loses_at_once && next_move != NO_MOVE)
        SAY(&error, " After {played}, {opponent} can force a win. One line starts {line}.");
    return ERROR_KINDS[kind].name;
}

/* This is `explain_error` for Python. It returns NULL if the position is refused, or if the game is recursive. */
EXPORT const char *uttt_explain_error(const uint8_t *ufen, size_t size, int rules, int played, int better,
                                      int next_move, int played_result, int better_result, Buffer *text) {
    GameState state;
    if (rules & RECURSIVE || !set_up_state(&state, (Bytes){ufen, size}, rules, 0)) return NULL;
    return explain_error(&state.position, played, better, next_move, played_result, better_result, text);
}
