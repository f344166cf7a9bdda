/* This file gives Python the answers of move_facts.h, so that puzzles and the coach use the review's definitions. */
#include "move_facts.h"

#include "game_state.h"

/* What one move does. kernel/move_facts.py mirrors this struct. */
typedef struct {
    bool wins_game, takes_board, keeps_turn, gives_free_choice, blocks_threat, makes_threat;
    bool allows_win, allows_board, allows_block, allows_threat;
} MoveFacts;

/* Write the facts of each legal move to `facts[square]`. Returns false if the position is refused, or if the game is
   recursive. */
EXPORT int uttt_move_facts(const uint8_t *ufen, size_t size, int rules, MoveFacts facts[81]) {
    GameState state;
    if (rules & RECURSIVE || !set_up_state(&state, (Bytes){ufen, size}, rules, 0)) return false;
    const Position *position = &state.position;
    uint8_t moves[81];
    const int count = list_legal_moves(position, moves);
    for (int i = 0; i < count; i++) {
        const int square = moves[i];
        facts[square] = (MoveFacts){
            .wins_game = move_wins_game(position, square),
            .takes_board = move_takes_board(position, square),
            .keeps_turn = move_keeps_turn(position, square),
            .gives_free_choice = move_gives_free_choice(position, square),
            .blocks_threat = move_blocks_threat(position, square),
            .makes_threat = move_makes_threat(position, square),
            .allows_win = allows_reply_that(move_wins_game, position, square),
            .allows_board = allows_reply_that(move_takes_board, position, square),
            .allows_block = allows_reply_that(move_blocks_threat, position, square),
            .allows_threat = allows_reply_that(move_makes_threat, position, square),
        };
    }
    return true;
}
