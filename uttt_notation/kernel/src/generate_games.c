/* This file plays the games of `uttt generate`, between players that move at random or search by playouts.

   A seed's games must stay the same from one release to the next, so the use of random numbers here may not change. */
#include "game_state.h"
#include "playout_search.h"

/* Returns NO_MOVE if memory ran out. */
static int choose_move_by_playouts(const Position *position, int playouts, uint64_t seed) {
    const uint8_t never_stop = 0;
    const SearchResult outcome =
        search_by_playouts(position, NO_MOVE, seed, (SearchLimits){(uint64_t)playouts, 0, &never_stop});
    return outcome.line_length ? outcome.line[0] : NO_MOVE;
}

/* Play a game into `squares` and return its length, or -1 if memory ran out. `playouts` has the number of playouts per
   move for each side. A side with 0 moves at random. */
static int play_two_level_game(int rules, const int playouts[2], uint64_t seed, uint16_t squares[81]) {
    Position position = empty_position(rules, 0);
    uint64_t random = next_random(&seed);
    int plies = 0;
    while (!position.result) {
        uint8_t legal[81];
        const int random_choices = playouts[position.turn] ? 0 : list_legal_moves(&position, legal);
        const int move = random_choices
                             ? legal[random_below(&random, (unsigned)random_choices)]
                             : choose_move_by_playouts(&position, playouts[position.turn], next_random(&random));
        if (move == NO_MOVE) return -1;
        play_move(&position, move / 9, move % 9);
        squares[plies++] = (uint16_t)move;
    }
    return plies;
}

/* Play a game into `squares` and return its length. No search plays the recursive game, so both sides move at
   random. */
static int play_recursive_game(int rules, uint64_t seed, uint16_t squares[729]) {
    GameState state;
    set_up_state(&state, (Bytes){0}, rules, 0);
    uint64_t random = next_random(&seed);
    int plies = 0;
    while (!state.position.result) {
        /* Only the squares inside the target need checking, and they are numbered consecutively. */
        const int target = state.tree.target;
        const int square_count = target >= FIRST_TINY_BOARD ? 9 : target ? 81 : 729;
        const int target_index = target >= FIRST_TINY_BOARD ? target - FIRST_TINY_BOARD : target ? target - 1 : 0;
        const int first_square = square_count * target_index;
        uint16_t legal[729];
        unsigned legal_count = 0;
        for (int square = first_square; square < first_square + square_count; square++)
            if (check_square(&state, square) == LEGAL) legal[legal_count++] = (uint16_t)square;
        squares[plies] = legal[random_below(&random, legal_count)];
        play_square(&state, squares[plies++]);
    }
    return plies;
}

/* Play `games` games, numbered from `first_game`. `playouts` has two numbers per game, one for each side. `out` gets
   the squares of the games end to end, and the length of each game.

   Each game's seed depends only on `seed` and the game's number, so the games can be shared among threads. */
EXPORT void uttt_generate_games(int rules, uint64_t seed, uint64_t first_game, size_t games, const int *playouts,
                           Buffer out[2]) {
    Buffer *all_squares = &out[0], *lengths = &out[1];
    for (size_t game = 0; game < games; game++) {
        uint16_t squares[729];
        const uint64_t game_seed = seed * 0xD1342543DE82EF95u + first_game + game;
        const int plies = rules & RECURSIVE ? play_recursive_game(rules, game_seed, squares)
                                            : play_two_level_game(rules, &playouts[2 * game], game_seed, squares);
        all_squares->failed |= plies < 0;
        append(all_squares, squares, plies < 0 ? 0 : sizeof *squares * (size_t)plies);
        append_int32(lengths, (size_t)plies);
    }
}
