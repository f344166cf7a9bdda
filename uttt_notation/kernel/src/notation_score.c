/* This file measures how well a game's moves read in a given notation. notation_score.h explains the measure. */
#include "notation_score.h"

enum { MAX_SCORED_MOVES = 300 };

/* Score the main line of the game that the referee has just tokenised.

   Each move after the first gains a point if it obeys the send rule, and each unknown word loses one. Up to the first
   error the full rules are used instead, so that a legal free choice also gains a point. `is_legal` says whether the
   start position could be set up. */
static NotationScore score_main_line(Referee *referee, bool is_legal) {
    const Tokeniser *tokeniser = &referee->tokeniser;
    GameState *state = &referee->current.state;
    const int squares_per_board = state->position.rules & RECURSIVE ? 81 : 9;
    uint64_t used_squares[MAX_SQUARES / 64 + 1] = {0}; /* one bit per square */
    NotationScore totals = {0};
    int previous = UNKNOWN_WORD;
    for (const Token *token = tokeniser->tokens; token < tokeniser->tokens + tokeniser->count; token++) {
        const int square = token->code;
        if (square == VARIATION_START) token = tokeniser->tokens + token->end_index;
        if (square == PASS || square > UNKNOWN_WORD) continue;
        totals.fingerprint = (totals.fingerprint + (unsigned)square + 1) * GOLDEN_RATIO_64;
        if (totals.words == MAX_SCORED_MOVES) continue;
        totals.words++;
        if (square == UNKNOWN_WORD) {
            totals.unknown_words++;
            totals.score--;
            is_legal = false;
        } else {
            const bool obeys_send = previous != UNKNOWN_WORD && previous % squares_per_board == square / 9;
            is_legal = is_legal && check_square(state, square) == LEGAL;
            totals.score += is_legal ? !state->is_empty : obeys_send;
            totals.sends += obeys_send;
            totals.repeats += used_squares[square / 64] >> square % 64 & 1;
            used_squares[square / 64] |= (uint64_t)1 << square % 64;
            if (is_legal) play_square(state, square);
        }
        previous = square;
    }
    return totals;
}

NotationScore score_game(Referee *referee, const KernelGames *games, size_t game) {
    const bool is_set_up = start_game(referee, games, game);
    const bool is_tokenised = tokenise_game(referee, games, game);
    NotationScore score = referee->tokeniser.count ? score_main_line(referee, is_set_up) : (NotationScore){0};
    score.needs_grammar = !is_tokenised;
    return score;
}

NotationScore score_plain_text(Referee *referee, Bytes text, int notation) {
    const Bytes no_position = {0};
    const GameOptions options = {
        .rules = notation == RECURSIVE_NOTATION ? RECURSIVE : STANDARD_RULES,
        .syntax = PLAIN_TEXT,
        .notation = (uint8_t)notation,
    };
    return score_game(referee, &(KernelGames){1, &text, &no_position, &options}, 0);
}

/* Write one score per game, for the notation that the game's options name. */
EXPORT void uttt_score_notations(const KernelGames *games, NotationScore *scores, Buffer *error_flag) {
    Referee *referee = new_referee(error_flag);
    for (size_t game = 0; referee && game < games->count; game++) scores[game] = score_game(referee, games, game);
    free_referee(referee, error_flag);
}
